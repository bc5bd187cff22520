import { type Clock, sleep } from "../../core/clock.ts";
import { Problem } from "../../core/problem.ts";
import type { FlowCaller } from "./caller.ts";
import { DurableWorld, type OpenCall } from "./durable-world.ts";
import type { CompletionEntry, FlowJournal, RunHistory } from "./journal.ts";
import type { JobRuns } from "./runs.ts";

/** A shorter sleep is sat out: the job could not be put aside and taken up again any sooner. */
const MAX_INLINE_SLEEP_MS = 1_000;
/** How soon a sitting that waits for a call notices that it is to stop. */
const STOP_CHECK_MS = 1_000;

interface FlowExecutionOptions {
  clock: Clock;
  journal: FlowJournal;
  history: RunHistory;
  runs: JobRuns;
  caller: FlowCaller;
  mustStop(): boolean;
}

export type ExecutionEnd =
  { how: "ended" } | { how: "asleep"; until: number } | { how: "stopped" } | { how: "halted"; error: unknown };

/** One worker's time with a job's runs: it plays the journal back, and goes on live until they end or are all asleep. */
export class FlowExecution {
  readonly #options: FlowExecutionOptions;
  readonly #world: DurableWorld;
  readonly #inFlight = new Set<OpenCall>();
  readonly #arrived: Pick<CompletionEntry, "request" | "call">[] = [];
  #arrival = new AbortController();
  #halt: ExecutionEnd | undefined;
  #haveRunsEnded = false;

  constructor(options: FlowExecutionOptions) {
    this.#options = options;
    this.#world = new DurableWorld(options.history.beginning.at);
  }

  /** When it resolves, no call is under way, and the runs have told how far they are. */
  async run(isResumed: boolean): Promise<ExecutionEnd> {
    const world = this.#world;
    const onRunsEnded = () => {
      this.#haveRunsEnded = true;
    };
    this.#options.runs.runIn(world).then(onRunsEnded, (error) => this.#haltWith(error));
    await world.runUntilBlocked();
    await this.#replay();
    const end = await this.#continueLive(isResumed);
    await world.cancel();
    return end;
  }

  async #replay(): Promise<void> {
    for (const completion of this.#options.history.completions) {
      if (!(await this.#world.apply(completion))) return this.#haltWith(diverged());
    }
  }

  async #continueLive(isResumed: boolean): Promise<ExecutionEnd> {
    const { clock, mustStop } = this.#options;
    // A call that waited for a worker or an operator is answered before its action's timeout, which ran out meanwhile.
    let overdue: OpenCall[] | undefined = isResumed ? undefined : [];
    while (true) {
      const mayContinue = !this.#halt && !mustStop();
      const begun = mayContinue ? this.#world.takeUnsentCalls() : [];
      for (const open of begun) void this.#startCall(open);
      overdue = (overdue ?? begun).filter((open) => this.#inFlight.has(open));

      const wakeUp = mayContinue && overdue.length === 0 ? this.#world.firstWakeUp() : undefined;
      const untilWakeUpMs = wakeUp ? wakeUp.time - clock.now() : Number.POSITIVE_INFINITY;
      const next = this.#arrived.shift() ?? (wakeUp && untilWakeUpMs <= 0 ? { request: wakeUp.request } : undefined);
      if (next) await this.#complete(next).catch((error) => this.#haltWith(error));
      else if (this.#inFlight.size > 0 || untilWakeUpMs <= MAX_INLINE_SLEEP_MS) await this.#pause(untilWakeUpMs);
      else return this.#endOf(wakeUp?.time);
    }
  }

  #endOf(wakeUpAt: number | undefined): ExecutionEnd {
    if (this.#halt) return this.#halt;
    if (this.#haveRunsEnded && !this.#world.hasOpenCalls) return { how: "ended" };
    return wakeUpAt === undefined ? { how: "stopped" } : { how: "asleep", until: wakeUpAt };
  }

  async #startCall(open: OpenCall): Promise<void> {
    this.#inFlight.add(open);
    try {
      const call = await this.#options.caller.make(open);
      if (call) this.#arrived.push({ request: open.request, call });
    } catch (error) {
      this.#haltWith(error);
    }
    this.#inFlight.delete(open);
    this.#arrival.abort();
  }

  /** Stored first: nothing may follow from a turn that the journal could lose. */
  async #complete(next: Pick<CompletionEntry, "request" | "call">): Promise<void> {
    const { clock, journal } = this.#options;
    const completion: CompletionEntry = { type: "turn", at: Math.max(clock.now(), this.#world.now), ...next };
    await journal.append(completion);
    await this.#world.apply(completion);
  }

  #pause(ms: number): Promise<void> {
    this.#arrival = new AbortController();
    return sleep(this.#options.clock, Math.min(ms, STOP_CHECK_MS), this.#arrival.signal);
  }

  #haltWith(error: unknown): void {
    this.#halt ??= { how: "halted", error };
  }
}

function diverged(): Problem {
  return new Problem({
    code: "run-diverged",
    problem: "The run no longer takes the course in its journal: Onceflow, or a secure parameter, has changed.",
    mend: "Reprocess it. It starts again, and keeps the effects that are finished.",
  });
}
