// Each job is put in its subject's lane, or in none, when it is made. This is for those whose route has changed since.

import { sql as raw } from "kysely";
import { UNRESOLVED_STATES } from "../../core/job.ts";
import type { Engine, Sql } from "../engine.ts";
import { SWEEP_BATCH } from "../queue.ts";

/** Spelt as in the index `jobs_in_lane`, so that a planner knows that it may use that. */
const HOLDS_A_PLACE = raw<boolean>`(state in ('queued', 'processing', 'waiting')
  or state = 'dead-lettered' and reason = 'outcome-unknown')`;

interface JobOfSubject {
  id: number;
  subject: string | null;
}

/** Makes a route's open jobs follow its `ordered`, a batch at a time. Says how many had to change. */
export async function alignLanes(engine: Engine, route: string, isOrdered: boolean): Promise<number> {
  let total = 0;
  for (let after = 0; ; ) {
    const jobs = await (isOrdered ? outOfLane(engine.sql, route, after) : inLane(engine.sql, route));
    if (jobs.length === 0) return total;
    const changes = jobs.map(({ id, subject }) => ({
      id,
      to: isOrdered ? { lane: subject, blocked: 1 } : { lane: null, place: null, blocked: 0 },
    }));
    await engine.changeQueue([route], (_sql, _now, run) => run("changeJobs", changes));
    total += jobs.length;
    after = Math.max(...jobs.map(({ id }) => id));
  }
}

/** The oldest first. A job whose event has no subject has no order to keep. */
async function outOfLane(sql: Sql, route: string, after: number): Promise<JobOfSubject[]> {
  const jobs: JobOfSubject[] = [];
  for (const state of UNRESOLVED_STATES) {
    const some = await sql
      .selectFrom("open_jobs")
      .select(["id", subjectOfJob(sql).as("subject")])
      .where((row) => row.and({ route, state }))
      .where("id", ">", after)
      .where("lane", "is", null)
      .where(HOLDS_A_PLACE)
      .where(subjectOfJob(sql), "is not", null)
      .orderBy("id")
      .limit(SWEEP_BATCH)
      .execute();
    jobs.push(...some);
  }
  return jobs.sort((a, b) => a.id - b.id).slice(0, SWEEP_BATCH);
}

export function jobsInLanes(sql: Sql, route: string) {
  return sql.selectFrom("open_jobs").where("route", "=", route).where("lane", "is not", null).where(HOLDS_A_PLACE);
}

function inLane(sql: Sql, route: string): Promise<JobOfSubject[]> {
  return jobsInLanes(sql, route).select(["id", "lane as subject"]).orderBy("lane").limit(SWEEP_BATCH).execute();
}

function subjectOfJob(sql: Sql) {
  return sql.selectFrom("events").select("subject").where("seq", "=", raw.ref<number>("event_seq"));
}
