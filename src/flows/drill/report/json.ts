import { type DrillResult, verdictOf } from "../result.ts";
import { overallVerdict } from "./words.ts";

export function jsonReport(result: DrillResult): string {
  const subjects = result.subjects.map(({ scenarios, ...subject }) => ({
    ...subject,
    verdict: verdictOf(scenarios),
    scenarios,
  }));
  return JSON.stringify({ verdict: overallVerdict(result), seed: result.seed, subjects }, null, 2);
}
