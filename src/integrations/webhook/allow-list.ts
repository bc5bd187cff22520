import { isIP, isIPv6 } from "node:net";
import { z } from "zod";
import { AddressRanges } from "../../clients/http/address-ranges.ts";
import { Problem } from "../../core/problem.ts";

const RANGE = /^([\da-f.:]+)(?:\/(\d{1,3}))?$/i;
const NOT_A_RANGE = "This is not an IP address or range. Write one such as 203.0.113.7, 10.0.0.0/8 or 2001:db8::/32.";

/** One address, or a range in CIDR notation. */
export const addressRange = z.string({ error: NOT_A_RANGE }).refine((text) => {
  const [, address = "", prefix = 0] = RANGE.exec(text) ?? [];
  return isIP(address) !== 0 && Number(prefix) <= (isIPv6(address) ? 128 : 32);
}, NOT_A_RANGE);

export class AllowList {
  readonly #ranges: AddressRanges;

  constructor(ranges: string[]) {
    this.#ranges = new AddressRanges(ranges);
  }

  admit(address: string): void {
    if (this.#ranges.has(address)) return;
    throw new Problem({
      code: "address-not-allowed",
      status: 403,
      problem: `This source takes no requests from ${address}.`,
      mend: "Add the address to the source's allow list if it is the sender's.",
    });
  }
}
