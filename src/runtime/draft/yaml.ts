import { stringify } from "yaml";
import { type Setting, type Settings, Variable } from "./model.ts";

/** The only references in the text are the variables: a `${` from a flow is escaped. */
export function toYaml(settings: Settings): { text: string; variables: Variable[] } {
  const variables = new Set<Variable>();
  const write = (_key: string, value: Setting): Setting => {
    if (typeof value === "string") return value.replaceAll("${", () => "$${");
    if (!(value instanceof Variable)) return value;
    variables.add(value);
    return `\${${value.name}}`;
  };
  const text = stringify(settings, write, { lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false });
  return { text, variables: [...variables] };
}
