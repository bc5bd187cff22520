// What is stored for each route: its job counts, the nodes that serve it, its lanes and its subscriber.

import { sql as raw } from "kysely";
import { type JobState, UNRESOLVED_STATES } from "../../core/job.ts";
import type { JobsEnded } from "../../core/observer.ts";
import { type Sql, StoreRecords } from "../backend.ts";
import { writeAuditEntry } from "../history/audit.ts";
import { SWEEP_BATCH } from "../queue.ts";
import { JOB_SQL, type Tables } from "../schema/index.ts";

/** The dead letter that a removed route's job becomes, by the job's state. */
const RETIREMENTS = [
  { state: "queued", reason: "route-removed", detail: "Its route is no longer in the configuration." },
  { state: "processing", reason: "outcome-unknown", detail: "Its route was removed with a call unanswered." },
  { state: "waiting", reason: "outcome-unknown", detail: "Its route was removed while it waited for its outcome." },
] as const;

const RETIRED = { state: "dead-lettered", due_at: null, wait: null, lease_token: null, holder: null } as const;

const OCCUPIES_LANE = raw.raw<boolean>(JOB_SQL.occupiesLane);

interface JobCount {
  route: string;
  state: JobState;
  count: number;
}

interface JobOfSubject {
  id: number;
  subject: string | null;
}

export type Subscriber = Tables["subscribers"];

export class RouteRecords extends StoreRecords {
  /** How many jobs each route has in each state, read from counters. */
  counts(): Promise<JobCount[]> {
    return this.sql.selectFrom("job_counts").selectAll().where("count", ">", 0).orderBy("route").execute();
  }

  /** Records that this node's configuration has these routes. */
  async serve(routes: string[]): Promise<void> {
    if (routes.length === 0) return;
    await this.backend.changeQueue([], (sql, now) =>
      sql
        .insertInto("routes")
        .values(routes.map((name) => ({ name, served_at: now })))
        .onConflict((conflict) => conflict.column("name").doUpdateSet({ served_at: now }))
        .execute(),
    );
  }

  /** The routes that some node has passed to `serve` within this time. */
  async servedWithin(ms: number): Promise<string[]> {
    const routes = await this.backend.transact((sql, now) =>
      sql
        .selectFrom("routes")
        .select("name")
        .where("served_at", ">", now - ms)
        .execute(),
    );
    return routes.map((route) => route.name);
  }

  /**
   * A job's lane is set when the job is made. After a route's `ordered` setting has changed, this puts its open jobs
   * into lanes or takes them out, a batch at a time. Says how many jobs it changed.
   */
  async alignLanes(route: string, isOrdered: boolean): Promise<number> {
    const { sql } = this;
    let total = 0;
    for (let after = 0; ; ) {
      const jobs = await (isOrdered ? batchMissingLane(sql, route, after) : batchInLanes(sql, route));
      if (jobs.length === 0) return total;
      const changes = jobs.map(({ id, subject }) => ({
        id,
        to: isOrdered ? { lane: subject, blocked: 1 } : { lane: null, place: null, blocked: 0 },
      }));
      await this.backend.changeQueue([route], (_sql, _now, run) => run("changeJobs", changes));
      total += jobs.length;
      after = Math.max(...jobs.map(({ id }) => id));
    }
  }

  /**
   * Dead-letters the queued, processing and waiting jobs of a route that is no longer configured, and says how many
   * there were.
   */
  async retire(route: string, onBatch?: (ended: JobsEnded) => void): Promise<number> {
    let total = 0;
    for (const { state, ...cause } of RETIREMENTS) {
      // A batch at a time, so that a long backlog holds up no other route's commits.
      for (let count = SWEEP_BATCH; count === SWEEP_BATCH; total += count) {
        count = await this.backend.changeQueue([route], async (sql, now, run) => {
          const jobs = sql
            .selectFrom("open_jobs")
            .select("id")
            .where((job) => job.and({ route, state }));
          const to = { ...cause, ...RETIRED, updated_at: now };
          const changes = (await jobs.limit(SWEEP_BATCH).execute()).map(({ id }) => ({ id, to }));
          return run("changeJobs", changes);
        });
        if (count > 0) onBatch?.({ as: cause.reason, count });
      }
    }
    return total;
  }
}

export function jobsInLanes(sql: Sql, route: string) {
  return sql.selectFrom("open_jobs").where("route", "=", route).where("lane", "is not", null).where(OCCUPIES_LANE);
}

/** A subscriber is a flow that has registered its URL to be sent a route's jobs. A route has at most one. */
export class SubscriberRecords extends StoreRecords {
  find(route: string): Promise<Subscriber | undefined> {
    return this.sql.selectFrom("subscribers").selectAll().where("route", "=", route).executeTakeFirst();
  }

  list(): Promise<Subscriber[]> {
    return this.sql.selectFrom("subscribers").selectAll().orderBy("route").execute();
  }

  /**
   * Stores the subscriber, unless the route has one for which `shouldKeep` is true. Gives the subscriber that the route then
   * has.
   */
  offer(offered: Omit<Subscriber, "since">, shouldKeep: (present: Subscriber) => boolean): Promise<Subscriber> {
    const { route, actor } = offered;
    return this.backend.changeQueue([route], async (sql, now) => {
      const present = await sql.selectFrom("subscribers").selectAll().where("route", "=", route).executeTakeFirst();
      if (present && shouldKeep(present)) return present;
      const subscriber = { ...offered, since: now };
      await sql
        .insertInto("subscribers")
        .values(subscriber)
        .onConflict((conflict) => conflict.column("route").doUpdateSet(subscriber))
        .execute();
      await writeAuditEntry(sql, now, { actor, action: "subscribe", reason: "", selection: { route } });
      return subscriber;
    });
  }

  remove(id: string, actor: string): Promise<void> {
    return this.backend.transact(async (sql, now) => {
      const gone = await sql.deleteFrom("subscribers").where("id", "=", id).returning("route").executeTakeFirst();
      if (gone) await writeAuditEntry(sql, now, { actor, action: "unsubscribe", reason: "", selection: gone });
    });
  }
}

/**
 * A batch of the jobs that belong in a lane and are in none, oldest first. A job whose event has no subject needs no
 * lane.
 */
async function batchMissingLane(sql: Sql, route: string, after: number): Promise<JobOfSubject[]> {
  const jobs: JobOfSubject[] = [];
  for (const state of UNRESOLVED_STATES) {
    const some = await sql
      .selectFrom("open_jobs")
      .select(["id", subjectOfJob(sql).as("subject")])
      .where((row) => row.and({ route, state }))
      .where("id", ">", after)
      .where("lane", "is", null)
      .where(OCCUPIES_LANE)
      .where(subjectOfJob(sql), "is not", null)
      .orderBy("id")
      .limit(SWEEP_BATCH)
      .execute();
    jobs.push(...some);
  }
  return jobs.sort((a, b) => a.id - b.id).slice(0, SWEEP_BATCH);
}

function batchInLanes(sql: Sql, route: string): Promise<JobOfSubject[]> {
  return jobsInLanes(sql, route).select(["id", "lane as subject"]).orderBy("lane").limit(SWEEP_BATCH).execute();
}

function subjectOfJob(sql: Sql) {
  return sql.selectFrom("events").select("subject").where("seq", "=", raw.ref<number>("event_seq"));
}
