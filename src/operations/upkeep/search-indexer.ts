import type { Observer } from "../../core/observer.ts";
import { SHORT_TAIL } from "../../store/history/index.ts";
import { isStoreUnavailable } from "../../store/problems.ts";
import type { TaskContext } from "../periodic-task.ts";

const LOOK_AFTER_MS = 1_000;
/** A node is quiet while it has no more events and attempts than this between two looks. */
const QUIET = 200;
/** Under load, this many rows are left unindexed. A burst of 30,000 fits, and search reads them in tens of milliseconds. */
export const LONG_TAIL = 32_768;

/** Keeps the search index up: wholly while the node is quiet, and under load only so far that the tail stays bounded. */
export class Indexer implements Partial<Observer> {
  readonly #surroundings: TaskContext<"history">;
  #load = 0;
  #cancelLook: (() => void) | undefined;
  #looking: Promise<void> | undefined;
  #isStopped = false;

  constructor(surroundings: TaskContext<"history">) {
    this.#surroundings = surroundings;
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
    this.#cancelLook?.();
    await this.#looking;
  }

  /** Only work brings on a look, so an idle node has no timer and asks the store nothing. */
  #noteWork(): void {
    this.#load++;
    if (!this.#cancelLook && !this.#looking) this.#lookLater();
  }

  #lookLater(): void {
    if (this.#isStopped) return;
    this.#cancelLook = this.#surroundings.clock.after(LOOK_AFTER_MS, () => {
      const wasBusy = this.#load > QUIET;
      this.#load = 0;
      this.#cancelLook = undefined;
      this.#looking = this.#look(wasBusy).then(() => {
        this.#looking = undefined;
        if (wasBusy || this.#load > 0) this.#lookLater();
      });
    });
  }

  async #look(wasBusy: boolean): Promise<void> {
    const { store, log } = this.#surroundings;
    const mostTail = () => (wasBusy || this.#load > QUIET ? LONG_TAIL : SHORT_TAIL);
    try {
      while (!this.#isStopped && (await store.history.index.extend(mostTail())));
    } catch (error) {
      if (!isStoreUnavailable(error)) log.error({ work: "indexing", err: error }, "background work failed");
    }
  }
}
