import { type Command, Option } from "commander";
import type { CheckResult } from "../flows/check/result.ts";
import { readInput, saveText } from "./files.ts";
import { examples } from "./options.ts";
import { printNote, showProgress } from "./output.ts";
import { addReportOptions, type ReportOptions, reportCannotRun, TOOL_EXIT, writeReports } from "./reports.ts";

interface CheckOptions extends ReportOptions<keyof typeof REPORTS> {
  all?: boolean;
  settings?: string;
  baseline?: string;
  writeBaseline?: string;
}

const REPORTS = {
  terminal: async (result: CheckResult, all: boolean) =>
    (await import("./check-report.ts")).terminalReport(result, all),
  json: async (result: CheckResult) => (await import("../flows/check/reports/json.ts")).jsonReport(result),
  sarif: async (result: CheckResult) => (await import("../flows/check/reports/sarif.ts")).sarifReport(result),
  html: async (result: CheckResult) => (await import("../flows/check/reports/html.ts")).htmlReport(result),
};

export function addCheck(program: Command): void {
  const command = program
    .command("check")
    .description("review exported flows, or a configuration, for loops, duplicates and lost errors")
    .argument("<paths...>", "zips, JSON files, folders of them, or an onceflow.yaml")
    .option("--all", "show every finding in the terminal, however many there are")
    .option("--settings <file>", "severities and suppressions (default: onceflow-check.yaml, if it is there)")
    .option("--baseline <file>", "leave out the findings that this file lists")
    .addOption(
      new Option("--write-baseline <file>", "accept today's findings, and list them here").conflicts("baseline"),
    )
    .addHelpText(
      "after",
      examples(
        "check solution.zip",
        "check flows/ onceflow.yaml --out review.html",
        "check flows/ --baseline baseline.json --out check.sarif",
      ),
    )
    .action(async (paths: string[], options: CheckOptions) => {
      process.exitCode = await check(paths, options);
    });
  addReportOptions(command, ["terminal", "json", "html", "sarif"]);
}

/** Returns the exit code. */
export async function check(paths: string[], options: CheckOptions): Promise<number> {
  try {
    const result = await resultOf(paths, options);
    await writeReports(options, (format, isForFile) => REPORTS[format](result, options.all ?? isForFile));
    return exitCodeOf(result);
  } catch (error) {
    return reportCannotRun(error);
  }
}

async function resultOf(paths: string[], options: CheckOptions): Promise<CheckResult> {
  const { checkPaths, readCheckSettings } = await import("../runtime/check.ts");
  const { applyBaseline, baselineOf, parseBaseline } = await import("../flows/check/baseline.ts");
  const settings = await readCheckSettings(options.settings);
  const known =
    options.baseline === undefined ? [] : parseBaseline(await readInput(options.baseline), options.baseline);
  const keepsFlows = [options, ...(options.out ?? [])].some(({ format }) => format === "html");
  const result = await checkPaths(paths, { settings, progress: showProgress(), keepsFlows });
  if (options.writeBaseline === undefined) return applyBaseline(result, known);
  if (result.errors.length > 0) {
    printNote("The baseline was not written, since it would lack what could not be checked.");
    return result;
  }
  const findings = baselineOf(result);
  await saveText(options.writeBaseline, JSON.stringify({ findings }, null, 2));
  return applyBaseline(result, findings);
}

function exitCodeOf({ checked, errors }: CheckResult): number {
  if (errors.length > 0) return TOOL_EXIT.cannotRun;
  const hasErrors = checked.some(({ findings }) => findings.some(({ severity }) => severity === "error"));
  return hasErrors ? TOOL_EXIT.failed : TOOL_EXIT.passed;
}
