import { isScalar, type Scalar } from "yaml";
import type { z } from "zod";
import { ConfigurationError, type SettingError, type SettingPath } from "./error.ts";
import { flatten, type SchemaIssue, toMistakes } from "./issues.ts";
import { explainIssue } from "./messages.ts";
import { type EnvironmentVariables, substitute } from "./variables.ts";
import type { YamlFile } from "./yaml-file.ts";

const NUMBER_OR_BOOLEAN = /^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false)$/;
const EXPRESSION_ERROR = /^At character \d/;

/** Reads the part of the file at `path` by `schema`, or throws a `ConfigurationError` with all that is wrong. */
export async function checkSettings<Settings>(
  yaml: YamlFile,
  path: SettingPath,
  schema: z.ZodType<Settings>,
  env: EnvironmentVariables,
): Promise<Settings> {
  const { written, mistakes: unfilled } = await substitute(yaml, path, env);
  const mistakes = [...yaml.mistakes, ...unfilled];
  if (!yaml.hasShape) throw new ConfigurationError(mistakes);

  const parse = () => schema.safeParseAsync(yaml.value(path), { error: explainIssue });
  let result = await parse();
  if (result.error && retypeVariables(flatten(result.error.issues, path), yaml, written)) result = await parse();
  if (result.success && mistakes.length === 0) return result.data;

  const found = flatten(result.error?.issues ?? [], path)
    .map((issue) => ({ ...issue, message: conceal(issue, yaml, written) }))
    .flatMap((issue) => toMistakes(issue, yaml));
  // A value that could not be read or filled in has been reported; what the schema makes of its remains is noise.
  const isNew = ({ line, column }: SettingError) =>
    !yaml.mistakes.some((known) => known.line === line) &&
    !unfilled.some((known) => known.line === line && known.column === column);
  throw new ConfigurationError([...mistakes, ...found.filter(isNew)]);
}

/**
 * A variable is text until a setting refuses text, so `concurrency: ${N}` works and a secret of digits stays a string.
 * Returns whether anything changed.
 */
function retypeVariables(issues: SchemaIssue[], yaml: YamlFile, written: Map<Scalar, string>): boolean {
  const scalars = issues
    .map((issue) => yaml.find(issue.path).value)
    .filter((node) => isScalar(node))
    .filter((scalar) => written.has(scalar) && NUMBER_OR_BOOLEAN.test(String(scalar.value)));
  for (const scalar of scalars) scalar.value = JSON.parse(String(scalar.value));
  return scalars.length > 0;
}

/** Two kinds of message quote what they object to: a name that is not known, and a broken expression. */
function conceal({ path, message }: SchemaIssue, yaml: YamlFile, written: Map<Scalar, string>): string {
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
