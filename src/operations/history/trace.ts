// An event's trace: all that happened to the event on each route, in words for someone who did not build the flow.
import type { AuditAction } from "../../core/audit.ts";
import type { DeadLetterReason, OutcomeKind } from "../../core/job.ts";
import { RUNS_NOTE } from "../../core/journal.ts";
import { ownerOfAttempt } from "../../core/ledger/effect.ts";
import { isStartingReason } from "../../core/observer.ts";
import { drawFlow, type StepMark } from "../../flows/report/graph.ts";
import type { ActionDigest, DigestStatus, RunsDigest } from "../../flows/report/run-digest.ts";
import type { RouteRestrictions } from "../../store/control/index.ts";
import type { EffectStore } from "../../store/effects.ts";
import type { AttemptRecord, EventRecord, JobRecord, VerdictRecord } from "../../store/history/index.ts";
import type { Store } from "../../store/store.ts";
import { restoreFlow } from "../../wdl/definitions/flow.ts";
import { MASKED } from "../masks.ts";
import { type RouteResult, readRouteResults } from "./search.ts";

export const TONES = ["good", "bad", "doubt", "plain"] as const;

export const STEP_KINDS = ["gate", "queued", "attempt", "effect", "ended", "decision", "due"] as const;

const MAX_OWNERS = 200;

type StepTone = (typeof TONES)[number];
type TraceStore = Pick<Store, "control" | "history" | "watching">;

interface TraceStep {
  at: number;
  kind: (typeof STEP_KINDS)[number];
  tone: StepTone;
  text: string;
  jobId?: number | undefined;
  attempt?: AttemptRecord;
  effect?: { scope: string; key: string };
  /** Another event that this step mentions, such as the original of a duplicate. */
  eventSeq?: number | undefined;
}

interface RouteTrace extends RouteResult {
  summary: string;
  remedy: string | null;
  steps: TraceStep[];
}

const TONE_OF_OUTCOME: Record<OutcomeKind, StepTone> = {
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

const DECISION_PHRASES: Partial<Record<AuditAction, string>> = {
  reprocess: "reprocessed it",
  discard: "discarded it",
  confirm: "confirmed that its work was done",
  withdraw: "took it out of the queue, as a dead letter",
};

const EFFECT_PHRASES: Record<string, string> = {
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

const STATUS_MARKS: Record<DigestStatus, StepMark> = {
  Succeeded: { tone: "good", label: "succeeded" },
  Failed: { tone: "bad", label: "failed" },
  TimedOut: { tone: "bad", label: "timed out" },
  Cancelled: { tone: "warning", label: "cancelled" },
  Skipped: { tone: "muted", label: "skipped" },
  Unfinished: { tone: "accent", label: "unfinished" },
};

/** All that is recorded of one event, route by route and in the order in which it happened. */
export async function readTrace(store: TraceStore, event: EventRecord) {
  const { jobs, verdicts, results } = await readRouteResults(store.history, event.seq);
  const pauses = await store.control.pauses.list();
  const routes: RouteTrace[] = [];
  for (const result of results) {
    const routeJobs = jobs.filter(({ route }) => route === result.route);
    const verdict = verdicts.find(({ route }) => route === result.route);
    const steps = verdict ? [await verdictStep(store, event, verdict)] : [];
    for (const job of routeJobs) steps.push(...(await jobSteps(store, job)));
    steps.push(...(await effectSteps(store, routeJobs, steps)));
    steps.sort((a, b) => a.at - b.at);

    const latest = routeJobs.at(-1);
    const paused = pauses.find(({ route }) => route === result.route)?.paused ?? null;
    const summary = latest ? describeJobState(latest, paused) : (steps[0]?.text ?? "");
    const remedy = latest?.state === "dead-lettered" && latest.reason ? DEAD_LETTER_ADVICE[latest.reason].remedy : null;
    routes.push({ ...result, summary, remedy, steps });
  }
  return {
    event,
    file: await store.watching.files.of(event.seq),
    duplicates: await store.history.trace.duplicates(event.seq),
    routes,
  };
}

/** An event's runs of local flows, as recorded when each run ended or last began a long wait. */
export async function readRuns(effects: EffectStore, seq: number, isMasked: boolean) {
  return (await effects.journals.notesOf(seq, RUNS_NOTE)).map(({ route, text }) => {
    const { flow: saved, count, runs }: RunsDigest = JSON.parse(text);
    const flow = restoreFlow(saved);
    const shown = runs.map((run) => {
      const marks = new Map(run.actions.map(({ name, status }) => [flow.action(name), STATUS_MARKS[status]]));
      const actions = isMasked ? run.actions.map(maskedAction) : run.actions;
      return { ...run, actions, drawing: drawFlow(flow, (step) => marks.get(step)) };
    });
    return { route, flow: flow.name, count, runs: shown };
  });
}

async function verdictStep(
  store: TraceStore,
  event: EventRecord,
  { verdict, detail, firstJobId }: VerdictRecord,
): Promise<TraceStep> {
  const step = { at: event.receivedAt, kind: "gate", tone: "plain" } as const;
  if (verdict === "filtered") return { ...step, text: `It was filtered, and started nothing. ${detail}` };
  const first = firstJobId === null ? undefined : await store.history.jobs.find(firstJobId);
  return { ...step, text: `It is a duplicate, and started nothing. ${detail}`, eventSeq: first?.eventSeq };
}

async function jobSteps(store: TraceStore, job: JobRecord): Promise<TraceStep[]> {
  const { id: jobId, state, reason } = job;
  const steps: TraceStep[] = [];
  const add = (at: number, kind: TraceStep["kind"], tone: StepTone, text: string, more?: Partial<TraceStep>) =>
    steps.push({ at, kind, tone, text, jobId, ...more });

  const failedAGate = job.attempts === 0 && isStartingReason(reason);
  if (job.requeuedFrom !== null) {
    const text = `It was queued again as job ${jobId}${job.corrected ? ", with a corrected payload" : ""}.`;
    add(job.createdAt, "queued", "plain", text);
  } else if (!failedAGate) {
    add(job.createdAt, "queued", "plain", `It passed the route's gates, and was queued as job ${jobId}.`);
  }

  const attempts = await store.history.jobs.attempts(jobId);
  for (const attempt of attempts) {
    const { startedAt, outcome, number, detail } = attempt;
    add(startedAt, "attempt", TONE_OF_OUTCOME[outcome], `Attempt ${number}: ${detail}`, { attempt });
  }
  if (state === "processing") add(job.updatedAt, "attempt", "plain", `Attempt ${job.attempts} began.`);
  if (state === "queued" && job.dueAt !== null) add(job.dueAt, "due", "plain", "It is due to be tried.");
  if (state === "superseded") add(job.updatedAt, "ended", "plain", `It was superseded. ${job.detail}`);

  const decisions = await store.history.trace.decisions(jobId);
  if (reason && reason !== "withdrawn") {
    // An operator's decision overwrites `updatedAt`. The last attempt's end then stands in for the dead letter's time.
    const at = state === "dead-lettered" ? job.updatedAt : (attempts.at(-1)?.endedAt ?? job.createdAt);
    const text = `It became a dead letter. ${attempts.length > 0 ? DEAD_LETTER_ADVICE[reason].cause : job.detail}`;
    const eventSeq = reason === "conflict" ? await store.history.trace.conflictingEvent(job.eventSeq) : undefined;
    add(at, "ended", reason === "outcome-unknown" ? "doubt" : "bad", text, { eventSeq });
  }
  for (const { at, actor, action, reason: why } of decisions) {
    add(at, "decision", action === "confirm" ? "good" : "plain", `${actor} ${DECISION_PHRASES[action]}: ${why}`);
  }
  return steps;
}

/**
 * The ledger's entries for the effects that an attempt or a flow run of these jobs claimed, or whose ledger key equals
 * a job's route key or idempotency key.
 */
async function effectSteps(store: TraceStore, jobs: JobRecord[], steps: TraceStep[]): Promise<TraceStep[]> {
  if (jobs.length === 0) return [];
  const owners = [
    ...steps.flatMap(({ attempt }) => attempt?.runId ?? []),
    ...jobs.flatMap(({ id, attempts }) =>
      Array.from({ length: attempts }, (_, index) => ownerOfAttempt(id, index + 1)),
    ),
  ].slice(-MAX_OWNERS);
  const keys = new Set(
    jobs.flatMap(({ key, idempotencyKey }) => (key === null ? [idempotencyKey] : [key, idempotencyKey])),
  );
  return (await store.history.trace.effects(owners, [...keys])).map(({ scope, key, at, action }) => ({
    at,
    kind: "effect",
    tone: action === "completed" || action === "settled-done" ? "good" : "plain",
    text: `The effect ${key} of ${scope} ${EFFECT_PHRASES[action]}.`,
    effect: { scope, key },
  }));
}

function describeJobState(job: JobRecord, paused: RouteRestrictions["paused"]): string {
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

/** A flow can compute any value from a masked field, so the action's inputs, outputs and error are all masked. */
function maskedAction(action: ActionDigest): ActionDigest {
  const { inputs, outputs, error } = action;
  return { ...action, inputs: inputs && MASKED, outputs: outputs && MASKED, error: error && MASKED };
}
