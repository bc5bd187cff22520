import { readSnapshot, type SnapshotChunks } from "../../clients/snapshots.ts";
import { unlessAborted } from "../../core/clock.ts";
import { type CopiedFile, isCopied, type Snapshot } from "../../core/file.ts";
import type { Outcome, OutcomeKind } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import { writeDuration } from "../../core/settings.ts";
import type { Delivery, TargetContext } from "../../core/target.ts";
import { excerptOf, NO_SECRETS } from "../http/secrets.ts";
import { AttemptEffects } from "./effects.ts";
import type { FileChunkAnswer, HandlerJob, HandlerResult, ModuleLoadFailure } from "./messages.ts";
import { HandlerProcess, type ProcessPool } from "./pool.ts";

/** How long a handler has to end after its abort signal, before its process is killed. */
const KILL_GRACE_MS = 1_000;

/** The result that the handler reported, or `cut-off` if it was aborted or its process died. */
type ChildResult = HandlerResult | { how: "cut-off"; why: string; error: string | undefined };

interface OpenStream {
  chunks: Promise<SnapshotChunks>;
  closer: AbortController;
}

/** One attempt at a job. It has no outcome until its handler has ended, so a retry never runs beside it. */
export class HandlerAttempt {
  readonly outcome: Promise<Outcome>;
  /** Resolves once the handler has stopped or will never start. Unlike `outcome`, it does not await the ledger. */
  readonly handlerStopped: Promise<unknown>;
  readonly #delivery: Delivery;
  readonly #context: TargetContext;
  /** Aborts the attempt. The abort's reason is a sentence that is safe to log. */
  readonly #cutOff = new AbortController();
  readonly #effects: AttemptEffects;
  readonly #fileStreams: FileStreams | undefined;

  constructor(delivery: Delivery, context: TargetContext, pool: ProcessPool) {
    this.#delivery = delivery;
    this.#context = context;
    this.#effects = new AttemptEffects(delivery, context, this.#cutOff);
    const { file } = delivery.trigger;
    this.#fileStreams = isCopied(file) ? new FileStreams(context.snapshots, file.snapshot) : undefined;
    const handlerStopped = this.#perform(pool);
    this.handlerStopped = handlerStopped;
    this.outcome = handlerStopped.then(async (result) => {
      this.#fileStreams?.end();
      await this.#effects.end();
      return "how" in result ? outcomeOf(result, this.#effects) : result;
    });
  }

  cutShort(why: string): void {
    this.#cutOff.abort(why);
  }

  async #perform(pool: ProcessPool): Promise<ChildResult | Outcome> {
    const { signal } = this.#cutOff;
    if (this.#fileStreams) {
      const checked = unlessAborted(signal, this.#fileStreams.check()).catch(() => signal.reason);
      const why = await this.#withTimeout("Its file was not ready within", checked);
      if (why) return { ...notStarted(why), isLocal: true };
    }
    // The wait for a process has its own timeout. If the wait counted against the handler's timeout, a healthy job
    // could be cut off while running, and end in doubt.
    const child = await this.#withTimeout("No process was ready within", this.#readyProcess(pool));
    if (!(child instanceof HandlerProcess)) return child;
    try {
      if (signal.aborted) return notStarted(signal.reason);
      return await this.#withTimeout("The handler did not end within", this.#runOrKill(child));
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

  async #runOrKill(child: HandlerProcess): Promise<ChildResult> {
    const { signal } = this.#cutOff;
    let cancelKill = () => {};
    const abort = () => {
      child.send({ type: "abort", why: signal.reason });
      cancelKill = this.#context.clock.after(KILL_GRACE_MS, () => child.kill());
    };
    signal.addEventListener("abort", abort);
    const result = await this.#runJob(child);
    signal.removeEventListener("abort", abort);
    cancelKill();
    if (result && !signal.aborted) return result;

    // A handler that ended after its abort signal may have left work undone or still running. So its result is ignored,
    // and its process is killed.
    child.kill();
    const { how, error } = await child.exited;
    const why = signal.reason ?? `The handler's process ended (${how}).`;
    return { how: "cut-off", why, error: result && "error" in result ? result.error : error };
  }

  /**
   * Sends the job to the process, and answers its requests. Resolves with the handler's result, or with undefined if
   * the process ends first.
   */
  #runJob(child: HandlerProcess): Promise<HandlerResult | undefined> {
    return new Promise((resolve) => {
      child.onExit = () => resolve(undefined);
      child.onMessage = (message) => {
        if (message.type === "ended") resolve(message.result);
        if (message.type === "close-file") this.#fileStreams?.close(message.stream);
        if (message.type !== "ledger" && message.type !== "read-file") return;
        const asked =
          message.type === "ledger" ? this.#effects.answer(message.request) : this.#fileStreams?.next(message.stream);
        void asked?.then((answer) => child.send({ type: "answer", id: message.id, answer }));
      };
      child.send({ type: "run", job: jobOf(this.#delivery, this.#context.originalName) });
    });
  }

  #withTimeout<Result>(timeoutText: string, work: Promise<Result>): Promise<Result> {
    const { timeoutMs } = this.#delivery;
    const why = `${timeoutText} ${writeDuration(timeoutMs)}.`;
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

function outcomeOf(result: ChildResult, effects: AttemptEffects): Outcome {
  const { firstInDoubt: inDoubt, firstRefused: refused, hasCompletedEffect: isPartial } = effects;
  const error = "error" in result ? result.error : undefined;
  if (result.how === "cut-off") {
    return failure("unknown", `${result.why} Its work may have taken effect.`, (inDoubt ?? refused)?.effect, error);
  }
  if (inDoubt) return failure("unknown", inDoubt.why, inDoubt.effect, error);
  switch (result.how) {
    case "returned": {
      // The ledger refused an effect, and the handler caught the error and returned. The job is not done, but a retry
      // would repeat the rest of the handler's work. So it ends in doubt.
      if (refused) return failure("unknown", `${refused.why} The handler returned all the same.`, refused.effect);
      const { reply: json, replyError = "" } = result;
      const reply = json ? { status: 200, contentType: "application/json", body: Buffer.from(json) } : undefined;
      return { kind: "done", detail: `The handler returned. ${replyError}`.trim(), reply };
    }
    case "threw":
      return failure("unknown", "The handler threw an error, and its work may have taken effect.", error);
    case "retry-later":
      return {
        ...failure("transient", refused?.why ?? "The handler's work was not done.", refused?.effect, error),
        isPartial,
      };
    case "rejected":
      return { ...failure("permanent", "The handler rejected the job.", error), isPartial };
    case "outcome-unknown":
      return failure("unknown", "The handler cannot tell whether its work took effect.", error);
  }
}

export function notStarted(why: string): Outcome {
  return { kind: "transient", detail: `The handler was not started. ${why}` };
}

/**
 * The outcome if the handler's module cannot be loaded. The job is not at fault, so the target counts as unreachable,
 * and several such outcomes in a row pause the route.
 */
function notLoaded({ cause, error }: ModuleLoadFailure): Outcome {
  const why = cause === "missing" ? "Its file is gone." : "Its module could not be loaded.";
  return { ...failure("transient", notStarted(why).detail, error), trouble: "unreachable" };
}

/** `detail` is logged. `lines` may quote a payload, so they go into the outcome's excerpt, which is never logged. */
function failure(kind: OutcomeKind, detail: string, ...lines: (string | undefined)[]): Outcome {
  return { kind, detail, excerpt: excerptOf(Buffer.from(lines.filter(Boolean).join("\n")), NO_SECRETS) };
}

/**
 * The streams that a handler has opened on its event's file. A chunk is read only when the handler asks for it, so
 * neither process buffers the file.
 */
class FileStreams {
  readonly #snapshots: TargetContext["snapshots"];
  readonly #snapshot: Snapshot;
  readonly #streams = new Map<number, OpenStream>();

  constructor(snapshots: TargetContext["snapshots"], snapshot: Snapshot) {
    this.#snapshots = snapshots;
    this.#snapshot = snapshot;
  }

  /** Opens the first stream before the handler starts. Resolves with the reason if that fails. */
  check(): Promise<string | undefined> {
    return this.#open(0).then(() => undefined, describeReadError);
  }

  /** The next chunk of a stream. Streams are numbered from 0. The promise does not reject. */
  async next(stream: number): Promise<FileChunkAnswer> {
    try {
      const { value } = await (await this.#open(stream)).next();
      return { chunk: value ?? null };
    } catch (error) {
      return { why: describeReadError(error) };
    }
  }

  close(stream: number): void {
    this.#streams.get(stream)?.closer.abort();
    this.#streams.delete(stream);
  }

  end(): void {
    for (const stream of this.#streams.keys()) this.close(stream);
  }

  #open(number: number): Promise<SnapshotChunks> {
    let stream = this.#streams.get(number);
    if (!stream) {
      const closer = new AbortController();
      stream = { chunks: readSnapshot(this.#snapshots, this.#snapshot, closer.signal), closer };
      this.#streams.set(number, stream);
    }
    return stream.chunks;
  }
}

function describeReadError(error: unknown): string {
  return error instanceof Problem ? error.message : "The file's snapshot could not be read.";
}
