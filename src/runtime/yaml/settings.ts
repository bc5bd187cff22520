// Reads settings from a YAML file by a schema: fills in variables, validates, and gives each error its position.
import { dirname, resolve } from "node:path";
import { isScalar, type Scalar } from "yaml";
import type { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { nearSpelling } from "../../core/text.ts";
import { quoteAsWritten, type TemplatePiece } from "../../wdl/expressions/index.ts";
import { ConfigurationError, type SettingError, type SettingPath, settingError } from "./errors.ts";
import { readText, YamlFile } from "./file.ts";
import { explainIssue } from "./messages.ts";

export type EnvironmentVariables = Readonly<Record<string, string | undefined>>;

type SchemaIssue = z.core.$ZodIssue;

interface Substitution {
  /** The scalars in which a `${NAME}` or `${file:path}` was filled in, each with its original text. */
  written: Map<Scalar, string>;
  errors: SettingError[];
}

const NUMBER_OR_BOOLEAN = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false)$/;
const EXPRESSION_ERROR = /^At character \d/;

/** Matches the escape `$${`, or a `${` and what follows it up to the closing brace, which may be missing. */
const REFERENCE = /(\$\$\{|\$\{[^}]*\}?)/;
const VARIABLE = /^\$\{([A-Za-z_]\w*)\}$/;
const FILE = /^\$\{file:(.+)\}$/;

/** Reads the part of the file at `path` by `schema`, or throws a `ConfigurationError` with every error. */
export async function checkSettings<Settings>(
  yaml: YamlFile,
  path: SettingPath,
  schema: z.ZodType<Settings>,
  env: EnvironmentVariables,
): Promise<Settings> {
  const { written, errors: unfilled } = await substitute(yaml, path, env);
  const errors = [...yaml.errors, ...unfilled];
  if (!yaml.isParsed) throw new ConfigurationError(errors);

  const parse = () => schema.safeParseAsync(yaml.value(path), { error: explainIssue });
  let result = await parse();
  if (result.error && retypeVariables(flattenIssues(result.error.issues, path), yaml, written)) result = await parse();
  if (result.success && errors.length === 0) return result.data;

  const found = flattenIssues(result.error?.issues ?? [], path)
    .map((issue) => ({ ...issue, message: messageWithoutSecrets(issue, yaml, written) }))
    .flatMap((issue) => toSettingErrors(issue, yaml));
  // A value that could not be parsed or filled in is reported already, so the schema's errors about it are dropped.
  const isNew = ({ line, column }: SettingError) =>
    !yaml.errors.some((known) => known.line === line) &&
    !unfilled.some((known) => known.line === line && known.column === column);
  throw new ConfigurationError([...errors, ...found.filter(isNew)]);
}

/** Reads YAML or JSON by `schema`, without filling in variables. The error lists each error with its line. */
export async function readYamlContent<Content>(
  file: string,
  schema: z.ZodType<Content>,
  subject: { code: string; noun: string },
): Promise<Content> {
  const yaml = await YamlFile.read(file);
  if (yaml.errors.length > 0) throw new ConfigurationError(yaml.errors, subject);
  const result = schema.safeParse(yaml.value([]), { error: explainIssue });
  if (result.success) return result.data;
  const errors = flattenIssues(result.error.issues, []).flatMap((issue) => toSettingErrors(issue, yaml));
  throw new ConfigurationError(errors, subject);
}

/**
 * Turns a filled-in variable into a number or a boolean where the schema refused it as text. So `concurrency: ${N}`
 * works, while a secret made of digits stays a string. Returns whether anything changed.
 */
function retypeVariables(issues: SchemaIssue[], yaml: YamlFile, written: Map<Scalar, string>): boolean {
  const scalars = issues
    .map((issue) => yaml.find(issue.path).value)
    .filter((node) => isScalar(node))
    .filter((scalar) => written.has(scalar) && NUMBER_OR_BOOLEAN.test(String(scalar.value)));
  for (const scalar of scalars) scalar.value = JSON.parse(String(scalar.value));
  return scalars.length > 0;
}

/**
 * The issue's message without the value of any variable, which may be a secret. The messages about an unknown name and
 * about a broken expression would otherwise quote that value.
 */
function messageWithoutSecrets({ path, message }: SchemaIssue, yaml: YamlFile, written: Map<Scalar, string>): string {
  const { value: scalar } = yaml.find(path);
  if (!isScalar(scalar)) return message;
  const [before, after] = [written.get(scalar), String(scalar.value)];
  if (before === undefined) return message;

  const variableHoldsAt = after.split("@").length > before.split("@").length;
  if (variableHoldsAt && EXPRESSION_ERROR.test(message)) {
    return "The text that is filled in here holds an @, and is not a valid expression. If it is meant as plain text, double that @ in the variable or file.";
  }
  return message.replaceAll(`"${after}"`, () => `"${before}"`);
}

/**
 * Fills in each `${NAME}` and `${file:path}` under `path`. It works on parsed scalars, so no secret can change the
 * file's structure.
 */
async function substitute(yaml: YamlFile, path: SettingPath, env: EnvironmentVariables): Promise<Substitution> {
  const substitution: Substitution = { written: new Map(), errors: [] };
  for (const scalar of yaml.scalars(path)) {
    if (typeof scalar.value !== "string" || !REFERENCE.test(scalar.value)) continue;
    substitution.written.set(scalar, scalar.value);
    const pieces: TemplatePiece[] = [];
    for (const written of scalar.value.split(REFERENCE)) {
      try {
        pieces.push({ written, filled: await fill(written, env, dirname(yaml.name)) });
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        substitution.errors.push(settingError(yaml.positionOf(scalar), [], error.message));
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

/**
 * Replaces the issue of each union with the issues of the alternative that the user evidently meant: the first whose
 * type fits the value.
 */
export function flattenIssues(issues: readonly SchemaIssue[], prefix: SettingPath): SchemaIssue[] {
  return issues.flatMap((issue) => {
    const path = [...prefix, ...issue.path];
    if (issue.code === "invalid_key") return flattenIssues(issue.issues, path);
    if (issue.code !== "invalid_union") return { ...issue, path };
    const meant = issue.errors.find((form) => !form.some(isWrongKind));
    return meant ? flattenIssues(meant, path) : { ...issue, path };
  });
}

function isWrongKind({ code, path }: SchemaIssue): boolean {
  return path.length === 0 && (code === "invalid_type" || code === "invalid_value");
}

function toSettingErrors(issue: SchemaIssue, yaml: YamlFile): SettingError[] {
  if (issue.code === "unrecognized_keys") {
    const messages = issue.message.split("\n");
    return issue.keys.map((key, index) => unknownKey(issue.path, key, messages[index] ?? issue.message, yaml));
  }
  const { key, value } = yaml.find(issue.path);
  if (!isScalar(value)) return [settingError(yaml.positionOf(key), issue.path, issue.message)];
  const text = String(value.value);
  const message = explainMisspeltChoice(issue, text) ?? issue.message;
  return [settingError(yaml.positionOf(value), issue.path, message)];
}

/**
 * Suggests the choice that is spelt most like `text`. That helps more than a list of all choices, so it even replaces a
 * setting's own message.
 */
function explainMisspeltChoice(issue: SchemaIssue, text: string): string | undefined {
  const choices = "values" in issue ? issue.values : "options" in issue ? issue.options : undefined;
  const near = nearSpelling(text, (choices ?? []).map(String));
  return near && `This is not one of the choices. Did you mean "${near}"?`;
}

function unknownKey(parent: SettingPath, name: string, message: string, yaml: YamlFile): SettingError {
  const path = [...parent, name];
  const { key, value } = yaml.find(path);
  // In `{ token:abc }` and `{ secrets: abc, def }`, YAML takes a secret for a key, so the error must not name the key.
  if (value === null) {
    const hint = "YAML reads this as a key with no value. Put a space after each colon, and a list in [ ].";
    return settingError(yaml.positionOf(key), parent, hint);
  }
  return settingError(yaml.positionOf(key), path, message);
}
