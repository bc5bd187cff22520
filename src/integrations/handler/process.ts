import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { PACKAGE_ROOT } from "../../core/package.ts";
import type { MessageFromChild, MessageToChild, ModuleLoadFailure } from "./messages.ts";

/** Node can only run JavaScript, so this names the build's file even when tests run this module from source. */
const MAIN_FILE = fileURLToPath(new URL("dist/integrations/handler/child/main.js", PACKAGE_ROOT));
const HIDDEN_VARIABLES = ["ONCEFLOW_ADMIN_TOKEN", "ONCEFLOW_TOKEN", "ONCEFLOW_DATABASE_URL"];
const HAS_PROCESS_GROUPS = process.platform !== "win32";
const STANDARD_ERROR = 2;

export interface ProcessExit {
  /** As in "exit code 3". */
  how: string;
  /** The uncaught error, if that was the cause. */
  error: string | undefined;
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
