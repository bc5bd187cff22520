// The jobs that take the place of reprocessed dead letters.
import type { KeyWindow } from "../../core/identity.ts";
import type { Sql } from "../engine.ts";
import { DETAILS } from "../job-changes.ts";
import type { NewJob } from "../queue.ts";
import { freeUnusedKeys } from "./keys.ts";

/** How a reprocessed dead letter is queued. */
export interface Requeue extends Pick<NewJob, "priority" | "delayMs" | "ttlMs"> {
  /** Set if it had no key, because its event could not be judged, or if a correction has changed it. */
  newKey: string | undefined;
  /** Set if it is other work than its dead letter was taken for. The target would drop it under the old one. */
  newIdempotencyKey: string | undefined;
  keyWindow: KeyWindow;
  subject: string | null;
  /** As its route is today. */
  isOrdered: boolean;
}

/** Comes before the dead letters change state. A key that a correction leaves behind may be another event's. */
export async function freeReplacedKeys(sql: Sql, plans: Map<number, Requeue>): Promise<void> {
  const rekeyed = [...plans].filter(([, { newKey }]) => newKey !== undefined).map(([jobId]) => jobId);
  await freeUnusedKeys(sql, rekeyed);
}

/** Makes the new jobs, hands the keys on to them, and maps each dead letter's id to its new job's. */
export async function requeue(
  sql: Sql,
  now: number,
  plans: Map<number, Requeue>,
  correctedBody: Uint8Array | null,
): Promise<Map<number | null, number>> {
  if (plans.size === 0) return new Map();
  const rows = await sql
    .selectFrom("jobs")
    .select(["id", "event_seq", "route", "key", "idempotency_key", "corrected_body", "place", "detail"])
    .where("id", "in", [...plans.keys()])
    .orderBy("id")
    .execute();
  const deadLetters = rows.flatMap((old) => {
    const plan = plans.get(old.id);
    return plan ? [{ old, plan }] : [];
  });

  const after = (ms: number | null) => (ms ? now + ms : null);
  const made = await sql
    .insertInto("jobs")
    .values(
      deadLetters.map(({ old, plan }) => {
        const lane = plan.isOrdered ? plan.subject : null;
        return {
          requeued_from: old.id,
          event_seq: old.event_seq,
          route: old.route,
          state: "queued",
          lane,
          place: lane === null ? null : (old.place ?? old.id),
          blocked: lane === null ? 0 : 1,
          key: plan.newKey ?? old.key,
          idempotency_key: plan.newIdempotencyKey ?? old.idempotency_key,
          corrected_body: correctedBody ?? old.corrected_body,
          priority: plan.priority,
          created_at: now,
          updated_at: now,
          due_at: after(plan.delayMs),
          expires_at: after(plan.ttlMs),
        };
      }),
    )
    .returning(["id", "requeued_from", "route", "key"])
    .execute();

  const keys = made.flatMap(({ id, requeued_from, route, key }) => {
    const keepMs = plans.get(requeued_from ?? 0)?.keyWindow.keepMs ?? 0;
    return key === null ? [] : [{ route, key, job_id: id, expires_at: now + keepMs }];
  });
  if (keys.length > 0) {
    await sql
      .insertInto("job_keys")
      .values(keys)
      .onConflict((conflict) =>
        conflict.columns(["route", "key"]).doUpdateSet((row) => ({
          job_id: row.ref("excluded.job_id"),
          expires_at: row.ref("excluded.expires_at"),
        })),
      )
      .execute();
  }
  for (const { old, plan } of deadLetters) {
    if (old.detail?.startsWith(DETAILS.incomparable)) await forgetVersion(sql, old.route, plan.subject ?? "");
  }
  return new Map(made.map((job) => [job.requeued_from, job.id]));
}

/** A person has accepted the other kind of version. Otherwise each later event of the subject would need them too. */
async function forgetVersion(sql: Sql, route: string, subject: string): Promise<void> {
  await sql
    .updateTable("subjects")
    .set({ version: null })
    .where((row) => row.and({ route, subject }))
    .execute();
}
