import { Problem } from "../../core/problem.ts";
import { asError } from "../../core/system-error.ts";
import { applyBaseline, baselineOf, readBaseline } from "../../flows/check/baseline.ts";
import { examine } from "../../flows/check/examine.ts";
import { amountOf, type Result } from "../../flows/check/result.ts";
import { readSettings } from "../../flows/check/settings.ts";
import { saveText } from "../files.ts";
import { printNote } from "../output.ts";
import { showProgress } from "../progress.ts";
import { giveReports, type ReportOptions } from "../reports.ts";

export interface CheckOptions extends ReportOptions<keyof typeof REPORTS> {
  all?: boolean;
  settings?: string;
  baseline?: string;
  writeBaseline?: string;
}

const EXIT = { clean: 0, errorsFound: 1, incomplete: 2 } as const;

const REPORTS = {
  terminal: async (result: Result, all: boolean) => (await import("./terminal.ts")).terminalReport(result, all),
  json: async (result: Result) => (await import("../../flows/check/reports/json.ts")).jsonReport(result),
  sarif: async (result: Result) => (await import("../../flows/check/reports/sarif.ts")).sarifReport(result),
  html: async (result: Result) => (await import("../../flows/check/reports/html.ts")).htmlReport(result),
};

/** Gives the exit code. */
export async function check(paths: string[], options: CheckOptions): Promise<number> {
  try {
    const result = await resultOf(paths, options);
    await giveReports(options, (format, isForFile) => REPORTS[format](result, options.all ?? isForFile));
    return exitCodeOf(result);
  } catch (error) {
    // Left to the caller, this would exit with 1, which here says that the flows were read and have errors.
    printNote(error instanceof Problem ? error.message : String(asError(error).stack));
    return EXIT.incomplete;
  }
}

async function resultOf(paths: string[], options: CheckOptions): Promise<Result> {
  const settings = await readSettings(options.settings);
  const known = options.baseline === undefined ? [] : await readBaseline(options.baseline);
  const keepsFlows = [options, ...(options.out ?? [])].some(({ format }) => format === "html");
  const result = await examine(paths, { settings, progress: showProgress(), keepsFlows });
  if (options.writeBaseline === undefined) return applyBaseline(result, known);
  if (result.errors.length > 0) {
    printNote("The baseline was not written, since it would lack what could not be checked.");
    return result;
  }
  const findings = baselineOf(result);
  await saveText(options.writeBaseline, JSON.stringify({ findings }, null, 2));
  return applyBaseline(result, findings);
}

function exitCodeOf({ checked, errors }: Result): number {
  if (errors.length > 0) return EXIT.incomplete;
  return amountOf("error", checked) > 0 ? EXIT.errorsFound : EXIT.clean;
}
