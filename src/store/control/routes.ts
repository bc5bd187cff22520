import type { JobState } from "../../core/job.ts";
import type { JobsEnded } from "../../core/observer.ts";
import type { Engine } from "../engine.ts";
import { SWEEP_BATCH } from "../queue.ts";
import { alignLanes } from "./lanes.ts";

export interface JobCount {
  route: string;
  state: JobState;
  count: number;
}

const RETIREMENTS = [
  { state: "queued", reason: "route-removed", detail: "Its route is no longer in the configuration." },
  { state: "processing", reason: "outcome-unknown", detail: "Its route was removed with a call unanswered." },
  { state: "waiting", reason: "outcome-unknown", detail: "Its route was removed while it waited for its outcome." },
] as const;

const RETIRED = { state: "dead-lettered", due_at: null, wait: null, lease_token: null, holder: null } as const;

export class RouteRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** How many jobs each route has in each state, read from counters. */
  counts(): Promise<JobCount[]> {
    return this.#engine.sql.selectFrom("job_counts").selectAll().where("count", ">", 0).orderBy("route").execute();
  }

  /** Notes that a node has these routes. */
  async serve(routes: string[]): Promise<void> {
    if (routes.length === 0) return;
    await this.#engine.changeQueue([], (sql, now) =>
      sql
        .insertInto("routes")
        .values(routes.map((name) => ({ name, served_at: now })))
        .onConflict((conflict) => conflict.column("name").doUpdateSet({ served_at: now }))
        .execute(),
    );
  }

  /** The routes that some node has served within this time. */
  async servedWithin(ms: number): Promise<string[]> {
    const routes = await this.#engine.transact((sql, now) =>
      sql
        .selectFrom("routes")
        .select("name")
        .where("served_at", ">", now - ms)
        .execute(),
    );
    return routes.map((route) => route.name);
  }

  /** Makes the route's open jobs follow its `ordered`, and says how many had to change. */
  alignLanes(route: string, isOrdered: boolean): Promise<number> {
    return alignLanes(this.#engine, route, isOrdered);
  }

  /** Dead-letters the live jobs of a route that is no longer configured, and says how many there were. */
  async retire(route: string, onBatch?: (ended: JobsEnded) => void): Promise<number> {
    let total = 0;
    for (const { state, ...ending } of RETIREMENTS) {
      // A batch at a time, so that a long backlog holds up no other route's commits.
      for (let count = SWEEP_BATCH; count === SWEEP_BATCH; total += count) {
        count = await this.#engine.changeQueue([route], async (sql, now, run) => {
          const jobs = sql
            .selectFrom("open_jobs")
            .select("id")
            .where((job) => job.and({ route, state }));
          const to = { ...ending, ...RETIRED, updated_at: now };
          return run(
            "changeJobs",
            (await jobs.limit(SWEEP_BATCH).execute()).map(({ id }) => ({ id, to })),
          );
        });
        if (count > 0) onBatch?.({ as: ending.reason, count });
      }
    }
    return total;
  }
}
