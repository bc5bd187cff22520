import { sql as raw } from "kysely";
import type { Sql } from "../engine.ts";
import type { SearchIndex } from "./search-index.ts";

export const WHOLE_MATCHES = ["subject", "eventId", "correlationId", "key", "runId"] as const;
export const MATCHES = [...WHOLE_MATCHES, "subjectPart"] as const;
export type Match = (typeof MATCHES)[number];

/** No index finds a part of a name, so only this many of the newest events are read for one. */
const MAX_SCANNED_EVENTS = 10_000;

/** A key is often an id, one of these, and a version. */
const SEPARATORS = [":", "/", "|", "_"];

/** Finds events by any name that a person may have been given. */
export class SearchRecords {
  readonly #sql: Sql;
  readonly #index: SearchIndex;

  constructor(sql: Sql, index: SearchIndex) {
    this.#sql = sql;
    this.#index = index;
  }

  /** The `seq` of up to `limit` events for each way of matching one of the names, the newest where an index tells. */
  async find(names: string[], limit: number): Promise<Record<(typeof WHOLE_MATCHES)[number], number[]>> {
    const seqs = async (query: { limit(limit: number): { execute(): Promise<{ seq: number }[]> } }) =>
      (await query.limit(limit).execute()).map(({ seq }) => seq);
    // The sum keeps a planner from walking all events backwards in the hope of an early match.
    const events = this.#sql.selectFrom("events").select("seq").orderBy(raw`seq + 0`, "desc");
    const jobs = this.#sql.selectFrom("jobs").select("event_seq as seq");
    const newest = { order: "desc", limit } as const;
    const isFirst = raw<boolean>`duplicate_of is null`;

    const named = await this.#index.find(
      { table: "events", columns: ["subject", "correlation_id"], names, where: isFirst },
      newest,
    );
    const keyed = await this.#index.find(
      { table: "jobs", columns: ["key"], names, ranges: names.flatMap(keysBeginningWith) },
      newest,
    );
    const namedBy = (column: "subject" | "correlation_id") =>
      named.length === 0 ? [] : seqs(events.where("seq", "in", named).where(column, "in", names));
    return {
      subject: await namedBy("subject"),
      eventId: await seqs(events.where("event_id", "in", names).where(isFirst)),
      correlationId: await namedBy("correlation_id"),
      key: keyed.length === 0 ? [] : await seqs(jobs.where("id", "in", keyed)),
      runId: await seqs(jobs.innerJoin("attempts", "job_id", "id").where("run_id", "in", names)),
    };
  }

  /** The `seq` of up to `limit` recent events whose subject holds this text in any letter case, newest first. */
  async findBySubjectPart(part: string, limit: number): Promise<number[]> {
    const pattern = `%${part.replace(/[!%_]/g, "!$&")}%`;
    const newest = this.#sql.selectFrom("events").select(({ fn }) => fn.max("seq").as("seq"));
    const rows = await this.#sql
      .selectFrom("events")
      .select("seq")
      .where(raw<boolean>`seq > ${newest} - ${raw.lit(MAX_SCANNED_EVENTS)}`)
      .where(raw<boolean>`lower(subject) like lower(${pattern}) escape '!'`)
      .where("duplicate_of", "is", null)
      .orderBy("seq", "desc")
      .limit(limit)
      .execute();
    return rows.map(({ seq }) => seq);
  }
}

function keysBeginningWith(name: string): [from: string, before: string][] {
  return SEPARATORS.map((separator) => [name + separator, name + String.fromCharCode(separator.charCodeAt(0) + 1)]);
}
