import { sql as raw } from "kysely";
import type { Engine, Sql } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";
import { removeEndings, snapshotIdOf } from "./files.ts";

/** An empty snapshot, by which a storage is known to be the one that has been in use. */
export const PROBE = "probe";
export const PROBE_MARK = "snapshots/probed";

const HOLD_DUTY = "hold-snapshots/";

/** The list of snapshots to remove. One is put on it before its first byte is written, so a crash leaves no orphan. */
export class LooseSnapshots {
  readonly #engine: Engine;
  readonly #run: RunCommand;

  constructor(engine: Engine, run: RunCommand) {
    this.#engine = engine;
    this.#run = run;
  }

  async reserve(source: string, ids: string[], forMs: number): Promise<void> {
    await this.#run("reserveSnapshots", { source, ids, forMs });
  }

  async due(now: number, limit: number): Promise<string[]> {
    const due = this.#engine.sql.selectFrom("loose_snapshots").select("id").where("due_at", "<=", now);
    return (await due.orderBy("due_at").limit(limit).execute()).map(({ id }) => id);
  }

  /** For those that have been removed from their storage. */
  async forget(ids: string[]): Promise<void> {
    await this.#engine.transact((sql) => sql.deleteFrom("loose_snapshots").where("id", "in", ids).execute());
  }

  /** Asks every node to remove none for this long, whatever is due. */
  async hold(holder: string, forMs: number): Promise<void> {
    await this.#engine.transact((sql, now) =>
      sql
        .insertInto("duties")
        .values({ name: HOLD_DUTY + holder, holder, held_until: now + forMs })
        .onConflict((conflict) => conflict.column("name").doUpdateSet({ held_until: now + forMs }))
        .execute(),
    );
  }

  async release(holder: string): Promise<void> {
    const name = HOLD_DUTY + holder;
    await this.#engine.transact((sql) => sql.deleteFrom("duties").where("name", "=", name).execute());
  }

  async areHeld(now: number): Promise<boolean> {
    const holds = this.#engine.sql.selectFrom("duties").select("name").where("name", "like", `${HOLD_DUTY}%`);
    return (await holds.where("held_until", ">", now).execute()).length > 0;
  }
}

/** Puts the snapshots of these events on the list. The same transaction has to clear their files, or remove them. */
export async function releaseSnapshots(sql: Sql, seqs: number[], now: number): Promise<void> {
  const withFile = sql
    .selectFrom("events")
    .select(["source", "event_id", "file"])
    .where(raw`file || ''`, "is not", null);
  const events = await withFile.where("seq", "in", seqs).execute();
  await removeEndings(sql, events);
  const loose = events.flatMap(({ source, file }) => {
    const id = snapshotIdOf(file);
    return id === undefined ? [] : [{ id, source, due_at: now }];
  });
  if (loose.length === 0) return;
  const insert = sql.insertInto("loose_snapshots").values(loose);
  await insert.onConflict((conflict) => conflict.doNothing()).execute();
}
