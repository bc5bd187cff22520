import { type Command, InvalidArgumentError, Option } from "commander";
import { printable } from "../core/text.ts";
import type { RunReport } from "../flows/run/outcome.ts";
import { readBody, writeNewFile } from "./files.ts";
import { examples } from "./options.ts";
import { print, printJson, printNote, UsageProblem } from "./output.ts";
import { addReportOptions, type ReportOptions, reportCannotRun, TOOL_EXIT, writeReports } from "./reports.ts";

const FLOW_ARGUMENT = "a flow's JSON, a zip, or a folder of them";

interface RunOptions extends ReportOptions<keyof typeof REPORTS> {
  flow?: string;
  body?: string;
  parameter?: [name: string, text: string][];
  live?: boolean;
  mock?: boolean;
  mockFile?: string;
  case?: string;
  connections?: string;
  allowOrigin?: string[];
}

const REPORTS = {
  terminal: terminalReport,
  json: async (report: RunReport) => (await import("../flows/run/reports/json.ts")).jsonReport(report),
  junit: async (report: RunReport) => (await import("../flows/run/reports/junit.ts")).junitReport(report),
  html: async (report: RunReport) => (await import("../flows/run/reports/html.ts")).htmlReport(report),
};

export function addRun(program: Command): void {
  const command = program.command("run");
  command
    .description("run an exported flow here: against mocks, or with --live against real systems")
    .argument("<flow>", FLOW_ARGUMENT)
    .addOption(flowOption())
    .option("--body <file>", "the trigger's body as JSON, or - for standard input")
    .option("--parameter <name=value>", "a value for one of the flow's parameters; can be repeated", addParameter)
    .option("--mock", "make up what is not given: nothing leaves the process, and waits take no time (the default)")
    .option("--mock-file <file>", "replies and expectations, in YAML or JSON")
    .option("--case <name>", "run only this case of the mock file")
    .addOption(
      new Option("--live", "call real systems, so that the flow has its effects").conflicts(["mock", "mockFile"]),
    )
    .option("--connections <file>", "credentials and operations for a live run, in YAML")
    .option(
      "--allow-origin <origin>",
      "where an HTTP action may go when an expression chooses; can be repeated",
      addOrigin,
    )
    .addHelpText(
      "after",
      examples(
        "run flow.json",
        "run flow.json --live --body order.json --json",
        'run solution.zip --flow "Approve order" --mock-file approve.mock.yaml --out results.xml',
      ),
    )
    .exitOverride((error) => {
      const { json, format } = command.opts();
      const wantsJson = json || format === "json";
      if (error.exitCode !== 0 && wantsJson) printJson({ error: { code: "usage", message: error.message } });
      throw error;
    })
    .action(async (path: string, options: RunOptions) => {
      process.exitCode = await run(path, options);
    });
  addReportOptions(command, ["terminal", "json", "html", "junit"]);

  program
    .command("mock")
    .description("draft the mock file for a flow, to edit and give to run")
    .argument("<flow>", FLOW_ARGUMENT)
    .addOption(flowOption())
    .option("--out <file>", "write it to this new file instead of standard output")
    .addHelpText("after", examples("mock flow.json --out flow.mock.yaml"))
    .action(async (path: string, options: { flow?: string; out?: string }) => {
      process.exitCode = await mock(path, options);
    });
}

function flowOption(): Option {
  return new Option("--flow <name>", "its name or id, among several (default: the first that no other starts)");
}

function addParameter(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Write it as name=value.");
  return [...earlier, [name, value]];
}

function addOrigin(origin: string, earlier: string[] = []): string[] {
  return [...earlier, origin];
}

/** Returns the exit code. */
export async function run(path: string, options: RunOptions): Promise<number> {
  let report: RunReport;
  try {
    report = await reportOn(path, options);
  } catch (error) {
    return reportCannotRun(error, options.format === "json");
  }
  const { hasPassed } = await import("../flows/run/outcome.ts");
  const exitCode = report.outcomes.every(hasPassed) ? TOOL_EXIT.passed : TOOL_EXIT.failed;
  return writeReports(options, (format) => REPORTS[format](report)).then(() => exitCode, reportCannotRun);
}

async function reportOn(path: string, options: RunOptions): Promise<RunReport> {
  const { body, parameter = [], mockFile } = options;
  checkOptions(options);
  const { chooseFlow, readParameters } = await import("../flows/run/choose.ts");
  const chosen = await chooseFlow(path, options.flow, printNote);
  const input = {
    trigger: body === undefined ? undefined : { body: await readBody(body) },
    parameters: readParameters(parameter, chosen),
  };
  if (options.live) {
    const { runLive } = await import("../runtime/run/live.ts");
    return runLive(chosen, input, {
      connectionsFile: options.connections,
      allowOrigins: await allowedOrigins(options),
    });
  }

  const cases =
    mockFile === undefined
      ? [{}]
      : await (await import("../runtime/run/mock-file.ts")).readMockCases(mockFile, chosen, options.case);
  const { runMockCases } = await import("../flows/run/run.ts");
  const report = await runMockCases(chosen, cases, input);
  if (isMockedByDefault(options)) printNote("Nothing real was called. To call real systems, add --live.");
  return report;
}

/**
 * Refuses an option that would have no effect. A script that forgot `--live` must not mistake a mocked run for a real
 * one.
 */
function checkOptions(options: RunOptions): void {
  const { live, connections, allowOrigin, mockFile } = options;
  if (options.case !== undefined && mockFile === undefined) throw new UsageProblem("--case needs --mock-file");
  if (connections !== undefined && !live) throw new UsageProblem("--connections needs --live");
  if (allowOrigin && isMockedByDefault(options)) throw new UsageProblem("--allow-origin needs --live");
}

function isMockedByDefault({ live, mock, mockFile }: RunOptions): boolean {
  return !live && !mock && mockFile === undefined;
}

async function allowedOrigins({ allowOrigin }: RunOptions) {
  if (!allowOrigin) return undefined;
  const { originPattern } = await import("../clients/http/addresses.ts");
  const { data, error } = originPattern.array().safeParse(allowOrigin);
  if (error) throw new UsageProblem(`--allow-origin: ${error.issues[0]?.message}`);
  return data;
}

/** Among several cases, a case that passed takes a single line. */
async function terminalReport(report: RunReport): Promise<string> {
  const { hasPassed } = await import("../flows/run/outcome.ts");
  const { outcomeTree, passedCasesText } = await import("../flows/run/reports/tree.ts");
  const { outcomes } = report;
  const [only] = outcomes;
  if (only && outcomes.length === 1) return outcomeTree(only, report);

  const cases = outcomes.map((one) => {
    const name = printable(one.name ?? "");
    return hasPassed(one) ? `✓ ${name}` : `✗ ${name}\n\n${outcomeTree(one, report).replace(/^(?=.)/gm, "    ")}\n`;
  });
  return `${cases.join("\n").trimEnd()}\n\n${passedCasesText(outcomes)}.`;
}

/** Returns the exit code. */
export async function mock(path: string, { flow, out }: { flow?: string; out?: string }): Promise<number> {
  const { chooseFlow } = await import("../flows/run/choose.ts");
  const { draftMockFile } = await import("../flows/run/mock-file-draft.ts");
  try {
    const text = draftMockFile(await chooseFlow(path, flow, printNote));
    if (out === undefined) {
      print(text.trimEnd());
    } else {
      await writeNewFile(out, text);
      printNote(`Wrote ${out}. Correct its values, then give it to onceflow run with --mock-file.`);
    }
    return TOOL_EXIT.passed;
  } catch (error) {
    return reportCannotRun(error);
  }
}
