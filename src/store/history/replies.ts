import type { DeadLetterReason, JobResult, JobState, Reply } from "../../core/job.ts";
import type { Engine, Sql } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";

/** An event on one route. */
export interface Question {
  eventSeq: number;
  route: string;
}

export interface Standing {
  eventId: string;
  correlationId: string;
  /** Whether the route found its key taken. */
  isDuplicate: boolean;
  /** Null if the event made no job on the route, and repeats none that is still in the history. */
  job: { state: JobState; reason: DeadLetterReason | null; result: JobResult | null } | null;
  reply: Reply | undefined;
}

/** What senders that wait for a reply are told. */
export class ReplyRecords {
  readonly #engine: Engine;
  readonly #run: RunCommand;

  constructor(engine: Engine, run: RunCommand) {
    this.#engine = engine;
    this.#run = run;
  }

  /** A repeat of an id or a key stands as the first event does, and a reprocessed job as its successor. */
  async standing({ eventSeq, route }: Question): Promise<Standing | undefined> {
    const { sql } = this.#engine;
    const event = await sql
      .selectFrom("events")
      .select(["event_id as eventId", "correlation_id as correlationId", "duplicate_of"])
      .where("seq", "=", eventSeq)
      .executeTakeFirst();
    if (!event) return undefined;
    const first = event.duplicate_of ?? eventSeq;
    const duplicate = await duplicateVerdict(sql, first, route);
    const about = { eventId: event.eventId, correlationId: event.correlationId, isDuplicate: duplicate !== undefined };
    const found = await latestJob(sql, duplicate?.holderSeq ?? first, route);
    if (!found) return { ...about, job: null, reply: undefined };

    const { id, ...job } = found;
    const reply = await sql
      .selectFrom("replies")
      .select(["status", "content_type as contentType", "body"])
      .where("job_id", "=", id)
      .executeTakeFirst();
    return { ...about, job, reply };
  }

  async link(hash: string, { eventSeq, route }: Question): Promise<void> {
    await this.#run("addReplyLink", { hash, event_seq: eventSeq, route });
  }

  linked(hash: string): Promise<Question | undefined> {
    return this.#engine.sql
      .selectFrom("reply_links")
      .select(["event_seq as eventSeq", "route"])
      .where("hash", "=", hash)
      .executeTakeFirst();
  }
}

/** `holderSeq` is the event whose job has the key. It is null once the key has outlived that job. */
function duplicateVerdict(sql: Sql, seq: number, route: string) {
  return sql
    .selectFrom("verdicts")
    .select((row) => row.selectFrom("jobs").select("event_seq").whereRef("id", "=", "job_id").as("holderSeq"))
    .where("verdict", "=", "duplicate")
    .where("verdicts.event_seq", "=", seq)
    .where("verdicts.route", "=", route)
    .executeTakeFirst();
}

async function latestJob(sql: Sql, seq: number, route: string) {
  // The route is left out of the query, so that no planner starts from the route's index.
  const jobs = await sql
    .selectFrom("jobs")
    .select(["id", "route", "state", "reason", "result"])
    .where("event_seq", "=", seq)
    .execute();
  return jobs.sort((a, b) => b.id - a.id).find((job) => job.route === route);
}
