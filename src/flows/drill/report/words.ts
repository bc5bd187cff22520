// What the reports say alike.

import { count } from "../../../core/words.ts";
import { type DrillResult, type Moment, type Scenario, type Subject, type Verdict, verdictOf } from "../result.ts";

/** More actors than this do not fit side by side. */
const MOST_LANES = 4;

export const VERDICTS: Verdict[] = ["unsafe", "inconclusive", "safe", "not-applicable"];

export function scenariosOf({ subjects }: DrillResult): Scenario[] {
  return subjects.flatMap(({ scenarios }) => scenarios);
}

/** The worst of its subjects'. One to which no scenario applies is not made safe by another. */
export function overallVerdict({ subjects }: DrillResult): ReturnType<typeof verdictOf> {
  const verdicts = subjects.map(({ scenarios }) => verdictOf(scenarios));
  if (verdicts.includes("unsafe")) return "unsafe";
  return verdicts.length === 0 || verdicts.includes("inconclusive") ? "inconclusive" : "safe";
}

export function amountOf(verdict: Verdict, scenarios: Scenario[]): number {
  return scenarios.filter((scenario) => scenario.verdict === verdict).length;
}

export function writeVerdict(verdict: Verdict): string {
  return verdict.replace("-", " ");
}

/** Such as "unsafe: duplicated". */
export function outcomeOf(scenario: Scenario): string {
  return scenario.verdict === "unsafe" ? `unsafe: ${scenario.harm}` : writeVerdict(scenario.verdict);
}

/** Such as "3 flows". */
export function contentsOf({ subjects }: DrillResult): string {
  return count(subjects.length, subjects[0]?.kind ?? "flow");
}

export function summaryOf(result: DrillResult): string {
  const scenarios = scenariosOf(result);
  const amounts = VERDICTS.map((verdict) => `${amountOf(verdict, scenarios)} ${writeVerdict(verdict)}`);
  return `Drilled ${contentsOf(result)} with the seed ${result.seed}. Scenarios: ${amounts.join(", ")}.`;
}

/** Each once, however many scenarios have it. */
export function notesOn({ isEventMadeUp, scenarios }: Subject): string[] {
  const madeUp = isEventMadeUp ? ["The event was made up. Give a real one with --body."] : [];
  return [...madeUp, ...new Set(scenarios.flatMap(({ notes }) => notes))];
}

/** The actors in the order of their first steps, if they are to be shown side by side. */
export function lanesOf(steps: Moment[], most = MOST_LANES): string[] | undefined {
  const actors = [...new Set(steps.map(({ actor }) => actor))];
  return actors.length <= most ? actors : undefined;
}

export function writeTime(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 600_000) return `${(ms / 1_000).toFixed(2)} s`;
  return ms < 7_200_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}
