import { capitalised } from "../../../core/words.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { drawFlow, type Mark } from "../../report/graph.ts";
import { Html, html } from "../../report/html.ts";
import { badge, figures, type Tone, table, verdict, writePage } from "../../report/page.ts";
import { type DrillResult, SCENARIO_TITLES, type Scenario, type Subject, type Verdict, verdictOf } from "../result.ts";
import { STYLES } from "./html-styles.ts";
import { witnessCard } from "./html-witness.ts";
import {
  amountOf,
  contentsOf,
  notesOn,
  outcomeOf,
  overallVerdict,
  scenariosOf,
  summaryOf,
  VERDICTS,
  writeVerdict,
} from "./words.ts";

const TONES: Record<Verdict, Tone> = {
  unsafe: "bad",
  inconclusive: "warning",
  safe: "good",
  "not-applicable": "muted",
};
const MOST_LINKS = 6;

/** `flows` are those that were drilled, so that each can be drawn. */
export function htmlReport(result: DrillResult, flows: Flow[]): string {
  const rank = ({ scenarios }: Subject) => VERDICTS.indexOf(verdictOf(scenarios));
  const subjects = result.subjects.toSorted((a, b) => rank(a) - rank(b));
  const scenarios = scenariosOf(result);
  const amounts = VERDICTS.map((one) => ({
    amount: amountOf(one, scenarios),
    label: capitalised(writeVerdict(one)),
    tone: TONES[one],
  }));
  const plays = { amount: scenarios.reduce((sum, { plays }) => sum + plays, 0), label: "Plays" };
  const flowOf = ({ name, file }: Subject) => flows.find((flow) => flow.name === name && flow.file === file);
  return writePage({
    title: `Drill of ${subjects.length === 1 ? subjects[0]?.name : contentsOf(result)}`,
    subtitle: summaryOf(result),
    body: html`${verdictOn(result)}${figures([...amounts, plays])}
${subjects.map((subject, index) => section(subject, flowOf(subject), `subject-${index + 1}`))}`,
    contents: subjects.slice(0, MOST_LINKS).map(({ name }, index) => [`subject-${index + 1}`, name]),
    styles: STYLES,
  });
}

function verdictOn(result: DrillResult): Html {
  const scenarios = scenariosOf(result);
  switch (overallVerdict(result)) {
    case "unsafe": {
      const harms = new Set(scenarios.flatMap((scenario) => (scenario.verdict === "unsafe" ? scenario.harm : [])));
      const first = scenarios.find((scenario) => scenario.verdict === "unsafe");
      return verdict("bad", `Unsafe: work is ${new Intl.ListFormat("en").format(harms)}`, first?.summary ?? "");
    }
    case "inconclusive":
      return verdict(
        "warning",
        "Inconclusive",
        "No harm was found, but not everything could be played. The reasons are below.",
      );
    case "safe":
      return verdict(
        "good",
        "Safe in every scenario that applies",
        "No play duplicated an effect, lost one or looped.",
      );
  }
}

function section(subject: Subject, flow: Flow | undefined, anchor: string): Html {
  const { name, file, scenarios } = subject;
  const overall = verdictOf(scenarios);
  const rows = scenarios.map((scenario) => {
    const title = SCENARIO_TITLES[scenario.name];
    return [
      scenario.verdict === "unsafe" ? html`<a href="#${anchor}-${scenario.name}">${title}</a>` : title,
      badge(TONES[scenario.verdict], outcomeOf(scenario)),
      html`<span${scenario.verdict === "not-applicable" && html` class="muted"`}>${scenario.summary}</span>`,
    ];
  });
  const graph = flow && new Html(drawFlow(flow, (step) => markOf(step, subject, anchor)));
  const witnesses = scenarios.filter((scenario) => scenario.verdict === "unsafe");
  return html`<section class="subject"><h2 id="${anchor}">${name} ${badge(TONES[overall], overall)}</h2>
<p><code class="muted">${file}</code></p>
${table(["Scenario", "Verdict", "What happened"], rows)}
${notesOn(subject).map((note) => html`<p class="muted">${note}</p>`)}
<div class="sides">${graph && html`<div class="card graph">${graph}</div>`}
${witnesses.length > 0 && html`<div class="witnesses">${witnesses.map((one, index) => witnessCard(one, `${anchor}-${one.name}`, index === 0))}</div>`}
</div></section>`;
}

function markOf({ name }: Step, { name: flow, scenarios }: Subject, anchor: string): Mark | undefined {
  const countsOf = ({ effects }: Scenario) => effects.filter(({ owner, action }) => owner === flow && action === name);
  for (const scenario of scenarios) {
    const isHarmed = scenario.verdict === "unsafe" && countsOf(scenario).some((one) => one.actual !== one.expected);
    if (isHarmed) return { tone: "bad", label: scenario.harm, anchor: `${anchor}-${scenario.name}` };
  }
  const isCounted = scenarios.some((scenario) => scenario.verdict === "safe" && countsOf(scenario).length > 0);
  return isCounted ? { tone: "good", label: "no harm" } : undefined;
}
