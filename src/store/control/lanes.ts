// Each job is put in its subject's lane, or in none, when it is made. This is for those whose route has changed since.
import { sql as raw } from "kysely";
import type { Engine, Sql } from "../engine.ts";
import { SWEEP_BATCH } from "../queue.ts";

/** Spelt as in the index `jobs_in_lane`, so that a planner knows that it may use that. */
const HOLDS_A_PLACE = raw<boolean>`(state in ('queued', 'processing', 'waiting')
  or state = 'dead-lettered' and reason = 'outcome-unknown')`;

/** Makes a route's open jobs follow its `ordered`, a batch at a time. Says how many had to change. */
export async function alignLanes(engine: Engine, route: string, isOrdered: boolean): Promise<number> {
  let total = 0;
  for (let after = 0; ; ) {
    const ids = await (isOrdered ? outOfLane(engine.sql, route, after) : inLane(engine.sql, route));
    if (ids.length === 0) return total;
    await engine.transact([route], (sql) => (isOrdered ? enterLanes(sql, ids) : leaveLanes(sql, ids)));
    total += ids.length;
    after = Math.max(...ids);
  }
}

/** The oldest first. A job whose event has no subject has no order to keep. */
async function outOfLane(sql: Sql, route: string, after: number): Promise<number[]> {
  const ids: number[] = [];
  for (const state of ["queued", "processing", "waiting", "dead-lettered"] as const) {
    const jobs = await sql
      .selectFrom("jobs")
      .select("id")
      .where((row) => row.and({ route, state }))
      .where("id", ">", after)
      .where("lane", "is", null)
      .where(HOLDS_A_PLACE)
      .where(subjectOfJob(sql), "is not", null)
      .orderBy("id")
      .limit(SWEEP_BATCH)
      .execute();
    ids.push(...jobs.map(({ id }) => id));
  }
  return ids.sort((a, b) => a - b).slice(0, SWEEP_BATCH);
}

export function jobsInLanes(sql: Sql, route: string) {
  return sql.selectFrom("jobs").where("route", "=", route).where("lane", "is not", null).where(HOLDS_A_PLACE);
}

async function inLane(sql: Sql, route: string): Promise<number[]> {
  const some = await jobsInLanes(sql, route).select("id").orderBy("lane").limit(SWEEP_BATCH).execute();
  return some.map(({ id }) => id);
}

/** Setting the state sets off the trigger that unblocks each lane's oldest job. */
async function enterLanes(sql: Sql, ids: number[]): Promise<void> {
  await sql
    .updateTable("jobs")
    .set(({ ref }) => ({ lane: subjectOfJob(sql), blocked: 1, state: ref("state") }))
    .where("id", "in", ids)
    .where("lane", "is", null)
    .execute();
}

async function leaveLanes(sql: Sql, ids: number[]): Promise<void> {
  await sql.updateTable("jobs").set({ lane: null, place: null, blocked: 0 }).where("id", "in", ids).execute();
}

function subjectOfJob(sql: Sql) {
  return sql.selectFrom("events").select("subject").where("seq", "=", raw.ref<number>("event_seq"));
}
