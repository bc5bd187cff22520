// The audit log and the ledger.
import { sql as raw } from "kysely";
import type { Engine } from "../../engine.ts";
import { BATCH, type DeferredRow, deferForADay, newestId, type Period } from "./walk.ts";

/** These rows are small, and one decision can have tens of thousands. */
const AUDIT_JOBS_BATCH = 5 * BATCH;

export async function clearAudit(engine: Engine, ids: number[], period: Period): Promise<DeferredRow[]> {
  const newest = await newestId(engine.sql, "audit");
  const due = ids.filter((id) => id !== newest);
  for (let isDone = due.length === 0; !isDone; ) {
    isDone = await engine.transact(async (sql) => {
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
 * Takes entries of the ledger's history, and removes their effects if those are finished and old. Any other needs no
 * putting off: its next change writes another entry.
 */
export async function clearEffects(engine: Engine, ids: number[], period: Period): Promise<DeferredRow[]> {
  const [newestEffect, newestEntry] = [
    await newestId(engine.sql, "effects"),
    await newestId(engine.sql, "effect_history"),
  ];
  const effects = engine.sql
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
    await engine.changeQueue([], async (sql) => {
      // The conditions are part of the write, since a failed effect can be claimed again at any moment.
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
