import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { AddressRanges } from "../../clients/http/addresses.ts";

const MAX_CACHED_ADDRESSES = 1_000;
/** Azure's gateways add the client's port to its address in X-Forwarded-For. */
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;

/** Finds a request's real client. Anyone can send `X-Forwarded-…` headers, so they count only from a trusted proxy. */
export class TrustedProxies {
  readonly #ranges: AddressRanges | undefined;
  /** Whether each recent address is trusted. A range check takes microseconds, and the same few addresses recur. */
  readonly #cache = new Map<string, boolean>();

  constructor(trusted: string[] | undefined) {
    this.#ranges = trusted && new AddressRanges(trusted);
  }

  /**
   * The client's address. Each proxy appends the address of its own peer to X-Forwarded-For, so the last entry that is
   * not a trusted proxy is the client. Entries before that one could be forged.
   */
  addressOf(request: IncomingMessage): string {
    let address = request.socket.remoteAddress ?? "";
    if (!this.#trusts(address)) return address;
    const entries = request.headers["x-forwarded-for"]?.toString().split(",") ?? [];
    for (const entry of entries.reverse()) {
      address = readAddress(entry.trim());
      if (!this.#trusts(address)) break;
    }
    return address;
  }

  /** Whether the client uses HTTPS: as a trusted proxy reports it, or else as this connection shows. */
  isSecure({ socket, headers }: IncomingMessage): boolean {
    const forwarded = this.#trusts(socket.remoteAddress ?? "") && headers["x-forwarded-proto"];
    return forwarded ? /^https\b/i.test(forwarded.toString()) : "encrypted" in socket;
  }

  #trusts(address: string): boolean {
    if (!this.#ranges) return false;
    let isTrusted = this.#cache.get(address);
    if (isTrusted === undefined) {
      isTrusted = this.#ranges.has(address);
      if (this.#cache.size === MAX_CACHED_ADDRESSES) this.#cache.clear();
      this.#cache.set(address, isTrusted);
    }
    return isTrusted;
  }
}

/**
 * Reads one entry of X-Forwarded-For. A malformed entry gives a placeholder: falling back to the proxy's own address
 * could let the request pass a source's allow list.
 */
function readAddress(entry: string): string {
  const [, ipv6, ipv4] = WITH_PORT.exec(entry) ?? [];
  const address = ipv6 ?? ipv4 ?? entry;
  return isIP(address) ? address : "an unknown address";
}
