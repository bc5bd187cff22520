import { dirname } from "node:path";
import type { Scalar } from "yaml";
import type { Json } from "../../core/json.ts";
import type { Finding } from "../../flows/check/rule.ts";
import { objectAt } from "../../wdl/definitions/values.ts";
import { readConfiguration } from "../configuration/load.ts";
import { loopConflicts } from "../configuration/loops/find.ts";
import { ConfigurationError, type SettingError, writePath } from "../yaml/errors.ts";
import { readText, YamlFile } from "../yaml/file.ts";
import type { EnvironmentVariables } from "../yaml/settings.ts";
import type { ConfigurationRule, RuleViolation } from "./rules.ts";

const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;
const REFERENCE = /\$\{(?:[A-Za-z_]\w*|file:[^}]+)\}/;

/** Gives what applies one rule to the file. Throws a problem if the file cannot be read as YAML. */
export async function openForReview(file: string): Promise<(rule: ConfigurationRule) => Finding[]> {
  const yaml = new YamlFile(file, await readText(file));
  if (!yaml.hasShape) throw new ConfigurationError(yaml.mistakes);
  const settings = objectAt(yaml.value([]) as Json);
  const loops = await loopConflicts({ settings, folder: dirname(file) });
  const written = { settings, loops, mistakes: await errorsApartFromVariables(yaml) };
  return (rule) =>
    Array.from(rule.find(written), ({ at, severity = rule.severity, ...words }) => ({
      rule: rule.id,
      severity,
      ...locate(at, yaml),
      ...words,
    }));
}

/** Values that are filled in when the service starts are for `validate` to judge. */
export async function errorsApartFromVariables(yaml: YamlFile): Promise<SettingError[]> {
  const open = yaml.scalars([]).filter(({ value }) => REFERENCE.test(String(value)));
  const places = open.map((scalar) => yaml.positionOf(scalar));
  try {
    await readConfiguration(yaml.name, placeholdersFor(open));
    return [];
  } catch (error) {
    if (!(error instanceof ConfigurationError)) throw error;
    const isOpen = ({ line, column, setting }: SettingError) =>
      places.some((at) => at.line === line && at.column === column) ||
      open.some((scalar) => scalar === yaml.find(setting.split(".")).value);
    return error.errors.filter((mistake) => !isOpen(mistake));
  }
}

/** A value for each variable that these name, so that no setting beside them is blamed for their absence. */
export function placeholdersFor(scalars: Scalar[]): EnvironmentVariables {
  const names = scalars.flatMap(({ value }) => Array.from(String(value).matchAll(VARIABLE), ([, name]) => name));
  return Object.fromEntries(names.map((name) => [name, `value-of-${name}`]));
}

function locate(at: RuleViolation["at"], yaml: YamlFile): Pick<Finding, "action" | "place"> {
  if (Array.isArray(at)) return { action: writePath(at), place: yaml.positionOf(yaml.find(at).key) };
  return { action: at.setting || null, place: { file: at.file, line: at.line, column: at.column } };
}
