import { type Html, html } from "../../report/html.ts";
import { type CaseOutcome, hasPassed, type RunReport } from "../outcome.ts";
import { outcomeTree } from "./tree.ts";

/** Characters that XML forbids, and that the `html` tag does not escape. */
const NOT_XML = /[\ufffe\uffff]/g;

export function junitReport(report: RunReport): string {
  const { flow, outcomes } = report;
  const totals = html`tests="${outcomes.length}" failures="${outcomes.filter((one) => !hasPassed(one)).length}" errors="0" time="${secondsOf(outcomes)}"`;
  return html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="onceflow run" ${totals}>
<testsuite name="${flow.name}" ${totals}>
${outcomes.map((outcome) => testCase(outcome, report))}</testsuite>
</testsuites>`.markup.replace(NOT_XML, "\ufffd");
}

function testCase(outcome: CaseOutcome, report: RunReport): Html {
  const { flow } = report;
  const [first] = outcome.failures;
  return html`<testcase name="${outcome.name ?? flow.name}" classname="${flow.name}" file="${flow.file}" time="${secondsOf([outcome])}">
${first !== undefined && html`<failure message="${first}">${outcome.failures.join("\n")}</failure>\n`}<system-out>${outcomeTree(outcome, report)}</system-out>
</testcase>\n`;
}

function secondsOf(outcomes: CaseOutcome[]): string {
  return (outcomes.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0) / 1_000).toFixed(3);
}
