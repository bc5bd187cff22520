// The credentials that let a caller in: API tokens, console sessions and download links. Only their hashes are stored.

import type { InferResult } from "kysely";
import type { AuditedAction } from "../core/audit.ts";
import { sleep, systemClock } from "../core/clock.ts";
import type { TokenScope } from "../core/token.ts";
import { CommandRecords, type Sql, type StoreBackend, StoreRecords } from "./backend.ts";
import { writeAuditEntry } from "./history/audit.ts";
import type { RunCommand } from "./rules/index.ts";

/**
 * How long a token is cached once it has been found, since every API request needs it. This is real time, not the
 * store's clock: a node that revokes a token waits this long for the other nodes' caches to expire.
 */
const TOKEN_CACHE_MS = 200;
/** Added to the wait for other nodes' token caches, since a timer can fire a little early. */
const TIMER_SLACK_MS = 10;

/** An expired download link is kept this long, so that its user is told "expired" and not "unknown". */
const KEEP_EXPIRED_LINKS_MS = 86_400_000;
const CLEAR_LINKS_EVERY_MS = 10_000;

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

export interface SessionHolder {
  name: string;
  actor: string;
  tokenHash: string | null;
  roles: string[];
}

export interface SessionRecord extends Omit<SessionHolder, "tokenHash"> {
  /** The scopes of the token that signed in. Null if a person signed in through an identity provider. */
  tokenScopes: TokenScope[] | null;
  expiresAt: number;
}

interface DownloadRecord {
  jobId: number;
  snapshotId: string;
  expiresAt: number;
}

export type AccessStore = ReturnType<typeof createAccessStore>;

export function createAccessStore(backend: StoreBackend, run: RunCommand) {
  return {
    tokens: new TokenRecords(backend),
    sessions: new SessionRecords(backend),
    downloads: new DownloadRecords(backend, run),
  };
}

class TokenRecords extends StoreRecords {
  /** Reads of tokens, by hash. A read that finds no token is not kept, so wrong guesses cannot fill the cache. */
  readonly #cache = new Map<string, { askedAt: number; token: Promise<TokenRecord | undefined> }>();

  /**
   * Says whether the token was stored. It is not stored if its name is taken, even by a revoked token, or if
   * `beforeCommit` rejects.
   */
  add(
    token: NewToken,
    { audit, beforeCommit }: { audit?: AuditedAction; beforeCommit?: () => Promise<void> },
  ): Promise<boolean> {
    return this.backend.transact(async (sql, now) => {
      const added = await sql
        .insertInto("tokens")
        .values(tokenToRow(token, now))
        .onConflict((conflict) => conflict.doNothing())
        .returning("name")
        .executeTakeFirst();
      if (added && audit) await writeAuditEntry(sql, now, audit);
      if (added) await beforeCommit?.();
      return added !== undefined;
    });
  }

  /** Stores the token, replacing any other token of the same name. If this very token was revoked, it stays revoked. */
  replace(token: NewToken): Promise<void> {
    return this.#change(async (sql, now) => {
      const row = tokenToRow(token, now);
      await sql
        .insertInto("tokens")
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      await sql.updateTable("tokens").set(row).where("name", "=", row.name).where("hash", "<>", row.hash).execute();
      // Removes the replaced token's sessions, which would be valid again if that token were ever put back.
      await sql
        .deleteFrom("sessions")
        .where("token_hash", "is not", null)
        .where("token_hash", "not in", sql.selectFrom("tokens").select("hash"))
        .execute();
    });
  }

  /**
   * Revokes the named token, and gives it back once no node accepts it any more. Revoking twice changes nothing.
   * `check` is shown all tokens first, and throws to refuse.
   */
  async revoke(
    name: string,
    audit: AuditedAction,
    check: (tokens: TokenRecord[]) => void,
  ): Promise<TokenRecord | undefined> {
    const token = await this.#change(async (sql, now) => {
      check((await selectTokens(sql).execute()).map(tokenFromRow));
      const revoked = await sql
        .updateTable("tokens")
        .set({ revoked_at: now })
        .where("name", "=", name)
        .where("revoked_at", "is", null)
        .returning("name")
        .executeTakeFirst();
      if (revoked) await writeAuditEntry(sql, now, audit);
      const row = await selectTokens(sql).where("name", "=", name).executeTakeFirst();
      return row && tokenFromRow(row);
    });
    if (token && this.backend.isShared) await sleep(systemClock, TOKEN_CACHE_MS + TIMER_SLACK_MS);
    return token;
  }

  withHash(hash: string): Promise<TokenRecord | undefined> {
    const askedAt = systemClock.elapsed();
    const earlier = this.#cache.get(hash);
    if (earlier && askedAt - earlier.askedAt < TOKEN_CACHE_MS) return earlier.token;

    const found = selectTokens(this.sql).where("hash", "=", hash).executeTakeFirst();
    const token = found.then((row) => row && tokenFromRow(row));
    const forget = () => this.#cache.delete(hash);
    this.#cache.set(hash, { askedAt, token });
    token.then((record) => record ?? forget(), forget);
    return token;
  }

  async list(): Promise<TokenRecord[]> {
    return (await selectTokens(this.sql).orderBy("created_at").orderBy("name").execute()).map(tokenFromRow);
  }

  /**
   * Changes to tokens run one at a time. A change that fails may still have been committed, so the cache is cleared
   * either way.
   */
  #change<Result>(work: (sql: Sql, now: number) => Promise<Result>): Promise<Result> {
    return this.backend.changeQueue([], work).finally(() => this.#cache.clear());
  }
}

export class SessionRecords extends StoreRecords {
  /** Also deletes expired sessions. Only a sign-in makes the table grow, so no timer is needed. */
  add(
    hash: string,
    { tokenHash, roles, ...names }: SessionHolder,
    lifetimeMs: number,
    audit: AuditedAction,
  ): Promise<void> {
    return this.backend.transact(async (sql, now) => {
      await sql.deleteFrom("sessions").where("expires_at", "<=", now).execute();
      await sql
        .insertInto("sessions")
        .values({ hash, ...names, token_hash: tokenHash, roles: JSON.stringify(roles), expires_at: now + lifetimeMs })
        .execute();
      await writeAuditEntry(sql, now, audit);
    });
  }

  /** Undefined also if the session has expired, or if its token was revoked or replaced. */
  async find(hash: string, now: number): Promise<SessionRecord | undefined> {
    const row = await this.sql
      .selectFrom("sessions")
      .leftJoin("tokens", (join) => join.onRef("tokens.hash", "=", "token_hash").on("revoked_at", "is", null))
      .select(["sessions.name", "actor", "roles", "scopes", "expires_at as expiresAt"])
      .where("sessions.hash", "=", hash)
      .where("expires_at", ">", now)
      .where((row) => row.or([row("token_hash", "is", null), row("tokens.hash", "is not", null)]))
      .executeTakeFirst();
    if (!row) return undefined;
    const { roles, scopes, ...rest } = row;
    return {
      ...rest,
      roles: JSON.parse(roles),
      tokenScopes: scopes === null ? null : (scopes.split(" ") as TokenScope[]),
    };
  }

  remove(hash: string): Promise<void> {
    return this.backend.transact(async (sql) => {
      await sql.deleteFrom("sessions").where("hash", "=", hash).execute();
    });
  }
}

class DownloadRecords extends CommandRecords {
  #clearedAt = 0;

  /** Now and then this also deletes old links. Nothing else makes the table grow, so no timer is needed. */
  async add(hash: string, { jobId, snapshotId, expiresAt }: DownloadRecord): Promise<void> {
    const now = await this.run("addDownload", { hash, job_id: jobId, snapshot_id: snapshotId, expires_at: expiresAt });
    if (Math.abs(now - this.#clearedAt) < CLEAR_LINKS_EVERY_MS) return;
    this.#clearedAt = now;
    await this.backend.transact((sql) =>
      sql
        .deleteFrom("downloads")
        .where("expires_at", "<", now - KEEP_EXPIRED_LINKS_MS)
        .execute(),
    );
  }

  find(hash: string): Promise<DownloadRecord | undefined> {
    return this.sql
      .selectFrom("downloads")
      .select(["job_id as jobId", "snapshot_id as snapshotId", "expires_at as expiresAt"])
      .where("hash", "=", hash)
      .executeTakeFirst();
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
