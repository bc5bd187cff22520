import type { DeadLetterReason } from "../core/job.ts";

/**
 * The explanations that the store's rules write in the `detail` of a job, or of a verdict (the record of why an event
 * made no job).
 */
export const DETAILS = {
  expired: "Its time to live ran out before the first attempt.",
  deadline: "Its deadline passed before the next attempt. The last one: ",
  superseded: "A later event with the same key replaced it.",
  debounced: "A later event of the same subject replaced it.",
  takenOver: "It had no effect, and a later event with the same key or id took its place.",
  duplicateId: "An earlier event with the same id has a job on this route.",
  reusedId:
    "An earlier event has the same eventId but other content, so this may be a repeat or a new event. " +
    "If eventId does not name the event, give the source an id expression.",
  sameContent:
    "It has no id, and the same content came before, so this may be a repeat or a new event. " +
    "Give the source an id or the route a key, or set repeats: true on the source if each is wanted.",
  conflictWithoutKey: "With no key on the route, Onceflow cannot tell a repeat from new work.",
  incomparable:
    "Its version cannot be compared with its subject's highest. Either one is a number and the other a time, " +
    "or it is lower and the subject was deleted, and may have been made again.",
  duplicateKey: "An earlier job has the same key.",
  stale: "A later version of its subject was seen before it.",
  unchanged: "None of the watched columns has changed.",
  loop:
    "Its subject has made as many jobs within the period as the loop breaker allows, " +
    "so a flow may be triggering itself.",
  withdrawn: "An operator took it out of the queue.",
  budget: "The day's budget of calls is used up. Work goes on at midnight UTC.",
} as const;

/**
 * Whether a dead letter may repeat an earlier event. If it is invalid too, its reason is `invalid` and only its detail
 * shows the conflict.
 */
export function mayBeRepeat({ reason, detail }: { reason: DeadLetterReason | null; detail: string | null }): boolean {
  const details = [DETAILS.reusedId, DETAILS.sameContent, DETAILS.conflictWithoutKey];
  return reason === "conflict" || details.some((text) => detail?.endsWith(text));
}
