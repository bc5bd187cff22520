// Background work that runs at intervals, such as alert rules and retention.
import { randomUUID } from "node:crypto";
import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import { getOrMake } from "../core/remembered.ts";
import { isStoreUnavailable } from "../store/problems.ts";
import type { Store } from "../store/store.ts";
import type { SubjectPlace } from "../store/upkeep/index.ts";

/** `Part` names the parts of the store that the work uses. The rounds themselves use it to share duties among nodes. */
export interface TaskContext<Part extends keyof Store = never> {
  store: Pick<Store, Part | "control" | "isShared">;
  clock: Clock;
  log: Log;
  /** Without it, the work starts afresh. */
  carryover?: Carryover | undefined;
}

interface PeriodicTaskOptions {
  /** For the log, and the name of the duty. */
  name: string;
  /** From the end of one round to the start of the next. */
  everyMs: number;
  /**
   * Leaves the work to one node, whose place another takes within three rounds. This saves effort and guarantees
   * nothing: a round that outlasts its lease can meet another node's.
   */
  onOneNode?: boolean;
  /** Long work should end early once `stopping` is aborted. */
  work(stopping: AbortSignal): Promise<void>;
}

interface PeriodicTaskState {
  /** The name under which this node holds the duty. */
  holder: string;
  /** By the clock's `elapsed`: when the wait for the next round began. */
  waitingSince?: number;
}

/** Work that comes round again and again. A round that fails is followed by the next as usual. */
export class PeriodicTask {
  readonly #options: PeriodicTaskOptions;
  readonly #context: TaskContext;
  readonly #state: PeriodicTaskState;
  readonly #stopping = new AbortController();
  #currentRun: Promise<void> | undefined;
  #cancelNext: (() => void) | undefined;

  constructor(options: PeriodicTaskOptions, context: TaskContext) {
    this.#options = options;
    this.#context = context;
    this.#state = (context.carryover ?? new Carryover()).task(options.name);
  }

  /** By default, the first round comes when the wait that began before a reload is over. */
  start(firstInMs?: number): void {
    if (this.#stopping.signal.aborted) return;
    const { clock } = this.#context;
    const now = clock.elapsed();
    this.#state.waitingSince ??= now;
    const waitMs = firstInMs ?? Math.max(0, this.#options.everyMs - (now - this.#state.waitingSince));
    this.#cancelNext = clock.after(waitMs, () => {
      this.#currentRun = this.#run().then(() => {
        // A round that a reload has cut short is taken up again at once.
        if (!this.#stopping.signal.aborted) this.#state.waitingSince = clock.elapsed();
        this.start(this.#options.everyMs);
      });
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#cancelNext?.();
    await this.#currentRun;
  }

  async #run(): Promise<void> {
    const { name, everyMs, onOneNode, work } = this.#options;
    const { store, log } = this.#context;
    try {
      if (onOneNode && store.isShared && !(await store.control.duties.hold(name, this.#state.holder, 2 * everyMs)))
        return;
      await work(this.#stopping.signal);
    } catch (error) {
      logBackgroundFailure(log, name, error);
    }
  }
}

/** What background work keeps across reloads. Otherwise, frequent reloads would put it off for ever. */
export class Carryover {
  /** How far retention's pass through the subjects has come. */
  subjectCursor: SubjectPlace | undefined;
  /** Since when this node has reached the store without a break, and so other nodes could have too. */
  connectedSince: number | undefined;
  readonly #tasks = new Map<string, PeriodicTaskState>();

  task(name: string): PeriodicTaskState {
    return getOrMake(this.#tasks, name, () => ({ holder: randomUUID() }));
  }
}

/** An outage of the store is left out: the work runs again, and would log the same outage each time. */
export function logBackgroundFailure(log: Log, work: string, error: unknown): void {
  if (!isStoreUnavailable(error)) log.error({ work, err: error }, "background work failed");
}
