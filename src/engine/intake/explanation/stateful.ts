// What the store would decide at each gate that remembers, by the same rules, from a memory that is only read.
import { claimOnKey, conflictOf, type Resemblance } from "../../../core/identity.ts";
import { type Rate, writeDuration } from "../../../core/settings.ts";
import {
  isIncomparable,
  isLooping,
  isStale,
  isUnchanged,
  mayDebounce,
  recentJobTimes,
  type SubjectCheck,
} from "../../../core/subject.ts";
import { DETAILS } from "../../../store/details.ts";
import type { RouteMemory } from "../../../store/queue.ts";
import { readSortable } from "../../../wdl/rows/versions.ts";
import type { RouteRules } from "../gates.ts";
import { readStoredValue } from "../watched-values.ts";
import { type GateExplanation, type ShownComparison, type ShownValue, showValue } from "./findings.ts";

const ABSENT = { type: "absent", value: "" };

export function explainKey(key: string, { onDuplicate }: RouteRules, { keyHolder }: RouteMemory): GateExplanation {
  const comparisons = [{ test: "key is held", holds: keyHolder !== null, values: [showValue("key", key)] }];
  const found = explainerOf("key", comparisons);
  if (!keyHolder) return found("pass", "No job holds its key.");
  switch (claimOnKey(keyHolder, onDuplicate === "replace")) {
    case "replace":
      return found("pass", `It replaces job ${keyHolder.id}.`);
    case "take-over":
      return found("pass", `Job ${keyHolder.id} had no effect, so it takes over the key and closes that dead letter.`);
    case "duplicate":
      return found("duplicate", `Job ${keyHolder.id} holds its key.`);
  }
}

/** Undefined unless the event would be held as a conflict. */
export function explainConflict(
  resemblance: Resemblance | undefined,
  { key }: RouteRules,
  check: SubjectCheck | undefined,
  memory: RouteMemory,
): GateExplanation | undefined {
  if (replacesUntriedJob(check, memory)) return undefined;
  const conflict = conflictOf(resemblance, { hasKey: key !== undefined, takesOverFrom: memory.keyHolder ?? undefined });
  return conflict && explainerOf("source", [])("conflict", DETAILS[conflict]);
}

/** `written` is the version as the event gives it. */
export function explainVersion(written: string | null, check: SubjectCheck, { subject }: RouteMemory): GateExplanation {
  const holds = isStale(check, subject);
  const values = [
    check.version === null ? showValue("version", written) : { name: "version", ...readSortable(check.version) },
    { name: "highest seen", ...(subject.version === null ? ABSENT : readSortable(subject.version)) },
  ];
  const found = explainerOf("dropStale", [{ test: "version is lower than the highest seen", holds, values }]);
  if (holds) return found("filtered", "A later version of its subject has been seen.");
  if (isIncomparable(check, subject)) return found("invalid", DETAILS.incomparable);
  if (check.version === null) return found("pass", "It is a deletion, which needs no version.");
  return found("pass", `No ${subject.version === null ? "version of its subject" : "later version"} has been seen.`);
}

export function explainChanges(
  columns: string[],
  check: SubjectCheck,
  { subject, keyHolder }: RouteMemory,
): GateExplanation {
  const [now, last] = [new Map(Object.entries(check.values ?? {})), new Map(Object.entries(subject.values ?? {}))];
  const comparisons = columns.map((column) => ({
    test: `${column} has changed`,
    holds: now.has(column) && now.get(column) !== last.get(column),
    values: [showStored("now", now.get(column)), showStored("last seen", last.get(column))],
  }));
  const found = explainerOf("changed", comparisons);
  if (keyHolder?.hadNoEffect) return found("pass", "It takes the place of a job that never reached the target.");
  if (isUnchanged(check, subject)) return found("filtered", "No watched column has changed.");
  return found("pass", subject.values === null ? "This is the first sight of its subject." : "A column has changed.");
}

export function explainLoop(loop: Rate, check: SubjectCheck, memory: RouteMemory): GateExplanation {
  const { subject, now } = memory;
  const holds = isLooping(check, subject, now);
  const recent = showValue(`jobs in the last ${writeDuration(loop.perMs)}`, recentJobTimes(check, subject, now).length);
  const found = explainerOf("loop", [
    { test: "limit is reached", holds, values: [recent, showValue("limit", loop.limit)] },
  ]);
  if (replacesUntriedJob(check, memory)) {
    return found("pass", "It takes another job's place, so it does not count.");
  }
  return holds
    ? found("loop", "Its subject has made too many jobs.")
    : found("pass", "Its subject is under the limit.");
}

export function explainDebounce(waitMs: number, check: SubjectCheck, memory: RouteMemory): GateExplanation {
  const jobId = debouncedJobId(check, memory);
  const waits = `waits up to ${writeDuration(waitMs)} for a later event`;
  const detail = jobId === null ? `It ${waits}.` : `It supersedes job ${jobId}, and ${waits}.`;
  return explainerOf("debounce", [])("pass", detail);
}

export function explainOrder(): GateExplanation {
  return explainerOf("ordered", [])("pass", "It starts once its subject's earlier jobs have ended.");
}

function replacesUntriedJob(check: SubjectCheck | undefined, memory: RouteMemory): boolean {
  return memory.keyHolder?.isUntried === true || (check !== undefined && debouncedJobId(check, memory) !== null);
}

function debouncedJobId(check: SubjectCheck, { untriedJobId, waitingSince, now }: RouteMemory): number | null {
  return mayDebounce(check, waitingSince, now) ? untriedJobId : null;
}

function explainerOf(gate: GateExplanation["gate"], comparisons: ShownComparison[]) {
  return (verdict: GateExplanation["verdict"], detail: string): GateExplanation => ({
    gate,
    verdict,
    detail,
    comparisons,
  });
}

function showStored(name: string, kept: string | undefined): ShownValue {
  return { name, ...(kept === undefined ? ABSENT : readStoredValue(kept)) };
}
