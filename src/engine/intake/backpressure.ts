// Refuses events while Onceflow has no room for them, and asks the sender to try again later. Only a source's own rate
// limit answers 429. Every other refusal is a 503, because some senders never retry after a 429.

import type { Clock } from "../../core/clock.ts";
import type { IncomingEvent } from "../../core/event.ts";
import { MemoryBudget } from "../../core/memory-budget.ts";
import { Problem } from "../../core/problem.ts";
import { type Rate, writeDuration, writeSize } from "../../core/settings.ts";
import type { EventToStore, Queue } from "../../store/queue.ts";

/** The memory that a source's requests may hold until their commit. Small and large requests each get this much. */
const PENDING_BYTES = 32 * 2 ** 20;
/** A request above this size uses the large budget, so that one big batch does not get other senders refused. */
const LARGE_BYTES = PENDING_BYTES / 2;
/**
 * The most that a batch's headers may add up to. Each event is stored with a copy of the request's headers, so a small
 * request of many events could otherwise fill much of the disk.
 */
const BATCH_HEADER_BYTES = 16 * 2 ** 20;
/** Roughly the memory that an event or a job takes, not counting its text. */
const RECORD_BYTES = 1_024;

interface BackpressureOptions {
  rate: Rate | undefined;
  /** Each route's `maxBacklog`, by the route's name. */
  maxBacklogs: Map<string, number>;
  /**
   * Set for a source that calls `checkRoom` before it takes messages. `admit` then does not refuse what it has taken.
   */
  waitsForRoom?: boolean | undefined;
  queue: Queue;
  clock: Clock;
}

/** Decides whether one source's events can be taken now. */
export class Backpressure {
  readonly #options: BackpressureOptions;
  readonly #budgets = { small: new MemoryBudget(PENDING_BYTES), large: new MemoryBudget(PENDING_BYTES) };
  /** The rate limit is a token bucket. This is when it will be full again, in the time of `Clock.elapsed`. */
  #refilledAt = 0;

  constructor(options: BackpressureOptions) {
    this.#options = options;
  }

  /** Throws a problem if any route's backlog is full, or the source's rate is used up. */
  checkRoom(): void {
    for (const route of this.#options.maxBacklogs.keys()) this.#checkBacklog(route);
    this.#checkRate();
  }

  /**
   * Reserves memory for the events and their jobs before they are built, or throws a problem if too little is free.
   * Returns the function that frees the memory, to be called once the commit has ended.
   */
  reserve(events: IncomingEvent[]): () => void {
    let bytes = 0;
    for (const { headers, queries } of events) bytes += lengthOf(headers) + lengthOf(queries);
    if (bytes > BATCH_HEADER_BYTES) throw headersTooLarge();
    for (const { payload } of events) bytes += payload.bytes.length;
    bytes += events.length * RECORD_BYTES * (1 + this.#options.maxBacklogs.size);
    const budget = bytes > LARGE_BYTES ? this.#budgets.large : this.#budgets.small;
    budget.take(bytes);
    return () => budget.release(bytes);
  }

  /**
   * Counts the events against the source's rate limit. Throws a problem if the limit is reached, or a backlog is full.
   */
  admit(events: EventToStore[]): void {
    if (!this.#options.waitsForRoom && events.length > 0) {
      for (const { jobs } of events) {
        for (const job of jobs) if (job.filtered === undefined) this.#checkBacklog(job.route);
      }
      this.#checkRate();
    }
    this.#spendRate(events.length);
  }

  #checkBacklog(route: string): void {
    const limit = this.#options.maxBacklogs.get(route) ?? Number.POSITIVE_INFINITY;
    if (this.#options.queue.backlog(route) < limit) return;
    throw new Problem({
      code: "backlog-full",
      status: 503,
      retryAfterMs: 30_000,
      problem: `The route ${route} has ${limit} or more jobs queued. Nothing was stored.`,
      mend: "Try again later. Its operator can fix its target, or raise its maxBacklog.",
    });
  }

  /**
   * Throws a problem unless the rate limit has room for one event. That admits a whole batch, and later requests wait
   * until the excess is made up for. Otherwise a batch larger than the limit could never get through.
   */
  #checkRate(): void {
    const { rate, clock } = this.#options;
    if (!rate) return;
    const costMs = rate.perMs / rate.limit;
    const owedMs = Math.max(0, this.#refilledAt - clock.elapsed());
    const waitMs = Math.round(owedMs + costMs - rate.perMs);
    if (waitMs <= 0) return;
    throw new Problem({
      code: "rate-exceeded",
      status: 429,
      retryAfterMs: waitMs,
      problem: `This source takes ${rate.limit} events in ${writeDuration(rate.perMs)}. Nothing was stored.`,
      mend: "Try again after the time in Retry-After.",
    });
  }

  #spendRate(count: number): void {
    const { rate, clock } = this.#options;
    if (rate) this.#refilledAt = Math.max(this.#refilledAt, clock.elapsed()) + count * (rate.perMs / rate.limit);
  }
}

/** Roughly the length of the values as JSON, where each entry adds four quotes, a colon and a comma. */
function lengthOf(values: Record<string, string>): number {
  let length = 0;
  for (const name in values) length += name.length + (values[name]?.length ?? 0) + 6;
  return length;
}

function headersTooLarge(): Problem {
  return new Problem({
    code: "batch-too-large",
    status: 413,
    problem: `The headers, stored with each event of this batch, would come to more than ${writeSize(BATCH_HEADER_BYTES)}.`,
    mend: "Send smaller batches, or fewer headers.",
  });
}
