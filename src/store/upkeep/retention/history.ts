// An event goes together with all that is recorded of it, so that a trace is either whole or gone.
import { sql as raw } from "kysely";
import { removeJournals } from "../../effects/journals.ts";
import type { Engine, Sql } from "../../engine.ts";
import { removeFromIndex } from "../../history/search-index.ts";
import { releaseSnapshots } from "../../watching/loose-snapshots.ts";
import { type EventUsage, inTransactionBatches, jobsOf, readEventUsage } from "../payloads.ts";
import type { DeferredRow, Period } from "./walk.ts";

export async function clearHistory(
  engine: Engine,
  seqs: number[],
  period: Period,
  dedupeOf: (source: string) => number,
): Promise<DeferredRow[]> {
  const { sql } = engine;
  const { now, cutoff } = period;
  const events = await readEventUsage(sql, seqs);
  const repeatedAt = await lastDuplicates(sql, seqs);

  function sinceOf(event: EventUsage): number {
    if (event.isNeeded) return now;
    const knownUntil = event.receivedAt + (event.duplicateOf === null ? dedupeOf(event.source) : 0);
    return Math.max(
      event.changedAt,
      // A duplicate is found, and traced, through the first event.
      repeatedAt.get(event.seq) ?? 0,
      cutoff + (knownUntil - now),
    );
  }

  for (const portion of inTransactionBatches(events.filter((event) => sinceOf(event) <= cutoff)))
    await removeEvents(engine, portion);
  return events.map((event) => ({ id: event.seq, since: sinceOf(event) })).filter(({ since }) => since > cutoff);
}

async function lastDuplicates(sql: Sql, seqs: number[]): Promise<Map<number | null, number>> {
  const rows = await sql
    .selectFrom("events")
    .select(({ fn }) => ["duplicate_of", fn.max("received_at").as("at")])
    .where("duplicate_of", "in", seqs)
    .groupBy("duplicate_of")
    .execute();
  return new Map(rows.map((row) => [row.duplicate_of, row.at]));
}

function removeEvents(engine: Engine, events: EventUsage[]): Promise<void> {
  const seqs = events.map(({ seq }) => seq);
  return engine.changeQueue([], async (sql, now) => {
    await markOvertaken(sql, seqs);
    await copyCorrelationIdsToAudit(sql, seqs);
    await releaseKeys(sql, seqs, now);
    await dropEmptyMemories(sql, seqs);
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

/** Without this, an old dead letter could be reprocessed over the newer data of a job that nobody remembers. */
async function markOvertaken(sql: Sql, seqs: number[]): Promise<void> {
  const lanes = sql
    .selectFrom("ended_jobs")
    .select(["route", "lane", raw<number>`max(coalesce(place, id))`.as("place")])
    .where("event_seq", "in", seqs)
    // As expressions, these keep a planner to the index of events.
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

/** The audit log outlasts the jobs, and goes on naming them. */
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

/** A key whose window is still open outlives its job. */
async function releaseKeys(sql: Sql, seqs: number[], now: number): Promise<void> {
  const theirs = sql.selectFrom("ended_jobs").select(["route", "key", "id"]).where("event_seq", "in", seqs);
  const isTheirs = raw<boolean>`(route, key, job_id) in ${theirs}`;
  await sql.deleteFrom("job_keys").where(isTheirs).where("expires_at", "<=", now).execute();
  await sql
    .insertInto("lingering_keys")
    .columns(["expires_at", "route", "key"])
    .expression(sql.selectFrom("job_keys").select(["expires_at", "route", "key"]).where(isTheirs))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** A memory with neither a version nor last values is of no use once the subject's latest job is gone. */
async function dropEmptyMemories(sql: Sql, seqs: number[]): Promise<void> {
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

/** Counts what this statement removed, not what was read before: another node may have come between. */
async function removeJobs(sql: Sql, seqs: number[]): Promise<void> {
  let removed = await sql
    .deleteFrom("ended_jobs")
    .where("event_seq", "in", seqs)
    .returning(["route", "state"])
    .execute();
  for (let group = removed[0]; group; group = removed[0]) {
    const { route, state } = group;
    const others = removed.filter((job) => job.route !== route || job.state !== state);
    await sql
      .updateTable("job_counts")
      .set((row) => ({ count: row("count", "-", removed.length - others.length) }))
      .where((row) => row.and({ route, state }))
      .execute();
    removed = others;
  }
}
