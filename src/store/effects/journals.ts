import type { Lease } from "../../core/job.ts";
import type { Journals } from "../../core/journal.ts";
import type { Engine, Sql } from "../engine.ts";
import { leaseLost } from "../problems.ts";

/** One event on one route has one journal, whichever job works on it. Each `body` is text, in UTF-8. */
export interface JournalTables {
  journal_entries: { event_seq: number; route: string; number: number; body: Uint8Array };
  journal_notes: { event_seq: number; route: string; name: string; body: Uint8Array };
}

export class JournalRecords implements Journals {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  async read({ jobId, route }: Lease): Promise<{ entries: string[]; notes: Map<string, string> }> {
    const { sql } = this.#engine;
    const seq = sql.selectFrom("jobs").select("event_seq").where("id", "=", jobId);
    const rowsOf = (table: keyof JournalTables) =>
      sql.selectFrom(table).where("event_seq", "=", seq).where("route", "=", route);
    const entries = await rowsOf("journal_entries").select("body").orderBy("number").execute();
    const notes = await rowsOf("journal_notes").select(["name", "body"]).execute();
    return { entries: entries.map(textOf), notes: new Map(notes.map((note) => [note.name, textOf(note)])) };
  }

  append({ jobId, route, token }: Lease, number: number, entry: string): Promise<void> {
    return this.#engine.transact([route], async (sql) => {
      const job = await sql
        .selectFrom("jobs")
        .select("event_seq")
        .where((row) => row.and({ id: jobId, lease_token: token }))
        .executeTakeFirst();
      if (!job) throw leaseLost();
      // Only a repeat of this very write can have the number: it was read under the same lease.
      await sql
        .insertInto("journal_entries")
        .values({ ...job, route, number, body: Buffer.from(entry) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    });
  }

  note({ jobId, route }: Lease, name: string, text: string): Promise<void> {
    return this.#engine.transact([], async (sql) => {
      // A note that comes very late must not bring back what has been erased.
      const job = await sql
        .selectFrom("jobs")
        .innerJoin("events", "seq", "event_seq")
        .select("event_seq")
        .where("id", "=", jobId)
        .where("payload_gone", "is", null)
        .executeTakeFirst();
      if (!job) return;
      await sql
        .insertInto("journal_notes")
        .values({ ...job, route, name, body: Buffer.from(text) })
        .onConflict((conflict) =>
          conflict.columns(["event_seq", "route", "name"]).doUpdateSet((row) => ({ body: row.ref("excluded.body") })),
        )
        .execute();
    });
  }

  /** The note of this name in each of an event's journals. */
  async notesOf(seq: number, name: string): Promise<{ route: string; text: string }[]> {
    const notes = await this.#engine.sql
      .selectFrom("journal_notes")
      .select(["route", "body"])
      .where((row) => row.and({ event_seq: seq, name }))
      .execute();
    return notes.map((note) => ({ route: note.route, text: textOf(note) }));
  }
}

export async function removeJournals(sql: Sql, seqs: number[]): Promise<void> {
  for (const table of ["journal_entries", "journal_notes"] as const) {
    await sql.deleteFrom(table).where("event_seq", "in", seqs).execute();
  }
}

function textOf({ body }: { body: Uint8Array }): string {
  return new TextDecoder().decode(body);
}
