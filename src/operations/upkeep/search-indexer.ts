import type { Observer } from "../../core/observer.ts";
import { SHORT_TAIL } from "../../store/history/index.ts";
import { logBackgroundFailure, type TaskContext } from "../periodic-task.ts";

const INDEX_AFTER_MS = 1_000;
/** A node is quiet while it has no more events and attempts than this between two looks. */
const MAX_QUIET_LOAD = 200;
/** Under load, this many rows are left unindexed. A burst of 30,000 fits, and search reads them in tens of milliseconds. */
export const LONG_TAIL = 32_768;

/** Keeps the search index up: wholly while the node is quiet, and under load only so far that the tail stays bounded. */
export class Indexer implements Partial<Observer> {
  readonly #context: TaskContext<"history">;
  #load = 0;
  #cancelRun: (() => void) | undefined;
  #currentRun: Promise<void> | undefined;
  #isStopped = false;

  constructor(context: TaskContext<"history">) {
    this.#context = context;
  }

  /** The last process may have left a long tail. */
  start(): void {
    this.#noteWork();
  }

  eventStored(): void {
    this.#noteWork();
  }

  attemptSettled(): void {
    this.#noteWork();
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#cancelRun?.();
    await this.#currentRun;
  }

  /** Only work brings on a look, so an idle node has no timer and asks the store nothing. */
  #noteWork(): void {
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
