import type { Insertable } from "kysely";
import { type DeadLetterReason, type DecisionAction, scopeOfDecision } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import type { Engine, Sql } from "../engine.ts";
import { DETAILS } from "../job-changes.ts";
import type { Tables } from "../records/tables.ts";
import { blockKeys, forgetUndeliveredValues, freeUnusedKeys } from "./keys.ts";
import { skipMovedOn } from "./moved-on.ts";
import { freeReplacedKeys, type Requeue, requeue } from "./requeue.ts";
import { skipBlocked } from "./requeue-checks.ts";

export interface DecisionItem {
  jobId: number;
  route: string;
  /** The reason that the author saw. A late report can give a dead letter another. */
  seenReason?: DeadLetterReason | null;
  skippedBecause?: string | undefined;
  requeue?: Requeue | undefined;
  /** For a discard: its key stays held for this long, though its job may have had no effect. */
  blockKeyMs?: number | undefined;
}

export interface Decision {
  action: DecisionAction;
  actor: string;
  reason: string;
  /** The filter, as JSON. */
  selection: string;
  /** A decision is carried out once for each id. `requestDigest` tells a repeat from another use of the id. */
  requestId: string | null;
  requestDigest: string;
  items: DecisionItem[];
  correctedBody: Uint8Array | null;
  /** Reprocesses even a dead letter that was overtaken. */
  force: boolean;
}

export interface DecisionResult {
  auditId: number;
  count: number;
  skipped: number;
  /** The request had been carried out before, and these are the figures of that time. */
  repeated: boolean;
}

type Terms = Pick<Decision, "action" | "force">;
type AuditEntry = Insertable<Tables["audit"]>;
type Fate = Omit<Tables["audit_jobs"], "audit_id">;

/** Keeps a statement well below either database's limit on parameters. */
const ITEMS_PER_STATEMENT = 500;

const CHANGES = {
  reprocess: { state: "requeued" },
  discard: { state: "discarded" },
  confirm: { state: "completed", result: "confirmed" },
  withdraw: { state: "dead-lettered", reason: "withdrawn", detail: DETAILS.withdrawn, due_at: null },
} as const;

/** What operators and rules decide about dead letters. */
export class Decisions {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** The items, with those that `record` would skip for what is stored marked so. It changes nothing. */
  preview(items: DecisionItem[], terms: Terms): Promise<DecisionItem[]> {
    return this.#engine.transact([], async (sql, now) => {
      const checked: DecisionItem[] = [];
      for (const run of statements(items)) checked.push(...(await check(sql, now, run, terms)));
      return checked;
    });
  }

  /** Moves the jobs and writes the audit entry, in one transaction. */
  record(decision: Decision): Promise<DecisionResult> {
    const routes = [...new Set(decision.items.map((item) => item.route))];
    return this.#engine.transact(routes, async (sql, now) => {
      const { action, actor, reason, selection, requestId, requestDigest } = decision;
      const entry = { at: now, actor, action, reason, selection, request_id: requestId, request_digest: requestDigest };
      const audit = await sql
        .insertInto("audit")
        .values({ ...entry, count: 0, skipped: 0 })
        .onConflict((conflict) => conflict.doNothing())
        .returning("id")
        .executeTakeFirst();
      if (!audit) return recordRepeat(sql, { ...entry, count: 0, skipped: 0 });

      let count = 0;
      for (const items of statements(decision.items)) {
        const fates = await apply(sql, now, decision, await check(sql, now, items, decision));
        await sql
          .insertInto("audit_jobs")
          .values(fates.map((fate) => ({ ...fate, audit_id: audit.id })))
          .execute();
        count += fates.filter((fate) => fate.skipped_because === null).length;
      }
      const skipped = decision.items.length - count;
      await sql.updateTable("audit").set({ count, skipped }).where("id", "=", audit.id).execute();
      return { auditId: audit.id, count, skipped, repeated: false };
    });
  }
}

async function check(sql: Sql, now: number, items: DecisionItem[], { action, force }: Terms): Promise<DecisionItem[]> {
  return skipBlocked(sql, now, await skipMovedOn(sql, action, items), force);
}

/** Splits items into runs for one statement each. No run takes a key twice, so each sees what the others took. */
function* statements(items: DecisionItem[]): Generator<DecisionItem[]> {
  let run: DecisionItem[] = [];
  const keys = new Set<string>();
  for (const item of items) {
    const key = item.requeue?.newKey;
    if (run.length === ITEMS_PER_STATEMENT || (key !== undefined && keys.has(key))) {
      yield run;
      run = [];
      keys.clear();
    }
    run.push(item);
    if (key !== undefined) keys.add(key);
  }
  if (run.length > 0) yield run;
}

async function recordRepeat(sql: Sql, entry: AuditEntry): Promise<DecisionResult> {
  const first = await sql
    .selectFrom("audit")
    .select(["id", "count", "skipped", "request_digest"])
    .where("request_id", "=", entry.request_id ?? null)
    .where("repeat_of", "is", null)
    .executeTakeFirstOrThrow();
  if (first.request_digest !== entry.request_digest) {
    throw new Problem({
      code: "request-id-reused",
      status: 422,
      problem: `This request id was used for a different request, audit entry ${first.id}.`,
      mend: "Give each request an id of its own.",
    });
  }
  await sql
    .insertInto("audit")
    .values({ ...entry, repeat_of: first.id })
    .execute();
  return { auditId: first.id, count: first.count, skipped: first.skipped, repeated: true };
}

async function apply(sql: Sql, now: number, decision: Decision, items: DecisionItem[]): Promise<Fate[]> {
  const chosen = items.filter((item) => item.skippedBecause === undefined);
  await freeReplacedKeys(sql, plansOf(chosen));
  const moved = new Set(await move(sql, now, decision.action, idsOf(chosen)));
  const done = chosen.filter((item) => moved.has(item.jobId));
  if (decision.action === "discard") await settleKeys(sql, now, done);
  const newJobIds = await requeue(sql, now, plansOf(done), decision.correctedBody);
  const movedOn = `It is no longer a ${scopeOfDecision(decision.action).noun}.`;
  return items.map(({ jobId, skippedBecause }) => ({
    job_id: jobId,
    skipped_because: moved.has(jobId) ? null : (skippedBecause ?? movedOn),
    new_job_id: newJobIds.get(jobId) ?? null,
  }));
}

/** A discarded job that had no effect gives up its key, unless the operator blocks that. */
async function settleKeys(sql: Sql, now: number, discarded: DecisionItem[]): Promise<void> {
  for (const blockMs of new Set(discarded.map((item) => item.blockKeyMs))) {
    const ids = idsOf(discarded.filter((item) => item.blockKeyMs === blockMs));
    if (blockMs === undefined) await forgetUndeliveredValues(sql, await freeUnusedKeys(sql, ids));
    else await blockKeys(sql, ids, now + blockMs);
  }
}

function idsOf(items: DecisionItem[]): number[] {
  return items.map((item) => item.jobId);
}

function plansOf(items: DecisionItem[]): Map<number, Requeue> {
  return new Map(items.flatMap((item) => (item.requeue ? [[item.jobId, item.requeue]] : [])));
}

async function move(sql: Sql, now: number, action: DecisionAction, ids: number[]): Promise<number[]> {
  if (ids.length === 0) return [];
  const moved = await sql
    .updateTable("jobs")
    .set({ ...CHANGES[action], updated_at: now })
    .where("id", "in", ids)
    .where("state", "=", scopeOfDecision(action).state)
    .returning("id")
    .execute();
  return moved.map((job) => job.id);
}
