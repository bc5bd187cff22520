// What the gates remember beyond any job: keys, and subjects.
import { sql as raw } from "kysely";
import type { Engine } from "../../engine.ts";
import { BATCH, type Period } from "./walk.ts";

/** Removes a batch of the keys that outlived their jobs, and says whether there may be more. */
export async function clearLingeringKeys(engine: Engine, now: number): Promise<boolean> {
  const due = engine.sql
    .selectFrom("lingering_keys")
    .select(["route", "key", "expires_at"])
    .where("expires_at", "<=", now)
    .orderBy(raw`expires_at, route, key`);
  const keys = await due.limit(BATCH).execute();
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
  return keys.length === BATCH;
}

export interface SubjectPlace {
  route: string;
  subject: string;
}

/** Forgets the idle ones among a batch of subjects. Gives the place to go on from, unless this was the last. */
export async function clearSubjects(
  engine: Engine,
  after: SubjectPlace,
  { now, cutoff }: Period,
): Promise<SubjectPlace | undefined> {
  const isAfter = raw<boolean>`(route, subject) > (${after.route}, ${after.subject})`;
  const rows = await engine.sql
    .selectFrom("subjects")
    .select(["route", "subject", "waiting_since"])
    .where(isAfter)
    .orderBy(raw`route, subject`)
    .limit(BATCH)
    .execute();

  const idle = rows.filter((row) => (row.waiting_since ?? cutoff) <= cutoff);
  for (const route of new Set(idle.map((row) => row.route))) {
    const names = idle.filter((row) => row.route === route).map((row) => row.subject);
    const isListed = raw<boolean>`route = ${route} and subject in (${raw.join(names)})`;
    await engine.changeQueue([], async (sql) => {
      // A subject that has never made a job has no time of its own, so its period begins here.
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
  return rows.length === BATCH ? rows.at(-1) : undefined;
}
