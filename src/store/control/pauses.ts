import { sql as raw, type Updateable } from "kysely";
import type { AuditedAction } from "../../core/audit.ts";
import type { PauseCause } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import { type Sql, StoreRecords } from "../backend.ts";
import { writeAuditEntry } from "../history/audit.ts";
import { budgetDay, PROBE_GAP_MS } from "../queue.ts";
import { JOB_SQL, type Tables } from "../schema/index.ts";

/**
 * As `probe_at`, this means that the route is never probed. Only a new configuration or an operator ends such a pause.
 */
const NO_PROBE = Number.MAX_SAFE_INTEGER;

const DEADLINES_PER_COMMIT = 5_000;

/** What keeps one route from starting jobs, and how much of its daily budget it has used. */
export interface RouteRestrictions {
  route: string;
  /** `awaitsMending` is set if the pause lasts until someone fixes its cause, since a probe would only fail again. */
  paused: { by: PauseCause; reason: string; since: number; awaitsMending?: true } | null;
  /** No job starts before this time, usually because the target asked for a delay. */
  heldUntil: number | null;
  callsToday: number;
}

/** Who asked for a change and why, for the audit log. */
export type OperatorRequest = Pick<AuditedAction, "actor" | "reason">;

/**
 * The pause that the operator saw when asking for a change, or null if the route was running. If undefined, nothing is
 * checked.
 */
type SeenPause = { reason: string; since: number } | null | undefined;

type Pause = NonNullable<Awaited<ReturnType<typeof pauseOf>>>;

/**
 * What keeps a route from starting jobs: a pause, which lasts until it is ended, or a hold, which lasts for a set time.
 * Job claims obey both on every node.
 */
export class Pauses extends StoreRecords {
  /**
   * Pauses a route whose target is down, and says whether it did. If the route is paused for that already, only the
   * reason is updated.
   */
  forTarget(route: string, reason: string): Promise<boolean> {
    return this.backend.changeQueue([route], async (sql, now) => {
      const pause = await pauseOf(sql, route);
      if (pause && !pause.endsByItself) return false;
      if (pause?.by === "target") {
        if (pause.reason !== reason) await saveRoute(sql, route, { pause_reason: reason });
        return false;
      }
      await saveTargetPause(sql, route, { since: pause?.since ?? now, reason, probeAt: now + PROBE_GAP_MS.min });
      return true;
    });
  }

  /** Pauses a route for a fault that a probe would only repeat, and says whether it did. */
  untilFixed(route: string, reason: string): Promise<boolean> {
    return this.backend.changeQueue([route], async (sql, now) => {
      const pause = await pauseOf(sql, route);
      if (pause && !pause.endsByItself) return false;
      await saveTargetPause(sql, route, { since: pause?.since ?? now, reason, probeAt: NO_PROBE });
      return true;
    });
  }

  /** Ends the pauses that `untilFixed` made on these routes, and gives the routes that had one. */
  async resumeFixed(routes: string[]): Promise<string[]> {
    const rows = await this.sql.selectFrom("routes").select("name").where("probe_at", "=", NO_PROBE).execute();
    const fixed = rows.map(({ name }) => name).filter((name) => routes.includes(name));
    for (const route of fixed) await this.#end(route, (pause) => pause.by === "target");
    return fixed;
  }

  /** Pauses a route for an operator. This replaces any other pause, and only an operator can end it. */
  byOperator(route: string, request: OperatorRequest, seen?: SeenPause): Promise<void> {
    return this.backend.changeQueue([route], async (sql, now) => {
      await refuseUnseenPause(sql, route, seen);
      const since = (await pauseOf(sql, route))?.since ?? now;
      await saveRoute(sql, route, {
        paused_at: since,
        paused_by: "operator",
        pause_reason: request.reason,
        probe_at: null,
      });
      await writeAuditEntry(sql, now, { ...request, action: "pause", selection: { route } });
    });
  }

  /**
   * Ends a pause, and says whether it did. Without an operator's request, a pause made by `byOperator` or `untilFixed`
   * stays.
   */
  resume(route: string, request?: OperatorRequest, seen?: SeenPause): Promise<boolean> {
    return this.#end(route, (pause) => request !== undefined || pause.endsByItself, request, seen);
  }

  /** Keeps the route from starting any job for this long. An earlier hold that lasts longer stays. */
  hold(route: string, ms: number): Promise<void> {
    return this.backend.changeQueue([route], async (sql, now) => {
      const row = await readRoute(sql, route);
      await saveRoute(sql, route, { held_until: Math.max(row?.held_until ?? 0, now + ms) });
    });
  }

  of(route: string): Promise<RouteRestrictions["paused"]> {
    return pauseOf(this.sql, route);
  }

  list(): Promise<RouteRestrictions[]> {
    return this.backend.transact(async (sql, now) =>
      (await sql.selectFrom("routes").selectAll().execute()).map((row) => ({
        route: row.name,
        paused: readPause(row),
        heldUntil: (row.held_until ?? 0) > now ? row.held_until : null,
        callsToday: row.budget_day === budgetDay(row.budget_day, now) ? (row.budget_used ?? 0) : 0,
      })),
    );
  }

  /**
   * Extends the jobs' deadlines by the length of the pause, a batch in each transaction, and ends the pause with the
   * last batch. If a crash cuts this short, the route stays paused and the next resume extends some deadlines twice,
   * which does no harm.
   */
  async #end(
    route: string,
    mayEnd: (pause: Pause) => boolean,
    request?: OperatorRequest,
    seen?: SeenPause,
  ): Promise<boolean> {
    for (let before = Number.MAX_SAFE_INTEGER; ; ) {
      const reached = await this.backend.changeQueue([route], async (sql, now) => {
        await refuseUnseenPause(sql, route, seen);
        const pause = await pauseOf(sql, route);
        if (!pause || !mayEnd(pause)) return undefined;
        const from = await moveDeadlines(sql, route, { since: pause.since, now }, before);
        if (from > 0) return from;
        await saveRoute(sql, route, { paused_at: null, paused_by: null, pause_reason: null, probe_at: null });
        if (request) await writeAuditEntry(sql, now, { ...request, action: "resume", selection: { route } });
        return from;
      });
      if (!reached) return reached === 0;
      before = reached;
    }
  }
}

export function readRoute(sql: Sql, name: string): Promise<Tables["routes"] | undefined> {
  return sql.selectFrom("routes").selectAll().where("name", "=", name).executeTakeFirst();
}

/** Changes the route's row, or makes it. Call it inside `changeQueue`, since claims read the row. */
export async function saveRoute(sql: Sql, name: string, changes: Updateable<Tables["routes"]>): Promise<void> {
  await sql
    .insertInto("routes")
    .values({ ...changes, name })
    .onConflict((conflict) => conflict.column("name").doUpdateSet(changes))
    .execute();
}

async function pauseOf(sql: Sql, route: string) {
  const row = await readRoute(sql, route);
  const pause = row && readPause(row);
  return pause ? { ...pause, endsByItself: pause.by !== "operator" && !pause.awaitsMending } : null;
}

/** An operator may neither end nor replace another operator's pause without having seen it. */
async function refuseUnseenPause(sql: Sql, route: string, seen: SeenPause): Promise<void> {
  if (seen === undefined) return;
  const pause = await pauseOf(sql, route);
  if (pause?.by !== "operator" || (pause.since === seen?.since && pause.reason === seen.reason)) return;
  const audited = await sql
    .selectFrom("audit")
    .select(["actor", "at"])
    .where((entry) => entry.and({ action: "pause", selection: JSON.stringify({ route }), reason: pause.reason }))
    .orderBy("id", "desc")
    .limit(1)
    .executeTakeFirst();
  const byWhom = audited ? ` by ${audited.actor} at ${new Date(audited.at).toISOString()}` : "";
  throw new Problem({
    code: "pause-changed",
    status: 409,
    problem: `Since you looked, the route was paused${byWhom}: "${pause.reason}". Nothing was changed.`,
    mend: "Look at the route again.",
  });
}

function saveTargetPause(sql: Sql, route: string, pause: { since: number; reason: string; probeAt: number }) {
  const { since, reason, probeAt } = pause;
  return saveRoute(sql, route, { paused_at: since, paused_by: "target", pause_reason: reason, probe_at: probeAt });
}

/**
 * Extends a batch of the latest deadlines that lie before `before`. Going from late to early extends none twice. Gives
 * the `before` of the next batch, or 0 if no deadline is left.
 */
async function moveDeadlines(sql: Sql, route: string, { since, now }: { since: number; now: number }, before: number) {
  const endsAt = raw.raw<number>(JOB_SQL.endsAt);
  const isQueued = raw<boolean>`state = 'queued'`;
  const isLeft = raw<boolean>`route = ${route} and ${endsAt} < ${before}`;
  const last = await sql
    .selectFrom("open_jobs")
    .select(endsAt.as("endsAt"))
    .where(isLeft)
    .where(isQueued)
    .orderBy(endsAt, "desc")
    .limit(1)
    .offset(DEADLINES_PER_COMMIT)
    .executeTakeFirst();
  const from = last?.endsAt ?? 0;
  const extend = sql
    .updateTable("open_jobs")
    .set((job) => ({ deadline_at: job("deadline_at", "+", Math.max(0, now - since)) }))
    .where(endsAt, ">=", from)
    .where(isLeft)
    .where("deadline_at", "is not", null);
  await extend.where(isQueued).execute();
  // Processing jobs are extended too, except for a probe's first attempt: its deadline was set during the pause.
  await extend
    .where("state", "=", "processing")
    .where((job) => job("attempts", ">", 1).or("updated_at", "<=", since))
    .execute();
  return from;
}

function readPause(row: Tables["routes"]): RouteRestrictions["paused"] {
  const { paused_at: since, paused_by: by, pause_reason: reason } = row;
  if (since === null || by === null) return null;
  return { by, reason: reason ?? "", since, ...(row.probe_at === NO_PROBE && { awaitsMending: true }) };
}
