import { sql as raw } from "kysely";
import type { DeadLetterReason, DecisionAction } from "../../core/job.ts";
import { Problem } from "../../core/problem.ts";
import type { Engine, Sql } from "../engine.ts";
import type { DecidedJob } from "../rules/decisions.ts";
import type { Run } from "../rules/index.ts";
import { skipMovedOn } from "./moved-on.ts";
import { skipOvertaken } from "./overtaken.ts";

export interface DecisionItem extends DecidedJob {
  /** The reason that the author saw. A late report can give a dead letter another. */
  seenReason?: DeadLetterReason | null;
  skippedBecause?: string | undefined;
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

/** How far a decision has come. */
type Entry = DecisionResult & { remaining: number };

/** The queue waits while one portion of a decision is carried out. */
const ITEMS_PER_COMMIT = 500;

/** What operators and rules decide about dead letters. */
export class Decisions {
  readonly #engine: Engine;
  readonly #run: Run;

  constructor(engine: Engine, run: Run) {
    this.#engine = engine;
    this.#run = run;
  }

  /** The items, with those that `record` would skip for what is stored marked so. It changes nothing. */
  async preview(items: DecisionItem[], terms: Terms): Promise<DecisionItem[]> {
    const checked: DecisionItem[] = [];
    for (const portion of inPortions(items)) {
      const some = await check(this.#engine.sql, portion, terms);
      const keyed = await this.#run("checkKeys", some);
      checked.push(...some.map((item, index) => ({ ...item, skippedBecause: keyed[index] ?? item.skippedBecause })));
    }
    return checked;
  }

  /**
   * Each commit moves a portion of the jobs and adds them to the audit entry, which the first one makes. If a decision
   * is cut short, its entry says what was done, and a repeat of its request id does the rest.
   */
  async record(decision: Decision): Promise<DecisionResult> {
    let entry: Entry | undefined;
    for (const portion of inPortions(await inOrderOfLanes(this.#engine.sql, decision.items))) {
      const routes = [...new Set(portion.map((item) => item.route))];
      const before: Entry | undefined = entry;
      entry = await this.#engine.changeQueue(routes, async (sql, now, run) => {
        const { auditId, repeated } = before ?? (await begin(sql, now, decision));
        return { ...(await carryOut({ sql, run, auditId }, decision, portion)), repeated };
      });
      if (entry.remaining === 0) break;
    }
    const { remaining: _remaining, ...result } = entry as Entry;
    return result;
  }
}

/** At least one, since a decision about nothing is audited too. */
function* inPortions(items: DecisionItem[]): Generator<DecisionItem[]> {
  for (let start = 0; start === 0 || start < items.length; start += ITEMS_PER_COMMIT) {
    yield items.slice(start, start + ITEMS_PER_COMMIT);
  }
}

/** The jobs of one portion can run before the next is queued, so an earlier place must not be in a later portion. */
async function inOrderOfLanes(sql: Sql, items: DecisionItem[]): Promise<DecisionItem[]> {
  if (items.length <= ITEMS_PER_COMMIT || !items.some((item) => item.requeue?.isOrdered)) return items;
  const places = new Map<number, number | null>();
  for (const portion of inPortions(items)) {
    const jobs = await sql.selectFrom("open_jobs").select(["id", "place"]).where("id", "in", idsOf(portion)).execute();
    for (const { id, place } of jobs) places.set(id, place);
  }
  const placeOf = ({ jobId }: DecisionItem) => places.get(jobId) ?? jobId;
  return items.toSorted((a, b) => placeOf(a) - placeOf(b));
}

async function check(sql: Sql, items: DecisionItem[], { action, force }: Terms): Promise<DecisionItem[]> {
  if (items.length === 0) return items;
  const present = await skipMovedOn(sql, action, items);
  return force ? present : skipOvertaken(sql, present);
}

/** Writes the audit entry. If the request has come before, it notes the repeat, and gives the first one's entry. */
async function begin(sql: Sql, now: number, decision: Decision): Promise<Pick<Entry, "auditId" | "repeated">> {
  const { action, actor, reason, selection, requestId: request_id, requestDigest: request_digest, items } = decision;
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
    .values(first ? { ...entry, repeat_of: first.id } : { ...entry, remaining: items.length })
    .returning("id")
    .executeTakeFirstOrThrow();
  return { auditId: first?.id ?? id, repeated: first !== undefined };
}

async function carryOut(
  { sql, run, auditId }: { sql: Sql; run: Run; auditId: number },
  decision: Decision,
  portion: DecisionItem[],
): Promise<Omit<Entry, "repeated">> {
  const { action, correctedBody } = decision;
  const audit = sql.selectFrom("audit").select(["count", "skipped", "remaining"]).where("id", "=", auditId);
  const before = await audit.executeTakeFirstOrThrow();
  const left = (await withoutRecorded(sql, auditId, portion)).slice(0, before.remaining ?? 0);
  const items = await check(sql, left, decision);
  const chosen = items.filter((item) => item.skippedBecause === undefined);
  const verdicts = await run("carryOut", { action, jobs: chosen, correctedSize: correctedBody?.length });
  const verdictOf = new Map(chosen.map(({ jobId }, index) => [jobId, verdicts[index]]));
  const fates = items.map(({ jobId, skippedBecause }) => ({
    audit_id: auditId,
    job_id: jobId,
    skipped_because: skippedBecause ?? verdictOf.get(jobId)?.skippedBecause ?? null,
    new_job_id: verdictOf.get(jobId)?.newJobId ?? null,
  }));
  if (fates.length > 0) await sql.insertInto("audit_jobs").values(fates).execute();

  const done = chosen.filter(({ jobId }) => verdictOf.get(jobId)?.skippedBecause === undefined);
  if (action === "reprocess")
    await handOnCorrections(
      sql,
      verdicts.flatMap(({ newJobId }) => newJobId ?? []),
      correctedBody,
    );
  if (action === "discard")
    await forgetUndeliveredValues(sql, idsOf(done.filter((item) => item.blockKeyMs === undefined)));
  const after = {
    count: before.count + done.length,
    skipped: before.skipped + items.length - done.length,
    remaining: (before.remaining ?? 0) - items.length,
  };
  if (items.length > 0) await sql.updateTable("audit").set(after).where("id", "=", auditId).execute();
  return { auditId, ...after };
}

/** Leaves out the jobs that the same request has dealt with, here or on another node, and the jobs that it made of them. */
async function withoutRecorded(sql: Sql, auditId: number, items: DecisionItem[]): Promise<DecisionItem[]> {
  if (items.length === 0) return items;
  const ids = idsOf(items);
  const predecessors = await sql
    .selectFrom("open_jobs")
    .select(["id", "requeued_from"])
    .where("id", "in", ids)
    .execute();
  const predecessorOf = new Map(predecessors.map(({ id, requeued_from }) => [id, requeued_from ?? id]));
  const recorded = await sql
    .selectFrom("audit_jobs")
    .select("job_id")
    .where("audit_id", "=", auditId)
    .where("job_id", "in", [...new Set([...ids, ...predecessorOf.values()])])
    .execute();
  const known = new Set(recorded.map(({ job_id }) => job_id));
  return items.filter(({ jobId }) => !known.has(jobId) && !known.has(predecessorOf.get(jobId) ?? jobId));
}

/** A new job delivers the decision's correction, or else the one that its dead letter had. */
async function handOnCorrections(sql: Sql, newJobIds: number[], body: Uint8Array | null): Promise<void> {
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
 * Where one of these discarded jobs has given up its key and is its subject's latest, the subject's last values never
 * reached the target. Left in memory, they would have `changed` turn away the very event that the key was freed for.
 */
async function forgetUndeliveredValues(sql: Sql, jobIds: number[]): Promise<void> {
  if (jobIds.length === 0) return;
  // A subject names its event's first job, which may have been reprocessed since, and has ended either way.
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

function idsOf(items: DecisionItem[]): number[] {
  return items.map((item) => item.jobId);
}
