import { randomUUID } from "node:crypto";
import type { Outcome } from "../../core/job.ts";
import { RUNS_NOTE } from "../../core/journal.ts";
import { writeJson } from "../../core/json.ts";
import { type ProbeResult, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery, Target, TargetContext } from "../../core/target.ts";
import { digestOfRun, type RunDigest, type RunsDigest } from "../../flows/report/run-digest.ts";
import { saveFlow } from "../../wdl/definitions/flow.ts";
import { makeRecord, type PacedWork, paced } from "../../wdl/interpreter/index.ts";
import { secureParametersOf } from "../../wdl/interpreter/secrecy.ts";
import { retryWhileStoreIsDown } from "../shared/store-retry.ts";
import { EffectInDoubt, FlowCaller } from "./caller.ts";
import { type ExecutionEnd, FlowExecution } from "./execution.ts";
import {
  type BeginningEntry,
  FlowJournal,
  mayHaveHadEffects,
  type RunHistory,
  refuseMovedItems,
  type StoreRetry,
} from "./journal.ts";
import { LiveCalls } from "./live/calls.ts";
import { givenParameters, loadFlows } from "./load.ts";
import { JobRuns, outcomeOfRuns } from "./runs.ts";
import type { FlowSettings } from "./settings.ts";
import { ownLoopIteration, StepSlices } from "./slices.ts";

const PAUSE_CHECK_MS = 5_000;
/** Resuming uses up no attempt. Without this limit, a run that crashes the process would be resumed for ever. */
const MAX_RESUMPTIONS = 10;

const NOT_BEGUN: Outcome = {
  kind: "transient",
  detail: "Onceflow stopped or lost its store before the run began.",
  retryAfterMs: 0,
  isLocal: true,
};

const RESUMED_TOO_OFTEN: Outcome = {
  kind: "permanent",
  detail: `The run was resumed ${MAX_RESUMPTIONS} times and got no further. It may need more memory than Onceflow has.`,
};

/** The codes of the problems that only interrupt a run. Its journal is intact, so it is resumed later. */
const INTERRUPTIONS = ["store-unavailable", "lease-lost"];

/** Runs an exported flow durably: its journal lets any worker resume it after a long wait or a crash. */
export class FlowTarget implements Omit<Target, "idempotent"> {
  readonly #settings: FlowSettings;
  readonly #context: TargetContext;
  readonly #live: LiveCalls;
  readonly #closed = new AbortController();
  /** The flow definitions and parameters that go into the first journal entry of each new run. Set by `open`. */
  #savedFlows: Pick<BeginningEntry, "flows" | "parameters"> | undefined;
  #isWindingDown = false;

  constructor(settings: FlowSettings, context: TargetContext) {
    this.#settings = settings;
    this.#context = context;
    this.#live = new LiveCalls(settings, context);
  }

  async open(): Promise<void> {
    const flows = await loadFlows(this.#settings, this.#context);
    await this.#live.open();
    const [flow, ...children] = flows;
    const parameters = givenParameters(flows, this.#settings);
    for (const { name } of flows.flatMap(secureParametersOf)) delete parameters[name];
    this.#savedFlows = { flows: [saveFlow(flow), ...children.map(saveFlow)], parameters: writeJson(parameters) };
  }

  async probe(): Promise<ProbeResult[]> {
    try {
      const [{ name }] = await loadFlows(this.#settings, this.#context);
      return [
        { status: "ok", text: `Every action of the flow "${name}" can run here.` },
        untried("The flow's calls, and the credentials of its connections."),
      ];
    } catch (error) {
      if (error instanceof Problem) return [{ status: "failed", text: error.message }];
      throw error;
    }
  }

  deliver(delivery: Delivery): Promise<Outcome> {
    let triggerOutputs: string;
    try {
      const { headers, queries, payload } = delivery.trigger;
      triggerOutputs = writeJson({ headers, queries, body: payload.value });
    } catch (error) {
      if (error instanceof Problem) return Promise.resolve({ kind: "invalid", detail: error.details.problem });
      throw error;
    }
    return this.#attempt(delivery, triggerOutputs);
  }

  resume(delivery: Delivery): Promise<Outcome> {
    return this.#attempt(delivery);
  }

  windDown(): void {
    this.#isWindingDown = true;
  }

  close(): Promise<void> {
    this.windDown();
    this.#closed.abort();
    return this.#live.close();
  }

  /** `triggerOutputs` is given for a job's first delivery, and left out when the job is resumed. */
  async #attempt(delivery: Delivery, triggerOutputs?: string): Promise<Outcome> {
    const { journals } = this.#context;
    const journal = new FlowJournal(journals, delivery.lease, this.#retry);
    const outcome = await this.#runJournal(journal, delivery, triggerOutputs);
    const hasFailed = outcome.kind === "permanent" || outcome.kind === "transient" || outcome.kind === "invalid";
    return hasFailed && journal.histories.some(mayHaveHadEffects) ? { ...outcome, isPartial: true } : outcome;
  }

  async #runJournal(journal: FlowJournal, delivery: Delivery, triggerOutputs?: string): Promise<Outcome> {
    const { isPaused } = this.#context;
    const isResumption = triggerOutputs === undefined;
    try {
      if (isResumption && (await this.#retry(isPaused))) return waiting("Its route is paused.", PAUSE_CHECK_MS);
      await journal.read();
      const before = journal.histories.at(-1);
      if (!isResumption) await this.#beginOrTakeOver(journal, delivery.lease.jobId, triggerOutputs);
      const history = journal.histories.at(-1);
      if (history?.jobId !== delivery.lease.jobId) return NOT_BEGUN;
      if (history.resumptions >= MAX_RESUMPTIONS) return RESUMED_TOO_OFTEN;
      if (isResumption) await journal.append({ type: "resumption" });
      const outcome = await this.#execute(delivery, journal, history, history === before);
      return { ...outcome, runId: history.beginning.runId, reply: delivery.keepsReply ? outcome.reply : undefined };
    } catch (error) {
      return outcomeOfError(error);
    }
  }

  /**
   * Writes the journal entry that begins a run. A reprocessed job takes over its predecessor's unfinished run instead,
   * unless its payload was corrected.
   */
  async #beginOrTakeOver(journal: FlowJournal, jobId: number, triggerOutputs: string): Promise<void> {
    const history = journal.histories.at(-1);
    if (history?.jobId === jobId || !this.#savedFlows) return;
    if (history && !history.hasEnded && history.beginning.triggerOutputs === triggerOutputs) {
      return journal.append({ type: "takeover", jobId });
    }
    refuseMovedItems(journal.histories, triggerOutputs);
    const { runId, seed } = history?.beginning ?? { runId: randomUUID(), seed: randomUUID() };
    const at = this.#context.clock.now();
    return journal.append({ type: "beginning", jobId, runId, seed, at, triggerOutputs, ...this.#savedFlows });
  }

  async #execute(delivery: Delivery, journal: FlowJournal, history: RunHistory, isResumed: boolean): Promise<Outcome> {
    const [context, settings] = [this.#context, this.#settings];
    const { clock } = context;
    const deadline = clock.elapsed() + delivery.untilDeadlineMs;
    const mustStop = () => this.#isWindingDown || clock.elapsed() >= deadline;
    const options = {
      context,
      delivery,
      live: this.#live,
      idempotent: settings.idempotent,
      retry: this.#retry,
      closed: this.#closed.signal,
    };
    const caller = new FlowCaller(options, journal, history);
    // Without this wait, all jobs that the worker claimed together would start their runs in one iteration of the event
    // loop, and hold up incoming requests.
    await ownLoopIteration();
    const runs = new JobRuns(history.beginning, (flows) => givenParameters(flows, settings));
    const end = await new FlowExecution({ clock, journal, history, runs, caller, mustStop }).run(isResumed);

    const outcome = outcomeOfExecution(end, runs, clock.now());
    const isOver = outcome.kind !== "pending" && outcome.kind !== "unknown";
    if (isOver && !history.hasEnded) await journal.append({ type: "end" });
    // The console's report of the runs is not written after an interruption such as a lost lease, since it could
    // overwrite a newer report from another worker.
    const wasInterrupted = end.how === "halted" && outcome.kind === "pending";
    if (!wasInterrupted)
      await journal.writeNote(RUNS_NOTE, await paced(digestOfAll(history.beginning, runs), new StepSlices()));
    return outcome;
  }

  /** Only this process knows how a call ended, so writes to the store are retried until the target is closed. */
  readonly #retry: StoreRetry = (request) =>
    retryWhileStoreIsDown(request, this.#context.clock, () => this.#closed.signal.aborted);
}

/** The report of the job's runs that the console shows. */
function* digestOfAll({ flows: [flow] }: BeginningEntry, { ended, kept }: JobRuns): PacedWork<RunsDigest> {
  const runs: RunDigest[] = [];
  for (const { result, isUnfinished } of kept) runs.push(digestOfRun(yield* makeRecord(result), isUnfinished));
  return { flow, count: ended, runs };
}

function waiting(detail: string, retryAfterMs = 0): Outcome {
  return { kind: "pending", wait: { for: "timer" }, detail, retryAfterMs };
}

function outcomeOfExecution(end: ExecutionEnd, runs: JobRuns, now: number): Outcome {
  switch (end.how) {
    case "ended":
      return outcomeOfRuns(runs);
    case "asleep":
      return waiting(`The run sleeps until ${new Date(end.until).toISOString()}.`, end.until - now);
    case "stopped":
      return waiting("The run was put aside between two steps.");
    case "halted":
      return outcomeOfError(end.error);
  }
}

/** Rethrows any error that is neither a problem nor an effect in doubt. */
function outcomeOfError(error: unknown): Outcome {
  if (error instanceof EffectInDoubt) return { kind: "unknown", detail: error.message };
  if (!(error instanceof Problem)) throw error;
  if (INTERRUPTIONS.includes(error.code)) return waiting(`The run was interrupted. ${error.details.problem}`);
  return { kind: "permanent", detail: error.message };
}
