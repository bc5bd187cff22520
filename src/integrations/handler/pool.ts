// The child processes in which a handler runs.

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
/** A start costs as much as hundreds of quick jobs, and takes longer than this itself. */
const GROW_AFTER_MS = 100;
/** Starting is all computation, so more at once would only take time from intake. */
const MAX_STARTING = Math.max(1, availableParallelism() - 1);
/** Node can only run JavaScript, so this names the build's file even when tests run this module from source. */
const MAIN_FILE = fileURLToPath(new URL("dist/integrations/handler/child/main.js", PACKAGE_ROOT));
const HIDDEN_VARIABLES = ["ONCEFLOW_ADMIN_TOKEN", "ONCEFLOW_TOKEN", "ONCEFLOW_DATABASE_URL"];
const HAS_PROCESS_GROUPS = process.platform !== "win32";
const STANDARD_ERROR = 2;

/** Undefined if the wait was given up. */
type TakeResult = HandlerProcess | ModuleLoadFailure | undefined;

interface ProcessExit {
  /** As in "exit code 3". */
  how: string;
  /** The uncaught error, if that was the cause. */
  error: string | undefined;
}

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
        cancelTimer();
        this.#waiting.delete(give);
        this.#overdue.delete(give);
        resolve(taken);
      };
      const askForProcess = () => {
        this.#overdue.add(give);
        this.#grow();
      };
      const cancelTimer = this.#clock.after(GROW_AFTER_MS, askForProcess);
      signal?.addEventListener("abort", () => give(undefined));
      this.#waiting.add(give);
      if (![...this.#all].some(({ isAlive }) => isAlive)) askForProcess();
    });
  }

  release(child: HandlerProcess): void {
    if (!child.isAlive) return;
    const [give] = this.#waiting;
    if (give) {
      give(child);
    } else {
      const cancelRetirement = this.#clock.after(MAX_IDLE_MS, () => this.#retire(child));
      this.#idle.set(child, cancelRetirement);
    }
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

/** One process that has a handler's module loaded. */
export class HandlerProcess {
  /** Resolves once it can take a job, or with the reason why it never will. */
  readonly loaded: Promise<ModuleLoadFailure | undefined>;
  /** Resolves once it has ended and all its messages have been heard. */
  readonly exited: Promise<ProcessExit>;
  /** These two are for whoever has the use of it. Callbacks on `exited` would pile up, one for each job. */
  onMessage: (message: MessageFromChild) => void = () => {};
  onExit: () => void = () => {};
  readonly #child: ChildProcess;
  #isAlive = true;

  constructor(file: string, cacheFolder: string | undefined) {
    this.#child = fork(MAIN_FILE, [file, cacheFolder ?? ""], {
      // A group of its own: a signal to ours does not reach it, and what it starts can be killed with it.
      detached: HAS_PROCESS_GROUPS,
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => !HIDDEN_VARIABLES.includes(name))),
      execArgv: [],
      serialization: "advanced",
      // Standard output belongs to the log. The last pipe is the lifeline.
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

  /** A message to a process that has ended is dropped: `exited` tells of that. */
  send(message: MessageToChild): void {
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  /** Kills the programs that it has started as well. */
  kill(): void {
    const { pid } = this.#child;
    if (!this.#isAlive) return;
    this.#isAlive = false;
    try {
      if (pid !== undefined) process.kill(HAS_PROCESS_GROUPS ? -pid : pid, "SIGKILL");
    } catch {
      // None of them is left.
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
            // It runs on until the kill arrives. What it did then is recorded, but it cannot end its job any more.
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
