import type { Engine } from "../engine.ts";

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

const REFUSAL_PREFIX = "refusal/";

export const keyOfRefusal = ({ source, reason }: RefusalName): string => `${REFUSAL_PREFIX}${source ?? ""}/${reason}`;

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
