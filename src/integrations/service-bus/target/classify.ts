import type { Outcome } from "../../../core/job.ts";
import type { BusFailure, Fault } from "../client/failure.ts";

type Verdict = Pick<Outcome, "kind" | "trouble">;

/** The broker's own word that it has not taken the message. */
const REFUSALS: Partial<Record<Fault, Verdict>> = {
  unauthorized: { kind: "transient", trouble: "unauthorized" },
  missing: { kind: "transient", trouble: "switched-off" },
  disabled: { kind: "transient", trouble: "switched-off" },
  full: { kind: "transient", trouble: "unreachable" },
  busy: { kind: "transient", trouble: "throttled" },
  "too-large": { kind: "permanent" },
  "needs-sessions": { kind: "permanent" },
  refused: { kind: "permanent" },
};

export function classifyFailure({ fault, message: detail }: BusFailure, hasGoneOut: boolean): Outcome {
  const refusal = REFUSALS[fault];
  if (refusal) return { ...refusal, detail };
  return hasGoneOut
    ? { kind: "unknown", detail: `The message was sent and may have arrived. ${detail}` }
    : { kind: "transient", trouble: "unreachable", detail: `The message was not sent. ${detail}` };
}
