// The ledger of effects, and the journals that make a local flow's run durable.

import { expressionBuilder, type InferResult } from "kysely";
import type { AuditedAction } from "../core/audit.ts";
import type { Lease } from "../core/job.ts";
import type { Journals } from "../core/journal.ts";
import type { LedgerAnswer, LedgerCall } from "../core/ledger/claims.ts";
import {
  type EffectAction,
  type EffectHistorySummary,
  type EffectName,
  type EffectStatus,
  statusAt,
} from "../core/ledger/effect.ts";
import type { OperatorVerdict } from "../core/ledger/rules.ts";
import { CommandRecords, type Sql, type StoreBackend, StoreRecords } from "./backend.ts";
import { writeAuditEntry } from "./history/audit.ts";
import { inRange, type PageRequest, type RecordPage, scan, toPage } from "./paging.ts";
import type { RunCommand } from "./rules/index.ts";
import type { Tables } from "./schema/index.ts";

/**
 * Only this many of the latest entries of an effect's history are read, since an owner that keeps extending its ledger
 * claim adds one each time.
 */
const MAX_HISTORY_ENTRIES = 1_000;

type EffectRow = InferResult<ReturnType<typeof selectEffects>>[number];
export type EffectRecord = Omit<EffectRow, "status"> & { status: EffectStatus };
type EffectHistoryRecord = InferResult<ReturnType<typeof selectHistory>>[number];

interface EffectDetail extends EffectRecord {
  /** JSON, as text. */
  result: string | null;
  history: EffectHistoryRecord[];
}

export interface EffectFilter {
  scope?: string;
  key?: string;
  status?: EffectStatus;
}

export interface EffectsInDoubt {
  count: number;
  /** The earliest time at which the ledger claim of an effect in doubt ran out. Null if no effect is in doubt. */
  oldestAt: number | null;
}

export type EffectStore = ReturnType<typeof createEffectStore>;

export function createEffectStore(backend: StoreBackend, run: RunCommand) {
  return {
    ledger: new LedgerRecords(backend, run),
    records: new EffectRecords(backend),
    journals: new JournalRecords(backend, run),
  };
}

/** Changes the ledger. The rules for that are in `core/ledger/rules.ts`. */
export class LedgerRecords extends CommandRecords {
  /**
   * An owner claims, extends, completes or fails an effect. Calls share the queue's commit, in which they are applied
   * in order.
   */
  change(call: LedgerCall): Promise<LedgerAnswer> {
    return this.run("changeEffect", call);
  }

  /**
   * An operator settles an effect as done or failed, and any change is audited. The rule is given a summary of the
   * effect's history, to tell whether the operator may have meant an earlier ledger claim than the present one.
   */
  settle(name: EffectName, verdict: OperatorVerdict, audit: AuditedAction): Promise<LedgerAnswer> {
    return this.backend.changeQueue([], async (sql, now, run) => {
      const step = { to: "settle", verdict, past: await summariseHistory(sql, name, verdict.owner) } as const;
      const answer = await run("changeEffect", { ...name, actor: audit.actor, reason: audit.reason, step });
      if (answer.isChanged) await writeAuditEntry(sql, now, audit);
      return answer;
    });
  }
}

/**
 * Reads the ledger. Some reads use a transaction only to learn the store's time, which decides whether a ledger claim
 * has run out.
 */
class EffectRecords extends StoreRecords {
  async list({ scope, key, status }: EffectFilter, page: PageRequest): Promise<RecordPage<EffectRecord>> {
    const now = await this.backend.transact(async (_sql, time) => time);
    const effects = selectEffects(this.sql)
      .where((row) => row.and({ scope, key }))
      .orderBy("id", page.order);
    const matching = status === undefined ? effects : effects.where(hasStatus(status, now));
    // Scope together with status is the only filter that no index answers.
    const isScanned = key === undefined && scope !== undefined && status !== undefined;
    const rows = await scan(this.backend, page, {
      scanned: isScanned ? (range) => effects.clearSelect().select("id").where(inRange("id", range)) : undefined,
      isSparse: true,
      matching: (range) => matching.where(inRange("id", range)),
    });
    const records = rows.map((row) => ({ ...row, status: statusAt(row, now) }));
    return toPage(records, page, (effect) => effect.id);
  }

  /** Counts the effects in doubt. It reads only unfinished effects, however many the ledger holds. */
  inDoubt(): Promise<EffectsInDoubt> {
    return this.backend.transact((sql, now) =>
      sql
        .selectFrom("effects")
        .select(({ fn }) => [fn.countAll<number>().as("count"), fn.min<number | null>("expires_at").as("oldestAt")])
        .where(hasStatus("outcome-unknown", now))
        .executeTakeFirstOrThrow(),
    );
  }

  find({ scope, key }: EffectName): Promise<EffectDetail | undefined> {
    return this.backend.transact(async (sql, now) => {
      const row = await selectEffects(sql)
        .select("result")
        .where("scope", "=", scope)
        .where("key", "=", key)
        .executeTakeFirst();
      if (!row) return undefined;
      const latest = await selectHistory(sql, { scope, key })
        .orderBy("id", "desc")
        .limit(MAX_HISTORY_ENTRIES)
        .execute();
      return { ...row, status: statusAt(row, now), history: latest.reverse() };
    });
  }
}

/** A journal records the answers that a local flow's run has had, so that the run can be replayed after a crash. */
class JournalRecords extends CommandRecords implements Journals {
  async read({ jobId, route }: Lease): Promise<{ entries: string[]; notes: Map<string, string> }> {
    const { sql } = this;
    const seq = sql.selectFrom("jobs").select("event_seq").where("id", "=", jobId);
    const rowsOf = (table: "journal_entries" | "journal_notes") =>
      sql.selectFrom(table).where("event_seq", "=", seq).where("route", "=", route);
    const entries = await rowsOf("journal_entries").select("body").orderBy("number").execute();
    const notes = await rowsOf("journal_notes").select(["name", "body"]).execute();
    return { entries: entries.map(decodeBody), notes: new Map(notes.map((note) => [note.name, decodeBody(note)])) };
  }

  async append({ jobId, route, token }: Lease, number: number, entry: string): Promise<void> {
    await this.run("appendToJournal", { lease: { jobId, route, token }, number, entry });
  }

  async note({ jobId, route, token }: Lease, name: string, text: string): Promise<void> {
    await this.run("noteInJournal", { lease: { jobId, route, token }, name, text });
  }

  /** The note of this name from each route's journal of one event. */
  async notesOf(seq: number, name: string): Promise<{ route: string; text: string }[]> {
    const notes = await this.sql
      .selectFrom("journal_notes")
      .select(["route", "body"])
      .where((row) => row.and({ event_seq: seq, name }))
      .execute();
    return notes.map((note) => ({ route: note.route, text: decodeBody(note) }));
  }
}

export async function removeJournals(sql: Sql, seqs: number[]): Promise<void> {
  for (const table of ["journal_entries", "journal_notes"] as const) {
    await sql.deleteFrom(table).where("event_seq", "in", seqs).execute();
  }
}

async function summariseHistory(
  sql: Sql,
  name: EffectName,
  owner: string | undefined,
): Promise<EffectHistorySummary | undefined> {
  const history = sql.selectFrom("effect_history").where((entry) => entry.and(name));
  const latest = await history
    .select(["action", "actor", "at"])
    .orderBy("id", "desc")
    .limit(1)
    .$narrowType<{ action: EffectAction }>()
    .executeTakeFirst();
  const { claims, entriesInDoubt } = await history
    .select(({ fn }) => [
      fn.countAll<number>().filterWhere("action", "in", ["claimed", "extended"]).as("claims"),
      fn.count<number>("was_in_doubt").as("entriesInDoubt"),
    ])
    .where((entry) => entry.and({ owner }))
    .executeTakeFirstOrThrow();
  return latest && { ownersClaims: claims, wasInDoubt: entriesInDoubt > 0, latest };
}

function selectEffects(sql: Sql) {
  return sql
    .selectFrom("effects")
    .select(["id", "scope", "key", "status", "owner"])
    .select(["claimed_at as claimedAt", "expires_at as expiresAt", "updated_at as updatedAt"]);
}

function hasStatus(status: EffectStatus, now: number) {
  const effect = expressionBuilder<Tables, "effects">();
  if (status === "done" || status === "failed") return effect("status", "=", status);
  return effect("status", "=", "in-progress").and("expires_at", status === "in-progress" ? ">" : "<=", now);
}

function selectHistory(sql: Sql, name: EffectName) {
  return sql
    .selectFrom("effect_history")
    .select(["at", "action", "owner", "actor", "detail as reason"])
    .where((entry) => entry.and(name))
    .$narrowType<{ action: EffectAction }>();
}

function decodeBody({ body }: { body: Uint8Array }): string {
  return new TextDecoder().decode(body);
}
