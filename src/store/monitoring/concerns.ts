import { type Concern, keyOfConcern } from "../../core/concern.ts";
import type { Engine } from "../engine.ts";

export interface ReportedConcern {
  concern: Concern;
  reportedAt: number;
}

/** A node that has not repeated a concern for this long has stopped watching it. */
export const HOLD_CONCERN_MS = 10_000;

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
