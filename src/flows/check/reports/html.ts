// The check's report as one HTML page.
import { groupBy } from "../../../core/collections.ts";
import { capitalised, count } from "../../../core/text.ts";
import { GRAPH_PANEL_STYLES, graphPanel, type StepMark } from "../../report/graph.ts";
import { type Html, html } from "../../report/html.ts";
import {
  badge,
  banner,
  figures,
  type HtmlPage,
  SMALL_HEADING,
  type Tone,
  table,
  writePage,
} from "../../report/page.ts";
import {
  type CheckedItem,
  type CheckResult,
  contentsOf,
  countFindings,
  findingsByRule,
  type RuleFindings,
  type SuppressedFinding,
  summaryOf,
  worstFirst,
  writePlace,
} from "../result.ts";
import { type Finding, type FindingSeverity, type RuleDescription, SEVERITIES } from "../rule.ts";
import { AREAS, areaOf, type ReviewArea } from "./go-live.ts";

const MAX_OPEN_SECTIONS = 5;
const MAX_LINKS = 3;
const CONTENTS: HtmlPage["contents"] = [
  ["rules", "Findings"],
  ["go-live", "Go-live review"],
  ["flows", "Flows"],
];

const TONES: Record<FindingSeverity, Tone> = { error: "bad", warning: "warning", note: "accent" };

export function htmlReport(result: CheckResult): string {
  const checked = worstFirst(result.checked);
  const byRule = worstFirst(findingsByRule({ ...result, checked }));
  const anchors = new Map(checked.map((one, index) => [one, `flow-${index + 1}`]));
  const rules = new Map(result.rules.map((rule) => [rule.id, rule]));
  const sections = [...anchors].map(([one, anchor], index) =>
    flowSection(one, rules, anchor, index < MAX_OPEN_SECTIONS),
  );
  const body = html`${bannerFor(result)}${summary(result)}${notCheckedSection(result)}${findingsByRuleSection(byRule, anchors)}
<h2 id="go-live">Go-live review</h2>
<div class="areas">${AREAS.map((area) => areaCard(area, byRule))}</div>
<h2 id="flows">Flows, the worst first</h2>${sections.length > 0 ? sections : mutedParagraph("No flow was read.")}`;
  const title = `Review of ${checked.length === 1 ? checked[0]?.name : contentsOf(checked)}`;
  return writePage({ title, subtitle: summaryOf(result), body, contents: CONTENTS, styles: STYLES });
}

function bannerFor({ checked, errors }: CheckResult): Html {
  const [errorCount, warningCount] = [countFindings("error", checked), countFindings("warning", checked)];
  if (errorCount > 0) {
    return banner(
      "bad",
      `Fix ${count(errorCount, "error")} before go-live`,
      "An error is nearly always a real defect.",
    );
  }
  if (errors.length > 0) {
    return banner("warning", "The check is not complete", "What could not be checked is listed below.");
  }
  if (warningCount > 0) {
    const detail = "Fix each, or suppress it with the reason why it does no harm.";
    return banner("warning", `No errors, and ${count(warningCount, "warning")} to weigh`, detail);
  }
  return banner("good", "No errors or warnings", "The go-live review lists what only a person can answer.");
}

function summary({ checked }: CheckResult): Html {
  return figures([
    ...SEVERITIES.map((one) => ({
      amount: countFindings(one, checked),
      label: `${capitalised(one)}s`,
      tone: TONES[one],
    })),
    { amount: checked.flatMap(({ suppressed }) => suppressed).length, label: "Suppressed" },
    { amount: checked.filter(({ kind }) => kind === "flow").length, label: "Flows" },
    { amount: checked.reduce((sum, { actions }) => sum + actions, 0), label: "Actions" },
  ]);
}

function notCheckedSection({ errors }: CheckResult): Html | false {
  const rows = errors.map(({ place, message }) => [html`<code>${writePlace(place)}</code>`, message]);
  return rows.length > 0 && html`<h2>Not checked</h2>${table(["Place", "Problem"], rows)}`;
}

function findingsByRuleSection(byRule: RuleFindings[], anchors: Map<CheckedItem, string>): Html {
  const rows = byRule
    .filter(({ findings }) => findings.length > 0)
    .map(({ rule, findings, foundIn }) => [
      badgesOf(findings),
      html`<b id="rule-${rule.id}">${rule.title}</b> <code class="muted">${rule.id}</code><p class="muted">${rule.why}</p>`,
      html`${foundIn.slice(0, MAX_LINKS).map((one) => html`<a class="where" href="#${anchors.get(one)}">${one.name}</a>`)}
${foundIn.length > MAX_LINKS && html`<span class="muted">and ${foundIn.length - MAX_LINKS} more</span>`}`,
    ]);
  const found = rows.length > 0 ? table(["Found", "Rule", "Where"], rows) : mutedParagraph("No rule found anything.");
  return html`<h2 id="rules">Findings by rule</h2>${found}`;
}

function mutedParagraph(text: string): Html {
  return html`<p class="muted">${text}</p>`;
}

function areaCard(area: ReviewArea, all: RuleFindings[]): Html {
  const byRule = all.filter(({ rule }) => areaOf(rule) === area);
  const findings = byRule.flatMap((ofRule) => ofRule.findings);
  const lines = byRule.map(({ rule, findings: { length } }) =>
    length > 0
      ? html`<li><a href="#rule-${rule.id}">${rule.title}</a><b>${length}</b></li>`
      : html`<li class="muted">${rule.title}<span>none</span></li>`,
  );
  return html`<section class="card"><div class="heading"><h3>${area.name}</h3>
${byRule.length > 0 ? badgesOf(findings) : html`<span class="muted">No rule applied</span>`}</div>
${byRule.length > 0 && html`<h4>Checked for, and found</h4><ul class="checked">${lines}</ul>`}
<h4>Only a person can answer</h4>
${area.questions.map((question) => html`<label><input type="checkbox">${question}</label>`)}</section>`;
}

function badgesOf(findings: Finding[]): Html {
  const badges = SEVERITIES.map((severity) => {
    const amount = countFindings(severity, [{ findings }]);
    return amount > 0 && badge(TONES[severity], count(amount, severity));
  });
  return html`<span class="badges">${findings.length > 0 ? badges : badge("good", "Nothing found")}</span>`;
}

function flowSection(checked: CheckedItem, rules: Map<string, RuleDescription>, anchor: string, isOpen: boolean): Html {
  const { name, file, kind, actions, flow, suppressed, unsupported } = checked;
  const findings = SEVERITIES.flatMap((severity) => checked.findings.filter((one) => one.severity === severity));
  const byAction = groupBy(findings.entries(), ([, { action }]) => action);
  const graph = flow && graphPanel(flow, ({ name }) => markOf(byAction.get(name) ?? [], anchor));
  // The id is on an element inside `details`, so that following a link to it makes the browser open a closed `details`.
  return html`<details class="card flow"${isOpen && html` open`}><summary><h3>${name}</h3>
<span class="muted">${kind === "flow" ? count(actions, "action") : kind}</span>${badgesOf(findings)}</summary>
<div class="sides" id="${anchor}">${graph}<div class="findings">
<p><code class="muted">${file}</code></p>
${findings.map((finding, index) => findingCard(finding, index + 1, anchor, rules.get(finding.rule)))}
${unsupported.length > 0 && html`<p class="muted">Of a type that Onceflow does not know: ${unsupported.map(({ name }) => name).join(", ")}.</p>`}
${suppressed.map(suppressedLine)}</div></div></details>`;
}

/**
 * The mark on a step in the flow's drawing. `findings` are the step's findings, the most severe first, each with its
 * index among the flow's findings.
 */
function markOf(findings: [number, Finding][], anchor: string): StepMark | undefined {
  const mostSevere = findings[0]?.[1];
  const numbers = findings.map(([index]) => index + 1);
  return (
    mostSevere && { tone: TONES[mostSevere.severity], label: numbers.join(", "), anchor: `${anchor}-${numbers[0]}` }
  );
}

function findingCard(finding: Finding, number: number, anchor: string, description: RuleDescription | undefined): Html {
  const { severity, rule, action, place, message, mend, paste } = finding;
  return html`<article id="${anchor}-${number}" style="--tone:var(--${TONES[severity]})"><span class="number">${number}</span>
<h4><a href="#rule-${rule}">${description?.title}</a> ${badge(TONES[severity], severity)}</h4>
<p>${message}</p><p><b>Fix:</b> ${mend}</p>${paste && html`<pre>${paste}</pre>`}
<p><code class="muted" title="${writePlace(place)}">${rule} · ${action ?? "as a whole"} · line ${place.line}</code></p></article>`;
}

function suppressedLine({ rule, action, by, reason }: SuppressedFinding): Html {
  return html`<p class="muted">${badge("muted", `suppressed by ${by}`)} <code>${rule}</code>${action && ` at ${action}`}: ${reason}</p>`;
}

const STYLES = `${GRAPH_PANEL_STYLES}
.badges { display: inline-flex; flex-wrap: wrap; gap: 4px; }
.where { display: block; max-width: 280px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.areas { columns: 340px; gap: 12px; }
.areas section { margin-bottom: 12px; padding: 14px 16px; font-size: 13px; break-inside: avoid; }
.areas h4 { margin: 12px 0 4px; ${SMALL_HEADING} }
.areas label { display: flex; align-items: baseline; gap: 8px; margin-top: 4px; }
.areas input { flex: none; margin: 0; translate: 0 2px; }
.heading, .checked li { display: flex; justify-content: space-between; gap: 12px; }
.heading h3 { font-size: 15px; }
.heading .badges { align-items: start; justify-content: end; }
.checked { padding: 0; }
.checked span { flex: none; }
.flow { margin-bottom: 8px; }
.flow summary { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 12px; padding: 12px 16px; cursor: pointer; }
.flow summary h3 { min-width: 0; }
.flow summary .badges { margin-left: auto; }
.sides { border-top: 1px solid var(--line); }
.graph { flex: 3 1 min-content; }
.findings { flex: 1 1 400px; min-width: 0; padding: 16px 20px; }
.findings > * + * { margin-top: 12px; }
.findings code { overflow-wrap: anywhere; }
article { position: relative; padding: 12px 0 0 32px; border-top: 1px solid var(--line); break-inside: avoid; }
article > * { margin-bottom: 4px; }
article h4 a { color: inherit; }
article:target .number { outline: 4px solid color-mix(in srgb, var(--tone) 35%, transparent); }
.number {
  position: absolute; left: 0; min-width: 22px; border-radius: 11px; background: var(--tone); color: var(--surface);
  font-size: 12px; font-weight: 700; line-height: 22px; text-align: center;
}
@media print {
  .graph { overflow: visible; break-inside: avoid; }
  .graph svg { min-width: 0 !important; max-height: 23cm; }
}
`;
