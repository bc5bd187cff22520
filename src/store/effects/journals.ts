import type { Lease } from "../../core/job.ts";
import type { Journals } from "../../core/journal.ts";
import type { Engine, Sql } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";

export class JournalRecords implements Journals {
  readonly #engine: Engine;
  readonly #run: RunCommand;

  constructor(engine: Engine, run: RunCommand) {
    this.#engine = engine;
    this.#run = run;
  }

  async read({ jobId, route }: Lease): Promise<{ entries: string[]; notes: Map<string, string> }> {
    const { sql } = this.#engine;
    const seq = sql.selectFrom("jobs").select("event_seq").where("id", "=", jobId);
    const rowsOf = (table: "journal_entries" | "journal_notes") =>
      sql.selectFrom(table).where("event_seq", "=", seq).where("route", "=", route);
    const entries = await rowsOf("journal_entries").select("body").orderBy("number").execute();
    const notes = await rowsOf("journal_notes").select(["name", "body"]).execute();
    return { entries: entries.map(textOf), notes: new Map(notes.map((note) => [note.name, textOf(note)])) };
  }

  async append({ jobId, route, token }: Lease, number: number, entry: string): Promise<void> {
    await this.#run("appendToJournal", { lease: { jobId, route, token }, number, entry });
  }

  async note({ jobId, route, token }: Lease, name: string, text: string): Promise<void> {
    await this.#run("noteInJournal", { lease: { jobId, route, token }, name, text });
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
