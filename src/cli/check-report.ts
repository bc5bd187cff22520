// The report of `onceflow check` for a terminal.
import { groupBy } from "../core/collections.ts";
import { count, printable } from "../core/text.ts";
import {
  type CheckedItem,
  type CheckResult,
  countFindings,
  findingsByRule,
  summaryOf,
  worstFirst,
  writePlace,
} from "../flows/check/result.ts";
import { type Finding, SEVERITIES } from "../flows/check/rule.ts";
import { table } from "./table.ts";

/** With more findings than this, the rest are only counted for each rule. */
const MAX_SHOWN = 30;

export function terminalReport(result: CheckResult, showsAll: boolean): string {
  const isShort = result.checked.flatMap(({ findings }) => findings).length <= MAX_SHOWN;
  const max = showsAll ? Infinity : MAX_SHOWN;
  const unchecked = result.errors.map(({ place, message }) => `${writePlace(place)}: ${message}`);
  return [
    ...(showsAll || isShort ? result.checked.flatMap((one) => section(one, one.findings)) : abridged(result)),
    ...list("Types of action that Onceflow does not know:", unknownTypes(result), max),
    ...list("Not checked:", unchecked, max),
    summaryOf(result),
  ].join("\n\n");
}

/** The most severe findings in full, then a table that counts all findings by rule. */
function abridged(result: CheckResult): string[] {
  const all = result.checked.flatMap(({ findings }) => findings);
  const [errors = [], ...lesser] = SEVERITIES.map((severity) => all.filter((one) => one.severity === severity));
  const mostSevere = errors.length > 0 && result.checked.length > 1 ? errors : [...errors, ...lesser.flat()];
  const shown = new Set(mostSevere.slice(0, MAX_SHOWN));
  const isShown = (finding: Finding) => shown.has(finding);

  const tallies = worstFirst(findingsByRule(result).filter(({ findings }) => findings.length > 0));
  return [
    ...result.checked.flatMap((one) => section(one, one.findings.filter(isShown))),
    table(tallies, {
      rule: ({ rule }) => rule.id,
      errors: (tally) => countFindings("error", [tally]) || null,
      warnings: (tally) => countFindings("warning", [tally]) || null,
      notes: (tally) => countFindings("note", [tally]) || null,
      flows: ({ foundIn }) => foundIn.length,
    }),
    `Not shown above: ${count(all.length - shown.size, "finding")}. Add --all, or --out review.html.`,
  ];
}

function unknownTypes({ checked }: CheckResult): string[] {
  const byType = groupBy(
    checked.flatMap(({ unsupported }) => unsupported),
    ({ type }) => type,
  );
  return Array.from(
    byType,
    ([type, actions]) => `${type}: ${[...new Set(actions.map(({ name }) => name))].join(", ")}`,
  );
}

function section({ name }: CheckedItem, findings: Finding[]): string[] {
  return findings.length === 0 ? [] : [printable(name), ...findings.map(writeFinding)];
}

function writeFinding({ severity, rule, action, place, message, mend, paste }: Finding): string {
  const pasted = paste?.split("\n").map((line) => `    ${line}`) ?? [];
  const details = [writePlace(place), message, `Fix: ${mend}`, ...pasted].map((line) => `           ${line}`);
  const heading = `  ${severity.padEnd(7)}  ${rule}${action === null ? "" : ` at ${action}`}`;
  return [heading, ...details].map(printable).join("\n");
}

function list(heading: string, items: string[], max: number): string[] {
  if (items.length === 0) return [];
  const rest = items.length > max ? [`and ${items.length - max} more, which --all shows`] : [];
  return [[heading, ...[...items.slice(0, max), ...rest].map((item) => `  ${printable(item)}`)].join("\n")];
}
