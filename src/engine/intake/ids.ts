import { randomUUID } from "node:crypto";
import { digest } from "../../core/crypto.ts";

/** Caches the id's time prefix, which is slow to format and is shared by all ids of one millisecond. */
let latest = { now: Number.NaN, prefix: "" };

/** A version 7 UUID. Ids made one after another sort together, which keeps the indexes on them cheap to write. */
export function newId(now: number): string {
  if (now !== latest.now) {
    const time = now.toString(16).padStart(12, "0");
    latest = { now, prefix: `${time.slice(0, 8)}-${time.slice(8)}-7` };
  }
  return latest.prefix + randomUUID().slice(15);
}

/**
 * A version 8 UUID derived from the parts, so the same parts give the same id. Some targets accept only a UUID as an
 * idempotency key.
 */
export function idFrom(...parts: string[]): string {
  const hex = digest(JSON.stringify(parts));
  // `join` gives a flat string. With a template literal, V8 would keep the whole digest in memory for each id.
  return [hex.slice(0, 8), hex.slice(8, 12), `8${hex.slice(13, 16)}`, `8${hex.slice(17, 20)}`, hex.slice(20, 32)].join(
    "-",
  );
}
