import { access, constants, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Outcome } from "../../core/job.ts";
import { type ProbeResult, untried } from "../../core/probe.ts";
import { Problem } from "../../core/problem.ts";
import { systemCause } from "../../core/system-error.ts";
import type { Delivery, Target, TargetContext, TargetType } from "../../core/target.ts";
import { HandlerAttempt, notStarted } from "./attempt.ts";
import type { ModuleLoadFailure } from "./messages.ts";
import { HandlerProcess, ProcessPool } from "./pool.ts";

const STOPPED = "Onceflow was stopped.";

const settings = z.strictObject({
  type: z.literal("handler").describe("Runs a TypeScript or JavaScript module, in processes of its own."),
  path: z.string().min(1).describe("The module, whose default export is called with each job."),
  idempotent: z.boolean().default(false).describe("Whether to run it again after an error, a timeout or a crash."),
});

export const handlerTarget: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new HandlerTarget(settings, context),
};

export const handler = { targets: { handler: handlerTarget } };

/** Runs each job through the user's module, in a pool of child processes. */
class HandlerTarget implements Target {
  readonly idempotent: boolean;
  readonly #file: string;
  readonly #context: TargetContext;
  readonly #pool: ProcessPool;
  readonly #attempts = new Set<HandlerAttempt>();
  /**
   * Caches compiled TypeScript for later processes. Only this OS user can access it, since the code in it is executed.
   */
  #cacheFolder: string | undefined;
  #isClosed = false;

  constructor({ path, idempotent }: z.output<typeof settings>, context: TargetContext) {
    this.idempotent = idempotent;
    this.#file = resolve(context.folder, path);
    this.#context = context;
    this.#pool = new ProcessPool(() => new HandlerProcess(this.#file, this.#cacheFolder), context.clock);
  }

  async open(): Promise<void> {
    // Without a cache folder, as on a read-only file system, each process compiles the handler itself.
    this.#cacheFolder = await mkdtemp(join(tmpdir(), "onceflow-handler-")).catch(() => undefined);
    const taken = await this.#pool.take();
    if (taken instanceof HandlerProcess) this.#pool.release(taken);
    else if (taken) throw cannotLoad(this.#context.route, this.#file, taken);
  }

  async probe(): Promise<ProbeResult[]> {
    try {
      await access(this.#file, constants.R_OK);
    } catch (error) {
      const text = `This user cannot read ${this.#file}: ${systemCause(error)}. Check its permissions.`;
      return [{ status: "failed", text }];
    }
    return [
      { status: "ok", text: `This user has permission to read ${this.#file}.` },
      untried("Whether it loads. That would run its code; serve does so before it takes any event."),
    ];
  }

  async deliver(delivery: Delivery): Promise<Outcome> {
    if (this.#isClosed) return notStarted(STOPPED);
    const attempt = new HandlerAttempt(delivery, this.#context, this.#pool);
    this.#attempts.add(attempt);
    return attempt.outcome.finally(() => this.#attempts.delete(attempt));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const attempt of this.#attempts) attempt.cutShort(STOPPED);
    await Promise.all([...this.#attempts].map(({ handlerStopped }) => handlerStopped));
    await this.#pool.close();
    if (this.#cacheFolder) await rm(this.#cacheFolder, { recursive: true, force: true });
  }
}

function cannotLoad(route: string, file: string, { cause, error }: ModuleLoadFailure): Problem {
  const problem = (what: string, mend: string) =>
    new Problem({ code: "handler-not-loaded", problem: `routes.${route}.target.path: ${file} ${what}`, mend });
  switch (cause) {
    case "missing":
      return problem("is not a file.", "Write the module's path, with its extension, from the configuration's folder.");
    case "no-function":
      return problem("has no function as its default export.", "Add: export default async (event, context) => { … }");
    case "error":
      return problem(`cannot be loaded.\n${error}\n`, "Fix that, then start again.");
    case "exit":
      return problem(
        `was not loaded when its process ended (${error}).`,
        "Move slow work, and any process.exit, out of the module's top level.",
      );
  }
}
