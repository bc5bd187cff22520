// The gates that need no stored state. The store applies the others, in store/rules/.

import { UNSTORED_HEADER } from "../../core/broker-message.ts";
import { type Clock, DAY_MS } from "../../core/clock.ts";
import type { GateVerdict, Trigger } from "../../core/event.ts";
import { foldId } from "../../core/guid.ts";
import { member } from "../../core/json.ts";
import { EARLIER_ACTORS_HEADER, type EarlierActors } from "../../core/merged-edits.ts";
import { Problem } from "../../core/problem.ts";
import type { Rate } from "../../core/settings.ts";
import type { SubjectCheck } from "../../core/subject.ts";
import { type ExpressionScope, type Template, triggerScope, typeName } from "../../wdl/expressions/index.ts";
import type { RowFilter } from "../../wdl/odata/filter.ts";
import { sortableVersion } from "../../wdl/rows/versions.ts";
import { deletedValues, watchedValues } from "./changed-values.ts";
import { contractViolation, nameFrom, type ParsedFields, readField, type SourceRules, storableName } from "./fields.ts";

const PRIORITY_LIMIT = 2 ** 31;

const NO_SUBJECT: GateVerdict = {
  kind: "invalid",
  detail: "The event has no subject, which this route's gates need. Give its source a subject expression.",
};

const NO_VERSION: GateVerdict = {
  kind: "invalid",
  detail: "The event has no version, which dropStale needs. Give its source a version expression.",
};
const UNORDERED_VERSION: GateVerdict = {
  kind: "invalid",
  detail:
    'The event\'s version is not a number, a time or an ETag such as W/"41", so dropStale cannot compare it. ' +
    "Have its source's version expression give one of these.",
};

/**
 * The default loop limit for an event that covers several edits, the last by an ignored actor and an earlier one by an
 * unknown actor. Such an event passes, since the unknown actor may be a person. If it was the route's own flow, this
 * limit stops the loop.
 */
const UNKNOWN_ACTOR_LOOP_LIMIT: Rate = { limit: 3, perMs: DAY_MS };
const NO_SNAPSHOT = "Its file was never copied. Fix the cause, and the source takes the file up again.";
const NO_BODY = "It does not hold its message's whole body. Send the message again, and discard this job.";

/** The settings of a route that decide whether an event becomes a job, and how that job is queued. */
export interface RouteRules {
  source: string[];
  ignoreActors?: string[] | undefined;
  when: Template[];
  filter?: RowFilter | undefined;
  key?: Template | undefined;
  keepKeys?: number | undefined;
  onDuplicate: "skip" | "replace";
  dropStale: boolean;
  changed?: string[] | undefined;
  loop?: Rate | undefined;
  debounce?: { waitMs: number; maxWaitMs: number } | undefined;
  ordered: boolean;
  priority: number | Template;
  delay?: number | undefined;
  ttl?: number | undefined;
  maxBacklog: number;
}

export type StatelessGate = "ignoreActors" | "when" | "filter" | "key" | "priority" | "subject" | "dropStale";

/** Called as an event reaches each gate that the route has. The `explain` command listens to this. */
type OnGate = (gate: StatelessGate) => void;

/** The verdict of a route's stateless gates, and what the store must still check about the event's subject. */
export interface GateResult {
  verdict: GateVerdict;
  check?: SubjectCheck;
}

/** Decides what one route makes of an event, as far as that is possible without the store. */
export function applyGates(
  rules: RouteRules,
  { defect, resentBecause, subject, version, actor, isDeletion }: ParsedFields,
  scope: ExpressionScope,
  onGate?: OnGate,
): GateResult {
  const detail = defect ?? (rules.changed ? undefined : resentBecause);
  const verdict: GateVerdict =
    detail === undefined ? applyStatelessGates(rules, actor, scope, onGate) : { kind: "invalid", detail };
  const loop = loopLimit(rules, actor, scope);
  if (!needsSubjectCheck(rules, loop, verdict)) return { verdict };

  const failUnlessStopped = (invalid: GateVerdict): GateResult => ({
    verdict: verdict.kind === "pass" ? invalid : verdict,
  });
  if (verdict.kind === "pass") onGate?.("subject");
  if (subject === null) return failUnlessStopped(NO_SUBJECT);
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
    // `dropStale` needs a version, except from a deletion: that often has none, and is its subject's last change
    // anyway.
    if (!rules.dropStale || check.version !== null || isDeletion) return { verdict, check };
    if (verdict.kind === "pass") onGate?.("dropStale");
    return { ...failUnlessStopped(version === null ? NO_VERSION : UNORDERED_VERSION), check };
  } catch (error) {
    return failUnlessStopped(cannotEvaluate("changed columns", error));
  }
}

/** Applies `ignoreActors`, `when` and `filter`, and evaluates the job's key and priority. */
export function applyStatelessGates(
  rules: RouteRules,
  actor: string | null,
  scope: ExpressionScope,
  onGate?: OnGate,
): GateVerdict {
  let setting = "condition";
  try {
    if (rules.ignoreActors) {
      onGate?.("ignoreActors");
      if (isByIgnoredActors(rules.ignoreActors, actor, scope) === "yes")
        return { kind: "filtered", detail: "Its actor is in ignoreActors." };
    }
    for (const condition of rules.when) {
      onGate?.("when");
      if (!isTrue(condition, scope)) return { kind: "filtered", detail: `This condition is false: ${condition.text}` };
    }
    if (rules.filter) {
      setting = "filter";
      onGate?.("filter");
      if (!rules.filter.matches(scope))
        return { kind: "filtered", detail: `This filter is false: ${rules.filter.text}` };
    }
    setting = "key";
    if (rules.key) onGate?.("key");
    const key = rules.key && keyOf(rules.key, scope);
    if (typeof rules.priority === "number") return { kind: "pass", key, priority: rules.priority };
    setting = "priority";
    onGate?.("priority");
    return { kind: "pass", key, priority: priorityOf(rules.priority, scope) };
  } catch (error) {
    return cannotEvaluate(setting, error);
  }
}

/**
 * Before a job is reprocessed, checks its event against the current contract and stateless gates. An operator may have
 * corrected the body. `source` is undefined if the source has left the configuration.
 */
export function recheckStoredEvent(
  trigger: Trigger,
  source: SourceRules | undefined,
  route: RouteRules,
  clock: Clock,
): GateVerdict {
  // Throws a problem for a corrected body that cannot be decoded, even if no gate of this route reads the body.
  trigger.payload.decode();
  if (trigger.file?.snapshot === null) return { kind: "invalid", detail: NO_SNAPSHOT };
  if (UNSTORED_HEADER in trigger.headers) return { kind: "invalid", detail: NO_BODY };
  const violation = contractViolation(source?.contract, trigger.payload);
  if (violation !== null) return { kind: "invalid", detail: violation };

  const scope = triggerScope(trigger, clock);
  try {
    return applyStatelessGates(
      route,
      route.ignoreActors ? readField("actor", source?.actor, undefined, scope) : null,
      scope,
    );
  } catch (error) {
    return cannotEvaluate("ignoreActors", error);
  }
}

/** The verdict for a setting whose expression threw a problem. Any other error is a bug, and is rethrown. */
function cannotEvaluate(setting: string, error: unknown): GateVerdict {
  if (!(error instanceof Problem)) throw error;
  return { kind: "invalid", detail: `The route's ${setting} cannot be evaluated. ${error.message}` };
}

/**
 * Whether ignored actors made every edit that the event covers. One event can cover several edits, and `perhaps` means
 * that the actor of an earlier edit is unknown.
 */
function isByIgnoredActors(ignored: string[], actor: string | null, scope: ExpressionScope): "yes" | "no" | "perhaps" {
  if (!isAmong(ignored, actor)) return "no";
  const header = member(member(scope.triggerOutputs, "headers"), EARLIER_ACTORS_HEADER);
  const earlier: EarlierActors = typeof header === "string" ? JSON.parse(header) : [];
  if (earlier.some((one) => one !== null && !isAmong(ignored, one))) return "no";
  return earlier.includes(null) ? "perhaps" : "yes";
}

function isAmong(actors: string[], actor: string | null): boolean {
  return actor !== null && actors.map(foldId).includes(foldId(actor));
}

function isTrue(condition: Template, scope: ExpressionScope): boolean {
  const value = condition.evaluate(scope);
  if (typeof value === "boolean") return value;
  throw wrongResult(condition, `a value of type ${typeName(value)}`, "true or false, for example with equals()");
}

function keyOf(template: Template, scope: ExpressionScope): string {
  const key = nameFrom(template.evaluate(scope), "key");
  if (key === undefined) throw wrongResult(template, "null or empty text", "a value for every event");
  return storableName(key, "key");
}

function priorityOf(priority: Template, scope: ExpressionScope): number {
  const value = priority.evaluate(scope);
  if (typeof value === "number" && Number.isInteger(value) && Math.abs(value) < PRIORITY_LIMIT) return value;
  throw wrongResult(priority, `a value of type ${typeName(value)}`, "a whole number of up to nine digits");
}

function wrongResult(template: Template, found: string, wanted: string): Problem {
  return new Problem({
    code: "wrong-type",
    problem: `${template.text} gives ${found}.`,
    mend: `Make it give ${wanted}.`,
  });
}

function loopLimit({ loop, ignoreActors }: RouteRules, actor: string | null, scope: ExpressionScope): Rate | null {
  return (
    loop ??
    (ignoreActors && isByIgnoredActors(ignoreActors, actor, scope) === "perhaps" ? UNKNOWN_ACTOR_LOOP_LIMIT : null)
  );
}

/**
 * Whether the store must check the event against what it remembers of the subject. `changed` and `dropStale` must
 * remember a filtered event too. Otherwise, if a person undid the edit of an ignored actor, that would not look like a
 * change.
 */
function needsSubjectCheck(
  { changed, dropStale, debounce, ordered }: RouteRules,
  loop: Rate | null,
  verdict: GateVerdict,
): boolean {
  if (changed || dropStale) return true;
  return verdict.kind !== "filtered" && Boolean(loop || debounce || ordered);
}
