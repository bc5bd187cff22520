import { sql as raw } from "kysely";
import type { Sql } from "../engine.ts";
import { withEventId, withSubject } from "./events.ts";

export const WHOLE_MATCHES = ["subject", "eventId", "correlationId", "key", "runId"] as const;
export const MATCHES = [...WHOLE_MATCHES, "subjectPart"] as const;
export type Match = (typeof MATCHES)[number];

/** No index finds a part of a name, so only this many of the newest events are read for one. */
const MOST_SCANNED = 10_000;

/** A key is often an id, one of these, and a version. */
const SEPARATORS = [":", "/", "|", "_"];

/** Finds events by any name that a person may have been given. */
export class SearchRecords {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** The `seq` of up to `limit` events for each way of matching, the newest where an index tells. */
  async find(name: string, limit: number): Promise<Record<(typeof WHOLE_MATCHES)[number], number[]>> {
    const seqs = async (query: { limit(limit: number): { execute(): Promise<{ seq: number }[]> } }) =>
      (await query.limit(limit).execute()).map(({ seq }) => seq);
    // The sum keeps a planner from walking all events backwards in the hope of an early match.
    const events = this.#sql.selectFrom("events").select("seq").orderBy(raw`seq + 0`, "desc");
    const jobs = this.#sql.selectFrom("jobs").select("event_seq as seq");
    const attempts = jobs.innerJoin("attempts", "job_id", "id").where("run_id", "=", name);

    const key = await seqs(jobs.where("key", "=", name));
    for (const separator of SEPARATORS) {
      const beyond = String.fromCharCode(separator.charCodeAt(0) + 1);
      key.push(
        ...(await seqs(
          jobs
            .where("key", ">=", name + separator)
            .where("key", "<", name + beyond)
            .orderBy("key", "desc"),
        )),
      );
    }
    return {
      subject: await seqs(events.where(withSubject(this.#sql, name)).where("duplicate_of", "is", null)),
      eventId: await seqs(events.where(withEventId(name))),
      correlationId: await seqs(events.where("correlation_id", "=", name).where("duplicate_of", "is", null)),
      key,
      runId: await seqs(attempts),
    };
  }

  /** The `seq` of up to `limit` recent events whose subject holds this text in any letter case, newest first. */
  async findBySubjectPart(part: string, limit: number): Promise<number[]> {
    const pattern = `%${part.replace(/[!%_]/g, "!$&")}%`;
    const newest = this.#sql.selectFrom("events").select(({ fn }) => fn.max("seq").as("seq"));
    const rows = await this.#sql
      .selectFrom("events")
      .select("seq")
      .where(raw<boolean>`seq > ${newest} - ${raw.lit(MOST_SCANNED)}`)
      .where(raw<boolean>`lower(subject) like lower(${pattern}) escape '!'`)
      .where("duplicate_of", "is", null)
      .orderBy("seq", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ seq }) => seq);
  }
}
