// Queries of the notes that sources keep. A note can await a range of events, and its source then learns what became
// of them. For an event that repeats an earlier one, the earlier event's job counts.

import { type Expression, sql as raw, type SqlBool } from "kysely";
import type { EventFile } from "../../core/file.ts";
import { LIVE_STATES } from "../../core/job.ts";
import type { EventResults } from "../../core/watch.ts";
import type { Sql } from "../engine.ts";

/**
 * The type of the event that is stored in place of a file's rows, if the file cannot be split. Lists show the file's
 * own event instead.
 */
export const UNSPLIT = "file.unsplit";

// `|| ''` keeps the planner off the index of states, and on the range of events.
const IS_LIVE = raw<SqlBool>`jobs.state || '' in (${raw.join(LIVE_STATES)})`;
const IS_DELIVERED = raw<SqlBool>`jobs.state || '' = 'completed' and coalesce(jobs.result, '') <> 'gone'`;
/** A superseded job with a reason was a dead letter, until a correction closed it. */
const HAS_FAILED = raw<SqlBool>`(jobs.state || '' in ('dead-lettered', 'discarded')
  or jobs.state || '' = 'superseded' and jobs.reason is not null)`;
/** The job is a dead letter whose own event has the content, so that it can be reprocessed without the original. */
const HOLDS_CONTENT = raw<SqlBool>`jobs.state || '' = 'dead-lettered' and events.duplicate_of is null
  and coalesce(events.type, '') <> ${UNSPLIT}`;
/** The job belongs to the awaited event itself, and not to an event that it repeats. */
const IS_OWN = raw<SqlBool>`jobs.event_seq = events.seq`;

export function selectNotes(sql: Sql, source: string, kind: string) {
  return sql
    .selectFrom("notes")
    .select("value")
    .where((row) => row.and({ source, kind }));
}

/** The note's value, as JSON. */
export async function readNote(sql: Sql, source: string, kind: string, key: string): Promise<string | undefined> {
  return (await selectNotes(sql, source, kind).where("key", "=", key).executeTakeFirst())?.value;
}

/** A column for a query of notes. It is not null while any job of the awaited events is live. */
export function liveJob(sql: Sql, source: string) {
  return firstJob(sql, source, IS_LIVE);
}

/** The columns for a query of notes from which `readResults` tells what became of the awaited events. */
export function resultColumns(sql: Sql, source: string) {
  const ofEvent = (seq: string, column: "body" | "file") =>
    sql
      .selectFrom("events as other")
      .select(`other.${column}`)
      .where(raw<SqlBool>`other.seq = ${raw.raw(seq)}`);
  const isSameRow = raw`events.file is null and events.body = ${ofEvent("jobs.event_seq", "body")}`;
  const origin = raw<string>`${ofEvent("jobs.event_seq", "file")}`;
  const file = raw<string | null>`${ofEvent("notes.first_seq", "file")}`;
  return [
    firstJob(sql, source, HAS_FAILED).as("failed"),
    firstJob(sql, source, raw`${IS_DELIVERED} and (${IS_OWN} or ${isSameRow})`).as("received"),
    firstJob(sql, source, raw`${HOLDS_CONTENT} and ${IS_OWN}`).as("deadLetter"),
    firstJob(sql, source, raw`events.file is not null and ${IS_DELIVERED}`, origin).as("deliveredFile"),
    file.as("file"),
  ] as const;
}

/**
 * An event that repeats another counts as received only if the delivered one had the same content. The same key alone
 * does not show that.
 */
export function readResults(
  row: Record<"failed" | "received" | "deadLetter" | "deliveredFile" | "file", string | null>,
): EventResults {
  const [delivered, own] = [row.deliveredFile, row.file].map(
    (file) => file && (JSON.parse(file) as EventFile).snapshot?.hash,
  );
  return {
    hasFailed: row.failed !== null,
    isReceived: row.received !== null || (Boolean(own) && own === delivered),
    isInDeadLetter: row.deadLetter !== null,
  };
}

/**
 * A subquery for `value` of any one job that meets `condition`, or null. It looks at the jobs of each awaited event, or
 * of the first event with the same id. If an event's key was taken, it looks at the job that held the key, and at jobs
 * reprocessed from that.
 */
function firstJob(sql: Sql, source: string, condition: Expression<SqlBool>, value = raw<string>`jobs.state`) {
  const first = raw<number>`coalesce(events.duplicate_of, events.seq)`;
  const awaited = sql
    .selectFrom("events")
    .select(value.as("value"))
    .where(raw<SqlBool>`events.seq between notes.first_seq and notes.last_seq and events.source || '' = ${source}`)
    .where(condition)
    .limit(1);
  const direct = awaited.innerJoin("jobs", (join) => join.on("jobs.event_seq", "=", first));
  const byKey = awaited
    .innerJoin("verdicts", (join) => join.on("verdicts.event_seq", "=", first))
    .innerJoin("jobs as holder", "holder.id", "verdicts.job_id")
    .innerJoin("jobs", (join) =>
      join.onRef("jobs.event_seq", "=", "holder.event_seq").on(raw<SqlBool>`jobs.route || '' = holder.route`),
    );
  return raw<string | null>`coalesce(${direct}, ${byKey})`;
}
