import { randomUUID } from "node:crypto";
import { digest } from "../../core/digest.ts";

/** Writing the time takes longer than all the rest of an id, and a millisecond can see dozens of ids. */
let latest = { now: Number.NaN, prefix: "" };

/** A version 7 UUID. Ids made one after another sort together, which keeps the indexes on them cheap to write. */
export function newId(now: number): string {
  if (now !== latest.now) {
    const time = now.toString(16).padStart(12, "0");
    latest = { now, prefix: `${time.slice(0, 8)}-${time.slice(8)}-7` };
  }
  return latest.prefix + randomUUID().slice(15);
}

/** A version 8 UUID that is the same whenever the parts are. It has the form that the strictest targets ask for. */
export function idFrom(...parts: string[]): string {
  const hex = digest(JSON.stringify(parts));
  // Joining gives one flat string. A template would give a tree of parts that holds on to the whole digest.
  return [hex.slice(0, 8), hex.slice(8, 12), `8${hex.slice(13, 16)}`, `8${hex.slice(17, 20)}`, hex.slice(20, 32)].join(
    "-",
  );
}
