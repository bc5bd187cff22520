import { keyWindow, type Resemblance } from "../../../core/identity.ts";
import type { GateMemory, RouteMemory } from "../../../store/queue.ts";
import type { Scope } from "../../../wdl/expressions/index.ts";
import type { ParsedFields } from "../describe.ts";
import type { RouteRules } from "../gates.ts";
import type { GateResult } from "../judgement.ts";
import type { GateExplanation } from "./findings.ts";
import {
  explainChanges,
  explainConflict,
  explainDebounce,
  explainKey,
  explainLoop,
  explainOrder,
  explainVersion,
} from "./stateful.ts";
import { explainStatelessGates } from "./stateless.ts";

export interface RouteExplanation {
  route: string;
  verdict: GateExplanation["verdict"];
  gates: GateExplanation[];
}

export async function explainRoute(
  [route, rules]: [string, RouteRules],
  description: ParsedFields,
  scope: Scope,
  records: GateMemory,
  resemblance?: Resemblance,
): Promise<RouteExplanation> {
  const { findings, ...judgement } = explainStatelessGates(rules, description, scope);
  const { verdict, check } = judgement;
  const value = verdict.kind === "pass" ? verdict.key : undefined;
  const key = value === undefined ? undefined : { value, ...keyWindow(rules.keepKeys) };
  const memory = await records.recall({ route, subject: check?.subject, key });

  const gates = findings.filter(isWorthShowing);
  for (const finding of explainStatefulGates(rules, description, judgement, memory, resemblance)) {
    gates.push(finding);
    if (finding.verdict !== "pass") break;
  }
  return { route, verdict: gates.findLast(({ verdict }) => verdict !== "pass")?.verdict ?? "pass", gates };
}

/** That a key, a priority or a subject could be read is no news, unless something was compared for it. */
function isWorthShowing({ gate, verdict, comparisons }: GateExplanation): boolean {
  return verdict !== "pass" || comparisons.length > 0 || gate === "when";
}

/** In the store's order. An event that has been stopped already can still turn out to be stale. */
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
    const finding = explainVersion(version, check, memory);
    if (passes || finding.verdict === "filtered") yield finding;
  }
  if (!passes) return;
  if (check && rules.changed) yield explainChanges(rules.changed, check, memory);
  const conflict = explainConflict(resemblance, rules, check, memory);
  if (conflict) yield conflict;
  if (!check) return;
  if (check.loop) yield explainLoop(check.loop, check, memory);
  if (rules.debounce) yield explainDebounce(rules.debounce.waitMs, check, memory);
  if (rules.ordered) yield explainOrder();
}
