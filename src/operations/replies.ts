import { EventEmitter } from "node:events";
import type { Clock } from "../core/clock.ts";
import { digest, randomSecret } from "../core/crypto.ts";
import { LIVE_STATES } from "../core/job.ts";
import { Problem } from "../core/problem.ts";
import type { HookReply, LateReply } from "../core/source.ts";
import type { EventOnRoute, ReplyRecords, ReplyStatus } from "../store/history/index.ts";

export const REPLIES_PATH = "/replies/";

/**
 * How often a waiting sender's request reads the store for a reply from another node, a callback or a consumer. A reply
 * that this node's worker gets wakes the request at once.
 */
const POLL_EVERY_MS = 250;
/** Each waiting request polls the store, so senders beyond this number do not wait, and get a status URL to poll. */
const MAX_WAITING_SENDERS = 1_000;
const STOPPING = Symbol("stopping");

/** Passes a target's reply to the event's sender, which keeps its request open or polls a status URL. */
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

  /** Gives a function that waits up to `withinMs` for the target's reply, or else answers 202 with a status URL. */
  expect(eventOnRoute: EventOnRoute, correlationId: string, withinMs: number): LateReply {
    return (disconnected) => {
      const mayWait = this.#waiting++ < MAX_WAITING_SENDERS;
      return this.#waitForReply(eventOnRoute, correlationId, mayWait ? withinMs : 0, disconnected).finally(
        () => this.#waiting--,
      );
    };
  }

  async #waitForReply(eventOnRoute: EventOnRoute, correlationId: string, withinMs: number, disconnected: AbortSignal) {
    const endsAt = this.#clock.elapsed() + withinMs;
    while (true) {
      const leftMs = endsAt - this.#clock.elapsed();
      // Listen before reading the store, or a `signalReply` between the two would be missed.
      const listener = this.#listen(correlationId, Math.min(leftMs, POLL_EVERY_MS));
      try {
        const progress = await this.#readProgress(eventOnRoute);
        if (!isLive(progress)) return finalReply(progress);
        if (disconnected.aborted) return { status: 202 };
        if (leftMs <= 0 || this.#isStopping)
          return this.#pendingReply(progress, await this.#newStatusToken(eventOnRoute));
        await listener.woken;
      } finally {
        listener.stop();
      }
    }
  }

  /** Answers a request for a status URL. */
  async status(token: string): Promise<HookReply> {
    const eventOnRoute = await this.#records.findLink(digest(token));
    if (!eventOnRoute) throw unknownStatusUrl();
    const progress = await this.#readProgress(eventOnRoute);
    return isLive(progress) ? this.#pendingReply(progress, token) : finalReply(progress);
  }

  /** Wakes the senders that wait for this event's reply. */
  signalReply(correlationId: string): void {
    this.#signals.emit(`reply to ${correlationId}`);
  }

  /** Ends every sender's wait for a reply, with 202 and a status URL. */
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

  async #readProgress(eventOnRoute: EventOnRoute): Promise<ReplyStatus> {
    const progress = await this.#records.status(eventOnRoute);
    if (!progress) throw unknownStatusUrl();
    return progress;
  }

  async #newStatusToken(eventOnRoute: EventOnRoute): Promise<string> {
    const token = randomSecret();
    await this.#records.link(digest(token), eventOnRoute);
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
  // Pass the target's reply on, unless an operator has overruled that reply by confirming that the work was done.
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
