// Which addresses are trusted: loopback, origins that are safe for a secret, and allow-lists of origins and of IPs.

import { BlockList, type IPVersion, isIPv6 } from "node:net";
import { z } from "zod";
import { isLoopbackHost } from "../../core/loopback.ts";

/** An origin whose host may start with `*.`, for any subdomain. At least two labels must follow: `*.com` is refused. */
const ORIGIN_PATTERN = /^https?:\/\/(?:\*\.(?=[\w-]+\.))?[\w.-]+(?::\d+)?\/?$/i;

export function isLoopback({ hostname }: URL): boolean {
  return isLoopbackHost(hostname);
}

/** Whether nobody on the network can read or change what goes to this URL. */
export function isHttpsOrLoopback(url: URL): boolean {
  return url.protocol === "https:" || (url.protocol === "http:" && isLoopback(url));
}

/** The schema of an origin that secrets are sent to: https, or http on loopback. Its error message shows `example`. */
export function secureOriginSetting(example: string) {
  return z.string().transform((text, context) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    if (url && isHttpsOrLoopback(url) && url.href === `${url.origin}/`) return url.origin;
    context.addIssue(`This is not an https origin. Write one such as ${example}; plain http is for localhost only.`);
    return z.NEVER;
  });
}

/** The schema of an entry in an allow-list of origins. */
export const originPattern = z
  .string()
  .refine((text) => ORIGIN_PATTERN.test(text) && URL.canParse(text), {
    error: "This is not an origin. Write one such as https://example.com:8443 or https://*.logic.azure.com.",
    abort: true,
  })
  .transform((text) => new URL(text).origin);

/** The pattern and the origin must both be normalised, as `URL.origin` gives them. */
export function matchesOrigin(pattern: string, origin: string): boolean {
  const [scheme = "", domain] = pattern.split("*");
  return domain === undefined ? origin === pattern : origin.startsWith(scheme) && origin.endsWith(domain);
}

/** A list of IP addresses, and of ranges in CIDR notation. */
export class AddressRanges {
  readonly #ranges = new BlockList();

  constructor(ranges: string[]) {
    for (const [address = "", prefix] of ranges.map((range) => range.split("/"))) {
      if (prefix) this.#ranges.addSubnet(address, Number(prefix), ipVersionOf(address));
      else this.#ranges.addAddress(address, ipVersionOf(address));
    }
  }

  /** An IPv4 range also matches the form that a dual-stack socket reports, such as `::ffff:203.0.113.7`. */
  has(address: string): boolean {
    return this.#ranges.check(address, ipVersionOf(address));
  }
}

function ipVersionOf(address: string): IPVersion {
  return isIPv6(address) ? "ipv6" : "ipv4";
}
