import type { Verdict } from "../../core/event.ts";
import { foldId } from "../../core/guid.ts";
import { member } from "../../core/json.ts";
import { EARLIER_ACTORS_HEADER, type EarlierActors } from "../../core/merged-edits.ts";
import { Problem } from "../../core/problem.ts";
import type { Rate } from "../../core/settings.ts";
import { type Scope, type Template, typeName } from "../../wdl/expressions/index.ts";
import type { RowFilter } from "../../wdl/odata/filter.ts";
import { nameFrom, storableName } from "./names.ts";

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

/** Is called as an event comes to each gate that the route has. */
export type OnGate = (gate: StatelessGate) => void;

const PRIORITY_LIMIT = 2 ** 31;

/** Applies the gates that need no stored state. Whether the key is free is for the store to say. */
export function judge(rules: RouteRules, actor: string | null, scope: Scope, onGate?: OnGate): Verdict {
  let setting = "condition";
  try {
    if (rules.ignoreActors) {
      onGate?.("ignoreActors");
      if (isEcho(rules.ignoreActors, actor, scope) === "yes")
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

/** The verdict for a problem. Any other error is a bug, and is thrown on. */
export function cannotEvaluate(setting: string, error: unknown): Verdict {
  if (!(error instanceof Problem)) throw error;
  return { kind: "invalid", detail: `The route's ${setting} cannot be evaluated. ${error.message}` };
}

/** Whether ignored actors made every edit that the event stands for. */
export function isEcho(ignored: string[], actor: string | null, scope: Scope): "yes" | "no" | "perhaps" {
  if (!isAmong(ignored, actor)) return "no";
  const header = member(member(scope.triggerOutputs, "headers"), EARLIER_ACTORS_HEADER);
  const earlier: EarlierActors = typeof header === "string" ? JSON.parse(header) : [];
  if (earlier.some((one) => one !== null && !isAmong(ignored, one))) return "no";
  return earlier.includes(null) ? "perhaps" : "yes";
}

function isAmong(actors: string[], actor: string | null): boolean {
  return actor !== null && actors.map(foldId).includes(foldId(actor));
}

function isTrue(condition: Template, scope: Scope): boolean {
  const value = condition.evaluate(scope);
  if (typeof value === "boolean") return value;
  throw wrongResult(condition, `a value of type ${typeName(value)}`, "true or false, for example with equals()");
}

function keyOf(template: Template, scope: Scope): string {
  const key = nameFrom(template.evaluate(scope), "key");
  if (key === undefined) throw wrongResult(template, "null or empty text", "a value for every event");
  return storableName(key, "key");
}

function priorityOf(priority: Template, scope: Scope): number {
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
