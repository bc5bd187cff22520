// Applies the rules of "onceflow check" to a configuration. This loads the schema of every source and target, so it is
// kept apart from review-rules.ts.
import { dirname } from "node:path";
import type { Scalar } from "yaml";
import type { Finding } from "../flows/check/rule.ts";
import { readConfiguration } from "./configuration/load.ts";
import { loopConflicts } from "./configuration/loops/find.ts";
import type { ConfigurationRule, SettingViolation } from "./review-rules.ts";
import { ConfigurationError, type SettingError, writePath } from "./yaml/errors.ts";
import { YamlFile } from "./yaml/file.ts";
import type { EnvironmentVariables } from "./yaml/settings.ts";

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;
const REFERENCE = /\$\{(?:[A-Za-z_]\w*|file:[^}]+)\}/;

/** Gives a function that applies one rule to the file. Throws a problem if the file cannot be read as YAML. */
export async function openForReview(file: string): Promise<(rule: ConfigurationRule) => Finding[]> {
  const yaml = await YamlFile.read(file);
  if (!yaml.isParsed) throw new ConfigurationError(yaml.errors);
  const settings = yaml.settings();
  const loops = await loopConflicts({ settings, folder: dirname(file) });
  const input = { settings, loops, errors: await errorsApartFromVariables(yaml) };
  return (rule) =>
    Array.from(rule.find(input), ({ at, severity = rule.severity, ...words }) => ({
      rule: rule.id,
      severity,
      ...locate(at, yaml),
      ...words,
    }));
}

/**
 * The file's errors, except in values with a `${NAME}` or `${file:path}`. Only `validate` can judge those, once they
 * are filled in.
 */
export async function errorsApartFromVariables(yaml: YamlFile): Promise<SettingError[]> {
  const references = yaml.scalars([]).filter(({ value }) => REFERENCE.test(String(value)));
  const positions = references.map((scalar) => yaml.positionOf(scalar));
  try {
    await readConfiguration(yaml.name, placeholdersFor(references));
    return [];
  } catch (error) {
    if (!(error instanceof ConfigurationError)) throw error;
    const isOnReference = ({ line, column, setting }: SettingError) =>
      positions.some((at) => at.line === line && at.column === column) ||
      references.some((scalar) => scalar === yaml.find(setting.split(".")).value);
    return error.errors.filter((found) => !isOnReference(found));
  }
}

/** A placeholder value for each `${NAME}` in the scalars, so that no variable is reported as unset. */
export function placeholdersFor(scalars: Scalar[]): EnvironmentVariables {
  const names = scalars.flatMap(({ value }) => Array.from(String(value).matchAll(VARIABLE), ([, name]) => name));
  return Object.fromEntries(names.map((name) => [name, `value-of-${name}`]));
}

function locate(at: SettingViolation["at"], yaml: YamlFile): Pick<Finding, "action" | "place"> {
  if (Array.isArray(at)) return { action: writePath(at), place: yaml.positionOf(yaml.find(at).key) };
  return { action: at.setting || null, place: { file: at.file, line: at.line, column: at.column } };
}
