import type { Deed } from "../../core/audit.ts";
import type { TokenScope } from "../../core/token.ts";
import type { Engine } from "../engine.ts";
import { writeAuditEntry } from "../history/audit.ts";

export interface Holder {
  name: string;
  actor: string;
  tokenHash: string | null;
  roles: string[];
}

export interface SessionRecord extends Omit<Holder, "tokenHash"> {
  /** Null for a person. */
  tokenScopes: TokenScope[] | null;
  expiresAt: number;
}

export class SessionRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Also clears out the expired ones: only a sign-in makes the table grow, so no timer is needed. */
  add(hash: string, { tokenHash, roles, ...names }: Holder, lifetimeMs: number, deed: Deed): Promise<void> {
    return this.#engine.transact(async (sql, now) => {
      await sql.deleteFrom("sessions").where("expires_at", "<=", now).execute();
      await sql
        .insertInto("sessions")
        .values({ hash, ...names, token_hash: tokenHash, roles: JSON.stringify(roles), expires_at: now + lifetimeMs })
        .execute();
      await writeAuditEntry(sql, now, deed);
    });
  }

  /** Finds none that has expired, or whose token was revoked or replaced. */
  async find(hash: string, now: number): Promise<SessionRecord | undefined> {
    const row = await this.#engine.sql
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
    return this.#engine.transact(async (sql) => {
      await sql.deleteFrom("sessions").where("hash", "=", hash).execute();
    });
  }
}
