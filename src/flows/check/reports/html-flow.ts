// One flow's part of the page: its graph, and beside it the findings, whose numbers are marked on the graph.

import { groupBy } from "../../../core/group-by.ts";
import { count } from "../../../core/words.ts";
import { drawFlow, type Mark } from "../../report/graph.ts";
import { Html, html } from "../../report/html.ts";
import { badge, type Tone } from "../../report/page.ts";
import { amountOf, type Checked, type Suppressed } from "../result.ts";
import { type Finding, type RuleFacts, SEVERITIES, type Severity } from "../rule.ts";
import { writePlace } from "../words.ts";

export const TONES: Record<Severity, Tone> = { error: "bad", warning: "warning", note: "accent" };

export function badgesOf(findings: Finding[]): Html {
  const badges = SEVERITIES.map((severity) => {
    const amount = amountOf(severity, [{ findings }]);
    return amount > 0 && badge(TONES[severity], count(amount, severity));
  });
  return html`<span class="badges">${findings.length > 0 ? badges : badge("good", "Nothing found")}</span>`;
}

export function flowSection(checked: Checked, rules: Map<string, RuleFacts>, anchor: string, isOpen: boolean): Html {
  const { name, file, kind, actions, flow, suppressed, unsupported } = checked;
  const findings = SEVERITIES.flatMap((severity) => checked.findings.filter((one) => one.severity === severity));
  const byAction = groupBy(findings.entries(), ([, { action }]) => action);
  const graph = flow && new Html(drawFlow(flow, ({ name }) => markOf(byAction.get(name) ?? [], anchor)));
  // The anchor is inside, since a browser opens the details around the target of a link.
  return html`<details class="card flow"${isOpen && html` open`}><summary><h3>${name}</h3>
<span class="muted">${kind === "flow" ? count(actions, "action") : kind}</span>${badgesOf(findings)}</summary>
<div class="sides" id="${anchor}">${graph && html`<div class="graph">${graph}</div>`}<div class="findings">
<p><code class="muted">${file}</code></p>
${findings.map((finding, index) => findingCard(finding, index + 1, anchor, rules.get(finding.rule)))}
${unsupported.length > 0 && html`<p class="muted">Of a type that Onceflow does not know: ${unsupported.map(({ name }) => name).join(", ")}.</p>`}
${suppressed.map(suppressedLine)}</div></div></details>`;
}

/** `findings` are those of one step, the gravest first, each with its index. */
function markOf(findings: [number, Finding][], anchor: string): Mark | undefined {
  const gravest = findings[0]?.[1];
  const numbers = findings.map(([index]) => index + 1);
  return gravest && { tone: TONES[gravest.severity], label: numbers.join(", "), anchor: `${anchor}-${numbers[0]}` };
}

function findingCard(finding: Finding, number: number, anchor: string, facts: RuleFacts | undefined): Html {
  const { severity, rule, action, place, message, mend, paste } = finding;
  return html`<article id="${anchor}-${number}" style="--tone:var(--${TONES[severity]})"><span class="number">${number}</span>
<h4><a href="#rule-${rule}">${facts?.title}</a> ${badge(TONES[severity], severity)}</h4>
<p>${message}</p><p><b>Fix:</b> ${mend}</p>${paste && html`<pre>${paste}</pre>`}
<p><code class="muted" title="${writePlace(place)}">${rule} · ${action ?? "as a whole"} · line ${place.line}</code></p></article>`;
}

function suppressedLine({ rule, action, by, reason }: Suppressed): Html {
  return html`<p class="muted">${badge("muted", `suppressed by ${by}`)} <code>${rule}</code>${action && ` at ${action}`}: ${reason}</p>`;
}
