import type { Flow, JsonPath, Place, Step } from "../../wdl/definitions/model.ts";

/** `error` is for what is nearly always a real defect. */
export const SEVERITIES = ["error", "warning", "note"] as const;
export type FindingSeverity = (typeof SEVERITIES)[number];

export type RuleTopic = "triggers" | "loops" | "duplicates" | "failure" | "validity" | "configuration";

/** What reports and the docs say of a rule. */
export interface RuleFacts {
  /** In kebab case. Users write it in settings, suppressions and baselines, so it never changes. */
  id: string;
  topic: RuleTopic;
  severity: FindingSeverity;
  /** The fault in a few words, such as "Writes to what triggers it". */
  title: string;
  /** What happens in production if it stays. */
  why: string;
}

export interface FlowRule extends RuleFacts {
  /** `group` is the flows that were exported together with this one, itself included. */
  find(flow: Flow, group: Flow[]): Iterable<Fault>;
}

/** What a rule has found. Its words name steps and columns, and never quote a value that may be a secret. */
export interface Fault {
  /** None if it is of the whole flow. */
  step?: Step | undefined;
  /** The very value, if that is nearer than the step. */
  path?: JsonPath | undefined;
  /** What is wrong here, in whole sentences. */
  message: string;
  /** What to do, in the designer's words. */
  mend: string;
  /** What can be pasted there. */
  paste?: string | undefined;
  /** Set where this case is less sure or less grave than its rule says. */
  severity?: FindingSeverity | undefined;
}

export interface Finding extends Pick<Fault, "message" | "mend" | "paste"> {
  rule: string;
  severity: FindingSeverity;
  /** The name of the action or trigger. */
  action: string | null;
  place: Place;
}

const MAX_NAMED = 3;

/** In the order of the file. */
export function findingsOf(flow: Flow, group: Flow[], rules: FlowRule[]): Finding[] {
  const findings = rules.flatMap((rule) =>
    Array.from(
      rule.find(flow, group),
      ({ step, path = step?.path ?? [], severity = rule.severity, ...explanation }) => ({
        rule: rule.id,
        severity,
        action: step?.name ?? null,
        ...explanation,
        place: flow.placeOf(path),
      }),
    ),
  );
  return findings.sort(inFileOrder);
}

export function inFileOrder(one: Finding, other: Finding): number {
  return one.place.line - other.place.line || one.place.column - other.place.column;
}

/** The sentence that ends a finding which stands for several. Empty if there are no others. */
export function andOthers(others: { name: string }[]): string {
  if (others.length === 0) return "";
  const names = others.slice(0, MAX_NAMED).map(({ name }) => `"${name}"`);
  const rest = others.length > MAX_NAMED ? ` and ${others.length - MAX_NAMED} more` : "";
  return ` The same holds for ${names.join(", ")}${rest}.`;
}
