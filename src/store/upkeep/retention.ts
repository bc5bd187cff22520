// Each retention task passes over a table's rows once, in the order of their ids, which is the order of time. So the
// busiest tables need no index of times. A mark says how far the task has come. Rows that it cannot remove yet are
// "deferred": they are put in `retention_deferrals`, to be looked at again.

import { sql as raw } from "kysely";
import { DAY_MS } from "../../core/clock.ts";
import { groupBy } from "../../core/collections.ts";
import { type Sql, type StoreBackend, StoreRecords } from "../backend.ts";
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

/** A row that cannot be removed yet. It is looked at again once a retention period has passed from `since`. */
interface DeferredRow {
  id: number;
  since: number;
}

interface RetentionTask {
  name: string;
  table: keyof typeof SWEPT_COLUMNS;
  /**
   * Removes those of the rows that are due, and gives the ones to look at again later. It may be given the same ids
   * twice, and ids of rows that are gone.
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
    const clear = (seqs: number[]) => clearPayloads(this.backend, seqs, period);
    return sweepBatch(this.backend, { name: "payloads", table: "events", clear }, period);
  }

  /** `dedupeOf` says for how long a source's event ids have to be known. */
  history(period: RetentionPeriod, dedupeOf: (source: string) => number): Promise<boolean> {
    const clear = (seqs: number[]) => clearHistory(this.backend, seqs, period, dedupeOf);
    return sweepBatch(this.backend, { name: "history", table: "events", clear }, period);
  }

  keys(now: number): Promise<boolean> {
    return clearLingeringKeys(this.backend, now);
  }

  audit(period: RetentionPeriod): Promise<boolean> {
    const clear = (ids: number[]) => clearAudit(this.backend, ids, period);
    return sweepBatch(this.backend, { name: "audit", table: "audit", clear }, period);
  }

  effects(period: RetentionPeriod): Promise<boolean> {
    const clear = (ids: number[]) => clearEffects(this.backend, ids, period);
    return sweepBatch(this.backend, { name: "effects", table: "effect_history", clear }, period);
  }

  /**
   * Subjects are not stored in order of time, so each pass looks at all of them. This gives the cursor for the next
   * batch, or undefined at the end of a pass.
   */
  subjects(
    period: RetentionPeriod,
    after: SubjectCursor = { route: "", subject: "" },
  ): Promise<SubjectCursor | undefined> {
    return clearSubjects(this.backend, after, period);
  }
}

async function clearPayloads(
  backend: StoreBackend,
  seqs: number[],
  { now, cutoff }: RetentionPeriod,
): Promise<DeferredRow[]> {
  const events = await readEventUsage(backend.sql, seqs);
  const sinceOf = (event: EventUsage) => (event.isNeeded ? now : event.changedAt);
  const due = events.filter((event) => sinceOf(event) <= cutoff);
  await removePayloads(backend, due, "expired");
  return events.map((event) => ({ id: event.seq, since: sinceOf(event) })).filter(({ since }) => since > cutoff);
}

async function clearHistory(
  backend: StoreBackend,
  seqs: number[],
  { now, cutoff }: RetentionPeriod,
  dedupeOf: (source: string) => number,
): Promise<DeferredRow[]> {
  const events = await readEventUsage(backend.sql, seqs);
  const repeatedAt = await lastDuplicates(backend.sql, seqs);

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
  await removeEvents(backend, due);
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

/**
 * Runs the task on one batch, and says whether there may be more. The batch takes the rows that were put off in
 * `retention_deferrals` and are now due, and then the rows after the task's mark.
 */
async function sweepBatch(backend: StoreBackend, task: RetentionTask, period: RetentionPeriod): Promise<boolean> {
  const mark = `retention/${task.name}`;
  const deferred = await backend.sql
    .selectFrom("retention_deferrals")
    .select(["id", "since"])
    .where("task", "=", task.name)
    .where("since", "<=", period.cutoff)
    .orderBy("since")
    .orderBy("id")
    .limit(REMOVAL_BATCH)
    .execute();
  const fresh = await rowsAfter(backend.sql, mark, task, period, REMOVAL_BATCH - deferred.length);
  if (deferred.length + fresh.length === 0) return false;

  const due = [...deferred, ...fresh].filter(({ since }) => since <= period.cutoff).map(({ id }) => id);
  const toDefer = fresh.filter(({ since }) => since > period.cutoff);
  if (due.length > 0) toDefer.push(...(await task.clear(due)));

  await backend.transact(async (sql) => {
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
 * The rows after the task's mark, up to the first that is too young to remove. A row dated more than a day ahead, by a
 * wrong clock, is included, so that it does not hold up the rows after it.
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
 * The id of the table's newest row, which retention must keep, or SQLite would use that id again. The row is kept on
 * PostgreSQL too, whose backups are SQLite files.
 */
async function newestId(sql: Sql, table: "audit" | "effects" | "effect_history"): Promise<number> {
  const newest = raw<number | null>`max(id)`;
  return (await sql.selectFrom(table).select(newest.as("id")).executeTakeFirst())?.id ?? 0;
}

/**
 * The `since` with which a row is looked at again within a day. It is for a row that is kept only because it is its
 * table's newest.
 */
function deferForADay({ now, cutoff }: RetentionPeriod): number {
  return Math.min(now, cutoff + DAY_MS);
}

async function clearAudit(backend: StoreBackend, ids: number[], period: RetentionPeriod): Promise<DeferredRow[]> {
  const newest = await newestId(backend.sql, "audit");
  const due = ids.filter((id) => id !== newest);
  for (let isDone = due.length === 0; !isDone; ) {
    isDone = await backend.transact(async (sql) => {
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
 * Takes ids of `effect_history`, and removes those entries' effects if they are finished and old. The other effects
 * need no reminder to look again: an unfinished or recent effect has, or will have, a later entry.
 */
async function clearEffects(backend: StoreBackend, ids: number[], period: RetentionPeriod): Promise<DeferredRow[]> {
  const newestEffect = await newestId(backend.sql, "effects");
  const newestEntry = await newestId(backend.sql, "effect_history");
  const effects = backend.sql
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
    await backend.changeQueue([], async (sql) => {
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
async function clearLingeringKeys(backend: StoreBackend, now: number): Promise<boolean> {
  const due = backend.sql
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
  await backend.changeQueue([], async (sql) => {
    // If a new job has taken a key meanwhile, its row has a later `expires_at`, and so is not deleted.
    await sql.deleteFrom("job_keys").where(isListed).execute();
    await sql.deleteFrom("lingering_keys").where(isListed).execute();
  });
  return keys.length === REMOVAL_BATCH;
}

/**
 * Deletes what routes have stored of subjects that made no job during the retention period, one batch at a time. Gives
 * the cursor for the next batch, unless this was the last.
 */
async function clearSubjects(
  backend: StoreBackend,
  after: SubjectCursor,
  { now, cutoff }: RetentionPeriod,
): Promise<SubjectCursor | undefined> {
  const isAfter = raw<boolean>`(route, subject) > (${after.route}, ${after.subject})`;
  const rows = await backend.sql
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
    await backend.changeQueue([], async (sql) => {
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
