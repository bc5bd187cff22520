import type { DeadLetterReason, JobResult, JobState, TargetReply } from "../../core/job.ts";
import { CommandRecords, type Sql } from "../backend.ts";

export interface EventOnRoute {
  eventSeq: number;
  route: string;
}

/** How far an event has come on one route, and the target's reply if there is one. */
export interface ReplyStatus {
  eventId: string;
  correlationId: string;
  /** Whether the event made no job because an earlier job of the route held its key. */
  isDuplicate: boolean;
  /** Null if the event made no job on the route, and is no duplicate of an event whose job is still stored. */
  job: { state: JobState; reason: DeadLetterReason | null; result: JobResult | null } | null;
  reply: TargetReply | undefined;
}

/** Answers senders that wait for the target's reply, at once or later at a status URL. */
export class ReplyRecords extends CommandRecords {
  /**
   * How far the event has come on the route. A duplicate, by id or by key, has the status of the event that it repeats.
   * A reprocessed dead letter has the status of its new job.
   */
  async status({ eventSeq, route }: EventOnRoute): Promise<ReplyStatus | undefined> {
    const { sql } = this;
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

  async link(hash: string, { eventSeq, route }: EventOnRoute): Promise<void> {
    await this.run("addReplyLink", { hash, event_seq: eventSeq, route });
  }

  findLink(hash: string): Promise<EventOnRoute | undefined> {
    return this.sql
      .selectFrom("reply_links")
      .select(["event_seq as eventSeq", "route"])
      .where("hash", "=", hash)
      .executeTakeFirst();
  }
}

/**
 * Finds the record that the event was a duplicate on the route. `holderSeq` is the event whose job held the key, or
 * null once that job has been removed.
 */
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
  // The route is left out of the query, so that the planner does not start from the index of routes.
  const jobs = await sql
    .selectFrom("jobs")
    .select(["id", "route", "state", "reason", "result"])
    .where("event_seq", "=", seq)
    .execute();
  return jobs.sort((a, b) => b.id - a.id).find((job) => job.route === route);
}
