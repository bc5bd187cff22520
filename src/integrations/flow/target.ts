import { randomUUID } from "node:crypto";
import { sleep } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import { RUNS_NOTE } from "../../core/journal.ts";
import { writeJson } from "../../core/json.ts";
import { type ProbeResult, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import type { Delivery, Target, TargetContext } from "../../core/target.ts";
import { digestOf, type RunDigest, type RunsDigest } from "../../flows/report/run-digest.ts";
import { saveFlow } from "../../wdl/definitions/saved.ts";
import { makeRecord, paced, type Work } from "../../wdl/interpreter/index.ts";
import { secureParametersOf } from "../../wdl/interpreter/secrecy.ts";
import { FlowCaller } from "./caller.ts";
import type { BeginningEntry } from "./entries.ts";
import { FlowJournal, mayHaveHadEffects, type RunHistory, type StoreRetry } from "./journal.ts";
import { LiveCalls } from "./live/index.ts";
import { givenParameters, loadFlows } from "./load.ts";
import { refuseMovedItems } from "./moved-items.ts";
import { outcomeOfError, outcomeOfExecution, waiting } from "./outcome.ts";
import { JobRuns } from "./runs.ts";
import type { FlowSettings } from "./settings.ts";
import { FlowExecution } from "./sitting.ts";
import { ownLoopIteration, StepSlices } from "./slices.ts";

const STORE_RETRY_MS = 250;
const PAUSE_CHECK_MS = 5_000;
/** Resuming spends no attempt, so without this a run that brings its process down would do so for good. */
const MAX_RESUMPTIONS = 10;

const NOT_BEGUN: Outcome = {
  kind: "transient",
  detail: "Onceflow stopped or lost its store before the run began.",
  retryAfterMs: 0,
  isLocal: true,
};

const STUCK: Outcome = {
  kind: "permanent",
  detail: `The run was resumed ${MAX_RESUMPTIONS} times and got no further. It may need more memory than Onceflow has.`,
};

export class FlowTarget implements Omit<Target, "idempotent"> {
  readonly #settings: FlowSettings;
  readonly #context: TargetContext;
  readonly #live: LiveCalls;
  readonly #closed = new AbortController();
  /** What a new run starts on. */
  #saved: Pick<BeginningEntry, "flows" | "parameters"> | undefined;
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
    this.#saved = { flows: [saveFlow(flow), ...children.map(saveFlow)], parameters: writeJson(parameters) };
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
    return this.#work(delivery, (journal) => this.#takeOn(journal, delivery.lease.jobId, triggerOutputs));
  }

  resume(delivery: Delivery): Promise<Outcome> {
    return this.#work(delivery);
  }

  windDown(): void {
    this.#isWindingDown = true;
  }

  close(): Promise<void> {
    this.windDown();
    this.#closed.abort();
    return this.#live.close();
  }

  async #work(delivery: Delivery, takeOn?: (journal: FlowJournal) => Promise<void>): Promise<Outcome> {
    const { journals } = this.#context;
    const journal = new FlowJournal(journals, delivery.lease, this.#insist);
    const outcome = await this.#workOn(journal, delivery, takeOn);
    const hasFailed = outcome.kind === "permanent" || outcome.kind === "transient" || outcome.kind === "invalid";
    return hasFailed && journal.histories.some(mayHaveHadEffects) ? { ...outcome, isPartial: true } : outcome;
  }

  async #workOn(
    journal: FlowJournal,
    delivery: Delivery,
    takeOn?: (journal: FlowJournal) => Promise<void>,
  ): Promise<Outcome> {
    const { isPaused } = this.#context;
    try {
      if (!takeOn && (await this.#insist(isPaused))) return waiting("Its route is paused.", PAUSE_CHECK_MS);
      await journal.read();
      const before = journal.histories.at(-1);
      await takeOn?.(journal);
      const play = journal.histories.at(-1);
      if (play?.jobId !== delivery.lease.jobId) return NOT_BEGUN;
      if (play.resumptions >= MAX_RESUMPTIONS) return STUCK;
      if (!takeOn) await journal.append({ type: "resumption" });
      const outcome = await this.#sit(delivery, journal, play, play === before);
      return { ...outcome, runId: play.beginning.runId, reply: delivery.keepsReply ? outcome.reply : undefined };
    } catch (error) {
      return outcomeOfError(error);
    }
  }

  /** A reprocessed job goes on with a run that is unfinished. After a failure or a correction it begins again. */
  async #takeOn(journal: FlowJournal, jobId: number, triggerOutputs: string): Promise<void> {
    const play = journal.histories.at(-1);
    if (play?.jobId === jobId || !this.#saved) return;
    if (play && !play.hasEnded && play.beginning.triggerOutputs === triggerOutputs) {
      return journal.append({ type: "takeover", jobId });
    }
    refuseMovedItems(journal.histories, triggerOutputs);
    const { runId, seed } = play?.beginning ?? { runId: randomUUID(), seed: randomUUID() };
    const at = this.#context.clock.now();
    return journal.append({ type: "beginning", jobId, runId, seed, at, triggerOutputs, ...this.#saved });
  }

  async #sit(delivery: Delivery, journal: FlowJournal, play: RunHistory, isResumed: boolean): Promise<Outcome> {
    const [context, settings] = [this.#context, this.#settings];
    const { clock } = context;
    const deadline = clock.elapsed() + delivery.untilDeadlineMs;
    const mustStop = () => this.#isWindingDown || clock.elapsed() >= deadline;
    const means = { live: this.#live, idempotent: settings.idempotent, insist: this.#insist };
    const caller = new FlowCaller({ context, delivery, closed: this.#closed.signal, ...means }, journal, play);
    // The jobs of one claim would otherwise all read their data and do their first actions in one round.
    await ownLoopIteration();
    const runs = new JobRuns(play.beginning, (flows) => givenParameters(flows, settings));
    const parting = await new FlowExecution({ clock, journal, play, runs, caller, mustStop }).run(isResumed);

    const outcome = outcomeOfExecution(parting, runs, clock.now());
    const isOver = outcome.kind !== "pending" && outcome.kind !== "unknown";
    if (isOver && !play.hasEnded) await journal.append({ type: "end" });
    // After a lost lease, another worker's account is the later one.
    const wasInterrupted = parting.how === "halted" && outcome.kind === "pending";
    if (!wasInterrupted)
      await journal.writeNote(RUNS_NOTE, await paced(digestOfAll(play.beginning, runs), new StepSlices()));
    return outcome;
  }

  /** Only this process knows how a call ended, so that is offered to the store for as long as the process runs. */
  readonly #insist: StoreRetry = async (request) => {
    while (true) {
      try {
        return await request();
      } catch (error) {
        if (this.#closed.signal.aborted || !(error instanceof Problem && error.code === "store-unavailable"))
          throw error;
        await sleep(this.#context.clock, STORE_RETRY_MS);
      }
    }
  };
}

function* digestOfAll({ flows: [flow] }: BeginningEntry, { ended, kept }: JobRuns): Work<RunsDigest> {
  const runs: RunDigest[] = [];
  for (const { result, isUnfinished } of kept) runs.push(digestOf(yield* makeRecord(result), isUnfinished));
  return { flow, count: ended, runs };
}
