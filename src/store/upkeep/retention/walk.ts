// Retention goes through each table once, in the order of its ids, which is the order of time. That needs no index
// on the hot tables. A mark says how far it has come, and what it had to leave on the way is noted in `put_off`.
import { sql as raw } from "kysely";
import { DAY_MS } from "../../../core/time-units.ts";
import type { Engine, Sql } from "../../engine.ts";
import { raiseMark } from "../../monitoring/marks.ts";

/** Commits wait while one batch is removed. */
export const BATCH = 200;

export interface Period {
  now: number;
  /** What has lain untouched since this time, or longer, is due. */
  cutoff: number;
}

/** A row that stays. `since` is after the cutoff, and the row is looked at again once the cutoff has reached it. */
export interface DeferredRow {
  id: number;
  since: number;
}

const SWEPT_COLUMNS = {
  events: { id: "seq", at: "received_at" },
  audit: { id: "id", at: "at" },
  effect_history: { id: "id", at: "at" },
} as const;

export interface RetentionTask {
  name: string;
  table: keyof typeof SWEPT_COLUMNS;
  /** Removes what is due of these rows. It may be given the same ones again, and ones that are gone. */
  clear(ids: number[]): Promise<DeferredRow[]>;
}

/** Takes one batch, and says whether there may be more. */
export async function sweepBatch(engine: Engine, walk: RetentionTask, period: Period): Promise<boolean> {
  const mark = `retention/${walk.name}`;
  const putOff = await engine.sql
    .selectFrom("put_off")
    .select(["id", "since"])
    .where("walk", "=", walk.name)
    .where("since", "<=", period.cutoff)
    .orderBy("since")
    .orderBy("id")
    .limit(BATCH)
    .execute();
  const fresh = await rowsAfter(engine.sql, mark, walk, period, BATCH - putOff.length);
  if (putOff.length + fresh.length === 0) return false;

  const due = [...putOff, ...fresh].filter(({ since }) => since <= period.cutoff).map(({ id }) => id);
  const held = fresh.filter(({ since }) => since > period.cutoff);
  if (due.length > 0) held.push(...(await walk.clear(due)));

  await engine.transact(async (sql) => {
    const [lastPutOff, lastFresh] = [putOff.at(-1), fresh.at(-1)];
    if (lastFresh) await raiseMark(sql, mark, lastFresh.id);
    if (lastPutOff) {
      const seen = raw<boolean>`(since, id) <= (${lastPutOff.since}, ${lastPutOff.id})`;
      await sql.deleteFrom("put_off").where("walk", "=", walk.name).where(seen).execute();
    }
    if (held.length === 0) return;
    await sql
      .insertInto("put_off")
      .values(held.map((row) => ({ walk: walk.name, ...row })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
  return putOff.length + fresh.length === BATCH;
}

/** Up to the first row that is too young. One that a wrong clock has dated in the future does not end the walk. */
async function rowsAfter(sql: Sql, mark: string, { table }: RetentionTask, { now, cutoff }: Period, limit: number) {
  const { id, at } = SWEPT_COLUMNS[table];
  const reached = await sql.selectFrom("marks").select("value").where("name", "=", mark).executeTakeFirst();
  const rows = await sql
    .selectFrom(table)
    .select([raw.ref<number>(id).as("id"), raw.ref<number>(at).as("since")])
    .where(raw.ref(id), ">", reached?.value ?? 0)
    .orderBy(raw.ref(id))
    .limit(limit)
    .execute();
  const young = rows.findIndex(({ since }) => since > cutoff && since <= now + DAY_MS);
  return young === -1 ? rows : rows.slice(0, young);
}

/**
 * SQLite numbers a row after the highest that is there, so that one stays until it has a successor. PostgreSQL keeps
 * it as well, since its backups are SQLite files.
 */
export async function newestId(sql: Sql, table: "audit" | "effects" | "effect_history"): Promise<number> {
  const newest = raw<number | null>`max(id)`;
  return (await sql.selectFrom(table).select(newest.as("id")).executeTakeFirst())?.id ?? 0;
}

/** The `since` of a row that only waits for a successor. */
export const deferForADay = ({ now, cutoff }: Period): number => Math.min(now, cutoff + DAY_MS);
