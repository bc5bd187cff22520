import { type StoreBackend, StoreRecords } from "../backend.ts";
import { NameRecords, Renaming } from "./names.ts";
import { Pauses } from "./pauses.ts";
import { RouteRecords, SubscriberRecords } from "./routes.ts";

export type { NameChange, NameKind, NameRecord } from "./names.ts";
export type { Pauses, RouteRestrictions } from "./pauses.ts";
export type { Subscriber } from "./routes.ts";

/** Which routes and sources there are, whether each route is paused, and which node holds each duty. */
export type ControlStore = ReturnType<typeof createControlStore>;

export function createControlStore(backend: StoreBackend) {
  return {
    routes: new RouteRecords(backend),
    pauses: new Pauses(backend),
    subscribers: new SubscriberRecords(backend),
    names: new NameRecords(backend),
    renaming: new Renaming(backend),
    duties: new Duties(backend),
  };
}

/** A duty is a task that only one node may do at a time, such as retention. A node holds it under a lease. */
class Duties extends StoreRecords {
  /** Takes or extends the duty's lease, unless another holder's is still running. Says whether `holder` now has it. */
  hold(name: string, holder: string, leaseMs: number): Promise<boolean> {
    return this.backend.transact(async (sql, now) => {
      const lease = { holder, held_until: now + leaseMs };
      const held = await sql
        .insertInto("duties")
        .values({ name, ...lease })
        .onConflict((conflict) =>
          conflict
            .column("name")
            .doUpdateSet(lease)
            .where((row) => row("duties.holder", "=", holder).or("duties.held_until", "<=", now)),
        )
        .returning("name")
        .executeTakeFirst();
      return held !== undefined;
    });
  }
}
