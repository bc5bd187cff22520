import type { Verdict } from "../../core/event.ts";
import type { Rate } from "../../core/settings.ts";
import type { SubjectCheck } from "../../core/subject.ts";
import type { Scope } from "../../wdl/expressions/index.ts";
import { sortableVersion } from "../../wdl/rows/versions.ts";
import type { ParsedFields } from "./describe.ts";
import { cannotEvaluate, isEcho, judge, type OnGate, type RouteRules } from "./gates.ts";
import { deletedValues, watchedValues } from "./watched-values.ts";

/** What one route makes of an event before the store is asked, and what the store is to check. */
export interface GateResult {
  verdict: Verdict;
  check?: SubjectCheck;
}

const NO_SUBJECT: Verdict = {
  kind: "invalid",
  detail: "The event has no subject, which this route's gates need. Give its source a subject expression.",
};

const NO_VERSION: Verdict = {
  kind: "invalid",
  detail: "The event has no version, which dropStale needs. Give its source a version expression.",
};
const UNORDERED_VERSION: Verdict = {
  kind: "invalid",
  detail:
    'The event\'s version is not a number, a time or an ETag such as W/"41", so dropStale cannot compare it. ' +
    "Have its source's version expression give one of these.",
};

/** An event that may be an echo passes, since it may hold a person's edit. This limit ends the loop if it does not. */
const POSSIBLE_ECHO_LIMIT: Rate = { limit: 3, perMs: 86_400_000 };

export function applyGates(
  rules: RouteRules,
  { defect, comesAgain, subject, version, actor, isDeletion }: ParsedFields,
  scope: Scope,
  onGate?: OnGate,
): GateResult {
  const detail = defect ?? (rules.changed ? undefined : comesAgain);
  const verdict: Verdict = detail === undefined ? judge(rules, actor, scope, onGate) : { kind: "invalid", detail };
  const loop = loopLimit(rules, actor, scope);
  if (!needsSubjectCheck(rules, loop, verdict)) return { verdict };

  const stop = (fault: Verdict): GateResult => ({ verdict: verdict.kind === "pass" ? fault : verdict });
  if (verdict.kind === "pass") onGate?.("subject");
  if (subject === null) return stop(NO_SUBJECT);
  try {
    const check: SubjectCheck = {
      subject,
      version: rules.dropStale ? sortableVersion(version) : null,
      isDeletion,
      values: rules.changed ? (isDeletion ? deletedValues : watchedValues)(rules.changed, scope) : null,
      loop,
      debounce: rules.debounce ?? null,
      ordered: rules.ordered,
    };
    // A deletion often has no version, and nothing can have come after it.
    if (!rules.dropStale || check.version !== null || isDeletion) return { verdict, check };
    if (verdict.kind === "pass") onGate?.("dropStale");
    return { ...stop(version === null ? NO_VERSION : UNORDERED_VERSION), check };
  } catch (error) {
    return stop(cannotEvaluate("changed columns", error));
  }
}

function loopLimit({ loop, ignoreActors }: RouteRules, actor: string | null, scope: Scope): Rate | null {
  return loop ?? (ignoreActors && isEcho(ignoreActors, actor, scope) === "perhaps" ? POSSIBLE_ECHO_LIMIT : null);
}

/** A filtered event still teaches its values. Otherwise, a change back from what an echo wrote would go unseen. */
function needsSubjectCheck(
  { changed, dropStale, debounce, ordered }: RouteRules,
  loop: Rate | null,
  verdict: Verdict,
): boolean {
  if (changed || dropStale) return true;
  return verdict.kind !== "filtered" && Boolean(loop || debounce || ordered);
}
