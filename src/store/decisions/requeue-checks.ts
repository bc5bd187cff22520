// What is stored can forbid reprocessing a dead letter. A decision checks that in its own transaction.

import { sql as raw } from "kysely";
import type { EarlierJob } from "../../core/identity.ts";
import { LIVE_STATES } from "../../core/job.ts";
import type { Sql } from "../engine.ts";
import type { DecisionItem } from "./decisions.ts";
import { keyHolders } from "./keys.ts";

export async function skipBlocked(
  sql: Sql,
  now: number,
  items: DecisionItem[],
  force: boolean,
): Promise<DecisionItem[]> {
  return skipHeldKeys(sql, now, force ? items : await skipOvertaken(sql, items));
}

/** On an ordered route, running it now would put old data over that of a later job, which may have taken effect. */
async function skipOvertaken(sql: Sql, items: DecisionItem[]): Promise<DecisionItem[]> {
  const ids = items.flatMap((item) => (item.requeue?.isOrdered ? item.jobId : []));
  if (ids.length === 0) return items;
  const place = raw<number>`coalesce(jobs.place, jobs.id)`;
  const overtaken = await sql
    .selectFrom("jobs")
    .select("id")
    .where("id", "in", ids)
    .where((row) =>
      row
        .exists(
          row
            .selectFrom("jobs as later")
            .select("later.id")
            .whereRef("later.route", "=", "jobs.route")
            .whereRef("later.lane", "=", "jobs.lane")
            .where("later.id", ">", place)
            .where(raw`coalesce(later.place, later.id)`, ">", place)
            .where("later.attempts", ">", 0)
            .where((later) =>
              later("later.state", "in", [...LIVE_STATES, "completed"]).or(
                later.and({ "later.state": "dead-lettered", "later.reason": "outcome-unknown" }),
              ),
            ),
        )
        .or(
          // Where retention has removed that later job, it has left word with the first job of this place.
          row.exists(
            row
              .selectFrom("jobs as first")
              .select("first.id")
              .where("first.id", "=", place)
              .where("first.overtaken", "=", 1),
          ),
        ),
    )
    .execute();
  const skippedBecause = "A later job of its subject has run since. Force the decision to run it out of order.";
  return items.map((item) => (overtaken.some(({ id }) => id === item.jobId) ? { ...item, skippedBecause } : item));
}

/** A dead letter that gets its key only now is a duplicate if another job has taken that key. */
async function skipHeldKeys(sql: Sql, now: number, items: DecisionItem[]): Promise<DecisionItem[]> {
  const holders = new Map<string, Map<string, EarlierJob>>();
  for (const { route, requeue } of items) {
    if (requeue?.newKey === undefined || holders.has(route)) continue;
    const keys = items.flatMap((item) => (item.route === route && item.requeue?.newKey) || []);
    holders.set(route, await keyHolders(sql, route, keys, requeue.keyWindow, now));
  }
  return items.map((item) => {
    const holder = holders.get(item.route)?.get(item.requeue?.newKey ?? "");
    return holder ? { ...item, skippedBecause: `Job ${holder.id} has the same key.` } : item;
  });
}
