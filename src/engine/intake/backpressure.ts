// The refusals that ask a sender to come back later. Only a source's own rate is a 429: some senders repeat nothing
// after that status, so everything that the user did not ask for is a 503.
import { Budget } from "../../core/budget.ts";
import type { Clock } from "../../core/clock.ts";
import type { IncomingEvent } from "../../core/event.ts";
import { Problem } from "../../core/problem.ts";
import { type Rate, writeDuration, writeSize } from "../../core/settings.ts";
import type { NewEvent, Queue } from "../../store/queue.ts";

/** What one source's small requests may weigh while they wait for their commit, and what its large ones may. */
const PENDING_BYTES = 32 * 2 ** 20;
/** Large requests have a budget of their own, so that one batch does not have every other sender refused. */
const LARGE_BYTES = PENDING_BYTES / 2;
/** Each event of a batch is stored with the request's headers, so a small request could fill much of the disk. */
const BATCH_HEADER_BYTES = 16 * 2 ** 20;
/** About what an event or a job takes in memory besides its text. */
const RECORD_BYTES = 1_024;

interface BackpressureOptions {
  rate: Rate | undefined;
  /** By route. */
  maxBacklogs: Map<string, number>;
  /** Set if the source calls `checkRoom` before it receives, and cannot give back what it then has. */
  waitsForRoom?: boolean | undefined;
  queue: Queue;
  clock: Clock;
}

/** Decides whether one source's events can be taken now. */
export class Backpressure {
  readonly #options: BackpressureOptions;
  readonly #budgets = { small: new Budget(PENDING_BYTES), large: new Budget(PENDING_BYTES) };
  /** When the rate's allowance will be whole again. */
  #refilledAt = 0;

  constructor(options: BackpressureOptions) {
    this.#options = options;
  }

  /** Throws the problem that would refuse an event for every route. */
  checkRoom(): void {
    for (const route of this.#options.maxBacklogs.keys()) this.#checkBacklog(route);
    this.#checkRate();
  }

  /**
   * Sets memory aside for the events and their jobs, before any is made. Throws the problem that refuses them, or
   * returns the function to call once their commit has ended.
   */
  reserve(events: IncomingEvent[]): () => void {
    let bytes = 0;
    for (const { headers, queries } of events) bytes += lengthOf(headers) + lengthOf(queries);
    if (bytes > BATCH_HEADER_BYTES) throw headersTooLarge();
    for (const { payload } of events) bytes += payload.bytes.length;
    bytes += events.length * RECORD_BYTES * (1 + this.#options.maxBacklogs.size);
    const budget = bytes > LARGE_BYTES ? this.#budgets.large : this.#budgets.small;
    budget.take(bytes);
    return () => budget.giveBack(bytes);
  }

  /** Throws the problem that refuses the events, or counts them against the source's rate. */
  admit(events: NewEvent[]): void {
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

  /** A batch is let in while any allowance is left and then paid off, so that even one above the limit gets through. */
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

/** About the length of the values as JSON, in which each has four quotes, a colon and a comma. */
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
