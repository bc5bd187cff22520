import { keyWindow, type Resemblance } from "../../../core/identity.ts";
import type { GateMemory, RouteMemory } from "../../../store/queue.ts";
import type { Scope } from "../../../wdl/expressions/index.ts";
import type { Description } from "../describe.ts";
import type { RouteRules } from "../gates.ts";
import type { Judgement } from "../judgement.ts";
import type { Finding } from "./findings.ts";
import {
  explainChanges,
  explainConflict,
  explainDebounce,
  explainKey,
  explainLoop,
  explainOrder,
  explainVersion,
} from "./stateful.ts";
import { traceJudgement } from "./stateless.ts";

export interface RouteExplanation {
  route: string;
  verdict: Finding["verdict"];
  gates: Finding[];
}

export async function explainRoute(
  [route, rules]: [string, RouteRules],
  description: Description,
  scope: Scope,
  records: GateMemory,
  resemblance?: Resemblance,
): Promise<RouteExplanation> {
  const { findings, ...judgement } = traceJudgement(rules, description, scope);
  const { verdict, check } = judgement;
  const value = verdict.kind === "pass" ? verdict.key : undefined;
  const key = value === undefined ? undefined : { value, ...keyWindow(rules.keepKeys) };
  const memory = await records.recall({ route, subject: check?.subject, key });

  const gates = findings.filter(isTelling);
  for (const finding of askMemory(rules, description, judgement, memory, resemblance)) {
    gates.push(finding);
    if (finding.verdict !== "pass") break;
  }
  return { route, verdict: gates.findLast(({ verdict }) => verdict !== "pass")?.verdict ?? "pass", gates };
}

/** That a key, a priority or a subject could be read is no news, unless something was compared for it. */
function isTelling({ gate, verdict, comparisons }: Finding): boolean {
  return verdict !== "pass" || comparisons.length > 0 || gate === "when";
}

/** In the store's order. An event that has been stopped already can still turn out to be stale. */
function* askMemory(
  rules: RouteRules,
  { version }: Description,
  { verdict, check }: Judgement,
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
