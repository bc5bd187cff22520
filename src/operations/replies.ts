import { hash, randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import type { Clock } from "../core/clock.ts";
import { LIVE_STATES } from "../core/job.ts";
import { Problem } from "../core/problem.ts";
import type { HookReply, LateReply } from "../core/source.ts";
import type { Question, ReplyRecords, Standing } from "../store/history/index.ts";

export const REPLIES_PATH = "/replies/";

/** This node's worker says when it has a reply. Another node's does not, nor does a callback or a consumer. */
const LOOK_AGAIN_MS = 250;
/** Each waiting sender reads the store, so those beyond this many get their status URL at once. */
const MOST_WAITING = 1_000;
const STOPPING = Symbol("stopping");

/** Answers senders that wait for what becomes of their event. */
export class Replies {
  readonly #records: ReplyRecords;
  readonly #publicUrl: () => string | undefined;
  readonly #clock: Clock;
  readonly #news = new EventEmitter().setMaxListeners(0);
  #waiting = 0;
  #isStopping = false;

  constructor(records: ReplyRecords, publicUrl: () => string | undefined, clock: Clock) {
    this.#records = records;
    this.#publicUrl = publicUrl;
    this.#clock = clock;
  }

  expect(question: Question, correlationId: string, withinMs: number): LateReply {
    return (hungUp) => {
      const mayWait = this.#waiting++ < MOST_WAITING;
      return this.#await(question, correlationId, mayWait ? withinMs : 0, hungUp).finally(() => this.#waiting--);
    };
  }

  async #await(question: Question, correlationId: string, withinMs: number, hungUp: AbortSignal): Promise<HookReply> {
    const endsAt = this.#clock.elapsed() + withinMs;
    while (true) {
      const leftMs = endsAt - this.#clock.elapsed();
      // Listening starts before reading, or news that came in between would be missed.
      const news = this.#listen(correlationId, Math.min(leftMs, LOOK_AGAIN_MS));
      try {
        const standing = await this.#standing(question);
        if (!isLive(standing)) return finalAnswer(standing);
        if (hungUp.aborted) return { status: 202 };
        if (leftMs <= 0 || this.#isStopping) return this.#askLater(standing, await this.#link(question));
        await news.heard;
      } finally {
        news.stop();
      }
    }
  }

  /** What a status URL gives. */
  async status(token: string): Promise<HookReply> {
    const question = await this.#records.linked(hash("sha256", token));
    if (!question) throw unknown();
    const standing = await this.#standing(question);
    return isLive(standing) ? this.#askLater(standing, token) : finalAnswer(standing);
  }

  tell(correlationId: string): void {
    this.#news.emit(`reply to ${correlationId}`);
  }

  /** Gives every waiting sender its status URL now. */
  stop(): void {
    this.#isStopping = true;
    this.#news.emit(STOPPING);
  }

  #listen(correlationId: string, atMostMs: number): { heard: Promise<void>; stop(): void } {
    const name = `reply to ${correlationId}`;
    let stop = () => {};
    const heard = new Promise<void>((hear) => {
      const cancel = this.#clock.after(Math.max(0, atMostMs), hear);
      this.#news.on(name, hear).on(STOPPING, hear);
      stop = () => {
        cancel();
        this.#news.off(name, hear).off(STOPPING, hear);
      };
    });
    return { heard, stop };
  }

  async #standing(question: Question): Promise<Standing> {
    const standing = await this.#records.standing(question);
    if (!standing) throw unknown();
    return standing;
  }

  async #link(question: Question): Promise<string> {
    const token = randomBytes(32).toString("base64url");
    await this.#records.link(hash("sha256", token), question);
    return token;
  }

  #askLater(standing: Standing, token: string): HookReply {
    const statusUrl = (this.#publicUrl() ?? "") + REPLIES_PATH + token;
    const headers = { ...headersOf(standing), location: statusUrl, "retry-after": "2" };
    return { status: 202, headers, body: { ...summaryOf(standing), statusUrl } };
  }
}

function isLive({ job }: Standing): boolean {
  return job !== null && LIVE_STATES.includes(job.state);
}

function finalAnswer(standing: Standing): HookReply {
  const { job, reply } = standing;
  const headers = headersOf(standing);
  // An operator who confirms a rejected job has overruled the target's answer.
  if (reply && job?.result !== "confirmed") {
    const type = reply.contentType && /^[ -~]+$/.test(reply.contentType) ? reply.contentType : undefined;
    // The bytes are a stranger's, and are served from the address of the API.
    const inert = { "content-security-policy": "sandbox", "x-content-type-options": "nosniff" };
    const labels = { ...headers, ...inert, "content-type": type ?? "application/octet-stream" };
    return { status: reply.status, headers: labels, body: reply.body };
  }
  const hasFailed = job?.state === "dead-lettered" || job?.state === "discarded";
  return { status: hasFailed ? 502 : 200, headers, body: summaryOf(standing) };
}

function summaryOf({ eventId, correlationId, isDuplicate, job }: Standing) {
  const { state = isDuplicate ? "duplicate" : "filtered", reason = null, result = null } = job ?? {};
  return { eventId, correlationId, state, reason, result };
}

function headersOf(standing: Standing): Record<string, string> {
  return { "x-correlation-id": standing.correlationId, "x-onceflow-state": summaryOf(standing).state };
}

function unknown(): Problem {
  return new Problem({
    code: "reply-unknown",
    status: 404,
    problem: "No event has this status URL.",
    mend: "Use it exactly as the Location header gave it.",
  });
}
