import { count } from "../../core/words.ts";
import type { ReadError } from "../../wdl/definitions/model.ts";
import { amountOf, type Checked, type Result } from "./result.ts";
import { SEVERITIES } from "./rule.ts";

/** As editors and terminals link it. An entry of a zip follows a `!`. */
export function writePlace({ file, entry, line, column }: ReadError["place"]): string {
  return [entry ? `${file}!${entry}` : file, line, column].filter((part) => part !== undefined).join(":");
}

/** Such as "3 flows and 1 configuration". */
export function contentsOf(checked: Checked[]): string {
  const flows = checked.filter(({ kind }) => kind === "flow").length;
  const configurations = count(checked.length - flows, "configuration");
  if (flows === checked.length) return count(flows, "flow");
  return flows === 0 ? configurations : `${count(flows, "flow")} and ${configurations}`;
}

export function summaryOf({ checked, errors }: Result): string {
  const found = SEVERITIES.map((severity) => count(amountOf(severity, checked), severity));
  const suppressed = checked.flatMap((one) => one.suppressed).length;
  return [
    `Checked ${contentsOf(checked)}: ${found.join(", ")}.`,
    suppressed > 0 && `${count(suppressed, "finding")} suppressed.`,
    errors.length > 0 && `${count(errors.length, "problem")} kept the check from being complete.`,
  ]
    .filter(Boolean)
    .join(" ");
}
