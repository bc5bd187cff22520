import { writeJson } from "../../core/json.ts";
import { printable } from "../../core/printable.ts";
import { hasPassed, type Outcome, type Report } from "../../flows/run/outcome.ts";
import { hasRun, type Row, rowsOf } from "../../flows/run/reports/rows.ts";
import { excerpt, notesOn, remarksOn, tallyOf, timeOf, wordFor } from "../../flows/run/reports/words.ts";
import type { ActionStatus, RunRecord } from "../../wdl/interpreter/index.ts";

const SIGNS: Record<ActionStatus, string> = {
  Succeeded: "✓",
  Failed: "✗",
  TimedOut: "✗",
  Cancelled: "✗",
  Skipped: "·",
};

/** A line for an action, and perhaps one under it for its error. */
interface Line {
  label: string;
  facts: string;
  under: string[];
}

/** Among several cases, one that passed takes a single line. */
export function treeReport(report: Report): string {
  const { outcomes } = report;
  const [only] = outcomes;
  if (only && outcomes.length === 1) return outcomeTree(only, report);
  const cases = outcomes.map((one) => {
    const name = printable(one.name ?? "");
    return hasPassed(one) ? `✓ ${name}` : `✗ ${name}\n\n${outcomeTree(one, report).replace(/^(?=.)/gm, "    ")}\n`;
  });
  return `${cases.join("\n").trimEnd()}\n\n${tallyOf(outcomes)}.`;
}

export function outcomeTree(outcome: Outcome, report: Report): string {
  const { runs } = outcome;
  const trees = runs.map((run, index) =>
    runTree(run, runs.length > 1 ? `, run ${index + 1} of ${runs.length}` : "", report),
  );
  return [...trees, notesOn(outcome), verdictOn(outcome)]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join("\n"))
    .join("\n\n");
}

function runTree(run: RunRecord, which: string, { flow, family, isMocked }: Report): string[] {
  const lines = linesOf(rowsOf(run, flow, family), "");
  const width = lines.reduce((most, { label }) => Math.max(most, label.length), 0);
  const { error, response } = run;
  return [
    `${flow.name}${which}: ${wordFor(run.status)} after ${timeOf(run)}${isMocked ? " of simulated time" : ""}`,
    ...lines.flatMap(({ label, facts, under }) => [`${label.padEnd(width)}  ${facts}`.trimEnd(), ...under]),
    ...(error ? [`Error: ${error.code}: ${error.message}`] : []),
    ...(response ? [`Response: ${response.statusCode} ${excerpt(writeJson(response.body))}`] : []),
  ];
}

function linesOf(rows: Row[], stem: string): Line[] {
  return rows.flatMap(({ step, action, telling: { error }, inner }, index) => {
    const isLast = index === rows.length - 1;
    const below = `${stem}${isLast ? "   " : "│  "}`;
    const time = hasRun(action) ? timeOf(action) : "";
    const line = {
      label: `${stem}${isLast ? "└─" : "├─"} ${SIGNS[action.status]} ${step.name}`,
      facts: `${wordFor(action.status).padEnd(9)} ${time.padStart(8)}  ${remarksOn(action)}`,
      // A container's error only repeats that of an action in it.
      under: error && !inner.some((row) => row.telling.error) ? [`${below}  ${error.code}: ${error.message}`] : [],
    };
    return [line, ...linesOf(inner, below)];
  });
}

function verdictOn({ hasExpectations, failures }: Outcome): string[] {
  if (!hasExpectations) return [];
  return failures.length === 0 ? ["All is as expected."] : ["Not as expected:", ...failures.map((text) => `  ${text}`)];
}
