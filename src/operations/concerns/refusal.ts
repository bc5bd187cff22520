// When a source counts as refusing its sender, and when that has ended.
import type { Concern } from "../../core/concern.ts";
import { HOUR_MS } from "../../core/time-units.ts";
import type { Refusal, RefusalName } from "../../store/monitoring/index.ts";
import { formatCount } from "../alerts/words.ts";
import { describeReason } from "./refusal-reasons.ts";

/** What one node has seen of a refusal since it last wrote to the store. */
export interface RefusalUpdate extends RefusalName {
  count: number;
  /** The senders whose last request was refused, and those whose last got through. */
  refused: Set<string>;
  passed: Set<string>;
  /** Whether any request got through after the last refusal. */
  hasPassed: boolean;
}

/** The reason for a request to a source's name under which no hook is served. */
export const NO_HOOK = "no-hook";
export const MOST_SENDERS = 16;
const STRAY_REQUESTS = 2;

/**
 * How long after its last request a refusal ends. Only the refused sender's own success shows that it is fixed. But a
 * sender in the cloud comes back from another address, and a stray one never does.
 */
const QUIET_MS = { senderPassed: 30_000, othersPassed: HOUR_MS, nobodyPassed: 25 * HOUR_MS };

function endOf({ lastAt, senders, hasPassed, relapseMs }: Refusal): number {
  if (!hasPassed) return lastAt + QUIET_MS.nobodyPassed;
  // A sender of whose requests only some are refused would otherwise end and begin the concern again and again.
  return lastAt + Math.max(senders?.length === 0 ? QUIET_MS.senderPassed : QUIET_MS.othersPassed, 2 * relapseMs);
}

export function isActive(refusal: Refusal, now: number): boolean {
  return now < endOf(refusal);
}

/** A refusal that has ended is remembered for a while, so that a relapse is known as one. */
export function isForgotten(refusal: Refusal, now: number): boolean {
  return now >= endOf(refusal) + HOUR_MS;
}

export function applyUpdate(stored: Refusal | undefined, seen: RefusalUpdate, now: number): Refusal | undefined {
  const refusal = seen.count > 0 ? withRefused(stored, seen, now) : stored;
  if (!refusal) return undefined;
  const senders = refusal.senders?.filter((sender) => !seen.passed.has(sender)) ?? null;
  return { ...refusal, senders, hasPassed: refusal.hasPassed || seen.hasPassed };
}

function withRefused(
  stored: Refusal | undefined,
  { source, reason, count, refused }: RefusalUpdate,
  now: number,
): Refusal {
  const earlier = stored && isActive(stored, now) ? stored : { count: 0, since: now, senders: [] };
  const senders = earlier.senders && [...new Set([...earlier.senders, ...refused])];
  const gapMs = now - (stored?.lastAt ?? now);
  const relapseMs = Math.max(stored?.relapseMs ?? 0, stored?.hasPassed ? gapMs : 0);
  return {
    source,
    reason,
    count: earlier.count + count,
    since: earlier.since,
    lastAt: now,
    senders: senders && senders.length <= MOST_SENDERS ? senders : null,
    hasPassed: false,
    relapseMs: gapMs <= HOUR_MS ? relapseMs : 0,
  };
}

/** `present` is what the source is called now, and null if it has been removed. */
export function missingHookConcern({ source: name, count, since }: Refusal, present: string | null): Concern {
  let [why, mend] = ["has been removed", "Stop the sender, give it another address, or put the source back."];
  if (present === name) [why, mend] = ["has no hook", "Give the sender another address, or the source another type."];
  else if (present) [why, mend] = [`is now ${present}`, `Give the sender the new address, or add "formerly: ${name}".`];
  return {
    kind: "refusals",
    id: `${NO_HOOK}/${name}`,
    source: present ?? undefined,
    needsAction: true,
    text: `A sender posts to /hooks/${name}, but that source ${why}. Onceflow has refused ${formatCount(count, "request")} there. ${mend}`,
    since,
  };
}

export function refusalConcern({ source, reason, count, since }: Refusal): Concern {
  const { why, mend, isOftenStray } = describeReason(reason);
  const who = source === null ? "The API refuses a sender of events" : `${source} refuses a sender`;
  return {
    kind: "refusals",
    id: reason,
    source: source ?? undefined,
    needsAction: !isOftenStray || count > STRAY_REQUESTS,
    text: `${who}, as ${why}. It has refused ${formatCount(count, "request")} for this reason. ${mend}`,
    since,
  };
}
