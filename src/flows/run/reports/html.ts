import { applyEdits, format } from "jsonc-parser";
import { type Json, writeJson } from "../../../core/json.ts";
import { count } from "../../../core/words.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { type ActionStatus, passesOf, type RunRecord } from "../../../wdl/interpreter/index.ts";
import { drawFlow, type Mark } from "../../report/graph.ts";
import { type Content, Html, html } from "../../report/html.ts";
import { badge, figures, type Tone, verdict, writePage } from "../../report/page.ts";
import { callsOf, hasPassed, isMadeUp, leadingRun, type Outcome, type Report } from "../outcome.ts";
import { STYLES } from "./html-styles.ts";
import { hasRun, type Row, rowsOf } from "./rows.ts";
import { excerpt, notesOn, remarksOn, tallyOf, timeOf, wordFor } from "./words.ts";

const TONES: Record<ActionStatus, Tone> = {
  Succeeded: "good",
  Failed: "bad",
  TimedOut: "bad",
  Cancelled: "warning",
  Skipped: "muted",
};
/** Of one case. Those that did not succeed come first. */
const MOST_RUNS = 10;
const MOST_CHARACTERS = 10_000;

export function htmlReport(report: Report): string {
  const { flow, isMocked, outcomes } = report;
  const subtitle = isMocked ? "A run against mocks. Nothing left the machine, and times are simulated." : "A live run.";
  const idOf = (index: number) => `case-${index + 1}`;
  const failed = outcomes.filter((one) => !hasPassed(one)).map(({ name }) => name);
  const tally =
    failed.length > 0
      ? verdict("bad", tallyOf(outcomes), `Failed: ${failed.join("; ")}.`)
      : verdict("good", tallyOf(outcomes), "Each is drawn below.");
  const sections = outcomes.map((one, index) => outcomeSection(one, idOf(index), report));
  const contents = outcomes.flatMap((one, index): [string, string][] =>
    one.name === undefined ? [] : [[idOf(index), `${hasPassed(one) ? "✓" : "✗"} ${one.name}`]],
  );
  const body = [outcomes.length > 1 && tally, sections];
  return writePage({ title: flow.name, subtitle, body, contents, styles: STYLES });
}

function outcomeSection(outcome: Outcome, id: string, report: Report): Html {
  const { name, runs, hasExpectations, failures } = outcome;
  const failsFirst = ([, { status }]: [number, RunRecord]) => Number(status === "Succeeded");
  const shown = [...runs.entries()].sort((a, b) => failsFirst(a) - failsFirst(b)).slice(0, MOST_RUNS);
  const sections = shown.map(
    ([index, run]) => html`${runs.length > 1 && html`<h2>Run ${index + 1} of ${runs.length}</h2>`}
${summaryOf(run)}${runSection(run, `${id}-run-${index + 1}`, report)}`,
  );
  return html`${name !== undefined && html`<h2 id="${id}">${name}</h2>`}${verdictOn(outcome)}
${hasExpectations && failures.length > 0 && html`<ul class="card failures">${failures.map((text) => html`<li>${text}</li>`)}</ul>`}
${sections}${runs.length > MOST_RUNS && html`<p class="muted">${count(runs.length - MOST_RUNS, "more run")} not drawn.</p>`}`;
}

function verdictOn(outcome: Outcome): Html {
  const run = leadingRun(outcome);
  const ending = run ? `${wordFor(run.status)} after ${timeOf(run)}` : "No run started";
  const judgement = outcome.hasExpectations
    ? hasPassed(outcome)
      ? ", as expected"
      : ", and the expectations are not met"
    : "";
  const detail = [run?.error?.message ?? [], notesOn(outcome)].flat().join(" ");
  return verdict(hasPassed(outcome) ? "good" : "bad", `${ending}${judgement}`, detail);
}

function summaryOf(run: RunRecord): Html {
  const actions = Object.values(run.actions);
  const having = (tone: Tone) => actions.filter(({ status }) => TONES[status] === tone).length;
  return figures([
    { amount: having("good"), label: "Succeeded", tone: "good" },
    { amount: having("bad"), label: "Failed or timed out", tone: "bad" },
    { amount: having("muted") + having("warning"), label: "Skipped or cancelled" },
    { amount: actions.reduce((sum, action) => sum + callsOf(action), 0), label: "Calls" },
    { amount: actions.filter(isMadeUp).length, label: "Made up", tone: "warning" },
  ]);
}

function runSection(run: RunRecord, id: string, { flow, family }: Report): Html {
  const anchors = new Map(flow.allActions.map((step, index) => [step, `${id}-action-${index + 1}`]));
  function markOf(step: Step): Mark | undefined {
    const [action, anchor] = [run.actions[step.name], anchors.get(step)];
    if (!action || !anchor) return undefined;
    const label = action.status === "Succeeded" && isMadeUp(action) ? "Made up" : wordFor(action.status);
    return { tone: label === "Made up" ? "warning" : TONES[action.status], label, anchor };
  }
  return html`<div class="card sides"><div class="graph">${new Html(drawFlow(flow, markOf))}</div><div class="steps">
${entry("Trigger", false, shownValue("Outputs", run.triggerOutputs))}
${rowsOf(run, flow, family).map((row) => actionEntry(row, anchors))}
${run.response && entry("Response to the caller", true, shownValue("Response", run.response))}</div></div>`;
}

function actionEntry({ step, action, telling, inner }: Row, anchors: Map<Step, string>): Html {
  const { error, inputs, outputs } = telling;
  const passes = passesOf(action);
  const heading = html`<b>${step.name.replaceAll("_", " ")}</b><span class="muted">${remarksOn(action)}</span>
<span class="muted time">${hasRun(action) && timeOf(action)}</span>${badge(TONES[action.status], wordFor(action.status))}`;
  // A link to what is inside a closed `details` opens it.
  const details = html`<p class="muted" id="${anchors.get(step)}">${action.type} · ${telling.code}
${passes.length > 1 && passes.includes(telling) && ` · pass ${passes.indexOf(telling) + 1} of ${passes.length}`}</p>
${error && html`<p class="error">${error.message}</p>`}${shownValue("Inputs", inputs)}${shownValue("Outputs", outputs)}`;
  const isCause = error !== undefined && !inner.some((row) => row.telling.error);
  return html`${entry(heading, isCause, details)}
${inner.length > 0 && html`<div class="inner">${inner.map((row) => actionEntry(row, anchors))}</div>`}`;
}

function entry(heading: Content, isOpen: boolean, details: Content): Html {
  return html`<details${isOpen && html` open`}><summary>${heading}</summary><div>${details}</div></details>`;
}

function shownValue(heading: string, value: Json | undefined): Html | false {
  if (value === undefined) return false;
  const text = excerpt(writeJson(value), MOST_CHARACTERS);
  const indented = applyEdits(text, format(text, undefined, { insertSpaces: true, tabSize: 2, eol: "\n" }));
  return html`<h4>${heading}</h4><pre>${indented}</pre>`;
}
