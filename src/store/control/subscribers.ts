import type { Engine } from "../engine.ts";
import { writeAuditEntry } from "../history/audit.ts";
import type { Tables } from "../schema/index.ts";

export type Subscriber = Tables["subscribers"];

/** The flow, one at most, to which each route delivers. */
export class SubscriberRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  find(route: string): Promise<Subscriber | undefined> {
    return this.#engine.sql.selectFrom("subscribers").selectAll().where("route", "=", route).executeTakeFirst();
  }

  list(): Promise<Subscriber[]> {
    return this.#engine.sql.selectFrom("subscribers").selectAll().orderBy("route").execute();
  }

  /** Stores the subscriber, unless `keeps` prefers the route's present one. Gives the one that the route then has. */
  offer(offered: Omit<Subscriber, "since">, keeps: (present: Subscriber) => boolean): Promise<Subscriber> {
    const { route, actor } = offered;
    return this.#engine.changeQueue([route], async (sql, now) => {
      const present = await sql.selectFrom("subscribers").selectAll().where("route", "=", route).executeTakeFirst();
      if (present && keeps(present)) return present;
      const subscriber = { ...offered, since: now };
      await sql
        .insertInto("subscribers")
        .values(subscriber)
        .onConflict((conflict) => conflict.column("route").doUpdateSet(subscriber))
        .execute();
      await writeAuditEntry(sql, now, { actor, action: "subscribe", reason: "", selection: { route } });
      return subscriber;
    });
  }

  remove(id: string, actor: string): Promise<void> {
    return this.#engine.transact(async (sql, now) => {
      const gone = await sql.deleteFrom("subscribers").where("id", "=", id).returning("route").executeTakeFirst();
      if (gone) await writeAuditEntry(sql, now, { actor, action: "unsubscribe", reason: "", selection: gone });
    });
  }
}
