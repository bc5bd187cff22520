import type { Engine } from "../engine.ts";

/** Leases on work that only one node may do at a time. */
export class Duties {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Takes or extends the duty's lease, unless another holder's is still running. Says whether `holder` now has it. */
  hold(name: string, holder: string, leaseMs: number): Promise<boolean> {
    return this.#engine.transact(async (sql, now) => {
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
