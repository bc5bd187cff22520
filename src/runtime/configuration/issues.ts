import { isScalar } from "yaml";
import type { z } from "zod";
import { nearSpelling } from "../../core/spelling.ts";
import { type SettingError, type SettingPath, settingError } from "./error.ts";
import type { YamlFile } from "./yaml-file.ts";

export type SchemaIssue = z.core.$ZodIssue;

/** Replaces the issue of each union by those of the form that the user evidently meant. */
export function flatten(issues: readonly SchemaIssue[], prefix: SettingPath): SchemaIssue[] {
  return issues.flatMap((issue) => {
    const path = [...prefix, ...issue.path];
    if (issue.code === "invalid_key") return flatten(issue.issues, path);
    if (issue.code !== "invalid_union") return { ...issue, path };
    const meant = issue.errors.find((form) => !form.some(isWrongKind));
    return meant ? flatten(meant, path) : { ...issue, path };
  });
}

function isWrongKind({ code, path }: SchemaIssue): boolean {
  return path.length === 0 && (code === "invalid_type" || code === "invalid_value");
}

export function toMistakes(issue: SchemaIssue, yaml: YamlFile): SettingError[] {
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

/** A near spelling helps more than the list of choices, also where a setting has a message of its own. */
function explainMisspeltChoice(issue: SchemaIssue, text: string): string | undefined {
  const choices = "values" in issue ? issue.values : "options" in issue ? issue.options : undefined;
  const near = nearSpelling(text, (choices ?? []).map(String));
  return near && `This is not one of the choices. Did you mean "${near}"?`;
}

function unknownKey(parent: SettingPath, name: string, message: string, yaml: YamlFile): SettingError {
  const path = [...parent, name];
  const { key, value } = yaml.find(path);
  // In `{ token:abc }` and `{ secrets: abc, def }` YAML takes a secret for a key with no value, so it goes unnamed.
  if (value === null) {
    const slip = "YAML reads this as a key with no value. Put a space after each colon, and a list in [ ].";
    return settingError(yaml.positionOf(key), parent, slip);
  }
  return settingError(yaml.positionOf(key), path, message);
}
