// What it means when an event's id, its content or its key has been seen before.

import { HOUR_MS } from "./clock.ts";
import { isEqualJson } from "./json.ts";
import { readJson } from "./json-reader.ts";

const UTF8 = new TextDecoder("utf-8", { fatal: true });
/** With no id and no key, the same content within this time may be a sender's retry. */
export const SAME_CONTENT_MS = HOUR_MS;
/**
 * Ids are remembered at least this long, however short history is, since a sender may go on repeating for this long.
 */
export const MIN_ID_WINDOW_MS = 7 * 24 * HOUR_MS;
const MIN_KEY_WINDOW_MS = 30 * 24 * HOUR_MS;

/** How an event is compared with the earlier ones of its source. */
export interface Identity {
  /** An earlier event with the same id counts if it is no older than this. Null if Onceflow made the id. */
  dedupeMs: number | null;
  /** The digest of the event's content. Null if content plays no part. */
  digest: string | null;
  /** The id was taken from the body by its name alone, so it may name something other than the event. */
  isIdGuessed: boolean;
  /** A broker brings a message back after an outage of any length, so the same content counts however old it is. */
  isRedelivered?: boolean | undefined;
}

/**
 * An event that resembles an earlier one, but is not surely its duplicate.
 * - `reusedId`: a guessed id with other content. It may be a new event or a retry.
 * - `sameContent`: it has no id, and the same content came before. It may be a retry or a second order.
 * - `correction`: a trusted id with other content, where the earlier event failed without effect.
 */
export type Resemblance = "reusedId" | "sameContent" | "correction";

/** The earlier events that a new one may repeat, inside their windows. */
export interface EarlierMatches<Event> {
  /**
   * The earlier event with the same id. If there have been corrections, the latest: a waiting sender must not be told
   * of a refusal that has since been fixed.
   */
  withId: Event | undefined;
  /** The earlier event with the same content and, if the new event has an id, the same id. */
  withContent: Event | undefined;
  /** Whether, on one of the new event's routes, the latest job under its id had no effect. */
  hasFailed: boolean;
}

export interface Recognition<Event> {
  duplicateOf?: Event;
  resemblance?: Resemblance;
}

export function recognise<Event>(identity: Identity, lookalikes: EarlierMatches<Event>): Recognition<Event> {
  const { withId, withContent, hasFailed } = lookalikes;
  if (identity.dedupeMs === null) return withContent ? { resemblance: "sameContent" } : {};
  if (!withId) return {};
  if (withContent) return { duplicateOf: withContent };
  if (identity.isIdGuessed) return { resemblance: "reusedId" };
  return hasFailed ? { resemblance: "correction" } : { duplicateOf: withId };
}

/** Whether two bodies are the same JSON. A sender may write a repeat with other spacing or another order of keys. */
export function isSameJson(one: Uint8Array | undefined, other: Uint8Array): boolean {
  try {
    return isEqualJson(readJson(UTF8.decode(one)), readJson(UTF8.decode(other)));
  } catch {
    return false;
  }
}

/** A key is held for `keepMs` from the creation of its job, and beyond that while the job is unresolved. */
export interface KeyWindow {
  keepMs: number;
  /** Whether the key is also held for as long as its job is in the history. */
  lastsWithJob: boolean;
}

/** Without `dedupe`, an id counts for as long as its event is in the history. */
export function idWindowMs(dedupe: number | undefined): number {
  return dedupe ?? Number.MAX_SAFE_INTEGER;
}

export function keyWindow(keepKeys?: number): KeyWindow {
  return { keepMs: keepKeys ?? MIN_KEY_WINDOW_MS, lastsWithJob: keepKeys === undefined };
}

/** A job that a new event may collide with, as far as the rules of identity care. */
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
 * What a new job does about the earlier job that holds its key. A key guards an effect, so a dead letter that had no
 * effect gives the key up. A discarded job that had no effect has given it up already, unless an operator blocked the
 * key.
 */
export function claimOnKey(holder: EarlierJob, replaces: boolean): "duplicate" | "replace" | "take-over" {
  if (holder.state === "dead-lettered" && holder.hadNoEffect) return "take-over";
  return replaces && holder.isUntried ? "replace" : "duplicate";
}

/**
 * Why a job that passed the gates may not be new work, if there is such a reason. The job then waits for a person to
 * decide.
 */
export function conflictOf(
  resemblance: Resemblance | undefined,
  { hasKey, takesOverFrom }: { hasKey: boolean; takesOverFrom: EarlierJob | undefined },
): "reusedId" | "sameContent" | undefined {
  if (resemblance === "sameContent") return hasKey ? undefined : resemblance;
  // Work under this key has failed without effect, so the event should run whichever reading is right.
  const isWanted = takesOverFrom !== undefined && takesOverFrom.reason !== "conflict";
  return resemblance === "reusedId" && !isWanted ? resemblance : undefined;
}
