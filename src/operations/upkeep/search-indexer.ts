import type { Observer } from "../../core/observer.ts";
import { SHORT_TAIL } from "../../store/history/index.ts";
import { logBackgroundFailure, type TaskContext } from "../periodic-task.ts";

const INDEX_AFTER_MS = 1_000;
/** A node counts as quiet if it has at most this many events and attempts between two runs of the indexer. */
const MAX_QUIET_LOAD = 200;
/**
 * Under load, this many of the newest rows (the tail) may stay unindexed. That covers a burst of 30,000 events, and a
 * search scans them in tens of milliseconds.
 */
export const LONG_TAIL = 32_768;

/**
 * Updates the search index: almost fully while the node is quiet, and under load only down to LONG_TAIL unindexed rows.
 */
export class SearchIndexer implements Partial<Observer> {
  readonly #context: TaskContext<"history">;
  #load = 0;
  #cancelRun: (() => void) | undefined;
  #currentRun: Promise<void> | undefined;
  #isStopped = false;

  constructor(context: TaskContext<"history">) {
    this.#context = context;
  }

  /** Schedules a first run, since the previous process may have left many rows unindexed. */
  start(): void {
    this.#recordActivity();
  }

  eventStored(): void {
    this.#recordActivity();
  }

  attemptSettled(): void {
    this.#recordActivity();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#cancelRun?.();
    await this.#currentRun;
  }

  /** Only events and attempts schedule a run, so an idle node has no timer and makes no queries. */
  #recordActivity(): void {
    this.#load++;
    if (!this.#cancelRun && !this.#currentRun) this.#scheduleRun();
  }

  #scheduleRun(): void {
    if (this.#isStopped) return;
    this.#cancelRun = this.#context.clock.after(INDEX_AFTER_MS, () => {
      const wasBusy = this.#load > MAX_QUIET_LOAD;
      this.#load = 0;
      this.#cancelRun = undefined;
      this.#currentRun = this.#index(wasBusy).then(() => {
        this.#currentRun = undefined;
        if (wasBusy || this.#load > 0) this.#scheduleRun();
      });
    });
  }

  async #index(wasBusy: boolean): Promise<void> {
    const { store, log } = this.#context;
    const maxTail = () => (wasBusy || this.#load > MAX_QUIET_LOAD ? LONG_TAIL : SHORT_TAIL);
    try {
      while (!this.#isStopped && (await store.history.index.extend(maxTail())));
    } catch (error) {
      logBackgroundFailure(log, "indexing", error);
    }
  }
}
