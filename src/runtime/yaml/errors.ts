// The errors of a settings file. Every command loads this file, so it must not import the YAML parser or zod.
import { getSystemErrorMap } from "node:util";
import { Problem } from "../../core/problem.ts";
import { count } from "../../core/text.ts";

/** The keys and list positions that lead to a value. */
export type SettingPath = readonly PropertyKey[];

/** Lines and columns count from 1. */
export interface FilePosition {
  file: string;
  line: number;
  column: number;
}

export interface SettingError extends FilePosition {
  /** Such as `routes.erp.when[0]`. Empty if the error belongs to no single setting. */
  setting: string;
  problem: string;
  mend: string;
}

/** All errors of a configuration, or of another settings file, in the order of the file. */
export class ConfigurationError extends Problem {
  override readonly name = "ConfigurationError";
  readonly errors: SettingError[];

  constructor(found: SettingError[], { code, noun } = { code: "invalid-configuration", noun: "configuration" }) {
    const errors = found.toSorted((a, b) => a.line - b.line || a.column - b.column);
    const summary = `The ${noun} has ${count(errors.length, "error")}.`;
    super({ code, problem: summary, mend: "Fix each, then try again." });
    this.errors = errors;
    this.message = [...errors.map(writeError), summary].join("\n\n");
  }
}

/** Splits `message` by the convention of all settings: its first sentence is the problem, and the rest is the fix. */
export function settingError(position: FilePosition, path: SettingPath, message: string): SettingError {
  const [, problem = message, mend = "Correct it."] = /^(.+?[.?]) ([A-Z].*)$/s.exec(message) ?? [];
  return { ...position, setting: writePath(path), problem, mend };
}

export function writePath(path: SettingPath): string {
  return path
    .map((step, index) => (typeof step === "number" ? `[${step}]` : `${index ? "." : ""}${String(step)}`))
    .join("");
}

function writeError({ file, line, column, setting, problem, mend }: SettingError): string {
  return `${file}:${line}:${column}: ${setting && `${setting}: `}${problem}\n  ${mend}`;
}

export function fileProblem(path: string, verb: "read" | "written", error: NodeJS.ErrnoException): Problem {
  const [, cause = error.code] = getSystemErrorMap().get(error.errno ?? 0) ?? [];
  return new Problem(
    {
      code: error.code === "ENOENT" ? "file-missing" : "file-unusable",
      problem: `The file ${path} cannot be ${verb}: ${cause}.`,
      mend: "Check its path and its permissions.",
    },
    { cause: error },
  );
}
