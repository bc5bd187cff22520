import { availableParallelism } from "node:os";
import type { Clock } from "../../core/clock.ts";
import { writeDuration } from "../../core/settings.ts";
import { codeOf } from "../../core/system-error.ts";
import type { ModuleLoadFailure } from "./messages.ts";
import { HandlerProcess } from "./process.ts";

const MAX_LOAD_MS = 60_000;
const MAX_IDLE_MS = 60_000;
/** A start costs as much as hundreds of quick jobs, and takes longer than this itself. */
const GROW_AFTER_MS = 100;
/** Starting is all computation, so more at once would only take time from intake. */
const MAX_STARTING = Math.max(1, availableParallelism() - 1);

/** Undefined if the wait was given up. */
type TakeResult = HandlerProcess | ModuleLoadFailure | undefined;

/**
 * Lends each process to one job at a time, so that a job which blocks or crashes takes no other with it. It grows
 * only while jobs have waited for a while, and no more of those come than the route's concurrency allows.
 */
export class ProcessPool {
  readonly #create: () => HandlerProcess;
  readonly #clock: Clock;
  readonly #all = new Set<HandlerProcess>();
  /** Each with the function that cancels its retirement. */
  readonly #idle = new Map<HandlerProcess, () => void>();
  readonly #waiting = new Set<(taken: TakeResult) => void>();
  /** Those of the waiting for which a process is to be started. */
  readonly #overdue = new Set<(taken: TakeResult) => void>();
  #starting = 0;

  constructor(create: () => HandlerProcess, clock: Clock) {
    this.#create = create;
    this.#clock = clock;
  }

  /** Gives the first process that is free, whether it is new or has just finished a job. */
  take(signal?: AbortSignal): Promise<TakeResult> {
    // The latest first, so that those which are not needed stay idle and retire.
    const child = [...this.#idle.keys()].findLast(({ isAlive }) => isAlive);
    if (child) {
      this.#endIdling(child);
      return Promise.resolve(child);
    }
    return new Promise((resolve) => {
      const give = (taken: TakeResult) => {
        cancelPatience();
        this.#waiting.delete(give);
        this.#overdue.delete(give);
        resolve(taken);
      };
      const askForProcess = () => {
        this.#overdue.add(give);
        this.#grow();
      };
      const cancelPatience = this.#clock.after(GROW_AFTER_MS, askForProcess);
      signal?.addEventListener("abort", () => give(undefined));
      this.#waiting.add(give);
      if (![...this.#all].some(({ isAlive }) => isAlive)) askForProcess();
    });
  }

  release(child: HandlerProcess): void {
    if (!child.isAlive) return;
    const [give] = this.#waiting;
    if (give) give(child);
    else
      this.#idle.set(
        child,
        this.#clock.after(MAX_IDLE_MS, () => this.#retire(child)),
      );
  }

  async close(): Promise<void> {
    for (const give of this.#waiting) give(undefined);
    for (const child of this.#all) child.kill();
    await Promise.all([...this.#all].map(({ exited }) => exited));
  }

  #grow(): void {
    while (this.#starting < Math.min(this.#overdue.size, MAX_STARTING)) {
      this.#starting++;
      void this.#start().then((started) => {
        this.#starting--;
        const [give] = this.#waiting;
        if (started instanceof HandlerProcess) this.release(started);
        else give?.(started);
        this.#grow();
      });
    }
  }

  async #start(): Promise<HandlerProcess | ModuleLoadFailure> {
    let child: HandlerProcess;
    try {
      child = this.#create();
    } catch (error) {
      // Node throws some failures to start a process, such as a lack of memory, and emits the others.
      return { cause: "exit", error: codeOf(error) };
    }
    this.#all.add(child);
    void child.exited.then(() => {
      this.#all.delete(child);
      this.#endIdling(child);
    });

    const failure = await new Promise<ModuleLoadFailure | undefined>((resolve) => {
      const tooSlow: ModuleLoadFailure = { cause: "exit", error: `killed after ${writeDuration(MAX_LOAD_MS)}` };
      const cancel = this.#clock.after(MAX_LOAD_MS, () => resolve(tooSlow));
      void child.loaded.then(resolve).then(cancel);
    });
    if (failure) child.kill();
    return failure ?? child;
  }

  /** The last one stays, so that a quiet route answers as quickly as a busy one. */
  #retire(child: HandlerProcess): void {
    if ([...this.#all].some((other) => other !== child && other.isAlive)) child.kill();
  }

  #endIdling(child: HandlerProcess): void {
    this.#idle.get(child)?.();
    this.#idle.delete(child);
  }
}
