// Retention sweeps each table once, in the order of its ids, which is the order of time. That needs no index on the hot
// tables. A mark says how far a sweep has come. Rows that it had to leave are noted in `retention_deferrals`.

import { sql as raw } from "kysely";
import { DAY_MS } from "../../core/clock.ts";
import { groupBy } from "../../core/collections.ts";
import { type Sql, type StoreBackend, StoreRecords } from "../engine.ts";
import { raiseMark, readMark } from "../marks.ts";
import { type EventUsage, readEventUsage, removeEvents, removePayloads } from "./removal.ts";

/** How many rows are removed at a time. Commits wait for each batch. */
export const REMOVAL_BATCH = 200;

const SWEPT_COLUMNS = {
  events: { id: "seq", at: "received_at" },
  audit: { id: "id", at: "at" },
  effect_history: { id: "id", at: "at" },
} as const;

/** The rows of `audit_jobs` are small, and one decision can have tens of thousands. */
const AUDIT_JOBS_BATCH = 5 * REMOVAL_BATCH;

export interface RetentionPeriod {
  now: number;
  /** A row that has not changed since this time is due for removal. */
  cutoff: number;
}

/** A row that cannot be removed yet. It is looked at again once the cutoff has reached `since`. */
interface DeferredRow {
  id: number;
  since: number;
}

interface RetentionTask {
  name: string;
  table: keyof typeof SWEPT_COLUMNS;
  /**
   * Removes those of the rows that are due, and gives the ones to defer. It may be given the same ids twice, and ids of
   * rows that are gone.
   */
  clear(ids: number[]): Promise<DeferredRow[]>;
}

export interface SubjectCursor {
  route: string;
  subject: string;
}

/** Each method removes one small batch of what is due, and says whether there may be more. */
export class Retention extends StoreRecords {
  payloads(period: RetentionPeriod): Promise<boolean> {
    const clear = (seqs: number[]) => clearPayloads(this.engine, seqs, period);
    return sweepBatch(this.engine, { name: "payloads", table: "events", clear }, period);
  }

  /** `dedupeOf` says for how long a source's event ids have to be known. */
  history(period: RetentionPeriod, dedupeOf: (source: string) => number): Promise<boolean> {
    const clear = (seqs: number[]) => clearHistory(this.engine, seqs, period, dedupeOf);
    return sweepBatch(this.engine, { name: "history", table: "events", clear }, period);
  }

  keys(now: number): Promise<boolean> {
    return clearLingeringKeys(this.engine, now);
  }

  audit(period: RetentionPeriod): Promise<boolean> {
    const clear = (ids: number[]) => clearAudit(this.engine, ids, period);
    return sweepBatch(this.engine, { name: "audit", table: "audit", clear }, period);
  }

  effects(period: RetentionPeriod): Promise<boolean> {
    const clear = (ids: number[]) => clearEffects(this.engine, ids, period);
    return sweepBatch(this.engine, { name: "effects", table: "effect_history", clear }, period);
  }

  /**
   * Subjects are not stored in order of time, so all are looked at in passes. This gives the cursor for the next batch,
   * or undefined at the end of a pass.
   */
  subjects(
    period: RetentionPeriod,
    after: SubjectCursor = { route: "", subject: "" },
  ): Promise<SubjectCursor | undefined> {
    return clearSubjects(this.engine, after, period);
  }
}

async function clearPayloads(
  engine: StoreBackend,
  seqs: number[],
  { now, cutoff }: RetentionPeriod,
): Promise<DeferredRow[]> {
  const events = await readEventUsage(engine.sql, seqs);
  const sinceOf = (event: EventUsage) => (event.isNeeded ? now : event.changedAt);
  const due = events.filter((event) => sinceOf(event) <= cutoff);
  await removePayloads(engine, due, "expired");
  return events.map((event) => ({ id: event.seq, since: sinceOf(event) })).filter(({ since }) => since > cutoff);
}

async function clearHistory(
  engine: StoreBackend,
  seqs: number[],
  { now, cutoff }: RetentionPeriod,
  dedupeOf: (source: string) => number,
): Promise<DeferredRow[]> {
  const events = await readEventUsage(engine.sql, seqs);
  const repeatedAt = await lastDuplicates(engine.sql, seqs);

  function sinceOf(event: EventUsage): number {
    if (event.isNeeded) return now;
    const idNeededUntil = event.receivedAt + (event.duplicateOf === null ? dedupeOf(event.source) : 0);
    return Math.max(
      event.changedAt,
      // A duplicate is found and traced through the first event, which therefore stays as long as its last duplicate.
      repeatedAt.get(event.seq) ?? 0,
      cutoff + (idNeededUntil - now),
    );
  }

  const due = events.filter((event) => sinceOf(event) <= cutoff);
  await removeEvents(engine, due);
  return events.map((event) => ({ id: event.seq, since: sinceOf(event) })).filter(({ since }) => since > cutoff);
}

/** When the last duplicate of each of these events came. */
async function lastDuplicates(sql: Sql, seqs: number[]): Promise<Map<number | null, number>> {
  const rows = await sql
    .selectFrom("events")
    .select(({ fn }) => ["duplicate_of", fn.max("received_at").as("at")])
    .where("duplicate_of", "in", seqs)
    .groupBy("duplicate_of")
    .execute();
  return new Map(rows.map((row) => [row.duplicate_of, row.at]));
}

/** Handles one batch of rows, the deferred ones first, and says whether there may be more. */
async function sweepBatch(engine: StoreBackend, task: RetentionTask, period: RetentionPeriod): Promise<boolean> {
  const mark = `retention/${task.name}`;
  const deferred = await engine.sql
    .selectFrom("retention_deferrals")
    .select(["id", "since"])
    .where("task", "=", task.name)
    .where("since", "<=", period.cutoff)
    .orderBy("since")
    .orderBy("id")
    .limit(REMOVAL_BATCH)
    .execute();
  const fresh = await rowsAfter(engine.sql, mark, task, period, REMOVAL_BATCH - deferred.length);
  if (deferred.length + fresh.length === 0) return false;

  const due = [...deferred, ...fresh].filter(({ since }) => since <= period.cutoff).map(({ id }) => id);
  const toDefer = fresh.filter(({ since }) => since > period.cutoff);
  if (due.length > 0) toDefer.push(...(await task.clear(due)));

  await engine.transact(async (sql) => {
    const [lastDeferred, lastFresh] = [deferred.at(-1), fresh.at(-1)];
    if (lastFresh) await raiseMark(sql, mark, lastFresh.id);
    if (lastDeferred) {
      const seen = raw<boolean>`(since, id) <= (${lastDeferred.since}, ${lastDeferred.id})`;
      await sql.deleteFrom("retention_deferrals").where("task", "=", task.name).where(seen).execute();
    }
    if (toDefer.length === 0) return;
    await sql
      .insertInto("retention_deferrals")
      .values(toDefer.map((row) => ({ task: task.name, ...row })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
  return deferred.length + fresh.length === REMOVAL_BATCH;
}

/**
 * The rows after the task's mark, up to the first that is too young. A row that a wrong clock has dated in the future
 * does not stop the sweep.
 */
async function rowsAfter(
  sql: Sql,
  mark: string,
  { table }: RetentionTask,
  { now, cutoff }: RetentionPeriod,
  limit: number,
) {
  const { id, at } = SWEPT_COLUMNS[table];
  const rows = await sql
    .selectFrom(table)
    .select([raw.ref<number>(id).as("id"), raw.ref<number>(at).as("since")])
    .where(raw.ref(id), ">", (await readMark(sql, mark)) ?? 0)
    .orderBy(raw.ref(id))
    .limit(limit)
    .execute();
  const young = rows.findIndex(({ since }) => since > cutoff && since <= now + DAY_MS);
  return young === -1 ? rows : rows.slice(0, young);
}

/**
 * The id of the table's newest row, which retention must keep: SQLite would give that id again. The row is kept on
 * PostgreSQL too, whose backups are SQLite files.
 */
async function newestId(sql: Sql, table: "audit" | "effects" | "effect_history"): Promise<number> {
  const newest = raw<number | null>`max(id)`;
  return (await sql.selectFrom(table).select(newest.as("id")).executeTakeFirst())?.id ?? 0;
}

/** The `since` for a row that is kept only because it is its table's newest. */
function deferForADay({ now, cutoff }: RetentionPeriod): number {
  return Math.min(now, cutoff + DAY_MS);
}

async function clearAudit(engine: StoreBackend, ids: number[], period: RetentionPeriod): Promise<DeferredRow[]> {
  const newest = await newestId(engine.sql, "audit");
  const due = ids.filter((id) => id !== newest);
  for (let isDone = due.length === 0; !isDone; ) {
    isDone = await engine.transact(async (sql) => {
      const some = sql.selectFrom("audit_jobs").select(["audit_id", "job_id"]).where("audit_id", "in", due);
      const { numDeletedRows } = await sql
        .deleteFrom("audit_jobs")
        .where(raw<boolean>`(audit_id, job_id) in ${some.limit(AUDIT_JOBS_BATCH)}`)
        .executeTakeFirstOrThrow();
      if (Number(numDeletedRows) === AUDIT_JOBS_BATCH) return false;
      await sql.deleteFrom("audit").where("id", "in", due).execute();
      return true;
    });
  }
  return ids.includes(newest) ? [{ id: newest, since: deferForADay(period) }] : [];
}

/**
 * Takes ids of `effect_history`, and removes their effects if those are finished and old. Other effects need not be
 * deferred, since their next change writes a new entry.
 */
async function clearEffects(engine: StoreBackend, ids: number[], period: RetentionPeriod): Promise<DeferredRow[]> {
  const newestEffect = await newestId(engine.sql, "effects");
  const newestEntry = await newestId(engine.sql, "effect_history");
  const effects = engine.sql
    .selectFrom("effect_history as entry")
    .innerJoin("effects", (join) =>
      join.onRef("effects.scope", "=", "entry.scope").onRef("effects.key", "=", "entry.key"),
    )
    .select(["entry.id as entryId", "effects.id"]);
  const lastChanged = await effects.where("entry.id", "=", newestEntry).executeTakeFirst();
  const found = await effects.where("entry.id", "in", ids).execute();
  const isNewest = ({ id }: { id: number }) => id === newestEffect || id === lastChanged?.id;

  const due = found.filter((effect) => !isNewest(effect)).map(({ id }) => id);
  if (due.length > 0) {
    await engine.changeQueue([], async (sql) => {
      // The conditions are checked in the deletion itself, since a failed effect can be claimed again at any moment.
      const removed = await sql
        .deleteFrom("effects")
        .where("id", "in", due)
        .where("status", "<>", "in-progress")
        .where("updated_at", "<=", period.cutoff)
        .returning(["scope", "key"])
        .execute();
      if (removed.length === 0) return;
      const names = raw.join(removed.map(({ scope, key }) => raw`(${scope}, ${key})`));
      await sql
        .deleteFrom("effect_history")
        .where(raw<boolean>`(scope, key) in (select * from (values ${names}) as removed)`)
        .execute();
    });
  }
  return found.filter(isNewest).map(({ entryId }) => ({ id: entryId, since: deferForADay(period) }));
}

/** Removes a batch of the keys that outlived their jobs, and says whether there may be more. */
async function clearLingeringKeys(engine: StoreBackend, now: number): Promise<boolean> {
  const due = engine.sql
    .selectFrom("lingering_keys")
    .select(["route", "key", "expires_at"])
    .where("expires_at", "<=", now)
    .orderBy(raw`expires_at, route, key`);
  const keys = await due.limit(REMOVAL_BATCH).execute();
  if (keys.length === 0) return false;

  const rows = raw.join(
    keys.map(({ expires_at, route, key }) => raw`(cast(${expires_at} as bigint), ${route}, ${key})`),
  );
  const isListed = raw<boolean>`(expires_at, route, key) in (select * from (values ${rows}) as listed)`;
  await engine.changeQueue([], async (sql) => {
    // A key that a new job has taken since runs out later, and so does not match.
    await sql.deleteFrom("job_keys").where(isListed).execute();
    await sql.deleteFrom("lingering_keys").where(isListed).execute();
  });
  return keys.length === REMOVAL_BATCH;
}

/** Forgets the idle subjects in one batch. Gives the cursor for the next batch, unless this was the last. */
async function clearSubjects(
  engine: StoreBackend,
  after: SubjectCursor,
  { now, cutoff }: RetentionPeriod,
): Promise<SubjectCursor | undefined> {
  const isAfter = raw<boolean>`(route, subject) > (${after.route}, ${after.subject})`;
  const rows = await engine.sql
    .selectFrom("subjects")
    .select(["route", "subject", "waiting_since"])
    .where(isAfter)
    .orderBy(raw`route, subject`)
    .limit(REMOVAL_BATCH)
    .execute();

  const idle = rows.filter((row) => (row.waiting_since ?? cutoff) <= cutoff);
  for (const [route, ofRoute] of groupBy(idle, (row) => row.route)) {
    const names = ofRoute.map((row) => row.subject);
    const isListed = raw<boolean>`route = ${route} and subject in (${raw.join(names)})`;
    await engine.changeQueue([], async (sql) => {
      // A subject that has never made a job has no time stored, so its retention period begins now.
      await sql
        .updateTable("subjects")
        .set({ waiting_since: now })
        .where(isListed)
        .where("waiting_since", "is", null)
        .execute();
      await sql
        .deleteFrom("subjects")
        .where(isListed)
        .where("waiting_since", "<=", cutoff)
        .where(({ not, exists, selectFrom }) =>
          not(exists(selectFrom("open_jobs").select("id").whereRef("id", "=", "job_id"))),
        )
        .execute();
    });
  }
  return rows.length === REMOVAL_BATCH ? rows.at(-1) : undefined;
}
