// The result of a check, from which every report is made.
import { count } from "../../core/text.ts";
import type { ExportReadError, Flow } from "../../wdl/definitions/model.ts";
import { type Finding, type FindingSeverity, type RuleDescription, SEVERITIES } from "./rule.ts";

export interface CheckResult {
  checked: CheckedItem[];
  /** What could not be read, and rules that failed. */
  errors: ExportReadError[];
  /** The rules that ran, with the severity that the settings give them. */
  rules: RuleDescription[];
}

export interface CheckedItem {
  file: string;
  name: string;
  kind: "flow" | "configuration";
  /** The number of actions, nested actions included. */
  actions: number;
  /** The actions whose type Onceflow does not know. */
  unsupported: { name: string; type: string }[];
  /** Kept only for a report that draws the flow. */
  flow?: Flow | undefined;
  /** In the order of the file. */
  findings: Finding[];
  suppressed: SuppressedFinding[];
}

export interface SuppressedFinding extends Finding {
  by: "note" | "settings" | "baseline";
  reason: string;
}

export type Suppression = Pick<SuppressedFinding, "by" | "reason">;

export interface RuleFindings {
  rule: RuleDescription;
  findings: Finding[];
  foundIn: CheckedItem[];
}

export function combineResults(results: CheckResult[]): CheckResult {
  const rules = new Map(results.flatMap(({ rules }) => rules).map((rule) => [rule.id, rule]));
  return {
    checked: results.flatMap(({ checked }) => checked),
    errors: results.flatMap(({ errors }) => errors),
    rules: [...rules.values()],
  };
}

/** Moves to `suppressed` each finding for which `suppressionOf` returns a suppression. */
export function suppress(
  checked: CheckedItem,
  suppressionOf: (finding: Finding) => Suppression | undefined,
): CheckedItem {
  const next: CheckedItem = { ...checked, findings: [], suppressed: [...checked.suppressed] };
  for (const finding of checked.findings) {
    const suppression = suppressionOf(finding);
    if (suppression) next.suppressed.push({ ...finding, ...suppression });
    else next.findings.push(finding);
  }
  return next;
}

export function countFindings(severity: FindingSeverity, checked: Pick<CheckedItem, "findings">[]): number {
  return checked.flatMap(({ findings }) => findings).filter((finding) => finding.severity === severity).length;
}

/** Groups the findings by rule. Every rule that ran has an entry, even with no findings. */
export function findingsByRule({ rules, checked }: CheckResult): RuleFindings[] {
  return rules.map((rule) => {
    const own = ({ findings }: CheckedItem) => findings.filter((finding) => finding.rule === rule.id);
    return { rule, findings: checked.flatMap(own), foundIn: checked.filter((one) => own(one).length > 0) };
  });
}

/** Most errors first, then most warnings, then most notes. */
export function worstFirst<Holder extends Pick<CheckedItem, "findings">>(holders: Holder[]): Holder[] {
  const counted = holders.map((holder) => ({
    holder,
    amounts: SEVERITIES.map((severity) => countFindings(severity, [holder])),
  }));
  counted.sort(
    (one, other) => other.amounts.map((amount, index) => amount - (one.amounts[index] ?? 0)).find(Boolean) ?? 0,
  );
  return counted.map(({ holder }) => holder);
}

/** `file:line:column`, which editors and terminals turn into a link. A zip's entry is written `file!entry`. */
export function writePlace({ file, entry, line, column }: ExportReadError["place"]): string {
  return [entry ? `${file}!${entry}` : file, line, column].filter((part) => part !== undefined).join(":");
}

/** Such as "3 flows and 1 configuration". */
export function contentsOf(checked: CheckedItem[]): string {
  const flows = checked.filter(({ kind }) => kind === "flow").length;
  const configurations = count(checked.length - flows, "configuration");
  if (flows === checked.length) return count(flows, "flow");
  return flows === 0 ? configurations : `${count(flows, "flow")} and ${configurations}`;
}

export function summaryOf({ checked, errors }: CheckResult): string {
  const found = SEVERITIES.map((severity) => count(countFindings(severity, checked), severity));
  const suppressed = checked.flatMap((one) => one.suppressed).length;
  return [
    `Checked ${contentsOf(checked)}: ${found.join(", ")}.`,
    suppressed > 0 && `${count(suppressed, "finding")} suppressed.`,
    errors.length > 0 && `${count(errors.length, "problem")} kept the check from being complete.`,
  ]
    .filter(Boolean)
    .join(" ");
}
