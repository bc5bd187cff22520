// Removes the payloads of events, or events with all of their history. Retention and erasure both use it.

import { sql as raw } from "kysely";
import { groupBy } from "../../core/collections.ts";
import { UNRESOLVED_STATES } from "../../core/job.ts";
import type { Sql, StoreBackend } from "../backend.ts";
import { inBatchesBySize } from "../batches.ts";
import { removeJournals } from "../effects.ts";
import { removeFromIndex } from "../history/search.ts";
import type { PayloadRemoval } from "../schema/index.ts";
import { releaseSnapshots, snapshotIdOf, snapshotsBeingSplit } from "../watching/files.ts";

/**
 * SQLite overwrites the bytes that it deletes, and commits wait for that, so one transaction removes only this much.
 */
const BYTES_PER_TRANSACTION = 2 * 2 ** 20;
/** Removing the rows of one job takes about as long as overwriting this many bytes. */
const BYTES_PER_JOB = 2 ** 10;
const EMPTY_BODY = Buffer.alloc(0);

export type EventUsage = Awaited<ReturnType<typeof readEventUsage>>[number];

/**
 * Reads each event with its jobs, its size, and whether anything still needs it. No lock is needed: an event gets a new
 * job only from a dead letter, so one whose jobs have all ended is never needed again.
 */
export async function readEventUsage(sql: Sql, seqs: number[]) {
  const events = await sql
    .selectFrom("events")
    .select(["seq", "source", "received_at as receivedAt", "duplicate_of as duplicateOf", "payload_gone as gone"])
    .select(["type", "file", raw<number>`length(body)`.as("bytes")])
    .where("seq", "in", seqs)
    .orderBy("seq")
    .execute();
  const bytesIn = (table: "corrections" | "replies") =>
    raw`coalesce(${sql.selectFrom(table).select(raw`length(body)`.as("bytes")).where(raw<boolean>`job_id = jobs.id`)}, 0)`;
  const allJobs = await sql
    .selectFrom("jobs")
    .select(["id", "event_seq", "route", "state", "updated_at"])
    .select(raw<number>`${bytesIn("corrections")} + ${bytesIn("replies")}`.as("bytes"))
    .where("event_seq", "in", seqs)
    .execute();
  const sourcesOfFiles = events.filter(({ file }) => file !== null).map(({ source }) => source);
  const beingSplit = await snapshotsBeingSplit(sql, sourcesOfFiles);
  return events.map(({ file, ...event }) => {
    const jobs = allJobs.filter((job) => job.event_seq === event.seq);
    const unresolved = jobs.filter((job) => UNRESOLVED_STATES.includes(job.state));
    const snapshotId = snapshotIdOf(file);
    const isBeingSplit = snapshotId !== undefined && beingSplit.has(snapshotId);
    return {
      ...event,
      jobs,
      unresolved,
      snapshotId,
      isBeingSplit,
      isNeeded: isBeingSplit || unresolved.length > 0,
      bytes: jobs.reduce((sum, job) => sum + job.bytes, event.bytes),
      changedAt: Math.max(event.receivedAt, ...jobs.map((job) => job.updated_at)),
    };
  });
}

/**
 * Empties the payloads of these events, which must no longer be needed. Also removes their jobs' corrected bodies,
 * journals, replies and excerpts of replies.
 */
export async function removePayloads(
  backend: StoreBackend,
  events: EventUsage[],
  cause: PayloadRemoval,
): Promise<void> {
  for (const batch of inTransactions(events.filter(({ gone }) => gone === null))) {
    const seqs = batch.map(({ seq }) => seq);
    await backend.changeQueue([], async (sql, now) => {
      await releaseSnapshots(sql, seqs, now);
      await sql
        .updateTable("events")
        .set({ body: EMPTY_BODY, headers: "{}", queries: "{}", file: null, payload_gone: cause, payload_gone_at: now })
        .where("seq", "in", seqs)
        .execute();
      // A correction is emptied, not deleted, so that the job still shows as corrected.
      await sql.updateTable("corrections").set({ body: EMPTY_BODY }).where("job_id", "in", jobsOf(sql, seqs)).execute();
      await sql
        .updateTable("attempts")
        .set({ excerpt: null })
        .where("job_id", "in", jobsOf(sql, seqs))
        .where("excerpt", "is not", null)
        .execute();
      await removeJournals(sql, seqs);
      await sql.deleteFrom("replies").where("job_id", "in", jobsOf(sql, seqs)).execute();
    });
  }
}

/** Removes events that are not needed, each with all that is recorded of it, so that a trace is either whole or gone. */
export async function removeEvents(backend: StoreBackend, events: EventUsage[]): Promise<void> {
  for (const batch of inTransactions(events)) {
    const seqs = batch.map(({ seq }) => seq);
    await backend.changeQueue([], async (sql, now) => {
      await markOvertaken(sql, seqs);
      await copyCorrelationIdsToAudit(sql, seqs);
      await releaseKeys(sql, seqs, now);
      await deleteEmptySubjects(sql, seqs);
      for (const table of ["attempts", "callbacks", "replies", "corrections"] as const) {
        await sql.deleteFrom(table).where("job_id", "in", jobsOf(sql, seqs)).execute();
      }
      for (const table of ["verdicts", "reply_links"] as const) {
        await sql.deleteFrom(table).where("event_seq", "in", seqs).execute();
      }
      await removeJournals(sql, seqs);
      await removeFromIndex(sql, seqs);
      await removeJobs(sql, seqs);
      await releaseSnapshots(sql, seqs, now);
      await sql.deleteFrom("events").where("seq", "in", seqs).execute();
    });
  }
}

function inTransactions(events: EventUsage[]): Generator<EventUsage[]> {
  return inBatchesBySize(
    events,
    { bytes: BYTES_PER_TRANSACTION },
    ({ bytes, jobs }) => bytes + jobs.length * BYTES_PER_JOB,
  );
}

/** The ids of the events' jobs, all of which must have ended. */
function jobsOf(sql: Sql, seqs: number[]) {
  return sql.selectFrom("ended_jobs").select("id").where("event_seq", "in", seqs);
}

/**
 * Sets `overtaken` on the open jobs that come before these events' completed jobs in a lane. Once the completed jobs
 * are removed, nothing else would keep an old dead letter from being reprocessed over their newer data.
 */
async function markOvertaken(sql: Sql, seqs: number[]): Promise<void> {
  const lanes = sql
    .selectFrom("ended_jobs")
    .select(["route", "lane", raw<number>`max(coalesce(place, id))`.as("place")])
    .where("event_seq", "in", seqs)
    // `|| ''` keeps the planner off the indexes of lanes and states, and on the index of events.
    .where(raw<boolean>`lane || '' is not null and state || '' = 'completed' and attempts > 0`)
    .groupBy(["route", "lane"]);
  const earlier = sql
    .selectFrom(lanes.as("later"))
    .innerJoin("open_jobs as earlier", (join) =>
      join.onRef("earlier.route", "=", "later.route").onRef("earlier.lane", "=", "later.lane"),
    )
    .select("earlier.id")
    .where(raw<boolean>`coalesce(earlier.place, earlier.id) < later.place and earlier.overtaken is null`);
  await sql.updateTable("open_jobs").set({ overtaken: 1 }).where("id", "in", earlier).execute();
}

/** The audit log outlasts the jobs, and then identifies each job by its event's correlation id. */
async function copyCorrelationIdsToAudit(sql: Sql, seqs: number[]): Promise<void> {
  await sql
    .updateTable("audit_jobs")
    .set((row) => ({
      correlation_id: row
        .selectFrom("ended_jobs")
        .innerJoin("events", "seq", "event_seq")
        .select("events.correlation_id")
        .whereRef("ended_jobs.id", "=", "audit_jobs.job_id"),
    }))
    .where("job_id", "in", jobsOf(sql, seqs))
    .execute();
}

/**
 * Deletes the jobs' expired keys. A key that has not expired outlives its job, and is added to `lingering_keys`, so
 * that `Retention.keys` deletes it later.
 */
async function releaseKeys(sql: Sql, seqs: number[], now: number): Promise<void> {
  const keys = sql.selectFrom("ended_jobs").select(["route", "key", "id"]).where("event_seq", "in", seqs);
  const belongsToRemoved = raw<boolean>`(route, key, job_id) in ${keys}`;
  await sql.deleteFrom("job_keys").where(belongsToRemoved).where("expires_at", "<=", now).execute();
  await sql
    .insertInto("lingering_keys")
    .columns(["expires_at", "route", "key"])
    .expression(sql.selectFrom("job_keys").select(["expires_at", "route", "key"]).where(belongsToRemoved))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** A subject's row with neither a version nor last values is of no use once the subject's latest job is gone. */
async function deleteEmptySubjects(sql: Sql, seqs: number[]): Promise<void> {
  const on = (table: "ended_jobs" | "verdicts") =>
    sql.selectFrom(table).innerJoin("events", "seq", "event_seq").select(["route", "subject"]).where("seq", "in", seqs);
  for (const table of ["ended_jobs", "verdicts"] as const) {
    await sql
      .deleteFrom("subjects")
      .where(raw<boolean>`(route, subject) in ${on(table)}`)
      .where("version", "is", null)
      .where("last_values", "is", null)
      .where((row) => row("job_id", "is", null).or("job_id", "in", jobsOf(sql, seqs)))
      .execute();
  }
}

/**
 * Deletes the events' jobs. The counters are lowered by the rows that were really deleted, since another node may have
 * removed some already.
 */
async function removeJobs(sql: Sql, seqs: number[]): Promise<void> {
  const removed = await sql
    .deleteFrom("ended_jobs")
    .where("event_seq", "in", seqs)
    .returning(["route", "state"])
    .execute();
  for (const [route, jobs] of groupBy(removed, (job) => job.route)) {
    for (const [state, { length }] of groupBy(jobs, (job) => job.state)) {
      await sql
        .updateTable("job_counts")
        .set((row) => ({ count: row("count", "-", length) }))
        .where((row) => row.and({ route, state }))
        .execute();
    }
  }
}
