import { expressionBuilder, type InferResult, sql as raw } from "kysely";
import { type EffectAction, type EffectName, type EffectStatus, statusAt } from "../../core/effect.ts";
import type { Engine, Sql } from "../engine.ts";
import { type IdRange, type Page, type PageRequest, toPage } from "../history/page.ts";
import { scan } from "../history/scan.ts";
import type { Tables } from "../schema/index.ts";

type EffectRow = InferResult<ReturnType<typeof selectEffects>>[number];
export type EffectRecord = Omit<EffectRow, "status"> & { status: EffectStatus };
export type EffectHistoryRecord = InferResult<ReturnType<typeof selectHistory>>[number];

export interface EffectDetail extends EffectRecord {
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
  /** When the first of their claims ran out. Null if there is none. */
  oldestAt: number | null;
}

/** An owner that extends its claim in a loop can make a history of any length. */
const MAX_HISTORY_ENTRIES = 1_000;

/** Reads the ledger. Whether a claim has run out goes by the store's clock, which only a transaction tells. */
export class EffectRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async list({ scope, key, status }: EffectFilter, page: PageRequest): Promise<Page<EffectRecord>> {
    const now = await this.#engine.transact(async (_sql, time) => time);
    const within = ([above, below]: IdRange) => raw<boolean>`id > ${above} and id < ${below}`;
    const effects = selectEffects(this.#engine.sql)
      .where((row) => row.and({ scope, key }))
      .orderBy("id", page.order);
    const matching = status === undefined ? effects : effects.where(hasStatus(status, now));
    // Any other filter has an index.
    const isScanned = key === undefined && scope !== undefined && status !== undefined;
    const rows = await scan(this.#engine, page, {
      scanned: isScanned ? (range) => effects.clearSelect().select("id").where(within(range)) : undefined,
      isSparse: true,
      matching: (range) => matching.where(within(range)),
    });
    const records = rows.map((row) => ({ ...row, status: statusAt(row, now) }));
    return toPage(records, page, (effect) => effect.id);
  }

  /** Reads only the claims that have not ended, however many effects the ledger holds. */
  inDoubt(): Promise<EffectsInDoubt> {
    return this.#engine.transact((sql, now) =>
      sql
        .selectFrom("effects")
        .select(({ fn }) => [fn.countAll<number>().as("count"), fn.min<number | null>("expires_at").as("oldestAt")])
        .where(hasStatus("outcome-unknown", now))
        .executeTakeFirstOrThrow(),
    );
  }

  /** The id of the newest entry in the history of all effects, or 0. It rises with each change of the ledger. */
  async lastEntry(): Promise<number> {
    const entries = this.#engine.sql.selectFrom("effect_history").select("id");
    return (await entries.orderBy("id", "desc").limit(1).executeTakeFirst())?.id ?? 0;
  }

  find({ scope, key }: EffectName): Promise<EffectDetail | undefined> {
    return this.#engine.transact(async (sql, now) => {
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
