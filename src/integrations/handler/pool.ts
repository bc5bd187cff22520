import { type ChildProcess, fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import type { Clock } from "../../core/clock.ts";
import { PACKAGE_ROOT } from "../../core/package.ts";
import { writeDuration } from "../../core/settings.ts";
import { codeOf } from "../../core/system-error.ts";
import type { MessageFromChild, MessageToChild, ModuleLoadFailure } from "./messages.ts";

const MAX_LOAD_MS = 60_000;
const MAX_IDLE_MS = 60_000;
/**
 * How long a job waits for a busy process before a new one is started. A start costs as much as hundreds of quick jobs.
 */
const GROW_AFTER_MS = 100;
/** Starting a process is CPU-bound, so starting more at once would only slow intake down. */
const MAX_STARTING = Math.max(1, availableParallelism() - 1);
/** Node can only run JavaScript, so this names the build's file even when tests run this module from source. */
const MAIN_FILE = fileURLToPath(new URL("dist/integrations/handler/child/main.js", PACKAGE_ROOT));
const HIDDEN_VARIABLES = ["ONCEFLOW_ADMIN_TOKEN", "ONCEFLOW_TOKEN", "ONCEFLOW_DATABASE_URL"];
const HAS_PROCESS_GROUPS = process.platform !== "win32";
const STANDARD_ERROR = 2;

/** A free process, or why none could be started. Undefined if the wait was aborted. */
type TakeResult = HandlerProcess | ModuleLoadFailure | undefined;

interface ProcessExit {
  /** As in "exit code 3". */
  how: string;
  /** The uncaught error, if that was the cause. */
  error: string | undefined;
}

/**
 * Lends each process to one job at a time, so that a job which blocks or crashes affects no other. A process is added
 * only when a job has waited for one, so the route's concurrency limits the pool's size.
 */
export class ProcessPool {
  readonly #create: () => HandlerProcess;
  readonly #clock: Clock;
  readonly #all = new Set<HandlerProcess>();
  /** The idle processes, each with the function that cancels its idle timer. */
  readonly #idle = new Map<HandlerProcess, () => void>();
  readonly #waiting = new Set<(taken: TakeResult) => void>();
  /** Those of `#waiting` for which a new process should be started. */
  readonly #overdue = new Set<(taken: TakeResult) => void>();
  #starting = 0;

  constructor(create: () => HandlerProcess, clock: Clock) {
    this.#create = create;
    this.#clock = clock;
  }

  /** Gives the first process that is free, whether it is new or has just finished a job. */
  take(signal?: AbortSignal): Promise<TakeResult> {
    // Takes the most recently used process, so that surplus ones stay idle and are retired.
    const child = [...this.#idle.keys()].findLast(({ isAlive }) => isAlive);
    if (child) {
      this.#endIdling(child);
      return Promise.resolve(child);
    }
    return new Promise((resolve) => {
      const waiter = (taken: TakeResult) => {
        cancelTimer();
        this.#waiting.delete(waiter);
        this.#overdue.delete(waiter);
        resolve(taken);
      };
      const askForProcess = () => {
        this.#overdue.add(waiter);
        this.#grow();
      };
      const cancelTimer = this.#clock.after(GROW_AFTER_MS, askForProcess);
      signal?.addEventListener("abort", () => waiter(undefined));
      this.#waiting.add(waiter);
      if (![...this.#all].some(({ isAlive }) => isAlive)) askForProcess();
    });
  }

  release(child: HandlerProcess): void {
    if (!child.isAlive) return;
    const [waiter] = this.#waiting;
    if (waiter) {
      waiter(child);
    } else {
      const cancelRetirement = this.#clock.after(MAX_IDLE_MS, () => this.#retire(child));
      this.#idle.set(child, cancelRetirement);
    }
  }

  async close(): Promise<void> {
    for (const waiter of this.#waiting) waiter(undefined);
    for (const child of this.#all) child.kill();
    await Promise.all([...this.#all].map(({ exited }) => exited));
  }

  #grow(): void {
    while (this.#starting < Math.min(this.#overdue.size, MAX_STARTING)) {
      this.#starting++;
      void this.#start().then((started) => {
        this.#starting--;
        const [waiter] = this.#waiting;
        if (started instanceof HandlerProcess) this.release(started);
        else waiter?.(started);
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

  /**
   * Kills an idle process. The last one is kept, so that a quiet route's next job need not wait for a process to start.
   */
  #retire(child: HandlerProcess): void {
    if ([...this.#all].some((other) => other !== child && other.isAlive)) child.kill();
  }

  #endIdling(child: HandlerProcess): void {
    this.#idle.get(child)?.();
    this.#idle.delete(child);
  }
}

/** One process that has a handler's module loaded. */
export class HandlerProcess {
  /** Resolves once the process can take a job, or with the reason why it never will. */
  readonly loaded: Promise<ModuleLoadFailure | undefined>;
  /** Resolves once the process has ended and all of its messages have arrived. */
  readonly exited: Promise<ProcessExit>;
  /**
   * The attempt that is using the process sets `onMessage` and `onExit`. If each attempt used `exited.then` instead,
   * its callback would stay in memory for as long as the process lives.
   */
  onMessage: (message: MessageFromChild) => void = () => {};
  onExit: () => void = () => {};
  readonly #child: ChildProcess;
  #isAlive = true;

  constructor(file: string, cacheFolder: string | undefined) {
    this.#child = fork(MAIN_FILE, [file, cacheFolder ?? ""], {
      // In its own process group, the child gets none of Onceflow's signals, and can be killed with its children.
      detached: HAS_PROCESS_GROUPS,
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !HIDDEN_VARIABLES.includes(name))),
      execArgv: [],
      serialization: "advanced",
      // Onceflow's standard output is its log, so what the handler prints goes to standard error. The last pipe is
      // `LIFELINE_FD`.
      stdio: ["ignore", STANDARD_ERROR, STANDARD_ERROR, "ipc", "pipe"],
    });
    this.exited = this.#watch().finally(() => this.onExit());
    this.loaded = new Promise((resolve) => {
      this.onMessage = (message) => resolve(message.type === "not-loaded" ? message.failure : undefined);
      void this.exited.then(({ how, error }) =>
        resolve(error ? { cause: "error", error } : { cause: "exit", error: how }),
      );
    });
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  /** A message to a process that has ended is dropped. Callers learn of the end from `exited`. */
  send(message: MessageToChild): void {
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  /** Kills the process, and the programs that it has started. */
  kill(): void {
    const { pid } = this.#child;
    if (!this.#isAlive) return;
    this.#isAlive = false;
    try {
      if (pid !== undefined) process.kill(HAS_PROCESS_GROUPS ? -pid : pid, "SIGKILL");
    } catch {
      // The process and its children have all ended already.
    }
  }

  #watch(): Promise<ProcessExit> {
    let error: string | undefined;
    return new Promise((resolve) => {
      this.#child
        .on("message", (message: MessageFromChild) => {
          if (message.type === "crashed") {
            error ??= message.error;
            this.kill();
          } else if (error === undefined || message.type === "ledger") {
            // After an uncaught error, and until the process is dead, only its ledger requests are passed on, so that a
            // finished effect is still recorded. Its result is ignored.
            this.onMessage(message);
          }
        })
        .on("error", ({ code }: NodeJS.ErrnoException) => {
          this.kill();
          resolve({ how: code ?? "an error of the system", error });
        })
        .on("exit", () => this.kill())
        .on("close", (code, signal) => {
          resolve({ how: error ? "an uncaught error" : (signal ?? `exit code ${code}`), error });
        });
    });
  }
}
