import { dirname, resolve } from "node:path";
import type { Scalar } from "yaml";
import { Problem } from "../../core/problem.ts";
import { type Piece, quoteAsWritten } from "../../wdl/expressions/index.ts";
import { type SettingError, type SettingPath, settingError } from "./error.ts";
import { readText } from "./read-text.ts";
import type { YamlFile } from "./yaml-file.ts";

export type EnvironmentVariables = Readonly<Record<string, string | undefined>>;

export interface Substitution {
  /** The scalars that were changed, each with its text as it stands in the file. */
  written: Map<Scalar, string>;
  mistakes: SettingError[];
}

/** An escape, or a reference up to its closing brace, if it has one. */
const REFERENCE = /(\$\$\{|\$\{[^}]*\}?)/;
const VARIABLE = /^\$\{([A-Za-z_]\w*)\}$/;
const FILE = /^\$\{file:(.+)\}$/;

/** Fills in the references under `path`. It works on parsed scalars, so no secret's text can change the structure of the file. */
export async function substitute(yaml: YamlFile, path: SettingPath, env: EnvironmentVariables): Promise<Substitution> {
  const substitution: Substitution = { written: new Map(), mistakes: [] };
  for (const scalar of yaml.scalars(path)) {
    if (typeof scalar.value !== "string" || !REFERENCE.test(scalar.value)) continue;
    substitution.written.set(scalar, scalar.value);
    const pieces: Piece[] = [];
    for (const written of scalar.value.split(REFERENCE)) {
      try {
        pieces.push({ written, filled: await fill(written, env, dirname(yaml.name)) });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        substitution.mistakes.push(settingError(yaml.positionOf(scalar), [], error.message));
      }
    }
    quoteAsWritten(pieces);
    scalar.value = pieces.map(({ filled }) => filled).join("");
  }
  return substitution;
}

async function fill(piece: string, env: EnvironmentVariables, folder: string): Promise<string> {
  if (piece === "$${") return "${";
  if (!piece.startsWith("${")) return piece;

  const [, name] = VARIABLE.exec(piece) ?? [];
  if (name) return readVariable(name, env);
  const [, path] = FILE.exec(piece) ?? [];
  if (path) return readSecretFile(resolve(folder, path.trim()));
  throw new Problem({
    code: "malformed-reference",
    problem: "This value holds a ${ that starts no reference.",
    mend: `Write \${NAME} for a variable, \${file:path} for a file, or $\${ for the two characters themselves.`,
  });
}

function readVariable(name: string, env: EnvironmentVariables): string {
  const value = Object.hasOwn(env, name) ? env[name] : undefined;
  if (value) return value;
  throw new Problem({
    code: "variable-missing",
    problem: `The environment variable ${name} is ${value === undefined ? "not set" : "empty"}.`,
    mend: `Set ${name}, or read the value from a file with \${file:path}.`,
  });
}

async function readSecretFile(path: string): Promise<string> {
  const value = (await readText(path)).replace(/\r?\n$/, "");
  if (value) return value;
  throw new Problem({ code: "empty-file", problem: `The file ${path} is empty.`, mend: "Put the value in it." });
}
