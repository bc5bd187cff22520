import { sql as raw } from "kysely";
import { renewed } from "../../core/bag.ts";
import type { Sql } from "../engine.ts";
import type { Acceptance, ClaimedEvent, ClaimedJob, NewEvent } from "../queue.ts";
import type { LeasedJob } from "../rules/claim.ts";

/** What is kept of a backlog. The rest is read back when its turn comes. */
const MAX_CACHED = { events: 2_000, bytes: 8 * 2 ** 20 };
const NO_BODY = new Uint8Array();

/** Gives claimed jobs their events. Most were accepted by this node a moment ago, and need not be read back. */
export class ClaimedEvents {
  readonly #sql: Sql;
  #kept = new Map<number, { event: NewEvent; unclaimed: number }>();
  #bytes = 0;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  keep(event: NewEvent, { seq, fates }: Acceptance): void {
    const unclaimed = fates.reduce((count, fate) => count + Number(fate === "queued"), 0);
    if (unclaimed === 0) return;
    if (this.#kept.size >= MAX_CACHED.events || this.#bytes >= MAX_CACHED.bytes) this.forget();
    this.#kept.set(seq, { event, unclaimed });
    this.#bytes += event.body.length;
  }

  forget(): void {
    this.#kept.clear();
    this.#bytes = 0;
  }

  /** The jobs of one event share it, unless one has a correction. */
  async join(jobs: LeasedJob[]): Promise<ClaimedJob[]> {
    const events = new Map<number, ClaimedEvent>();
    for (const job of jobs) this.#take(job.eventSeq, events);
    this.#kept = renewed(this.#kept);
    const missing = jobs.filter(({ eventSeq }) => !events.has(eventSeq));
    if (missing.length > 0) for (const event of await this.#read(missing)) events.set(event.seq, event);
    const reprocessed = jobs.filter(({ isReprocessed }) => isReprocessed);
    const corrections = reprocessed.length > 0 ? await this.#readCorrections(reprocessed) : undefined;
    return jobs.map((job) => {
      const event = events.get(job.eventSeq);
      if (!event) throw new Error(`Job ${job.jobId} has no event.`);
      const body = job.task === "recover" ? NO_BODY : corrections?.get(job.jobId);
      const { jobId, route, token, attempt, task, wait, idempotencyKey, createdAt, untilDeadlineMs } = job;
      const delivered = body ? { ...event, body } : event;
      return { jobId, route, token, attempt, task, wait, idempotencyKey, createdAt, untilDeadlineMs, event: delivered };
    });
  }

  #take(seq: number, into: Map<number, ClaimedEvent>): void {
    const kept = this.#kept.get(seq);
    if (!kept) return;
    into.set(seq, kept.event);
    if (--kept.unclaimed > 0) return;
    this.#kept.delete(seq);
    this.#bytes -= kept.event.body.length;
  }

  /** Jobs to recover are not held to the bytes of one claim, so their bodies are left unread. */
  #read(jobs: LeasedJob[]) {
    const seqsOf = (some: LeasedJob[]) => listOf(some.map(({ eventSeq }) => eventSeq));
    const isWanted = raw`seq in ${seqsOf(jobs.filter(({ task }) => task !== "recover"))}`;
    return this.#sql
      .selectFrom("events")
      .select(["seq", "source", "event_id as eventId", "correlation_id as correlationId", "type", "subject", "version"])
      .select(["actor", "occurred_at as occurredAt", "content_type as contentType", "headers", "queries", "file"])
      .select(raw<Uint8Array>`case when ${isWanted} then body end`.as("body"))
      .where("seq", "in", seqsOf(jobs))
      .execute();
  }

  async #readCorrections(jobs: LeasedJob[]): Promise<Map<number, Uint8Array>> {
    const ids = listOf(jobs.filter(({ task }) => task !== "recover").map(({ jobId }) => jobId));
    const rows = await this.#sql.selectFrom("corrections").selectAll().where("job_id", "in", ids).execute();
    return new Map(rows.map(({ job_id, body }) => [job_id, body]));
  }
}

/** Written out, since a claim can have more jobs than a statement can have parameters. No row has the number 0. */
function listOf(numbers: number[]) {
  return raw.raw<number>(`(${[0, ...new Set(numbers)].join()})`);
}
