// Business keys, as decisions and explanations meet them. The hot path takes them with its own SQL.
import { type Expression, sql as raw } from "kysely";
import type { EarlierJob, KeyWindow } from "../../core/identity.ts";
import type { Sql } from "../engine.ts";
import { isHeld, readEarlier } from "../remembered.ts";

/** By key, for those of the keys that are held. */
export async function keyHolders(
  sql: Sql,
  route: string,
  keys: string[],
  window: KeyWindow,
  now: number,
): Promise<Map<string, EarlierJob>> {
  const rows = await sql
    .selectFrom("job_keys")
    .leftJoin("jobs", "jobs.id", "job_id")
    .select(["job_keys.key", "job_keys.expires_at", "job_id", "state", "reason", "attempts", "requeued_from"])
    .select(({ exists, selectFrom }) =>
      exists(selectFrom("jobs_without_effect").select("id").whereRef("id", "=", "job_id")).as("had_no_effect"),
    )
    .where("job_keys.route", "=", route)
    .where("job_keys.key", "in", keys)
    .execute();
  return new Map(rows.filter((row) => isHeld(row, window, now)).map((row) => [row.key, readEarlier(row)]));
}

/** Those of these dead letters and discarded jobs that surely had no effect give up their keys. Gives those jobs. */
export async function freeUnusedKeys(sql: Sql, jobIds: number[]): Promise<number[]> {
  if (jobIds.length === 0) return [];
  const harmless = await sql.selectFrom("jobs_without_effect").select("id").where("id", "in", jobIds).execute();
  const ids = harmless.map(({ id }) => id);
  if (ids.length > 0) await sql.deleteFrom("job_keys").where(heldBy(sql, ids)).execute();
  return ids;
}

/**
 * Where one of these keyed jobs is its subject's latest, the subject's last values never reached the target. Left in
 * memory, they would have `changed` turn away the very event that the key was freed for.
 */
export async function forgetUndeliveredValues(sql: Sql, jobIds: number[]): Promise<void> {
  if (jobIds.length === 0) return;
  // A subject names its event's first job, which may have been reprocessed since.
  const subjects = sql
    .selectFrom("jobs")
    .innerJoin("events", "seq", "jobs.event_seq")
    .innerJoin("jobs as first", "first.event_seq", "seq")
    .select(["jobs.route", "subject", "first.id"])
    .where("jobs.id", "in", jobIds)
    .where("jobs.key", "is not", null);
  await sql
    .updateTable("subjects")
    .set({ last_values: null })
    .where(raw<boolean>`(route, subject, job_id) in ${subjects}`)
    .execute();
}

/** The keys of these jobs are held until then at least, whatever their jobs did. */
export async function blockKeys(sql: Sql, jobIds: number[], until: number): Promise<void> {
  await sql.updateTable("job_keys").set({ expires_at: until }).where(heldBy(sql, jobIds)).execute();
}

function heldBy(sql: Sql, jobIds: number[]): Expression<boolean> {
  const jobs = sql.selectFrom("jobs").select(["route", "key", "id"]).where("id", "in", jobIds);
  return raw`(route, key, job_id) in ${jobs}`;
}
