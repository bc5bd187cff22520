import { capitalised } from "../../core/text.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import { drawFlow, type StepMark } from "../report/graph.ts";
import { Html, type HtmlContent, html } from "../report/html.ts";
import { badge, banner, figures, type Tone, table, writePage } from "../report/page.ts";
import {
  countWith,
  lanesOf,
  notesOn,
  outcomeOf,
  scenariosOf,
  summaryOf,
  VERDICTS,
  writeSubjectCount,
  writeTime,
  writeVerdict,
} from "./report.ts";
import {
  type DrillResult,
  type DrillVerdict,
  type EffectCount,
  overallVerdict,
  SCENARIO_TITLES,
  type ScenarioResult,
  type SubjectResult,
  verdictOf,
  type WitnessStep,
} from "./result.ts";

const TONES: Record<DrillVerdict, Tone> = {
  unsafe: "bad",
  inconclusive: "warning",
  safe: "good",
  "not-applicable": "muted",
};
const MAX_LINKS = 6;
const MAX_ACTOR_COLUMNS = 4;

const STYLES = `
.subject { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
.subject h2 { margin-bottom: -8px; }
.subject > .scrolls td:first-child { font-weight: 500; white-space: nowrap; }
.sides { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 12px; }
.graph { flex: 2 1 320px; min-width: 0; padding: 12px; overflow-x: auto; }
.witnesses { flex: 3 1 560px; min-width: 0; display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
.witness summary { padding: 12px 16px; cursor: pointer; }
.witness h3 { display: inline; margin-right: 4px; }
.witness > div { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; padding: 0 16px 16px; }
.lanes table { min-width: 480px; table-layout: fixed; }
.lanes th { padding: 8px 10px; border-bottom: 1px solid var(--line); }
.lanes td { padding: 3px 10px; border-top: 0; }
.lanes tr > * + * { border-left: 1px solid var(--line); }
.lanes th:first-child { width: 84px; text-align: right; }
.lanes td:first-child { padding-top: 8px; color: var(--muted); font-size: 12px; font-variant-numeric: tabular-nums; text-align: right; }
.moment {
  --tone: var(--edge); padding: 4px 8px; border-left: 3px solid var(--tone); border-radius: 4px;
  background: color-mix(in srgb, var(--tone) 11%, transparent); font-size: 13px;
}
.moment b { margin-right: 6px; color: var(--tone); font-size: 11px; text-transform: uppercase; }
.moment.event { --tone: var(--accent); }
.moment.effect { --tone: var(--bad); }
.moment.fault { --tone: var(--warning); }
.moment.end { --tone: transparent; color: var(--muted); }
`;

/** The page draws a graph of each drilled flow, which it looks up in `flows`. */
export function htmlReport(result: DrillResult, flows: Flow[]): string {
  const rank = ({ scenarios }: SubjectResult) => VERDICTS.indexOf(verdictOf(scenarios));
  const subjects = result.subjects.toSorted((a, b) => rank(a) - rank(b));
  const scenarios = scenariosOf(result);
  const amounts = VERDICTS.map((one) => ({
    amount: countWith(one, scenarios),
    label: capitalised(writeVerdict(one)),
    tone: TONES[one],
  }));
  const plays = { amount: scenarios.reduce((sum, { plays }) => sum + plays, 0), label: "Plays" };
  const flowOf = ({ name, file }: SubjectResult) => flows.find((flow) => flow.name === name && flow.file === file);
  return writePage({
    title: `Drill of ${subjects.length === 1 ? subjects[0]?.name : writeSubjectCount(result)}`,
    subtitle: summaryOf(result),
    body: html`${verdictBanner(result)}${figures([...amounts, plays])}
${subjects.map((subject, index) => section(subject, flowOf(subject), `subject-${index + 1}`))}`,
    contents: subjects.slice(0, MAX_LINKS).map(({ name }, index) => [`subject-${index + 1}`, name]),
    styles: STYLES,
  });
}

function verdictBanner(result: DrillResult): Html {
  const scenarios = scenariosOf(result);
  switch (overallVerdict(result)) {
    case "unsafe": {
      const harms = new Set(scenarios.flatMap((scenario) => (scenario.verdict === "unsafe" ? scenario.harm : [])));
      const first = scenarios.find((scenario) => scenario.verdict === "unsafe");
      return banner("bad", `Unsafe: work is ${new Intl.ListFormat("en").format(harms)}`, first?.summary ?? "");
    }
    case "inconclusive":
      return banner(
        "warning",
        "Inconclusive",
        "No harm was found, but not everything could be played. The reasons are below.",
      );
    case "safe":
      return banner("good", "Safe in every scenario that applies", "No play duplicated an effect, lost one or looped.");
  }
}

function section(subject: SubjectResult, flow: Flow | undefined, anchor: string): Html {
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

function markOf({ name }: Step, { name: flow, scenarios }: SubjectResult, anchor: string): StepMark | undefined {
  const countsOf = ({ effects }: ScenarioResult) =>
    effects.filter(({ owner, action }) => owner === flow && action === name);
  for (const scenario of scenarios) {
    const isHarmed = scenario.verdict === "unsafe" && countsOf(scenario).some((one) => one.actual !== one.expected);
    if (isHarmed) return { tone: "bad", label: scenario.harm, anchor: `${anchor}-${scenario.name}` };
  }
  const isCounted = scenarios.some((scenario) => scenario.verdict === "safe" && countsOf(scenario).length > 0);
  return isCounted ? { tone: "good", label: "no harm" } : undefined;
}

/**
 * One unsafe scenario: the effects that were counted, and the timeline that led to them, with a column for each run.
 */
function witnessCard(scenario: ScenarioResult & { verdict: "unsafe" }, anchor: string, isOpen: boolean): Html {
  const { name, harm, summary, effects, witness } = scenario;
  // The anchor is inside <details>, since a browser opens the <details> around the target of a link.
  return html`<details class="card witness"${isOpen && html` open`}>
<summary><h3>${SCENARIO_TITLES[name]}</h3> ${badge("bad", harm)}</summary>
<div id="${anchor}"><p>${summary}</p>
<div class="lanes">${stepsTable(witness.steps)}</div>
${effects.length > 0 && table(["Effect", "Undisturbed", "In this play"], effects.map(countRow))}
<p class="muted">Play it again with <code>--scenario ${name} --seed ${witness.seed}</code></p></div></details>`;
}

function stepsTable(steps: WitnessStep[]): Html {
  const actors = lanesOf(steps, MAX_ACTOR_COLUMNS);
  const cellsOf = (step: WitnessStep): HtmlContent[] =>
    actors
      ? actors.map((actor) => actor === step.actor && stepCell(step))
      : [html`<b>${step.actor}</b>${stepCell(step)}`];
  return table(
    ["Time", ...(actors ?? ["Step"])],
    steps.map((step) => [writeTime(step.atMs), ...cellsOf(step)]),
  );
}

function stepCell({ kind, text }: WitnessStep): Html {
  return html`<div class="moment ${kind}">${(kind === "effect" || kind === "fault") && html`<b>${kind}</b>`}${text}</div>`;
}

function countRow({ owner, action, words, expected, actual }: EffectCount): HtmlContent[] {
  const effect = html`<span title="${owner}"><b>${action}</b> ${words}</span>`;
  return [effect, expected, expected === actual ? actual : badge("bad", String(actual))];
}
