import { EventEmitter } from "node:events";
import type { Clock } from "../core/clock.ts";
import { digest, randomSecret } from "../core/crypto.ts";
import { LIVE_STATES } from "../core/job.ts";
import { Problem } from "../core/problem.ts";
import type { HookReply, LateReply } from "../core/source.ts";
import type { EventOnRoute, ReplyRecords, ReplyStatus } from "../store/history/index.ts";

export const REPLIES_PATH = "/replies/";

/** This node's worker signals a reply at once. Replies from other nodes, callbacks and consumers are polled for. */
const POLL_EVERY_MS = 250;
/** Each waiting sender polls the store, so senders beyond this number get their status URL at once. */
const MAX_WAITING_SENDERS = 1_000;
const STOPPING = Symbol("stopping");

/** Answers senders that keep their request open for the target's reply, or that come back to a status URL. */
export class Replies {
  readonly #records: ReplyRecords;
  readonly #publicUrl: () => string | undefined;
  readonly #clock: Clock;
  readonly #signals = new EventEmitter().setMaxListeners(0);
  #waiting = 0;
  #isStopping = false;

  constructor(records: ReplyRecords, publicUrl: () => string | undefined, clock: Clock) {
    this.#records = records;
    this.#publicUrl = publicUrl;
    this.#clock = clock;
  }

  /** Gives the function that waits up to `withinMs` for the target's reply, and else answers with a status URL. */
  expect(question: EventOnRoute, correlationId: string, withinMs: number): LateReply {
    return (hangUp) => {
      const mayWait = this.#waiting++ < MAX_WAITING_SENDERS;
      return this.#waitForReply(question, correlationId, mayWait ? withinMs : 0, hangUp).finally(() => this.#waiting--);
    };
  }

  async #waitForReply(question: EventOnRoute, correlationId: string, withinMs: number, hangUp: AbortSignal) {
    const endsAt = this.#clock.elapsed() + withinMs;
    while (true) {
      const leftMs = endsAt - this.#clock.elapsed();
      // Listen before reading, or a signal that came between the two would be missed.
      const listener = this.#listen(correlationId, Math.min(leftMs, POLL_EVERY_MS));
      try {
        const progress = await this.#readProgress(question);
        if (!isLive(progress)) return finalReply(progress);
        if (hangUp.aborted) return { status: 202 };
        if (leftMs <= 0 || this.#isStopping) return this.#pendingReply(progress, await this.#newStatusToken(question));
        await listener.woken;
      } finally {
        listener.stop();
      }
    }
  }

  /** Answers a request for a status URL. */
  async status(token: string): Promise<HookReply> {
    const question = await this.#records.linked(digest(token));
    if (!question) throw unknownStatusUrl();
    const progress = await this.#readProgress(question);
    return isLive(progress) ? this.#pendingReply(progress, token) : finalReply(progress);
  }

  /** Wakes the senders that wait for this event's reply. */
  signalReply(correlationId: string): void {
    this.#signals.emit(`reply to ${correlationId}`);
  }

  /** Gives every waiting sender its status URL now. */
  stop(): void {
    this.#isStopping = true;
    this.#signals.emit(STOPPING);
  }

  #listen(correlationId: string, atMostMs: number): { woken: Promise<void>; stop(): void } {
    const name = `reply to ${correlationId}`;
    let stop = () => {};
    const woken = new Promise<void>((wake) => {
      const cancel = this.#clock.after(Math.max(0, atMostMs), wake);
      this.#signals.on(name, wake).on(STOPPING, wake);
      stop = () => {
        cancel();
        this.#signals.off(name, wake).off(STOPPING, wake);
      };
    });
    return { woken, stop };
  }

  async #readProgress(question: EventOnRoute): Promise<ReplyStatus> {
    const progress = await this.#records.status(question);
    if (!progress) throw unknownStatusUrl();
    return progress;
  }

  async #newStatusToken(question: EventOnRoute): Promise<string> {
    const token = randomSecret();
    await this.#records.link(digest(token), question);
    return token;
  }

  #pendingReply(progress: ReplyStatus, token: string): HookReply {
    const statusUrl = (this.#publicUrl() ?? "") + REPLIES_PATH + token;
    const headers = { ...headersOf(progress), location: statusUrl, "retry-after": "2" };
    return { status: 202, headers, body: { ...summaryOf(progress), statusUrl } };
  }
}

/** The headers for bytes that came from outside and are served from the API's origin, so that no browser runs them. */
export function untrustedContentHeaders(contentType: string | null | undefined): Record<string, string> {
  return {
    "content-security-policy": "sandbox",
    "x-content-type-options": "nosniff",
    "content-type": contentType && /^[ -~]+$/.test(contentType) ? contentType : "application/octet-stream",
  };
}

function isLive({ job }: ReplyStatus): boolean {
  return job !== null && LIVE_STATES.includes(job.state);
}

function finalReply(progress: ReplyStatus): HookReply {
  const { job, reply } = progress;
  const headers = headersOf(progress);
  // An operator who confirms a rejected job has overruled the target's answer.
  if (reply && job?.result !== "confirmed") {
    const { status, contentType, body } = reply;
    return { status, headers: { ...headers, ...untrustedContentHeaders(contentType) }, body };
  }
  const hasFailed = job?.state === "dead-lettered" || job?.state === "discarded";
  return { status: hasFailed ? 502 : 200, headers, body: summaryOf(progress) };
}

function summaryOf({ eventId, correlationId, isDuplicate, job }: ReplyStatus) {
  const { state = isDuplicate ? "duplicate" : "filtered", reason = null, result = null } = job ?? {};
  return { eventId, correlationId, state, reason, result };
}

function headersOf(progress: ReplyStatus): Record<string, string> {
  return { "x-correlation-id": progress.correlationId, "x-onceflow-state": summaryOf(progress).state };
}

function unknownStatusUrl(): Problem {
  return new Problem({
    code: "reply-unknown",
    status: 404,
    problem: "No event has this status URL.",
    mend: "Use it exactly as the Location header gave it.",
  });
}
