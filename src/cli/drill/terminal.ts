import Table from "cli-table3";
import { printable } from "../../core/printable.ts";
import { lanesOf, notesOn, outcomeOf, summaryOf, writeTime } from "../../flows/drill/report/words.ts";
import {
  type DrillResult,
  type Moment,
  SCENARIO_TITLES,
  type Scenario,
  type Subject,
  verdictOf,
} from "../../flows/drill/result.ts";

const WIDTH = 120;
const MOST_LANES = 3;
const MOST_STEPS = 30;
const TIME_WIDTH = 10;
const TITLE_WIDTH = 28;
const OUTCOME_WIDTH = 20;
const SIGNS: Partial<Record<Moment["kind"], string>> = { effect: "* ", fault: "! " };

const LINES = ["top", "bottom", "mid"].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
const NO_LINES = Object.fromEntries([...LINES, "left", "left-mid", "right", "right-mid"].map((name) => [name, ""]));

/** Unless it `showsAll`, a subject has the order of steps of only its first unsafe scenario. */
export function terminalReport(result: DrillResult, showsAll: boolean): string {
  return [...result.subjects.flatMap((subject) => section(subject, showsAll)), summaryOf(result)].join("\n\n");
}

function section(subject: Subject, showsAll: boolean): string[] {
  const { name, scenarios } = subject;
  const rows = scenarios.map((scenario, index) => [
    SCENARIO_TITLES[scenario.name],
    outcomeOf(scenario),
    scenario.summary === scenarios[index - 1]?.summary ? "As above." : scenario.summary,
  ]);
  const witnesses = scenarios.flatMap((scenario) => witnessOf(scenario, showsAll));
  const shown = showsAll ? witnesses : witnesses.slice(0, 1);
  const rest = witnesses.length - shown.length;
  const notes = notesOn(subject).map((note) => ["Note:", note]);
  return [
    `${printable(name)}: ${verdictOf(scenarios)}`,
    columns(rows, [TITLE_WIDTH, OUTCOME_WIDTH, WIDTH - TITLE_WIDTH - OUTCOME_WIDTH]),
    ...shown,
    ...(rest > 0 ? [`  Add --all, or --out drill.html, for the order of steps of ${rest} more.`] : []),
    ...(notes.length > 0 ? [columns(notes, [7, WIDTH - 7])] : []),
  ];
}

function witnessOf(scenario: Scenario, showsAll: boolean): string[] {
  if (scenario.verdict !== "unsafe") return [];
  const { seed, steps } = scenario.witness;
  const shown = showsAll ? steps : steps.slice(0, MOST_STEPS);
  const counts = scenario.effects
    .filter(({ expected, actual }) => expected !== actual)
    .map(
      ({ action, words, expected, actual }) => `  "${action}" ${words}: ${actual}, against ${expected} undisturbed.`,
    );
  return [
    [
      `  ${SCENARIO_TITLES[scenario.name]}, step by step (* an effect, ! a fault):`,
      orderOf(shown),
      ...(shown.length < steps.length ? [`  and ${steps.length - shown.length} more steps, which --all shows`] : []),
      ...counts.map(printable),
      printable(`  Play it again with --scenario ${scenario.name} --seed ${seed}`),
    ].join("\n"),
  ];
}

function orderOf(steps: Moment[]): string {
  const lanes = lanesOf(steps, MOST_LANES);
  const write = ({ kind, text }: Moment) => `${SIGNS[kind] ?? ""}${text}`;
  if (!lanes) {
    const rows = steps.map((step) => [writeTime(step.atMs), step.actor, write(step)]);
    return columns(rows, [TIME_WIDTH, OUTCOME_WIDTH, WIDTH - TIME_WIDTH - OUTCOME_WIDTH]);
  }
  const rows = steps.map((step) => [
    writeTime(step.atMs),
    ...lanes.map((lane) => (lane === step.actor ? write(step) : "")),
  ]);
  const width = Math.floor((WIDTH - TIME_WIDTH) / lanes.length);
  return columns([["", ...lanes], ...rows], [TIME_WIDTH, ...lanes.map(() => width)]);
}

/** Each width includes the two spaces before its column. */
function columns(rows: string[][], colWidths: number[]): string {
  const style = { border: [], "padding-left": 2, "padding-right": 0 };
  const layout = new Table({ chars: { ...NO_LINES, middle: "" }, style, colWidths, wordWrap: true });
  layout.push(...rows.map((row) => row.map(printable)));
  return layout.toString().replace(/ +$/gm, "");
}
