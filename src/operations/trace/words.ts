// What the store's records mean, said to someone who did not build the flow.
import type { AuditAction } from "../../core/audit.ts";
import type { DeadLetterReason, OutcomeKind } from "../../core/job.ts";
import type { Restraints } from "../../store/control/index.ts";
import type { JobRecord } from "../../store/history/index.ts";

export const TONES = ["good", "bad", "doubt", "plain"] as const;
export type StepTone = (typeof TONES)[number];

export const TONE_OF_OUTCOME: Record<OutcomeKind, StepTone> = {
  done: "good",
  accepted: "good",
  pending: "plain",
  transient: "bad",
  unknown: "doubt",
  permanent: "bad",
  invalid: "bad",
  gone: "plain",
};

export const DEAD_LETTER_ADVICE: Record<DeadLetterReason, { cause: string; remedy: string }> = {
  "attempts-exhausted": { cause: "Every attempt failed.", remedy: "Reprocess once the target works again." },
  rejected: {
    cause: "The target refused it.",
    remedy: "Read its reply. Fix the target or correct the payload, then reprocess.",
  },
  "outcome-unknown": {
    cause: "A call went out, and nobody knows whether it took effect.",
    remedy: "Look in the target. Confirm it if the work is there, and reprocess it only if not.",
  },
  deadline: { cause: "Its deadline passed between two attempts.", remedy: "Reprocess once the target works again." },
  expired: { cause: "It waited too long for its first attempt.", remedy: "Reprocess it if it still matters." },
  invalid: {
    cause: "The event could not be read as its route requires.",
    remedy: "Correct the payload or the configuration, then reprocess.",
  },
  loop: {
    cause: "Its subject changed so often that the loop breaker stopped it.",
    remedy: "Stop the flow from triggering itself, then discard the echoes.",
  },
  conflict: {
    cause: "It resembles an earlier event, and Onceflow cannot tell whether it is a repeat.",
    remedy: "Compare the two. Discard it if it is a repeat, and reprocess it if it is new work.",
  },
  "route-removed": { cause: "Its route was removed.", remedy: "Restore the route and reprocess, or discard it." },
  withdrawn: {
    cause: "An operator took it out of the queue.",
    remedy: "Discard it, confirm it if its work is done, or reprocess it to put it back.",
  },
};

export const DECISION_PHRASES: Partial<Record<AuditAction, string>> = {
  reprocess: "reprocessed it",
  discard: "discarded it",
  confirm: "confirmed that its work was done",
  withdraw: "took it out of the queue, as a dead letter",
};

export const EFFECT_PHRASES: Record<string, string> = {
  claimed: "was reserved",
  extended: "was reserved for longer",
  completed: "took place",
  failed: "did not take place, and is free again",
  "settled-done": "took place, as an operator found",
  "settled-failed": "did not take place, as an operator found",
};

const RESULT_SENTENCES = {
  succeeded: "It was delivered, and the target said that the work is done.",
  accepted: "It was delivered. The target took it on, but does not say how the work ended: see its run history.",
  confirmed: "An operator confirmed that its work was done.",
  gone: "Its record was gone by the time it was fetched, so nothing was delivered.",
};

/** Where a job stands now. */
export function describeJobState(job: JobRecord, paused: Restraints["paused"]): string {
  const detail = job.detail ?? "";
  switch (job.state) {
    case "queued":
      if (paused) return `It is queued, and its route is paused: ${paused.reason}`;
      if (job.attempts > 0) return `It will be tried again. ${detail}`;
      return job.dueAt === null ? "It is queued, and waits for its turn." : "It is queued, and is not due yet.";
    case "processing":
      return `Attempt ${job.attempts} is under way.`;
    case "waiting":
      return `It waits for its outcome. ${detail}`;
    case "completed":
      return RESULT_SENTENCES[job.result ?? "succeeded"];
    case "superseded":
      return detail;
    case "dead-lettered":
      return `It stopped here. ${detail}`;
    case "requeued":
      return "It was reprocessed as a new job.";
    case "discarded":
      return "An operator discarded it.";
  }
}
