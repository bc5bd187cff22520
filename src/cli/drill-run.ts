// Runs "onceflow drill" on exported flows or a configuration, and writes its report for the terminal.
import Table from "cli-table3";
import type { Trigger } from "../core/event.ts";
import { writeJson } from "../core/json.ts";
import { Payload } from "../core/payload.ts";
import { Problem } from "../core/problem.ts";
import { printable } from "../core/text.ts";
import type { DrillOptions, DrillProgress } from "../flows/drill/drill.ts";
import { htmlReport } from "../flows/drill/html-report.ts";
import { jsonReport, lanesOf, notesOn, outcomeOf, summaryOf, writeTime } from "../flows/drill/report.ts";
import {
  type DrillResult,
  overallVerdict,
  SCENARIO_TITLES,
  type ScenarioName,
  type ScenarioResult,
  type SubjectResult,
  verdictOf,
  type WitnessStep,
} from "../flows/drill/result.ts";
import { flowNamed, writeReadErrors } from "../flows/run/choose.ts";
import { readYamlContent } from "../runtime/yaml/settings.ts";
import type { Flow } from "../wdl/definitions/model.ts";
import { importFlows } from "../wdl/import/index.ts";
import { readBody } from "./files.ts";
import { showProgress, UsageProblem } from "./output.ts";
import { type ReportOptions, reportCannotRun, writeReports } from "./reports.ts";
import { NO_LINES } from "./table.ts";

export interface DrillCommandOptions extends ReportOptions<"terminal" | "json" | "html"> {
  body?: string;
  flow?: string;
  tables?: string;
  route?: string;
  source?: string;
  header?: Record<string, string>;
  scenario?: ScenarioName[];
  seed: string;
  all?: boolean;
}

interface Drilled {
  result: DrillResult;
  /** The flows that the HTML report draws. */
  flows: Flow[];
}

const CONFIGURATION_FILE = /\.ya?ml$/i;
const TABLES_FILE = { code: "invalid-tables-file", noun: "file of tables" };
/** Exit code 2 means that nothing could be drilled, and comes from `reportCannotRun`. */
const EXIT_CODES = { safe: 0, unsafe: 1, inconclusive: 3 } as const;

const WIDTH = 120;
const MAX_ACTOR_COLUMNS = 3;
const MAX_STEPS = 30;
const TIME_WIDTH = 10;
const TITLE_WIDTH = 28;
const OUTCOME_WIDTH = 20;
const STEP_MARKERS: Partial<Record<WitnessStep["kind"], string>> = { effect: "* ", fault: "! " };

/** Returns the exit code. */
export async function runDrill(path: string, options: DrillCommandOptions): Promise<number> {
  const show = showProgress();
  const onProgress = ({ done, total, subject, scenario }: DrillProgress) =>
    show(`Played ${done} of ${total} scenarios. Next: ${scenario}, of ${subject}`);
  try {
    if (options.header && options.body === undefined) throw new UsageProblem("--header needs --body");
    const drillPath = CONFIGURATION_FILE.test(path) ? drillRoutesAt : drillFlowsAt;
    const { result, flows } = await drillPath(path, options, {
      seed: options.seed,
      scenarios: options.scenario,
      onProgress,
    });
    await writeReports(options, (format, isForFile) => {
      if (format === "json") return jsonReport(result);
      return format === "html" ? htmlReport(result, flows) : terminalReport(result, options.all ?? isForFile);
    });
    return EXIT_CODES[overallVerdict(result)];
  } catch (error) {
    return reportCannotRun(error, options.format === "json");
  }
}

async function drillFlowsAt(path: string, options: DrillCommandOptions, common: DrillOptions): Promise<Drilled> {
  refuseOptions(options, ["route", "source", "header"], "a configuration");
  const { drillFlows } = await import("../flows/drill/flow/subject.ts");
  const { declaredTablesSchema } = await import("../flows/drill/systems/facts.ts");
  const { flow, body, tables } = options;
  const { flows, errors } = await importFlows([path]);
  // A verdict on the readable flows alone would be mistaken for a verdict on the whole export.
  if (errors.length > 0) {
    throw new Problem({ code: "flow-unreadable", problem: "Nothing was drilled.", mend: writeReadErrors(errors) });
  }
  const result = await drillFlows(flows, {
    ...common,
    only: flow === undefined ? undefined : flowNamed(flow, flows, path),
    event: body === undefined ? undefined : await readBody(body),
    declared: tables === undefined ? undefined : await readYamlContent(tables, declaredTablesSchema, TABLES_FILE),
  });
  return { result, flows };
}

async function drillRoutesAt(path: string, options: DrillCommandOptions, common: DrillOptions): Promise<Drilled> {
  refuseOptions(options, ["flow", "tables"], "exported flows");
  // The schemas of all sources and targets are slow to load, and a drill of flows needs none of them.
  const { drillConfiguration } = await import("../runtime/drill/subject.ts");
  const { body, header, route, source } = options;
  const sample = body === undefined ? undefined : await readSample(body, header);
  return { result: await drillConfiguration(path, { ...common, env: process.env, sample, route, source }), flows: [] };
}

async function readSample(path: string, given: Record<string, string> = {}): Promise<Trigger> {
  const headers = { "content-type": "application/json", ...given };
  const bytes = Buffer.from(writeJson(await readBody(path)));
  return { payload: new Payload(bytes, headers["content-type"]), headers, queries: {} };
}

/**
 * Refuses an option that is only for flows in a drill of routes, and the reverse. If it were ignored, the verdict would
 * not be on what the user asked for.
 */
function refuseOptions(options: DrillCommandOptions, names: (keyof DrillCommandOptions)[], onlyFor: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new UsageProblem(`--${given} is only for ${onlyFor}`);
}

/** Without `showsAll`, only the first unsafe scenario of each drilled flow or route is shown step by step. */
export function terminalReport(result: DrillResult, showsAll: boolean): string {
  return [...result.subjects.flatMap((subject) => section(subject, showsAll)), summaryOf(result)].join("\n\n");
}

function section(subject: SubjectResult, showsAll: boolean): string[] {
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

function witnessOf(scenario: ScenarioResult, showsAll: boolean): string[] {
  if (scenario.verdict !== "unsafe") return [];
  const { seed, steps } = scenario.witness;
  const shown = showsAll ? steps : steps.slice(0, MAX_STEPS);
  const counts = scenario.effects
    .filter(({ expected, actual }) => expected !== actual)
    .map(
      ({ action, words, expected, actual }) => `  "${action}" ${words}: ${actual}, against ${expected} undisturbed.`,
    );
  return [
    [
      `  ${SCENARIO_TITLES[scenario.name]}, step by step (* an effect, ! a fault):`,
      stepsTable(shown),
      ...(shown.length < steps.length ? [`  and ${steps.length - shown.length} more steps, which --all shows`] : []),
      ...counts.map(printable),
      printable(`  Play it again with --scenario ${scenario.name} --seed ${seed}`),
    ].join("\n"),
  ];
}

function stepsTable(steps: WitnessStep[]): string {
  const lanes = lanesOf(steps, MAX_ACTOR_COLUMNS);
  const write = ({ kind, text }: WitnessStep) => `${STEP_MARKERS[kind] ?? ""}${text}`;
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
