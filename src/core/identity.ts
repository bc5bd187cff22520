// Decides what follows when an event's id, content or route key has been seen before.

import { HOUR_MS } from "./clock.ts";
import { isEqualJson } from "./json.ts";
import { readJson } from "./json-reader.ts";
import { decodeUtf8 } from "./text-encoding.ts";

/** If an event has no id and no route key, the same content within this time may be a sender's retry. */
export const SAME_CONTENT_MS = HOUR_MS;
/**
 * Ids are remembered at least this long, however short history is, since a sender may go on repeating for this long.
 */
export const MIN_ID_WINDOW_MS = 7 * 24 * HOUR_MS;
const MIN_KEY_WINDOW_MS = 30 * 24 * HOUR_MS;

/** How an event is compared with the earlier ones of its source. */
export interface Identity {
  /** An earlier event with the same id is a match only if it is no older than this. Null if Onceflow made the id. */
  dedupeMs: number | null;
  /** The digest of the event's content. Null if events are not compared by content. */
  digest: string | null;
  /** The id is a guess from a property with a name such as `id`, so it may identify a row and not the event. */
  isIdGuessed: boolean;
  /**
   * Set if a broker has delivered the message before. An outage can delay that for any time, so an earlier event with
   * the same content is a match however old it is.
   */
  isRedelivered?: boolean | undefined;
}

/**
 * An event that resembles an earlier one, but is not surely its duplicate.
 * - `reusedId`: a guessed id with other content. It may be a new event or a retry.
 * - `sameContent`: it has no id, and the same content came before. It may be a retry or a second order.
 * - `correction`: a trusted id with other content, where the earlier event failed without effect.
 */
export type Resemblance = "reusedId" | "sameContent" | "correction";

/** The earlier events that a new event may repeat. Events that are too old to be a match are left out. */
export interface EarlierMatches<Event> {
  /**
   * The earlier event with the same id. If corrections were sent under that id, this is the latest of them, so that a
   * sender that waits for a reply is not given a failure that has since been corrected.
   */
  withId: Event | undefined;
  /** The earlier event with the same content and, if the new event has an id, the same id. */
  withContent: Event | undefined;
  /** Whether, on any of the new event's routes, the latest job for this event id failed without effect. */
  hasFailed: boolean;
}

export interface Recognition<Event> {
  duplicateOf?: Event;
  resemblance?: Resemblance;
}

export function recognise<Event>(identity: Identity, matches: EarlierMatches<Event>): Recognition<Event> {
  const { withId, withContent, hasFailed } = matches;
  if (identity.dedupeMs === null) return withContent ? { resemblance: "sameContent" } : {};
  if (!withId) return {};
  if (withContent) return { duplicateOf: withContent };
  if (identity.isIdGuessed) return { resemblance: "reusedId" };
  return hasFailed ? { resemblance: "correction" } : { duplicateOf: withId };
}

/** Whether two bodies are the same JSON. A sender may write a repeat with other spacing or another order of keys. */
export function isSameJson(one: Uint8Array | undefined, other: Uint8Array): boolean {
  try {
    return one !== undefined && isEqualJson(readJson(decodeUtf8(one)), readJson(decodeUtf8(other)));
  } catch {
    return false;
  }
}

/** A job holds its key for `keepMs` after the job was made, and longer if the job is still open or a dead letter. */
export interface KeyWindow {
  keepMs: number;
  /** Whether the key is also held for as long as its job is in the history. */
  lastsWithJob: boolean;
}

/** How long an event's id is remembered. Without the `dedupe` setting, as long as the event is in the history. */
export function idWindowMs(dedupe: number | undefined): number {
  return dedupe ?? Number.MAX_SAFE_INTEGER;
}

export function keyWindow(keepKeys?: number): KeyWindow {
  return { keepMs: keepKeys ?? MIN_KEY_WINDOW_MS, lastsWithJob: keepKeys === undefined };
}

/** An earlier job with the same key or event id as a new event. */
export interface EarlierJob {
  id: number;
  /** Null once the job has been removed from the history. */
  state: string | null;
  reason: string | null;
  /** The job is queued, has not been attempted, and no operator has reprocessed it. */
  isUntried: boolean;
  /** The job is a dead letter or was discarded, and none of its attempts can have taken effect. */
  hadNoEffect: boolean;
}

/**
 * Decides what a new event does when an earlier job holds its key. A key exists to prevent a repeated effect, so a dead
 * letter that had no effect gives the key up. (A discarded job that had no effect holds its key only if an operator
 * blocked the key.) `replaces` is the route's `onDuplicate: replace`.
 */
export function onKeyCollision(holder: EarlierJob, replaces: boolean): "duplicate" | "replace" | "take-over" {
  if (holder.state === "dead-lettered" && holder.hadNoEffect) return "take-over";
  return replaces && holder.isUntried ? "replace" : "duplicate";
}

/**
 * Why a job that passed the gates may still be a repeat, and so starts as a dead letter. Undefined if the job may run.
 */
export function conflictOf(
  resemblance: Resemblance | undefined,
  { hasKey, takesOverFrom }: { hasKey: boolean; takesOverFrom: EarlierJob | undefined },
): "reusedId" | "sameContent" | undefined {
  if (resemblance === "sameContent") return hasKey ? undefined : resemblance;
  // The earlier job with this key failed without effect, so this event should run, whether it is new or a retry.
  const retriesFailedJob = takesOverFrom !== undefined && takesOverFrom.reason !== "conflict";
  return resemblance === "reusedId" && !retriesFailedJob ? resemblance : undefined;
}
