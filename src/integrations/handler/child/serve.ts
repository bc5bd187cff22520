import { setImmediate } from "node:timers/promises";
import type { Handler, HandlerEvent, HandlerFile } from "../../../core/handler.ts";
import { Payload } from "../../../core/payload.ts";
import type { HandlerJob, HandlerResult, MessageToChild } from "../messages.ts";
import { toPlainValue, writePlainValue } from "../values.ts";
import { askForChunk, sendToParent } from "./channel.ts";
import { asksForRetry, describeError, isOutcomeUnknown, isRejection } from "./errors.ts";
import { OnceGuard } from "./once.ts";

const MAX_REPLY_BYTES = 2 ** 20;

/** Runs the jobs that Onceflow sends, which come one at a time. */
export function serve(handler: Handler): void {
  let current = new AbortController();
  process.on("message", (message: MessageToChild) => {
    if (message.type === "ready?") sendToParent({ type: "ready" });
    if (message.type === "abort") current.abort(new DOMException(message.why, "AbortError"));
    if (message.type !== "run") return;
    current = new AbortController();
    void run(handler, message.job, current.signal).then((result) => sendToParent({ type: "ended", result }));
  });
  sendToParent({ type: "ready" });
}

async function run(handler: Handler, job: HandlerJob, signal: AbortSignal): Promise<HandlerResult> {
  const { context, scope, keepsReply } = job;
  const guard = new OnceGuard(scope, signal);
  let isOver = false;
  try {
    const event = { ...eventOf(job.event), ...(job.file && { file: fileOf(job.file, () => isOver) }) };
    const value = await handler(event, { ...context, signal, once: guard.once });
    return { how: "returned", ...(keepsReply && value !== undefined && replyOf(value)) };
  } catch (error) {
    return { how: classifyError(error, guard), error: describeError(error) };
  } finally {
    await guard.end();
    isOver = true;
    // Lets an unhandled promise rejection surface now, so that it counts against this job instead of the next.
    await setImmediate();
  }
}

function classifyError(error: unknown, guard: OnceGuard): Exclude<HandlerResult["how"], "returned"> {
  if (isOutcomeUnknown(error)) return "outcome-unknown";
  if (isRejection(error)) return "rejected";
  return asksForRetry(error) || guard.hadNoEffect(error) ? "retry-later" : "threw";
}

function eventOf(event: HandlerJob["event"]): HandlerEvent {
  // Copied, or its `buffer` would expose the whole message from the parent process.
  const bytes = new Uint8Array(event.bytes);
  return { ...event, bytes, body: toPlainValue(new Payload(bytes, event.contentType).valueOrEnvelope) };
}

/** The handler's work is done, so a return value that cannot be the reply does not fail the job. */
function replyOf(value: unknown): { reply: string } | { replyError: string } {
  try {
    const reply = writePlainValue(value);
    if (Buffer.byteLength(reply) <= MAX_REPLY_BYTES) return { reply };
    return { replyError: "Its value is over the limit of 1MB for a reply, and was not kept." };
  } catch {
    return { replyError: "Its value is not JSON, and was not kept as the reply." };
  }
}

/**
 * The handler's `event.file`. Reads fail once the handler has ended (`isOver`), or they would get the next job's file.
 */
function fileOf(info: Omit<HandlerFile, "stream">, isOver: () => boolean): HandlerFile {
  let opened = 0;
  const stream = () => {
    const number = opened++;
    const close = () => {
      if (!isOver()) sendToParent({ type: "close-file", stream: number });
    };
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array<ArrayBuffer>>) => {
      if (isOver()) throw new Error("The file was read after its handler had ended. Await that in the handler.");
      const answer = await askForChunk(number);
      if ("why" in answer) throw new Error(answer.why);
      // Copied, or its `buffer` would expose the whole message from the parent process.
      if (answer.chunk) return controller.enqueue(new Uint8Array(answer.chunk));
      close();
      controller.close();
    };
    return new ReadableStream({ pull, cancel: close }, { highWaterMark: 0 });
  };
  return { ...info, stream };
}
