import { unlessAborted } from "../../core/abort.ts";
import { type CopiedFile, isCopied } from "../../core/file.ts";
import type { Outcome } from "../../core/job.ts";
import { writeDuration } from "../../core/settings.ts";
import type { Delivery, TargetContext } from "../../core/target.ts";
import { AttemptEffects } from "./effects.ts";
import { FileStreams } from "./file-reads.ts";
import type { HandlerJob, HandlerResult } from "./messages.ts";
import { notLoaded, notStarted, outcomeOf, type RunResult } from "./outcome.ts";
import type { ProcessPool } from "./pool.ts";
import { HandlerProcess } from "./process.ts";

/** From the abort signal to the kill. */
const KILL_GRACE_MS = 1_000;

/** One attempt at a job. It has no outcome until its handler has ended, so a retry never runs beside it. */
export class HandlerAttempt {
  readonly outcome: Promise<Outcome>;
  /** Resolves once its handler is not running and will not be. The ledger may still be at work. */
  readonly halted: Promise<unknown>;
  readonly #delivery: Delivery;
  readonly #context: TargetContext;
  /** Its reason is a sentence for the log. */
  readonly #cutOff = new AbortController();
  readonly #effects: AttemptEffects;
  readonly #reads: FileStreams | undefined;

  constructor(delivery: Delivery, context: TargetContext, pool: ProcessPool) {
    this.#delivery = delivery;
    this.#context = context;
    this.#effects = new AttemptEffects(delivery, context, this.#cutOff);
    const { file } = delivery.trigger;
    this.#reads = isCopied(file) ? new FileStreams(context.snapshots, file.snapshot) : undefined;
    const halted = this.#perform(pool);
    this.halted = halted;
    this.outcome = halted.then(async (ending) => {
      this.#reads?.end();
      await this.#effects.end();
      return "how" in ending ? outcomeOf(ending, this.#effects) : ending;
    });
  }

  cutShort(why: string): void {
    this.#cutOff.abort(why);
  }

  async #perform(pool: ProcessPool): Promise<RunResult | Outcome> {
    const { signal } = this.#cutOff;
    if (this.#reads) {
      const checked = unlessAborted(signal, this.#reads.check()).catch(() => signal.reason);
      const why = await this.#inTime("Its file was not ready within", checked);
      if (why) return { ...notStarted(why), isLocal: true };
    }
    // Waiting has a timeout of its own. Taken from the handler's, it would put a sound job in doubt.
    const child = await this.#inTime("No process was ready within", this.#readyProcess(pool));
    if (!(child instanceof HandlerProcess)) return child;
    try {
      if (signal.aborted) return notStarted(signal.reason);
      return await this.#inTime("The handler did not end within", this.#run(child));
    } finally {
      pool.release(child);
    }
  }

  async #readyProcess(pool: ProcessPool): Promise<HandlerProcess | Outcome> {
    const { signal } = this.#cutOff;
    const child = await pool.take(signal);
    if (!child) return notStarted(signal.reason);
    if (!(child instanceof HandlerProcess)) return notLoaded(child);

    const isReady = await new Promise<boolean>((resolve) => {
      if (signal.aborted) resolve(false);
      signal.addEventListener("abort", () => resolve(false));
      child.onExit = () => resolve(false);
      child.onMessage = ({ type }) => type === "ready" && resolve(true);
      child.send({ type: "ready?" });
    });
    if (isReady && child.isAlive) return child;
    child.kill();
    return notStarted(signal.reason ?? "Its process had ended.");
  }

  async #run(child: HandlerProcess): Promise<RunResult> {
    const { signal } = this.#cutOff;
    let cancelKill = () => {};
    const abort = () => {
      child.send({ type: "abort", why: signal.reason });
      cancelKill = this.#context.clock.after(KILL_GRACE_MS, () => child.kill());
    };
    signal.addEventListener("abort", abort);
    const ending = await this.#converse(child);
    signal.removeEventListener("abort", abort);
    cancelKill();
    if (ending && !signal.aborted) return ending;

    // A handler that ends on its signal may have left work undone, or running, so neither it nor its process is trusted.
    child.kill();
    const { how, error } = await child.exited;
    const why = signal.reason ?? `The handler's process ended (${how}).`;
    return { how: "cut-off", why, error: ending && "error" in ending ? ending.error : error };
  }

  /** Resolves with the handler's ending, or with nothing if its process ends first. */
  #converse(child: HandlerProcess): Promise<HandlerResult | undefined> {
    return new Promise((resolve) => {
      child.onExit = () => resolve(undefined);
      child.onMessage = (message) => {
        if (message.type === "ended") resolve(message.ending);
        if (message.type === "close-file") this.#reads?.close(message.stream);
        if (message.type !== "ledger" && message.type !== "read-file") return;
        const asked =
          message.type === "ledger" ? this.#effects.answer(message.request) : this.#reads?.next(message.stream);
        void asked?.then((answer) => child.send({ type: "answer", id: message.id, answer }));
      };
      child.send({ type: "run", job: jobOf(this.#delivery, this.#context.origin) });
    });
  }

  #inTime<Result>(complaint: string, work: Promise<Result>): Promise<Result> {
    const { timeoutMs } = this.#delivery;
    const why = `${complaint} ${writeDuration(timeoutMs)}.`;
    return work.finally(this.#context.clock.after(timeoutMs, () => this.cutShort(why)));
  }
}

function jobOf(
  { event, trigger, lease, attempt, idempotencyKey, keepsReply = false }: Delivery,
  scope: string,
): HandlerJob {
  const { source, eventId, correlationId, type, subject, version, actor, occurredAt } = event;
  const { bytes, contentType } = trigger.payload;
  return {
    event: {
      source,
      eventId,
      correlationId,
      type,
      subject,
      version,
      actor,
      occurredAt,
      bytes,
      contentType,
      headers: trigger.headers,
      queries: trigger.queries,
    },
    file: isCopied(trigger.file) ? fileInfoOf(trigger.file) : undefined,
    context: { route: lease.route, jobId: lease.jobId, attempt, idempotencyKey },
    scope,
    keepsReply,
  };
}

function fileInfoOf({ name, path, contentType, snapshot: { size, hash } }: CopiedFile): HandlerJob["file"] {
  return { name, path, size, hash, contentType };
}
