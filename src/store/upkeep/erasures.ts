import { sql as raw } from "kysely";
import type { AuditedAction } from "../../core/audit.ts";
import { ownerOfAttempt } from "../../core/ledger/effect.ts";
import { type Sql, type StoreBackend, StoreRecords } from "../backend.ts";
import { inBatches } from "../batches.ts";
import { writeAuditEntry } from "../history/audit.ts";
import { bySubject, SearchIndex } from "../history/search.ts";
import { type EventUsage, readEventUsage, removePayloads } from "./removal.ts";
import { REMOVAL_BATCH } from "./retention.ts";

/** What is stored of one subject. */
export interface SubjectData {
  subject: string;
  /** The `seq` of each of the subject's events. */
  seqs: number[];
  /** The events whose payload is still stored, and is no longer needed by any job or source. */
  erasable: EventUsage[];
  /** The events whose payload is needed by a job that has not ended, or whose file is being split into rows. */
  needed: EventUsage[];
  /** How many events were left out, because the dry run did not see them. */
  unseen: number;
  /** The routes that have stored the subject's last values for their `changed` gate. */
  routesWithValues: string[];
  /**
   * Routes that have stored last values under this subject, but have no event of the given source left. Their subject
   * may be another source's, so those values are not erased.
   */
  unconfirmedRoutes: string[];
  /** The effects with a stored result that belong to the subject's ended jobs. */
  effectIds: number[];
  /** Whether the subject is a file. If so, its source has notes about it too. */
  isFile: boolean;
}

/** Erases a subject's payloads on request. Its events and jobs stay in the history. */
export class Erasures extends StoreRecords {
  /**
   * Finds what is stored of a subject, and changes nothing. If `seen` is given, only the events with those `seq` are
   * included.
   */
  async find(subject: string, source: string | undefined, seen?: Set<number>): Promise<SubjectData> {
    const { sql } = this;
    const events: EventUsage[] = [];
    const effectIds = new Set<number>();
    const routes = new Set<string>();
    const all = await eventsOf(this.backend, subject, source);
    const taken = all.filter((seq) => seen?.has(seq) ?? true);
    for (const seqs of inBatches(taken, REMOVAL_BATCH)) {
      const found = await readEventUsage(sql, seqs);
      const verdicts = await sql.selectFrom("verdicts").select("route").where("event_seq", "in", seqs).execute();
      for (const { route } of [...verdicts, ...found.flatMap(({ jobs }) => jobs)]) routes.add(route);
      for (const id of await effectsOf(sql, found.filter(isResolved))) effectIds.add(id);
      events.push(...found);
    }
    const routesWithValues = await routesWithValuesOf(sql, subject);
    const isOfSource = (route: string) => source === undefined || routes.has(route);
    return {
      subject,
      seqs: taken,
      erasable: events.filter((event) => isResolved(event) && event.gone === null),
      needed: events.filter((event) => !isResolved(event)),
      unseen: all.length - taken.length,
      routesWithValues: routesWithValues.filter(isOfSource),
      unconfirmedRoutes: routesWithValues.filter((route) => !isOfSource(route)),
      effectIds: [...effectIds],
      isFile: events.some(({ type }) => type?.startsWith("file.")),
    };
  }

  /**
   * Erasing takes many transactions, so the audit entry is written first, in case of a crash. `isScrubbed` says whether
   * the bytes were wiped from the database's files too.
   */
  async erase(
    data: SubjectData,
    audit: Omit<AuditedAction, "action">,
  ): Promise<{ auditId: number; isScrubbed: boolean }> {
    const { subject, erasable, needed, routesWithValues, effectIds } = data;
    const counts = { count: erasable.length, skipped: needed.length };
    const auditId = await this.backend.transact((sql, now) =>
      writeAuditEntry(sql, now, { ...audit, action: "erase" }, counts),
    );
    for (const events of inBatches(erasable, REMOVAL_BATCH)) await removePayloads(this.backend, events, "erased");
    for (const ids of inBatches(effectIds, REMOVAL_BATCH)) {
      await this.backend.transact((sql) =>
        sql.updateTable("effects").set({ result: null }).where("id", "in", ids).execute(),
      );
    }
    for (const route of routesWithValues) {
      await this.backend.changeQueue([route], (sql) =>
        sql
          .updateTable("subjects")
          .set({ last_values: null })
          .where((row) => row.and({ route, subject }))
          .execute(),
      );
    }
    return { auditId, isScrubbed: await this.backend.scrub() };
  }
}

function isResolved(event: EventUsage): boolean {
  return !event.isNeeded;
}

/** The subject's events, and their duplicates, which may name another subject. */
async function eventsOf(backend: StoreBackend, subject: string, source: string | undefined): Promise<number[]> {
  const events = backend.sql.selectFrom("events").select("seq");
  const all = new Set<number>();
  for await (const some of new SearchIndex(backend).batches(bySubject(subject))) {
    const named = events.where("seq", "in", some).where((row) => row.and({ source }));
    for (const { seq } of await named.unionAll(events.where("duplicate_of", "in", named)).execute()) all.add(seq);
  }
  return [...all];
}

/**
 * The effects of these events' jobs that have a stored result. As in a trace, an effect belongs to a job if one of the
 * job's attempts or runs owns it, or if its ledger key is the job's key or idempotency key.
 */
async function effectsOf(sql: Sql, events: EventUsage[]): Promise<number[]> {
  const seqs = events.map(({ seq }) => seq);
  if (seqs.length === 0) return [];
  const attempts = await sql
    .selectFrom("ended_jobs")
    .innerJoin("attempts", "job_id", "id")
    .select(["id", "key", "idempotency_key", "number", "run_id"])
    .where("event_seq", "in", seqs)
    .execute();

  const ids: number[] = [];
  for (const some of inBatches(attempts, REMOVAL_BATCH)) {
    const owners = some.flatMap(({ id, number, run_id }) => [ownerOfAttempt(id, number), ...(run_id ? [run_id] : [])]);
    const keys = some.flatMap(({ key, idempotency_key }) => [idempotency_key, ...(key === null ? [] : [key])]);
    const claims = sql
      .selectFrom("effect_history")
      .select(["scope", "key", "owner"])
      .where(raw<boolean>`action = 'claimed'`)
      .where("owner", "in", owners);
    const results = sql.selectFrom("effects").select("id").where("result", "<>", "null");
    const owned = results.where(raw<boolean>`(scope, key, owner) in ${claims}`);
    for (const { id } of await owned.union(results.where("key", "in", keys)).execute()) ids.push(id);
  }
  return ids;
}

/**
 * The primary key of `subjects` begins with the route, so this looks in each route in turn, removed routes included.
 */
async function routesWithValuesOf(sql: Sql, subject: string): Promise<string[]> {
  const subjects = sql.selectFrom("subjects").select("route").orderBy("route").limit(1);
  const routes: string[] = [];
  for (let next = await subjects.executeTakeFirst(); next; ) {
    const { route } = next;
    const remembered = subjects.where((row) => row.and({ route, subject })).where("last_values", "is not", null);
    if (await remembered.executeTakeFirst()) routes.push(route);
    next = await subjects.where("route", ">", route).executeTakeFirst();
  }
  return routes;
}
