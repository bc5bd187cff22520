// The table `concerns`, which holds two kinds of rows: concerns that nodes report, and counts of refused requests.
import { type Concern, keyOfConcern } from "../../core/concern.ts";
import type { Engine } from "../engine.ts";

/** A node that has not repeated a concern for this long has stopped watching it. */
export const HOLD_CONCERN_MS = 10_000;

const REFUSAL_PREFIX = "refusal/";

export const keyOfRefusal = ({ source, reason }: RefusalName): string => `${REFUSAL_PREFIX}${source ?? ""}/${reason}`;

export interface ReportedConcern {
  concern: Concern;
  reportedAt: number;
}

/** The requests that one source has refused for one reason. It holds nothing that a sender wrote. */
export interface Refusal {
  /** Null for requests to the API that were refused before they had named their source. */
  source: string | null;
  reason: string;
  count: number;
  since: number;
  lastAt: number;
  /** Digests of the senders that have not got through since they were refused. Null if there are too many to keep. */
  senders: string[] | null;
  /** Whether any request has got through since the last refusal. */
  hasPassed: boolean;
  /** The longest time after which a refusal came again, though requests had got through in between. */
  relapseMs: number;
}

export type RefusalName = Pick<Refusal, "source" | "reason">;

/** What only one node can see, kept for the other nodes and for the next start. */
export class ConcernRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Of several with one key, the last counts. With none to report, nothing is written. */
  async hold(concerns: Concern[]): Promise<void> {
    if (concerns.length === 0) return;
    const byKey = new Map(concerns.map((concern) => [keyOfConcern(concern), JSON.stringify(concern)]));
    // Nodes lock the same rows in the same order.
    const rows = [...byKey].sort(([a], [b]) => (a < b ? -1 : 1));
    await this.#engine.transact((sql, now) =>
      sql
        .insertInto("concerns")
        .values(rows.map(([key, content]) => ({ key, content, held_until: now + HOLD_CONCERN_MS })))
        .onConflict((conflict) =>
          conflict
            .column("key")
            .doUpdateSet((row) => ({ content: row.ref("excluded.content"), held_until: now + HOLD_CONCERN_MS })),
        )
        .execute(),
    );
  }

  async end(keys: string[]): Promise<void> {
    for (const key of keys) {
      await this.#engine.transact((sql) => sql.deleteFrom("concerns").where("key", "=", key).execute());
    }
  }

  async list(): Promise<ReportedConcern[]> {
    const rows = await this.#engine.sql.selectFrom("concerns").selectAll().where("key", "like", "[%").execute();
    return rows.map((row) => ({ concern: JSON.parse(row.content), reportedAt: row.held_until - HOLD_CONCERN_MS }));
  }
}

/** One row of the table `concerns` for each source and reason, which all nodes add to. */
export class RefusalRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async list(): Promise<Refusal[]> {
    const rows = this.#engine.sql.selectFrom("concerns").select("content").where("key", "like", `${REFUSAL_PREFIX}%`);
    return (await rows.orderBy("key").execute()).map(({ content }) => JSON.parse(content));
  }

  /** Stores what `change` makes of the stored refusal. If that is undefined, the refusal is forgotten. */
  change(name: RefusalName, change: (stored: Refusal | undefined, now: number) => Refusal | undefined): Promise<void> {
    const key = keyOfRefusal(name);
    // Alone, so that no node's refusals are lost under another's.
    return this.#engine.changeQueue([], async (sql, now) => {
      const row = await sql.deleteFrom("concerns").where("key", "=", key).returning("content").executeTakeFirst();
      const changed = change(row && JSON.parse(row.content), now);
      if (!changed) return;
      await sql
        .insertInto("concerns")
        .values({ key, content: JSON.stringify(changed), held_until: now })
        .execute();
    });
  }
}
