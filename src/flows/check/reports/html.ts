import { capitalised, count } from "../../../core/words.ts";
import { type Html, html } from "../../report/html.ts";
import { figures, type Page, table, verdict, writePage } from "../../report/page.ts";
import { amountOf, type Checked, type Result, type Tally, talliesOf, worstFirst } from "../result.ts";
import { SEVERITIES } from "../rule.ts";
import { contentsOf, summaryOf, writePlace } from "../words.ts";
import { AREAS, type Area, areaOf } from "./go-live.ts";
import { badgesOf, flowSection, TONES } from "./html-flow.ts";
import { STYLES } from "./html-styles.ts";

const MOST_OPEN = 5;
const MOST_LINKS = 3;
const CONTENTS: Page["contents"] = [
  ["rules", "Findings"],
  ["go-live", "Go-live review"],
  ["flows", "Flows"],
];

export function htmlReport(result: Result): string {
  const checked = worstFirst(result.checked);
  const tallies = worstFirst(talliesOf({ ...result, checked }));
  const anchors = new Map(checked.map((one, index) => [one, `flow-${index + 1}`]));
  const rules = new Map(result.rules.map((rule) => [rule.id, rule]));
  const sections = [...anchors].map(([one, anchor], index) => flowSection(one, rules, anchor, index < MOST_OPEN));
  const body = html`${verdictOn(result)}${summary(result)}${unchecked(result)}${byRule(tallies, anchors)}
<h2 id="go-live">Go-live review</h2>
<div class="areas">${AREAS.map((area) => areaCard(area, tallies))}</div>
<h2 id="flows">Flows, the worst first</h2>${sections.length > 0 ? sections : nothing("No flow was read.")}`;
  const title = `Review of ${checked.length === 1 ? checked[0]?.name : contentsOf(checked)}`;
  return writePage({ title, subtitle: summaryOf(result), body, contents: CONTENTS, styles: STYLES });
}

function verdictOn({ checked, errors }: Result): Html {
  const [grave, doubtful] = [amountOf("error", checked), amountOf("warning", checked)];
  if (grave > 0) {
    return verdict("bad", `Fix ${count(grave, "error")} before go-live`, "An error is nearly always a real defect.");
  }
  if (errors.length > 0) {
    return verdict("warning", "The check is not complete", "What could not be checked is listed below.");
  }
  if (doubtful > 0) {
    const detail = "Fix each, or suppress it with the reason why it does no harm.";
    return verdict("warning", `No errors, and ${count(doubtful, "warning")} to weigh`, detail);
  }
  return verdict("good", "No errors or warnings", "The go-live review lists what only a person can answer.");
}

function summary({ checked }: Result): Html {
  return figures([
    ...SEVERITIES.map((one) => ({
      amount: amountOf(one, checked),
      label: `${capitalised(one)}s`,
      tone: TONES[one],
    })),
    { amount: checked.flatMap(({ suppressed }) => suppressed).length, label: "Suppressed" },
    { amount: checked.filter(({ kind }) => kind === "flow").length, label: "Flows" },
    { amount: checked.reduce((sum, { actions }) => sum + actions, 0), label: "Actions" },
  ]);
}

function unchecked({ errors }: Result): Html | false {
  const rows = errors.map(({ place, message }) => [html`<code>${writePlace(place)}</code>`, message]);
  return rows.length > 0 && html`<h2>Not checked</h2>${table(["Place", "Problem"], rows)}`;
}

function byRule(tallies: Tally[], anchors: Map<Checked, string>): Html {
  const rows = tallies
    .filter(({ findings }) => findings.length > 0)
    .map(({ rule, findings, among }) => [
      badgesOf(findings),
      html`<b id="rule-${rule.id}">${rule.title}</b> <code class="muted">${rule.id}</code><p class="muted">${rule.why}</p>`,
      html`${among.slice(0, MOST_LINKS).map((one) => html`<a class="where" href="#${anchors.get(one)}">${one.name}</a>`)}
${among.length > MOST_LINKS && html`<span class="muted">and ${among.length - MOST_LINKS} more</span>`}`,
    ]);
  const found = rows.length > 0 ? table(["Found", "Rule", "Where"], rows) : nothing("No rule found anything.");
  return html`<h2 id="rules">Findings by rule</h2>${found}`;
}

function nothing(text: string): Html {
  return html`<p class="muted">${text}</p>`;
}

function areaCard(area: Area, all: Tally[]): Html {
  const tallies = all.filter(({ rule }) => areaOf(rule) === area);
  const findings = tallies.flatMap((tally) => tally.findings);
  const lines = tallies.map(({ rule, findings: { length } }) =>
    length > 0
      ? html`<li><a href="#rule-${rule.id}">${rule.title}</a><b>${length}</b></li>`
      : html`<li class="muted">${rule.title}<span>none</span></li>`,
  );
  return html`<section class="card"><div class="heading"><h3>${area.name}</h3>
${tallies.length > 0 ? badgesOf(findings) : html`<span class="muted">No rule applied</span>`}</div>
${tallies.length > 0 && html`<h4>Checked for, and found</h4><ul class="checked">${lines}</ul>`}
<h4>Only a person can answer</h4>
${area.questions.map((question) => html`<label><input type="checkbox">${question}</label>`)}</section>`;
}
