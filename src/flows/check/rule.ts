import type { ExportLocation, Flow, JsonPath, Step } from "../../wdl/definitions/model.ts";

/** `error` is for what is nearly always a real defect. */
export const SEVERITIES = ["error", "warning", "note"] as const;
export type FindingSeverity = (typeof SEVERITIES)[number];

export type RuleTopic = "triggers" | "loops" | "duplicates" | "failure" | "validity" | "configuration";

export interface RuleDescription {
  /** In kebab case. Users write it in settings, suppressions and baselines, so it never changes. */
  id: string;
  topic: RuleTopic;
  severity: FindingSeverity;
  /** What is wrong in a few words, such as "Writes to what triggers it". */
  title: string;
  /** What happens in production if the flow is not fixed. */
  why: string;
}

export interface FlowRule extends RuleDescription {
  /** `group` is the flows that were exported together with this one, itself included. */
  find(flow: Flow, group: Flow[]): Iterable<RuleViolation>;
}

/**
 * What a rule has found. Its texts may name steps and columns, but never quote a value from the flow, which may be a
 * secret.
 */
export interface RuleViolation {
  /** Left out if the violation concerns the whole flow. */
  step?: Step | undefined;
  /** The path of the offending value, where that is more exact than the step. */
  path?: JsonPath | undefined;
  /** What is wrong here, in whole sentences. */
  message: string;
  /** How to fix it, using the labels that Power Automate's designer shows. */
  mend: string;
  /** An expression or JSON that the user can paste as the fix. */
  paste?: string | undefined;
  /** Overrides the rule's severity for a case that is less certain or less harmful. */
  severity?: FindingSeverity | undefined;
}

export interface Finding extends Pick<RuleViolation, "message" | "mend" | "paste"> {
  rule: string;
  severity: FindingSeverity;
  /** The name of the action or trigger. */
  action: string | null;
  place: ExportLocation;
}

const MAX_NAMED = 3;

/** Applies the rules to one flow, and returns the findings in the order of the file. */
export function findingsOf(flow: Flow, group: Flow[], rules: FlowRule[]): Finding[] {
  const findings = rules.flatMap((rule) =>
    Array.from(rule.find(flow, group), (violation) => {
      const { step, path = step?.path ?? [], severity = rule.severity, ...texts } = violation;
      return { rule: rule.id, severity, action: step?.name ?? null, ...texts, place: flow.placeOf(path) };
    }),
  );
  return findings.sort(inFileOrder);
}

export function inFileOrder(one: Finding, other: Finding): number {
  return one.place.line - other.place.line || one.place.column - other.place.column;
}

/**
 * A sentence that names the other steps with the same violation, to end a finding's message. Empty if there are none.
 */
export function andOthers(others: { name: string }[]): string {
  if (others.length === 0) return "";
  const names = others.slice(0, MAX_NAMED).map(({ name }) => `"${name}"`);
  const rest = others.length > MAX_NAMED ? ` and ${others.length - MAX_NAMED} more` : "";
  return ` The same holds for ${names.join(", ")}${rest}.`;
}
