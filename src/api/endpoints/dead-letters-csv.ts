import { Readable } from "node:stream";
import { stringify } from "csv-stringify";
import type { JobFilter, JobRecords } from "../../store/history/index.ts";

const COLUMNS = [
  "id",
  "route",
  "reason",
  "detail",
  "attempts",
  "createdAt",
  "deadLetteredAt",
  "source",
  "type",
  "subject",
  "eventId",
  "key",
  "idempotencyKey",
  "correlationId",
  "runId",
];

/** Reads a page at a time, as the download proceeds. The byte order mark makes Excel read it as UTF-8. */
export function deadLettersCsv(jobs: JobRecords, filter: JobFilter): Readable {
  async function* rows() {
    for (let after: number | null = 0; after !== null; ) {
      const page = await jobs.list({ ...filter, state: "dead-lettered" }, { limit: 1_000, order: "asc", after });
      for (const job of page.items)
        yield { ...job, createdAt: new Date(job.createdAt), deadLetteredAt: new Date(job.updatedAt) };
      after = page.next;
    }
  }
  const csv = stringify({
    columns: COLUMNS,
    header: true,
    bom: true,
    record_delimiter: "windows",
    // Where the list separator is a semicolon, an unquoted field could start a cell, and so a formula, of its own.
    quoted_string: true,
    escape_formulas: true,
    cast: { date: (date) => date.toISOString(), string: visible },
  });
  return Readable.from(rows()).compose(csv);
}

function visible(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
