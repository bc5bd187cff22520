import type { PauseCause } from "../../core/job.ts";
import { type Sql, StoreRecords } from "../backend.ts";
import { readRoute, saveRoute } from "../control/pauses.ts";
import { writeAuditEntry } from "../history/audit.ts";
import { raiseMark } from "../marks.ts";

/** The mark whose value is the id of the latest restore's audit entry. */
const RESTORE_MARK = "restore";
const RESTORE_REASON_PREFIX = "The data was restored from";

/** Whether a restore made this pause. Such a pause is stored as an operator's, so that only an operator can end it. */
export function isRestorePause({ by, reason }: { by: PauseCause; reason: string }): boolean {
  return by === "operator" && reason.startsWith(RESTORE_REASON_PREFIX);
}

/** Restored data knows nothing of the work done since its backup, so no job may start until an operator says so. */
export class Restores extends StoreRecords {
  /**
   * When the latest backup was begun, by the audit log. In data restored from a backup, this is the time of that very
   * backup.
   */
  async lastBackupAt(): Promise<number | undefined> {
    const backups = this.sql.selectFrom("audit").select("at").where("action", "=", "back-up");
    return (await backups.orderBy("id", "desc").limit(1).executeTakeFirst())?.at;
  }

  /** Records a restore, pauses every route in the data, and gives the routes' names. */
  async mark({ actor, takenAt }: { actor: string; takenAt: number | undefined }): Promise<string[]> {
    const rows = await this.sql
      .selectFrom("routes")
      .select("name")
      .union(this.sql.selectFrom("job_counts").select("route as name"))
      .execute();
    const routes = rows.map(({ name }) => name).sort();
    const origin = takenAt === undefined ? "a backup" : `a backup of ${new Date(takenAt).toISOString()}`;
    const reason = `${RESTORE_REASON_PREFIX} ${origin}. Jobs that ran after it would run again: check the target, then resume.`;

    await this.backend.changeQueue(routes, async (sql, now) => {
      const id = await writeAuditEntry(sql, now, { actor, action: "restore", reason, selection: {} });
      await raiseMark(sql, RESTORE_MARK, id);
      // The pause is dated back to the backup. Deadlines do not run during a pause, so the time since the backup does
      // not count against the jobs.
      for (const route of routes) await pause(sql, route, reason, Math.min(takenAt ?? now, now));
      // Sessions are dropped, so that nobody who signed out after the backup is signed in again.
      for (const table of ["duties", "sessions"] as const) await sql.deleteFrom(table).execute();
    });
    return routes;
  }

  /**
   * After a restore, also pauses routes that the restored data did not have, and gives the reason. Once an operator has
   * resumed any route, this does nothing, so that it never undoes an operator's decision.
   */
  async pauseAfterRestore(routes: string[]): Promise<string | undefined> {
    if (!(await restoreAwaitingResume(this.sql))) return undefined;
    return this.backend.changeQueue(routes, async (sql, now) => {
      const restore = await restoreAwaitingResume(sql);
      if (!restore) return undefined;
      const paused = await sql.selectFrom("routes").select("name").where("paused_by", "=", "operator").execute();
      for (const route of routes) {
        if (!paused.some(({ name }) => name === route)) await pause(sql, route, restore.reason, now);
      }
      return restore.reason;
    });
  }
}

async function restoreAwaitingResume(sql: Sql): Promise<{ reason: string } | undefined> {
  const mark = sql.selectFrom("marks").select("value").where("name", "=", RESTORE_MARK);
  const restore = await sql.selectFrom("audit").select(["id", "reason"]).where("id", "=", mark).executeTakeFirst();
  if (!restore) return undefined;
  const resumes = sql.selectFrom("audit").select("id").where("id", ">", restore.id).where("action", "=", "resume");
  return (await resumes.limit(1).executeTakeFirst()) ? undefined : restore;
}

async function pause(sql: Sql, name: string, reason: string, since: number): Promise<void> {
  const before = await readRoute(sql, name);
  const earlier = before?.paused_by === "operator" && before.pause_reason !== reason ? before.pause_reason : null;
  await saveRoute(sql, name, {
    paused_at: before?.paused_at ?? since,
    paused_by: "operator",
    pause_reason: earlier ? `${reason} It was paused already: ${earlier}` : reason,
    probe_at: null,
  });
}
