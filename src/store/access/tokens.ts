import type { InferResult } from "kysely";
import type { Deed } from "../../core/audit.ts";
import { sleep, systemClock } from "../../core/clock.ts";
import type { TokenScope } from "../../core/token.ts";
import type { Engine, Sql } from "../engine.ts";
import { writeAuditEntry } from "../history/audit.ts";

/** Only a token's hash is ever stored. */
export interface NewToken {
  name: string;
  hash: string;
  scopes: TokenScope[];
}

export interface TokenRecord {
  name: string;
  scopes: TokenScope[];
  createdAt: number;
  revokedAt: number | null;
}

type TokenRow = InferResult<ReturnType<typeof selectTokens>>[number];

/**
 * A flow's every call brings its token, so one that was found is not looked up again for this long. It is real time,
 * since nodes rely on each other to keep it.
 */
const TOKEN_CACHE_MS = 200;
/** A timer can fire a little early. */
const TIMER_SLACK_MS = 10;

export class TokenRecords {
  readonly #engine: Engine;
  /** By hash. Only tokens that exist stay, so guesses cannot fill it. */
  readonly #lookups = new Map<string, { askedAt: number; token: Promise<TokenRecord | undefined> }>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /**
   * Says whether the token was stored: one of the same name stays, even if it was revoked.
   * If `beforeCommit` rejects, it is not stored.
   */
  add(token: NewToken, { deed, beforeCommit }: { deed?: Deed; beforeCommit?: () => Promise<void> }): Promise<boolean> {
    return this.#engine.transact(async (sql, now) => {
      const added = await sql
        .insertInto("tokens")
        .values(tokenToRow(token, now))
        .onConflict((conflict) => conflict.doNothing())
        .returning("name")
        .executeTakeFirst();
      if (added && deed) await writeAuditEntry(sql, now, deed);
      if (added) await beforeCommit?.();
      return added !== undefined;
    });
  }

  /** Stores the token in place of another of its name. If it is the very same token, a revocation stands. */
  replace(token: NewToken): Promise<void> {
    return this.#change(async (sql, now) => {
      const row = tokenToRow(token, now);
      await sql
        .insertInto("tokens")
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      await sql.updateTable("tokens").set(row).where("name", "=", row.name).where("hash", "<>", row.hash).execute();
      // Or the old token's sessions would come back if it were ever put back.
      await sql
        .deleteFrom("sessions")
        .where("token_hash", "is not", null)
        .where("token_hash", "not in", sql.selectFrom("tokens").select("hash"))
        .execute();
    });
  }

  /**
   * Returns the token, if there is one of this name, once no node takes it any more. A repeat changes nothing. `check`
   * throws to refuse.
   */
  async revoke(name: string, deed: Deed, check: (tokens: TokenRecord[]) => void): Promise<TokenRecord | undefined> {
    const token = await this.#change(async (sql, now) => {
      check((await selectTokens(sql).execute()).map(tokenFromRow));
      const revoked = await sql
        .updateTable("tokens")
        .set({ revoked_at: now })
        .where("name", "=", name)
        .where("revoked_at", "is", null)
        .returning("name")
        .executeTakeFirst();
      if (revoked) await writeAuditEntry(sql, now, deed);
      const row = await selectTokens(sql).where("name", "=", name).executeTakeFirst();
      return row && tokenFromRow(row);
    });
    if (token && this.#engine.isShared) await sleep(systemClock, TOKEN_CACHE_MS + TIMER_SLACK_MS);
    return token;
  }

  withHash(hash: string): Promise<TokenRecord | undefined> {
    const askedAt = systemClock.elapsed();
    const earlier = this.#lookups.get(hash);
    if (earlier && askedAt - earlier.askedAt < TOKEN_CACHE_MS) return earlier.token;

    const found = selectTokens(this.#engine.sql).where("hash", "=", hash).executeTakeFirst();
    const token = found.then((row) => row && tokenFromRow(row));
    const forget = () => this.#lookups.delete(hash);
    this.#lookups.set(hash, { askedAt, token });
    token.then((known) => known ?? forget(), forget);
    return token;
  }

  async list(): Promise<TokenRecord[]> {
    return (await selectTokens(this.#engine.sql).orderBy("created_at").orderBy("name").execute()).map(tokenFromRow);
  }

  /** Each change sees the one before. One that fails may have been committed, so the lookups are forgotten either way. */
  #change<Result>(work: (sql: Sql, now: number) => Promise<Result>): Promise<Result> {
    return this.#engine.changeQueue([], work).finally(() => this.#lookups.clear());
  }
}

function selectTokens(sql: Sql) {
  return sql.selectFrom("tokens").select(["name", "scopes", "created_at as createdAt", "revoked_at as revokedAt"]);
}

function tokenToRow({ name, hash, scopes }: NewToken, now: number) {
  return { name, hash, scopes: scopes.join(" "), created_at: now, revoked_at: null };
}

function tokenFromRow(row: TokenRow): TokenRecord {
  return { ...row, scopes: row.scopes.split(" ") as TokenScope[] };
}
