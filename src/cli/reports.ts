// How `check`, `run` and `drill` choose their reports, write them, and say that they could not run.
import { type Command, InvalidArgumentError, Option } from "commander";
import { Problem } from "../core/problem.ts";
import { asError } from "../core/system-error.ts";
import { saveText } from "./files.ts";
import { jsonOption } from "./options.ts";
import { print, printJson, printNote } from "./output.ts";

const FILE_EXTENSIONS = { terminal: ".txt", json: ".json", html: ".html", sarif: ".sarif", junit: ".xml" };

type AnyFormat = keyof typeof FILE_EXTENSIONS;

interface ReportFile<Format> {
  file: string;
  format: Format;
}

export interface ReportOptions<Format extends AnyFormat> {
  format: Format;
  out?: ReportFile<Format>[];
}

/** The exit codes of `check`, `run` and `mock`. A check that could not read all of its input exits with `cannotRun`. */
export const TOOL_EXIT = { passed: 0, failed: 1, cannotRun: 2 } as const;

export function addReportOptions(command: Command, formats: AnyFormat[]): void {
  const endings = formats.map((format) => FILE_EXTENSIONS[format]).join(", ");
  function addFile(file: string, earlier: ReportFile<AnyFormat>[] = []): ReportFile<AnyFormat>[] {
    const format = formats.find((one) => file.toLowerCase().endsWith(FILE_EXTENSIONS[one]));
    if (!format) throw new InvalidArgumentError(`Its ending chooses the kind of report. Use one of ${endings}.`);
    return [...earlier, { file, format }];
  }
  command
    .addOption(new Option("--format <format>", "the report to print").choices(formats).default("terminal"))
    .addOption(jsonOption().implies({ format: "json" }))
    .option("--out <file>", `also write a report, by the file's ending (${endings}); can be repeated`, addFile);
}

/** Prints the report before writing any file, so that a failed write does not lose the result of a live run. */
export async function writeReports<Format extends AnyFormat>(
  { format, out = [] }: ReportOptions<Format>,
  write: (format: Format, isForFile: boolean) => string | Promise<string>,
): Promise<void> {
  print(await write(format, false));
  for (const { file, format } of out) {
    await saveText(file, await write(format, true));
    printNote(`The report is in ${file}.`);
  }
}

/**
 * Prints why a command could not run, and returns exit code 2. An uncaught error would exit with 1, which means that a
 * flow failed.
 */
export function reportCannotRun(error: unknown, asJson = false): number {
  const isForeseen = error instanceof Problem;
  const { code, message } = isForeseen ? error : { code: "internal-error", message: String(error) };
  printNote(isForeseen ? message : String(asError(error).stack));
  if (asJson) printJson({ error: { code, message } });
  return TOOL_EXIT.cannotRun;
}
