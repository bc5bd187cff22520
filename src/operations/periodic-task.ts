// Background work that runs at intervals, such as alert rules and retention.

import { randomUUID } from "node:crypto";
import type { Clock } from "../core/clock.ts";
import { getOrMake } from "../core/collections.ts";
import type { Log } from "../core/log.ts";
import { isStoreUnavailable } from "../core/problem.ts";
import type { Store } from "../store/store.ts";
import type { SubjectCursor } from "../store/upkeep/index.ts";

/** What background work needs. `Part` names the store's parts that the work uses, besides `control` for duties. */
export interface TaskContext<Part extends keyof Store = never> {
  store: Pick<Store, Part | "control" | "isShared">;
  clock: Clock;
  log: Log;
  /** What the work carries over from before a reload. Without this, the work starts afresh. */
  backgroundState?: BackgroundState | undefined;
}

interface PeriodicTaskOptions {
  /** Names the task in the log. With `onOneNode`, it also names the duty, whose holder runs the task. */
  name: string;
  /** The time from the end of one run to the start of the next. */
  everyMs: number;
  /**
   * Runs the task on one node only; another node takes over within three intervals. This saves effort but is no lock:
   * the duty lapses after two intervals, so a run that takes longer can overlap another node's run.
   */
  onOneNode?: boolean;
  /** Long work should end early once `stopping` is aborted. */
  work(stopping: AbortSignal): Promise<void>;
}

interface PeriodicTaskState {
  /** The name under which this node holds the duty. */
  holder: string;
  /** When the wait for the next run began, by `clock.elapsed()`. */
  waitingSince?: number;
}

/** Runs `work` again and again. A run that fails is logged, and the next run follows as usual. */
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
    this.#state = (context.backgroundState ?? new BackgroundState()).task(options.name);
  }

  /** Without `firstInMs`, the first run comes after one interval, less any time that was waited before a reload. */
  start(firstInMs?: number): void {
    if (this.#stopping.signal.aborted) return;
    const { clock } = this.#context;
    const now = clock.elapsed();
    this.#state.waitingSince ??= now;
    const waitMs = firstInMs ?? Math.max(0, this.#options.everyMs - (now - this.#state.waitingSince));
    this.#cancelNext = clock.after(waitMs, () => {
      this.#currentRun = this.#run().then(() => {
        // If a reload cut this run short, keep the old `waitingSince`, so that the new task runs at once.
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

/**
 * What background work keeps across reloads. If each reload reset the timers, frequent reloads would starve the work.
 */
export class BackgroundState {
  /** Where retention resumes its scan of the subjects' stored versions and last values. */
  subjectCursor: SubjectCursor | undefined;
  /**
   * Since when this node has reached the store without a break. After an outage the other nodes need time to record
   * their routes again, so no route is taken as removed at first.
   */
  connectedSince: number | undefined;
  readonly #tasks = new Map<string, PeriodicTaskState>();

  task(name: string): PeriodicTaskState {
    return getOrMake(this.#tasks, name, () => ({ holder: randomUUID() }));
  }
}

/** Logs a failure of background work, unless the store is unavailable: every run would log that outage again. */
export function logBackgroundFailure(log: Log, work: string, error: unknown): void {
  if (!isStoreUnavailable(error)) log.error({ work, err: error }, "background work failed");
}
