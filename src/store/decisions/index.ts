import { sql as raw } from "kysely";
import { Problem } from "../../core/problem.ts";
import { CommandRecords, type Sql, type StoreBackend } from "../backend.ts";
import { inBatches } from "../batches.ts";
import type { RunCommand } from "../rules/index.ts";
import { Previews } from "./previews.ts";
import { type DecisionItem, type DecisionTerms, idsOf, markSkipped } from "./skips.ts";

export type { RequeuePlan } from "../rules/decisions.ts";
export type { DecisionPreview, DecisionProposal } from "./previews.ts";
export type { DecisionItem } from "./skips.ts";

/** The size of a decision's batches. It is small, since all other commits wait while a batch is carried out. */
const ITEMS_PER_COMMIT = 500;

interface Decision extends DecisionTerms {
  actor: string;
  reason: string;
  /** The filter that selected the jobs, as JSON. */
  selection: string;
  /**
   * A decision is carried out once for each request id. `requestDigest` tells a repeated request from another that
   * reuses the id.
   */
  requestId: string | null;
  requestDigest: string;
  items: DecisionItem[];
  /** The body that the reprocessed job is to deliver instead. Only a decision about a single job has one. */
  correctedBody: Uint8Array | null;
}

interface DecisionResult {
  auditId: number;
  count: number;
  skipped: number;
  /** Whether the same request was carried out before. If so, the other fields describe that first time. */
  repeated: boolean;
}

/** A part of a decision that is small enough for one commit. */
interface DecisionBatch extends DecisionTerms {
  items: DecisionItem[];
}

/** What operators and routes' `reprocess` rules decide about dead letters, and the dry runs that come first. */
export type DecisionsStore = ReturnType<typeof createDecisionsStore>;

export function createDecisionsStore(backend: StoreBackend, run: RunCommand) {
  return {
    deadLetters: new Decisions(backend, run),
    previews: new Previews(backend),
  };
}

/** Carries out decisions: to reprocess, discard, confirm or withdraw jobs. */
class Decisions extends CommandRecords {
  /** A dry run: gives the items, with `skippedBecause` set on those that `record` would skip. */
  async preview(items: DecisionItem[], terms: DecisionTerms): Promise<DecisionItem[]> {
    const checked: DecisionItem[] = [];
    for (const batch of inBatches(items, ITEMS_PER_COMMIT)) {
      const some = await markSkipped(this.sql, batch, terms);
      const keyClashes = await this.run("checkKeys", some);
      checked.push(
        ...some.map((item, index) => ({ ...item, skippedBecause: keyClashes[index] ?? item.skippedBecause })),
      );
    }
    return checked;
  }

  /**
   * Carries out a decision. The first commit carries out the first batch and stores the others. Each of those then gets
   * a commit of its own from `finish`, which also runs after a crash. So a decision that has begun is always completed.
   */
  async record(decision: Decision): Promise<DecisionResult> {
    const { action, force, correctedBody } = decision;
    const inOrder = await inOrderOfLanes(this.sql, decision.items);
    const [first = [], ...others] = inBatches(inOrder, ITEMS_PER_COMMIT);
    const { auditId, repeated } = await this.backend.changeQueue(routesOf(first), async (sql, now, run) => {
      const entry = await auditDecision(sql, now, decision);
      if (entry.repeated) return entry;
      for (const [number, items] of others.entries()) {
        const content = JSON.stringify({ action, force, items } satisfies DecisionBatch);
        await sql.insertInto("decision_batches").values({ audit_id: entry.auditId, number, content }).execute();
      }
      await carryOut({ sql, run }, entry.auditId, { action, force, items: first }, correctedBody);
      return entry;
    });
    await this.finish(auditId);
    const audit = this.sql.selectFrom("audit").select(["count", "skipped"]).where("id", "=", auditId);
    return { auditId, repeated, ...(await audit.executeTakeFirstOrThrow()) };
  }

  /** Carries out what is left of one decision, or of all. Nodes that do so at once share the batches. */
  async finish(auditId?: number): Promise<void> {
    const left = this.sql
      .selectFrom("decision_batches")
      .selectAll()
      .where((row) => row.and({ audit_id: auditId }))
      .orderBy("audit_id")
      .orderBy("number")
      .limit(1);
    for (let next = await left.executeTakeFirst(); next; next = await left.executeTakeFirst()) {
      const { content, ...key } = next;
      const batch: DecisionBatch = JSON.parse(content);
      await this.backend.changeQueue(routesOf(batch.items), async (sql, _now, run) => {
        const taken = sql.deleteFrom("decision_batches").where((row) => row.and(key));
        if (await taken.returning("number").executeTakeFirst()) await carryOut({ sql, run }, key.audit_id, batch, null);
      });
    }
  }
}

function routesOf(items: DecisionItem[]): string[] {
  return [...new Set(items.map(({ route }) => route))];
}

/**
 * Sorts the items into the order of their lanes. The jobs of one batch can run before the next batch is queued, so a
 * subject's later job must not be in an earlier batch.
 */
async function inOrderOfLanes(sql: Sql, items: DecisionItem[]): Promise<DecisionItem[]> {
  if (items.length <= ITEMS_PER_COMMIT || !items.some((item) => item.requeue?.isOrdered)) return items;
  const places = new Map<number, number | null>();
  for (const batch of inBatches(items, ITEMS_PER_COMMIT)) {
    const jobs = await sql.selectFrom("open_jobs").select(["id", "place"]).where("id", "in", idsOf(batch)).execute();
    for (const { id, place } of jobs) places.set(id, place);
  }
  const placeOf = ({ jobId }: DecisionItem) => places.get(jobId) ?? jobId;
  return items.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/**
 * Writes the decision's audit entry. A repeated request gets an entry too, but is given the id of the first request's
 * entry.
 */
async function auditDecision(
  sql: Sql,
  now: number,
  decision: Decision,
): Promise<{ auditId: number; repeated: boolean }> {
  const { action, actor, reason, selection, requestId: request_id, requestDigest: request_digest } = decision;
  const entry = { at: now, actor, action, reason, selection, request_id, request_digest, count: 0, skipped: 0 };
  const first = await sql
    .selectFrom("audit")
    .select(["id", "request_digest"])
    .where("request_id", "=", request_id)
    .where("repeat_of", "is", null)
    .executeTakeFirst();
  if (first && first.request_digest !== request_digest) {
    throw new Problem({
      code: "request-id-reused",
      status: 422,
      problem: `This request id was used for a different request, audit entry ${first.id}.`,
      mend: "Give each request an id of its own.",
    });
  }
  const { id } = await sql
    .insertInto("audit")
    .values({ ...entry, repeat_of: first?.id })
    .returning("id")
    .executeTakeFirstOrThrow();
  return { auditId: first?.id ?? id, repeated: first !== undefined };
}

/** Applies the decision to the batch's jobs, and adds what became of each to the audit entry. */
async function carryOut(
  { sql, run }: { sql: Sql; run: RunCommand },
  auditId: number,
  batch: DecisionBatch,
  correctedBody: Uint8Array | null,
): Promise<void> {
  const { action } = batch;
  if (batch.items.length === 0) return;
  const items = await markSkipped(sql, batch.items, batch);
  const chosen = items.filter((item) => item.skippedBecause === undefined);
  const results = await run("carryOut", { action, jobs: chosen, correctedSize: correctedBody?.length });
  const resultOf = new Map(chosen.map(({ jobId }, index) => [jobId, results[index]]));
  const auditRows = items.map(({ jobId, skippedBecause }) => ({
    audit_id: auditId,
    job_id: jobId,
    skipped_because: skippedBecause ?? resultOf.get(jobId)?.skippedBecause ?? null,
    new_job_id: resultOf.get(jobId)?.newJobId ?? null,
  }));
  await sql.insertInto("audit_jobs").values(auditRows).execute();

  const done = chosen.filter(({ jobId }) => resultOf.get(jobId)?.skippedBecause === undefined);
  const newJobIds = results.flatMap(({ newJobId }) => newJobId ?? []);
  await copyCorrections(sql, newJobIds, correctedBody);
  const withKeyFreed = done.filter((item) => item.blockKeyMs === undefined);
  if (action === "discard") await forgetUndeliveredValues(sql, idsOf(withKeyFreed));
  await sql
    .updateTable("audit")
    .set((row) => ({ count: row("count", "+", done.length), skipped: row("skipped", "+", items.length - done.length) }))
    .where("id", "=", auditId)
    .execute();
}

/**
 * Stores the corrected body that each new job is to deliver: the decision's, or else the one that the job's dead letter
 * had.
 */
async function copyCorrections(sql: Sql, newJobIds: number[], body: Uint8Array | null): Promise<void> {
  if (newJobIds.length === 0) return;
  const inherited = sql
    .selectFrom("open_jobs")
    .innerJoin("corrections as earlier", "earlier.job_id", "requeued_from")
    .select(["id", "body"])
    .where("id", "in", newJobIds);
  const insert = sql.insertInto("corrections");
  if (body) await insert.values(newJobIds.map((job_id) => ({ job_id, body }))).execute();
  else await insert.columns(["job_id", "body"]).expression(inherited).execute();
}

/**
 * If a discarded job gave up its key and is its subject's latest, the values stored for the `changed` gate never
 * reached the target. They are forgotten, or that gate would filter the event out when it is sent again.
 */
async function forgetUndeliveredValues(sql: Sql, jobIds: number[]): Promise<void> {
  if (jobIds.length === 0) return;
  // `subjects.job_id` is the event's first job. That is the discarded job, or one from which it was reprocessed.
  const subjects = sql
    .selectFrom("ended_jobs as job")
    .innerJoin("events", "seq", "job.event_seq")
    .innerJoin("ended_jobs as first", "first.event_seq", "seq")
    .select(["job.route", "subject", "first.id"])
    .where("job.id", "in", jobIds)
    .where(raw<boolean>`job.key || '' is not null and job.had_no_effect = 1`);
  await sql
    .updateTable("subjects")
    .set({ last_values: null })
    .where(raw<boolean>`(route, subject, job_id) in ${subjects}`)
    .execute();
}
