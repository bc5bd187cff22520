// The table `concerns`, which holds two kinds of rows: concerns that nodes report, and counts of refused requests.

import { type Concern, keyOfConcern } from "../../core/concern.ts";
import { StoreRecords } from "../backend.ts";

/**
 * A node reports each of its concerns again and again. One that was not reported for this long has no node checking on
 * it.
 */
export const HOLD_CONCERN_MS = 10_000;

const REFUSAL_PREFIX = "refusal/";

export const keyOfRefusal = ({ source, reason }: RefusalName): string => `${REFUSAL_PREFIX}${source ?? ""}/${reason}`;

export interface ReportedConcern {
  concern: Concern;
  reportedAt: number;
}

/** Counts the requests that one source has refused for one reason. The record holds no text from those requests. */
export interface RefusalRecord {
  /** Null for requests to the API that were refused before they had named their source. */
  source: string | null;
  reason: string;
  count: number;
  since: number;
  lastAt: number;
  /**
   * The senders that have had no request accepted since they were refused, each as a digest of what identifies it, such
   * as its address and user agent. Null if there are too many to keep.
   */
  senders: string[] | null;
  /** Whether any request has been accepted since the last refusal. */
  hasPassed: boolean;
  /**
   * The longest gap between two refusals with an accepted request between them. The refusals count as over only after a
   * longer quiet time.
   */
  relapseMs: number;
}

export type RefusalName = Pick<RefusalRecord, "source" | "reason">;

/** Concerns that only one node can detect, stored for the other nodes and for the next start. */
export class ConcernRecords extends StoreRecords {
  /** Stores the concerns, or reports them again. Of several with the same key, the last is kept. */
  async hold(concerns: Concern[]): Promise<void> {
    if (concerns.length === 0) return;
    const byKey = new Map(concerns.map((concern) => [keyOfConcern(concern), JSON.stringify(concern)]));
    // Sorted, so that all nodes lock the rows in the same order and cannot deadlock.
    const rows = [...byKey].sort(([a], [b]) => (a < b ? -1 : 1));
    await this.backend.transact((sql, now) =>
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
      await this.backend.transact((sql) => sql.deleteFrom("concerns").where("key", "=", key).execute());
    }
  }

  async list(): Promise<ReportedConcern[]> {
    const rows = await this.sql.selectFrom("concerns").selectAll().where("key", "like", "[%").execute();
    return rows.map((row) => ({ concern: JSON.parse(row.content), reportedAt: row.held_until - HOLD_CONCERN_MS }));
  }
}

/** One row of the table `concerns` for each source and reason, which all nodes add to. */
export class RefusalRecords extends StoreRecords {
  async list(): Promise<RefusalRecord[]> {
    const rows = this.sql.selectFrom("concerns").select("content").where("key", "like", `${REFUSAL_PREFIX}%`);
    return (await rows.orderBy("key").execute()).map(({ content }) => JSON.parse(content));
  }

  /** Replaces the stored record with the result of `change`, or deletes it if the result is undefined. */
  change(
    name: RefusalName,
    change: (stored: RefusalRecord | undefined, now: number) => RefusalRecord | undefined,
  ): Promise<void> {
    const key = keyOfRefusal(name);
    // `changeQueue` runs on one node at a time, so no node overwrites another's counts.
    return this.backend.changeQueue([], async (sql, now) => {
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
