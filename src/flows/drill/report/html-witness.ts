// One unsafe scenario: the effects that were counted, and the steps that led to them, each run in a lane of its own.
import { type Content, type Html, html } from "../../report/html.ts";
import { badge, table } from "../../report/page.ts";
import { type EffectCount, type Moment, SCENARIO_TITLES, type Scenario } from "../result.ts";
import { lanesOf, writeTime } from "./words.ts";

export function witnessCard(scenario: Scenario & { verdict: "unsafe" }, anchor: string, isOpen: boolean): Html {
  const { name, harm, summary, effects, witness } = scenario;
  // The anchor is inside, since a browser opens the details around the target of a link.
  return html`<details class="card witness"${isOpen && html` open`}>
<summary><h3>${SCENARIO_TITLES[name]}</h3> ${badge("bad", harm)}</summary>
<div id="${anchor}"><p>${summary}</p>
<div class="lanes">${orderOf(witness.steps)}</div>
${effects.length > 0 && table(["Effect", "Undisturbed", "In this play"], effects.map(countRow))}
<p class="muted">Play it again with <code>--scenario ${name} --seed ${witness.seed}</code></p></div></details>`;
}

function orderOf(steps: Moment[]): Html {
  const lanes = lanesOf(steps);
  const cellsOf = (step: Moment): Content[] =>
    lanes ? lanes.map((lane) => lane === step.actor && moment(step)) : [html`<b>${step.actor}</b>${moment(step)}`];
  return table(
    ["Time", ...(lanes ?? ["Step"])],
    steps.map((step) => [writeTime(step.atMs), ...cellsOf(step)]),
  );
}

function moment({ kind, text }: Moment): Html {
  return html`<div class="moment ${kind}">${(kind === "effect" || kind === "fault") && html`<b>${kind}</b>`}${text}</div>`;
}

function countRow({ owner, action, words, expected, actual }: EffectCount): Content[] {
  const effect = html`<span title="${owner}"><b>${action}</b> ${words}</span>`;
  return [effect, expected, expected === actual ? actual : badge("bad", String(actual))];
}
