// The JSON report of a drill, and the wording that its terminal and HTML reports share.
import { count } from "../../core/text.ts";
import {
  type DrillResult,
  type DrillVerdict,
  overallVerdict,
  type ScenarioResult,
  type SubjectResult,
  verdictOf,
  type WitnessStep,
} from "./result.ts";

export const VERDICTS: DrillVerdict[] = ["unsafe", "inconclusive", "safe", "not-applicable"];

export function jsonReport(result: DrillResult): string {
  const subjects = result.subjects.map(({ scenarios, ...subject }) => ({
    ...subject,
    verdict: verdictOf(scenarios),
    scenarios,
  }));
  return JSON.stringify({ verdict: overallVerdict(result), seed: result.seed, subjects }, null, 2);
}

export function summaryOf(result: DrillResult): string {
  const scenarios = scenariosOf(result);
  const amounts = VERDICTS.map((verdict) => `${countWith(verdict, scenarios)} ${writeVerdict(verdict)}`);
  return `Drilled ${writeSubjectCount(result)} with the seed ${result.seed}. Scenarios: ${amounts.join(", ")}.`;
}

export function scenariosOf({ subjects }: DrillResult): ScenarioResult[] {
  return subjects.flatMap(({ scenarios }) => scenarios);
}

export function countWith(verdict: DrillVerdict, scenarios: ScenarioResult[]): number {
  return scenarios.filter((scenario) => scenario.verdict === verdict).length;
}

export function writeVerdict(verdict: DrillVerdict): string {
  return verdict.replace("-", " ");
}

/** Such as "unsafe: duplicated". */
export function outcomeOf(scenario: ScenarioResult): string {
  return scenario.verdict === "unsafe" ? `unsafe: ${scenario.harm}` : writeVerdict(scenario.verdict);
}

/** Such as "3 flows". */
export function writeSubjectCount({ subjects }: DrillResult): string {
  return count(subjects.length, subjects[0]?.kind ?? "flow");
}

/** Gives each note once, however many scenarios have it. */
export function notesOn({ isEventMadeUp, scenarios }: SubjectResult): string[] {
  const madeUp = isEventMadeUp ? ["The event was made up. Give a real one with --body."] : [];
  return [...madeUp, ...new Set(scenarios.flatMap(({ notes }) => notes))];
}

/**
 * The runs or deliveries that each get a column of the timeline, in the order of their first steps. Undefined if there
 * are too many to fit.
 */
export function lanesOf(steps: WitnessStep[], maxLanes: number): string[] | undefined {
  const actors = [...new Set(steps.map(({ actor }) => actor))];
  return actors.length <= maxLanes ? actors : undefined;
}

export function writeTime(ms: number): string {
  if (ms < 1_000) return `${Math.round(ms)} ms`;
  if (ms < 600_000) return `${(ms / 1_000).toFixed(2)} s`;
  return ms < 7_200_000 ? `${(ms / 60_000).toFixed(1)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}
