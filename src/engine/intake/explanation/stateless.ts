import type { Scope } from "../../../wdl/expressions/index.ts";
import type { ParsedFields } from "../describe.ts";
import type { RouteRules, StatelessGate } from "../gates.ts";
import { applyGates, type GateResult } from "../judgement.ts";
import { type GateExplanation, showComparison, showValue } from "./findings.ts";

const PASSED: Record<StatelessGate, string> = {
  ignoreActors: "Its actor, or that of an earlier edit that it stands for, is not in ignoreActors.",
  when: "The condition is true.",
  filter: "The filter is true.",
  key: "It has a key.",
  priority: "It has a priority.",
  subject: "It has a subject.",
  dropStale: "It has a version.",
};

const NO_ACTOR = "It has no actor, so it passes. The source's actor expression says where to find one.";

/** Judges as intake does, and notes what happens at each gate on the way. */
export function explainStatelessGates(
  rules: RouteRules,
  description: ParsedFields,
  scope: Scope,
): GateResult & { findings: GateExplanation[] } {
  const findings: GateExplanation[] = [];
  const watched: Scope = {
    ...scope,
    onCompare: (comparison) => findings.at(-1)?.comparisons.push(showComparison(comparison)),
  };
  const judgement = applyGates(rules, description, watched, (gate) => {
    const detail = gate === "ignoreActors" && description.actor === null ? NO_ACTOR : PASSED[gate];
    findings.push({ gate, verdict: "pass", detail, comparisons: [] });
  });

  const { verdict } = judgement;
  if (verdict.kind !== "pass") {
    const { gate = "source", comparisons = [] } = findings.pop() ?? {};
    findings.push({ gate, verdict: verdict.kind, detail: verdict.detail, comparisons });
  }
  return { ...judgement, findings: findings.map((finding) => withActor(finding, description.actor)) };
}

/** The list itself is not shown: it may have been filled in from the environment. */
function withActor(finding: GateExplanation, actor: string | null): GateExplanation {
  if (finding.gate !== "ignoreActors") return finding;
  const holds = finding.verdict === "filtered";
  return { ...finding, comparisons: [{ test: "actor is ignored", holds, values: [showValue("actor", actor)] }] };
}
