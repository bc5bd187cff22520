// What a run of `check` has found. Every report is a function of this alone.

import type { Flow, ReadError } from "../../wdl/definitions/model.ts";
import { type Finding, type RuleFacts, SEVERITIES, type Severity } from "./rule.ts";

export interface Result {
  checked: Checked[];
  /** What could not be read, and rules that failed. */
  errors: ReadError[];
  /** Those that ran, with the severity that the settings give them. */
  rules: RuleFacts[];
}

/** A flow, or a configuration. */
export interface Checked {
  file: string;
  name: string;
  kind: "flow" | "configuration";
  /** Nested ones too. */
  actions: number;
  /** The actions whose type Onceflow does not know. */
  unsupported: { name: string; type: string }[];
  /** Only for a report that draws it. */
  flow?: Flow | undefined;
  /** In the order of the file. */
  findings: Finding[];
  suppressed: Suppressed[];
}

export interface Suppressed extends Finding {
  by: "note" | "settings" | "baseline";
  reason: string;
}

export type Excuse = Pick<Suppressed, "by" | "reason">;

/** Sets aside each finding that has an excuse. */
export function suppress(checked: Checked, excuseFor: (finding: Finding) => Excuse | undefined): Checked {
  const next: Checked = { ...checked, findings: [], suppressed: [...checked.suppressed] };
  for (const finding of checked.findings) {
    const excuse = excuseFor(finding);
    if (excuse) next.suppressed.push({ ...finding, ...excuse });
    else next.findings.push(finding);
  }
  return next;
}

export function amountOf(severity: Severity, checked: Pick<Checked, "findings">[]): number {
  return checked.flatMap(({ findings }) => findings).filter((finding) => finding.severity === severity).length;
}

export interface Tally {
  rule: RuleFacts;
  findings: Finding[];
  /** The flows and configurations that have them. */
  among: Checked[];
}

/** One for each rule that ran. */
export function talliesOf({ rules, checked }: Result): Tally[] {
  return rules.map((rule) => {
    const own = ({ findings }: Checked) => findings.filter((finding) => finding.rule === rule.id);
    return { rule, findings: checked.flatMap(own), among: checked.filter((one) => own(one).length > 0) };
  });
}

/** Most errors first, then most warnings, then most notes. */
export function worstFirst<Holder extends Pick<Checked, "findings">>(holders: Holder[]): Holder[] {
  const counted = holders.map((holder) => ({
    holder,
    amounts: SEVERITIES.map((severity) => amountOf(severity, [holder])),
  }));
  counted.sort(
    (one, other) => other.amounts.map((amount, index) => amount - (one.amounts[index] ?? 0)).find(Boolean) ?? 0,
  );
  return counted.map(({ holder }) => holder);
}
