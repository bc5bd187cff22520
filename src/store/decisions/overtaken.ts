// On an ordered route, running a dead letter now would put old data over that of a later job, which may have had its effect.
import { sql as raw } from "kysely";
import { getOrMake } from "../../core/remembered.ts";
import type { Sql } from "../engine.ts";
import { IN_LANE } from "../schema/index.ts";
import type { DecisionItem } from "./decisions.ts";

const OVERTAKEN = "A later job of its subject has run since. Force the decision to run it out of order.";
const PLACE_IN_LANE = raw<number>`coalesce(place, id)`;

export async function skipOvertaken(sql: Sql, items: DecisionItem[]): Promise<DecisionItem[]> {
  const ids = items.flatMap((item) => (item.requeue?.isOrdered ? item.jobId : []));
  if (ids.length === 0) return items;
  const jobs = await sql
    .selectFrom("open_jobs")
    .select(["id", "route", "lane", "overtaken", PLACE_IN_LANE.as("place")])
    .where("id", "in", ids)
    .orderBy(PLACE_IN_LANE)
    .execute();
  // Each lane is asked once, for its earliest job, however many of its jobs there are.
  const earliest = new Map<string, number>();
  const askerOf = ({ id, route, lane }: (typeof jobs)[number]) =>
    getOrMake(earliest, JSON.stringify([route, lane]), () => id);
  const lastRun = await lastPlacesRun(sql, [...new Set(jobs.map(askerOf))]);
  // Retention marks the jobs that were overtaken by one which it removes.
  const overtaken = new Set(
    jobs.filter((job) => job.overtaken === 1 || (lastRun.get(askerOf(job)) ?? 0) > job.place).map(({ id }) => id),
  );
  return items.map((item) => (overtaken.has(item.jobId) ? { ...item, skippedBecause: OVERTAKEN } : item));
}

/** For each of these jobs, the last place after its own in its lane whose job has run, or is running. */
async function lastPlacesRun(sql: Sql, ids: number[]): Promise<Map<number, number>> {
  const last = (table: "open_jobs" | "ended_jobs", indexed: string) =>
    sql
      .selectFrom(table)
      .select(PLACE_IN_LANE.as("place"))
      .where(raw<boolean>`route = asker.route and lane = asker.lane and ${raw.raw(indexed)} and attempts > 0`)
      .where(PLACE_IN_LANE, ">", raw<number>`coalesce(asker.place, asker.id)`)
      .orderBy(PLACE_IN_LANE, "desc")
      .limit(1);
  const rows = await sql
    .selectFrom("open_jobs as asker")
    .select(["id", last("ended_jobs", "lane is not null and state = 'completed'").as("ended")])
    .select([0, 1].map((blocked) => last("open_jobs", `${IN_LANE} and blocked = ${blocked}`).as(`open_${blocked}`)))
    .where("id", "in", ids)
    .execute();
  return new Map(rows.map(({ id, ...places }) => [id, Math.max(...Object.values(places).map(Number))]));
}
