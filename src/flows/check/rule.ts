import type { Flow, JsonPath, Place, Step } from "../../wdl/definitions/model.ts";

/** `error` is for what is nearly always a real defect. */
export const SEVERITIES = ["error", "warning", "note"] as const;
export type Severity = (typeof SEVERITIES)[number];

export type Topic = "triggers" | "loops" | "duplicates" | "failure" | "validity" | "configuration";

/** What reports and the docs say of a rule. */
export interface RuleFacts {
  /** In kebab case. Users write it in settings, suppressions and baselines, so it never changes. */
  id: string;
  topic: Topic;
  severity: Severity;
  /** The fault in a few words, such as "Writes to what triggers it". */
  title: string;
  /** What happens in production if it stays. */
  why: string;
}

export interface Rule extends RuleFacts {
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
  severity?: Severity | undefined;
}

export interface Finding extends Pick<Fault, "message" | "mend" | "paste"> {
  rule: string;
  severity: Severity;
  /** The name of the action or trigger. */
  action: string | null;
  place: Place;
}
