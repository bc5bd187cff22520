export const JOB_STATES = [
  "queued",
  "processing",
  "waiting",
  "completed",
  "superseded",
  "dead-lettered",
  "requeued",
  "discarded",
] as const;
export type JobState = (typeof JOB_STATES)[number];

/** A job in one of these states moves on by itself. */
export const LIVE_STATES: readonly JobState[] = ["queued", "processing", "waiting"];

/** A job in one of these states holds its key, however old the job is. */
export const UNRESOLVED_STATES: readonly JobState[] = [...LIVE_STATES, "dead-lettered"];

/** How a job came to be `completed`. Only with `succeeded` did the target itself say that the work was done. */
export const JOB_RESULTS = ["succeeded", "accepted", "confirmed", "gone"] as const;
export type JobResult = (typeof JOB_RESULTS)[number];

/**
 * What an operator can decide about a job. `withdraw` turns a queued job into a dead letter; the other actions close a
 * dead letter.
 */
export const DECISION_ACTIONS = ["reprocess", "discard", "confirm", "withdraw"] as const;
export type DecisionAction = (typeof DECISION_ACTIONS)[number];

/** The jobs that an action applies to: their state and their name in messages. Also the action's path in the API. */
export function scopeOfDecision(action: DecisionAction) {
  return action === "withdraw"
    ? ({ state: "queued", noun: "queued job", path: `/jobs/${action}` } as const)
    : ({ state: "dead-lettered", noun: "dead letter", path: `/dead-letters/${action}` } as const);
}

export const DEAD_LETTER_REASONS = [
  "attempts-exhausted",
  "rejected",
  "outcome-unknown",
  "deadline",
  "expired",
  "invalid",
  "loop",
  "conflict",
  "route-removed",
  "withdrawn",
] as const;
export type DeadLetterReason = (typeof DEAD_LETTER_REASONS)[number];

/**
 * - `done`: the target did the work.
 * - `accepted`: the target took the work on (a bare 202) and will not say how it ended.
 * - `pending`: the target took the work on, and will say how it ended; see `wait`.
 * - `transient`: the work was not done, and may be later.
 * - `unknown`: the call went out and may have taken effect.
 * - `permanent`: the target refused, and would again.
 * - `invalid`: the call could not be made from this event, so nothing went out.
 * - `gone`: the record that the route fetches no longer exists, so there was nothing to deliver.
 */
export const OUTCOME_KINDS = [
  "done",
  "accepted",
  "pending",
  "transient",
  "unknown",
  "permanent",
  "invalid",
  "gone",
] as const;
export type OutcomeKind = (typeof OUTCOME_KINDS)[number];

/**
 * What a `waiting` job waits for. A URL to poll may hold a secret. `timer` means that a local flow is asleep. A lookup
 * `isEarly` if the target may still be working, so that its answer "not done" cannot be trusted.
 */
export type Wait =
  | { for: "poll"; url: string }
  | { for: "callback" }
  | { for: "lookup"; isEarly?: true }
  | { for: "consumer" }
  | { for: "timer" };

/**
 * A sign, on a `transient` outcome, that the target is at fault and not the job.
 * - `switched-off`: the flow said so.
 * - `unauthorized`: a 401, the platform's own 403, or no token could be had.
 * - `unreachable`: no connection, or a 503.
 * - `throttled`: a 429.
 */
export type TargetTrouble = "switched-off" | "unauthorized" | "unreachable" | "throttled";

/** The right to settle one attempt at one job. */
export interface Lease {
  jobId: number;
  route: string;
  token: string;
}

export interface TargetReply {
  status: number;
  contentType: string | null;
  body: Uint8Array;
}

/** How one attempt ended. */
export interface Outcome {
  kind: OutcomeKind;
  /** One sentence for an operator. It is logged, so it holds no secret and no part of a payload or reply. */
  detail: string;
  status?: number | undefined;
  /** The id of the flow's run. */
  runId?: string | undefined;
  /** The start of the target's reply, which is kept with the attempt and never logged. */
  excerpt?: string | undefined;
  /** How long the target asked Onceflow to wait before the next call. */
  retryAfterMs?: number | undefined;
  /** Set when the kind is `pending`. */
  wait?: Wait | undefined;
  trouble?: TargetTrouble | undefined;
  /** The attempt failed inside Onceflow before any call, and so says nothing about the target's health. */
  isLocal?: boolean | undefined;
  /** On `transient`: no call was made, for a reason inside Onceflow, so the attempt is not counted. */
  isUnmade?: boolean | undefined;
  /** On `permanent`, `transient` or `invalid`: some of the work took effect, or may have, before it failed. */
  isPartial?: boolean | undefined;
  /** The target's whole reply. Set if the delivery has `keepsReply`. */
  reply?: TargetReply | undefined;
}

/** Why a route is paused: by an operator, by a fault of its target, or because its daily budget of calls is spent. */
export const PAUSE_CAUSES = ["operator", "target", "budget"] as const;
export type PauseCause = (typeof PAUSE_CAUSES)[number];
