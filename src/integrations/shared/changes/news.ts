import { sortableVersion } from "../../../wdl/rows/versions.ts";
import type { Change, Item, Known } from "./feed.ts";

const BY_PARTS = new Intl.Collator("en", { numeric: true });
/** A lower version that lasts for longer is not likely to be a replica's. */
const LONGEST_LAG_MS = 600_000;

export const FALLEN =
  "Its version has stayed below one that was read before. Reprocess it if it is a change, and else discard it. " +
  "If versions can fall, make the source's version text, or leave it out.";

export type EventType = "created" | "updated" | "deleted";

/** `noted` changes what is remembered, and makes no event. `seen` only shows that a missed item is still there. */
export type News = EventType | "noted" | "seen" | "none";

export function isEvent(news: News): news is EventType {
  return news === "created" || news === "updated" || news === "deleted";
}

/** `silentBefore` is set during the first listing of a source that starts from now. */
export function newsOf(change: Change, known: Known | undefined, silentBefore: number | undefined): News {
  if (change.kind === "removal" && known?.isAnonymous) return "noted";
  // An item that this feed never gave may still be known from the other way that its changes arrive.
  if (change.kind === "removal") return known || change.eventId !== undefined ? "deleted" : "none";
  if (!known) return silentBefore !== undefined && (change.modifiedAt ?? 0) < silentBefore ? "noted" : "created";
  if (change.stamp !== known.stamp && !isEarlier(change.stamp, known.stamp)) return "updated";
  return known.wasMissed ? "seen" : "none";
}

/** For an item that is no news: what is to be known of it, if its version has fallen, stayed down or recovered. */
export function afterFall({ stamp, readAt }: Item, known: Known): Known | undefined {
  const { fall } = known;
  if (readAt === undefined || (stamp === known.stamp && !fall)) return undefined;
  if (sortableVersion(stamp) === sortableVersion(known.stamp)) return fall && { ...known, fall: undefined };
  if (!fall) return { ...known, fall: { since: readAt } };
  const isDue = readAt - fall.since >= LONGEST_LAG_MS && fall.parked !== stamp;
  return isDue ? { ...known, fall: { ...fall, parked: stamp } } : undefined;
}

/** A replica that lags can give a version that has been overtaken. */
function isEarlier(stamp: string, than: string): boolean {
  const [one, other] = [sortableVersion(stamp), sortableVersion(than)];
  if (one === null || other === null || one[0] !== other[0] || one > other) return false;
  // 1.10 is less than 1.9 as a number, and later as a version. In doubt, a repeat is better than a loss.
  return one.startsWith("t") || BY_PARTS.compare(stamp, than) <= 0;
}
