// Explains what each of one route's gates makes of an event. It uses the real rules, and only reads the store.

import { conflictOf, keyWindow, onKeyCollision, type Resemblance } from "../../core/identity.ts";
import { type Json, writeJson } from "../../core/json.ts";
import { type Rate, writeDuration } from "../../core/settings.ts";
import {
  isIncomparable,
  isLooping,
  isStale,
  isUnchanged,
  mayDebounce,
  recentJobTimes,
  type SubjectCheck,
} from "../../core/subject.ts";
import { DETAILS } from "../../store/details.ts";
import type { GateMemory, RouteMemory } from "../../store/queue.ts";
import {
  type EvaluatedComparison,
  type EvaluatedPart,
  type ExpressionScope,
  typeName,
} from "../../wdl/expressions/index.ts";
import { readSortable } from "../../wdl/rows/versions.ts";
import { readStoredValue } from "./changed-values.ts";
import type { ParsedFields } from "./fields.ts";
import { applyGates, type GateResult, type RouteRules, type StatelessGate } from "./gates.ts";

/**
 * `source` stands for the source's own checks: the contract, and reading the event's fields. `subject` checks that the
 * event has one. The other gates have the names of their settings.
 */
export const EXPLAINED_GATES = [
  "source",
  "ignoreActors",
  "when",
  "filter",
  "key",
  "priority",
  "subject",
  "dropStale",
  "changed",
  "loop",
  "debounce",
  "ordered",
] as const;

export const GATE_VERDICTS = ["pass", "filtered", "duplicate", "invalid", "loop", "conflict"] as const;
const MAX_SHOWN_LENGTH = 200;

const DETAIL_IF_PASSED: Record<StatelessGate, string> = {
  ignoreActors: "Its actor, or that of an earlier edit that it stands for, is not in ignoreActors.",
  when: "The condition is true.",
  filter: "The filter is true.",
  key: "It has a key.",
  priority: "It has a priority.",
  subject: "It has a subject.",
  dropStale: "It has a version.",
};

const NO_ACTOR = "It has no actor, so it passes. The source's actor expression says where to find one.";
const ABSENT = { type: "absent", value: "" };

/** What one gate made of an event. */
interface GateExplanation {
  gate: (typeof EXPLAINED_GATES)[number];
  verdict: (typeof GATE_VERDICTS)[number];
  detail: string;
  comparisons: ShownComparison[];
}

interface ShownComparison {
  test: string;
  holds: boolean;
  values: ShownValue[];
}

interface ShownValue {
  name: string;
  type: string;
  /** As text, so that no client's JSON parser rounds a long number. */
  value: string;
}

export interface RouteExplanation {
  route: string;
  verdict: GateExplanation["verdict"];
  gates: GateExplanation[];
}

export async function explainRoute(
  [route, rules]: [string, RouteRules],
  fields: ParsedFields,
  scope: ExpressionScope,
  gateMemory: GateMemory,
  resemblance?: Resemblance,
): Promise<RouteExplanation> {
  const { gates: stateless, ...result } = explainStatelessGates(rules, fields, scope);
  const { verdict, check } = result;
  const value = verdict.kind === "pass" ? verdict.key : undefined;
  const key = value === undefined ? undefined : { value, ...keyWindow(rules.keepKeys) };
  const memory = await gateMemory.recall({ route, subject: check?.subject, key });

  const gates = stateless.filter(isWorthShowing);
  for (const explanation of explainStatefulGates(rules, fields, result, memory, resemblance)) {
    gates.push(explanation);
    if (explanation.verdict !== "pass") break;
  }
  return { route, verdict: gates.findLast(({ verdict }) => verdict !== "pass")?.verdict ?? "pass", gates };
}

/**
 * Leaves out a gate that passed without comparing anything, such as `key` if it only computed one, but never `when`.
 */
function isWorthShowing({ gate, verdict, comparisons }: GateExplanation): boolean {
  return verdict !== "pass" || comparisons.length > 0 || gate === "when";
}

/**
 * Explains the gates that the store applies, in the store's order. An event that a stateless gate stopped is still
 * checked for a stale version.
 */
function* explainStatefulGates(
  rules: RouteRules,
  { version }: ParsedFields,
  { verdict, check }: GateResult,
  memory: RouteMemory,
  resemblance: Resemblance | undefined,
) {
  const passes = verdict.kind === "pass";
  if (passes && verdict.key !== undefined) yield explainKey(verdict.key, rules, memory);
  if (check && rules.dropStale) {
    const explanation = explainVersion(version, check, memory);
    if (passes || explanation.verdict === "filtered") yield explanation;
  }
  if (!passes) return;
  if (check && rules.changed) yield explainChanges(rules.changed, check, memory);
  const conflict = explainConflict(resemblance, rules, check, memory);
  if (conflict) yield conflict;
  if (!check) return;
  if (check.loop) yield explainLoop(check.loop, check, memory);
  if (rules.debounce) yield explainDebounce(rules.debounce.waitMs, check, memory);
  if (rules.ordered) yield explainerOf("ordered", [])("pass", "It starts once its subject's earlier jobs have ended.");
}

/** Applies the gates as intake does, and records what happens at each one. */
function explainStatelessGates(
  rules: RouteRules,
  fields: ParsedFields,
  scope: ExpressionScope,
): GateResult & { gates: GateExplanation[] } {
  const gates: GateExplanation[] = [];
  const tracedScope: ExpressionScope = {
    ...scope,
    onCompare: (comparison) => gates.at(-1)?.comparisons.push(showComparison(comparison)),
  };
  const result = applyGates(rules, fields, tracedScope, (gate) => {
    const detail = gate === "ignoreActors" && fields.actor === null ? NO_ACTOR : DETAIL_IF_PASSED[gate];
    gates.push({ gate, verdict: "pass", detail, comparisons: [] });
  });

  const { verdict } = result;
  if (verdict.kind !== "pass") {
    const { gate = "source", comparisons = [] } = gates.pop() ?? {};
    gates.push({ gate, verdict: verdict.kind, detail: verdict.detail, comparisons });
  }
  return { ...result, gates: gates.map((explanation) => withActor(explanation, fields.actor)) };
}

/**
 * Adds the event's actor to the explanation of `ignoreActors`. The list of ignored actors is not shown, since it may
 * come from environment variables.
 */
function withActor(explanation: GateExplanation, actor: string | null): GateExplanation {
  if (explanation.gate !== "ignoreActors") return explanation;
  const holds = explanation.verdict === "filtered";
  return { ...explanation, comparisons: [{ test: "actor is ignored", holds, values: [showValue("actor", actor)] }] };
}

function explainKey(key: string, { onDuplicate }: RouteRules, { keyHolder }: RouteMemory): GateExplanation {
  const comparisons = [{ test: "key is held", holds: keyHolder !== null, values: [showValue("key", key)] }];
  const explain = explainerOf("key", comparisons);
  if (!keyHolder) return explain("pass", "No job holds its key.");
  switch (onKeyCollision(keyHolder, onDuplicate === "replace")) {
    case "replace":
      return explain("pass", `It replaces job ${keyHolder.id}.`);
    case "take-over":
      return explain(
        "pass",
        `Job ${keyHolder.id} had no effect, so it takes over the key and closes that dead letter.`,
      );
    case "duplicate":
      return explain("duplicate", `Job ${keyHolder.id} holds its key.`);
  }
}

/** Undefined unless the event would become a dead letter with the reason `conflict`. */
function explainConflict(
  resemblance: Resemblance | undefined,
  { key }: RouteRules,
  check: SubjectCheck | undefined,
  memory: RouteMemory,
): GateExplanation | undefined {
  if (replacesUntriedJob(check, memory)) return undefined;
  const conflict = conflictOf(resemblance, { hasKey: key !== undefined, takesOverFrom: memory.keyHolder ?? undefined });
  return conflict && explainerOf("source", [])("conflict", DETAILS[conflict]);
}

/** `written` is the version as the event gives it, and `check.version` is its sortable form. */
function explainVersion(written: string | null, check: SubjectCheck, { subject }: RouteMemory): GateExplanation {
  const holds = isStale(check, subject);
  const values = [
    check.version === null ? showValue("version", written) : { name: "version", ...readSortable(check.version) },
    { name: "highest seen", ...(subject.version === null ? ABSENT : readSortable(subject.version)) },
  ];
  const explain = explainerOf("dropStale", [{ test: "version is lower than the highest seen", holds, values }]);
  if (holds) return explain("filtered", "A later version of its subject has been seen.");
  if (isIncomparable(check, subject)) return explain("invalid", DETAILS.incomparable);
  if (check.version === null) return explain("pass", "It is a deletion, which needs no version.");
  return explain("pass", `No ${subject.version === null ? "version of its subject" : "later version"} has been seen.`);
}

function explainChanges(columns: string[], check: SubjectCheck, { subject, keyHolder }: RouteMemory): GateExplanation {
  const [now, last] = [new Map(Object.entries(check.values ?? {})), new Map(Object.entries(subject.values ?? {}))];
  const comparisons = columns.map((column) => ({
    test: `${column} has changed`,
    holds: now.has(column) && now.get(column) !== last.get(column),
    values: [showStored("now", now.get(column)), showStored("last seen", last.get(column))],
  }));
  const explain = explainerOf("changed", comparisons);
  if (keyHolder?.hadNoEffect) return explain("pass", "It takes the place of a job that never reached the target.");
  if (isUnchanged(check, subject)) return explain("filtered", "No watched column has changed.");
  return explain("pass", subject.values === null ? "This is the first sight of its subject." : "A column has changed.");
}

function explainLoop(loop: Rate, check: SubjectCheck, memory: RouteMemory): GateExplanation {
  const { subject, now } = memory;
  const holds = isLooping(check, subject, now);
  const recent = showValue(`jobs in the last ${writeDuration(loop.perMs)}`, recentJobTimes(check, subject, now).length);
  const explain = explainerOf("loop", [
    { test: "limit is reached", holds, values: [recent, showValue("limit", loop.limit)] },
  ]);
  if (replacesUntriedJob(check, memory)) {
    return explain("pass", "It takes another job's place, so it does not count.");
  }
  return holds
    ? explain("loop", "Its subject has made too many jobs.")
    : explain("pass", "Its subject is under the limit.");
}

function explainDebounce(waitMs: number, check: SubjectCheck, memory: RouteMemory): GateExplanation {
  const jobId = debouncedJobId(check, memory);
  const waits = `waits up to ${writeDuration(waitMs)} for a later event`;
  const detail = jobId === null ? `It ${waits}.` : `It supersedes job ${jobId}, and ${waits}.`;
  return explainerOf("debounce", [])("pass", detail);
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

function showComparison({ source, value, operands }: EvaluatedComparison): ShownComparison {
  return { test: source, holds: value === true, values: operands.map(showOperand) };
}

/** Hides an operand that contains a `${NAME}`, since the environment variable may be a secret. */
function showOperand({ source, value }: EvaluatedPart): ShownValue {
  return source.includes("${") ? { name: source, type: typeName(value), value: "(hidden)" } : showValue(source, value);
}

function showValue(name: string, value: Json): ShownValue {
  const text = writeJson(value);
  const shown = text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}…` : text;
  return { name, type: typeName(value), value: shown };
}

function showStored(name: string, stored: string | undefined): ShownValue {
  return { name, ...(stored === undefined ? ABSENT : readStoredValue(stored)) };
}
