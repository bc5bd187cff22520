// Removing payloads, for retention and erasure alike.
import { sql as raw } from "kysely";
import { UNRESOLVED_STATES } from "../../core/job.ts";
import { removeJournals } from "../effects/journals.ts";
import type { Engine, Sql } from "../engine.ts";
import type { PayloadRemoval } from "../schema/index.ts";
import { snapshotIdOf, snapshotsBeingSplit } from "../watching/files.ts";
import { releaseSnapshots } from "../watching/loose-snapshots.ts";

/** SQLite overwrites what it removes, and commits wait for that. */
const BYTES_PER_TRANSACTION = 2 * 2 ** 20;
/** Removing the rows of one job takes about as long as overwriting this much. */
const BYTES_PER_JOB = 2 ** 10;
const EMPTY_BODY = Buffer.alloc(0);

export type EventUsage = Awaited<ReturnType<typeof readEventUsage>>[number];

/** Only a dead letter gets a successor, so an event that is read as resolved stays so, and needs no lock. */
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

export function* inTransactionBatches(events: EventUsage[]): Generator<EventUsage[]> {
  let portion: EventUsage[] = [];
  let bytes = 0;
  for (const event of events) {
    portion.push(event);
    bytes += event.bytes + event.jobs.length * BYTES_PER_JOB;
    if (bytes < BYTES_PER_TRANSACTION) continue;
    yield portion;
    portion = [];
    bytes = 0;
  }
  if (portion.length > 0) yield portion;
}

/** For events that are not needed, all of whose jobs have ended. */
export const jobsOf = (sql: Sql, seqs: number[]) =>
  sql.selectFrom("ended_jobs").select("id").where("event_seq", "in", seqs);

/** The events must not be needed. */
export async function removePayloads(engine: Engine, events: EventUsage[], fate: PayloadRemoval): Promise<void> {
  for (const portion of inTransactionBatches(events.filter(({ gone }) => gone === null))) {
    const seqs = portion.map(({ seq }) => seq);
    await engine.changeQueue([], async (sql, now) => {
      await releaseSnapshots(sql, seqs, now);
      await sql
        .updateTable("events")
        .set({ body: EMPTY_BODY, headers: "{}", queries: "{}", file: null, payload_gone: fate, payload_gone_at: now })
        .where("seq", "in", seqs)
        .execute();
      // Not null, so that the job still shows as corrected.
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
