// The tables of events, of what their sources remember, and of the search index.
import { bytes, integer, nullable, type TableDefinition, text } from "./table.ts";

/** Why a payload is no longer stored. */
export const PAYLOAD_REMOVALS = ["expired", "erased"] as const;
export type PayloadRemoval = (typeof PAYLOAD_REMOVALS)[number];

export const EVENT_TABLES = {
  events: {
    columns: {
      seq: integer(),
      source: text(),
      event_id: text(),
      /** Ids need to be unique only within this, such as the `source` of a CloudEvent. Usually empty. */
      id_scope: text(),
      type: nullable(text()),
      subject: nullable(text()),
      version: nullable(text()),
      actor: nullable(text()),
      occurred_at: nullable(text()),
      correlation_id: text(),
      received_at: integer(),
      duplicate_of: nullable(integer()),
      /** The digest of the event's content. It stays when the payload is removed. See `core/identity.ts`. */
      digest: nullable(text()),
      /** 1 if later events find this one by its digest, because it has no id or shares its id with an earlier event. */
      by_content: nullable(integer()),
      content_type: nullable(text()),
      /**
       * Why and when the payload was removed. `headers`, `queries`, `file` and `body` are then empty. An event with an
       * open job keeps its payload.
       */
      payload_gone: nullable(text<PayloadRemoval>()),
      payload_gone_at: nullable(integer()),
      headers: text(),
      /** The query parameters of the URL. Like `headers`, a JSON object. */
      queries: text(),
      /** An `EventFile`, as JSON. */
      file: nullable(text()),
      /** The body is the last column, since SQLite reads through a large value to reach the columns after it. */
      body: bytes(),
    },
    key: ["seq"],
    indexes: {
      // Event ids arrive in no order, so each index entry costs a page write. Therefore this one index serves both
      // de-duplication and search.
      events_by_id: { on: "event_id", where: "duplicate_of is null" },
      events_by_first: { on: "duplicate_of", where: "duplicate_of is not null" },
      events_by_content: { on: "digest, received_at", where: "by_content is not null" },
      events_with_file: { on: "seq, source", where: "file is not null" },
    },
  },
  /** Why an event made no job on a route. */
  verdicts: {
    columns: {
      event_seq: integer(),
      route: text(),
      verdict: text<"filtered" | "duplicate">(),
      detail: text(),
      /** For a duplicate, the job that holds its key. */
      job_id: nullable(integer()),
    },
    key: ["event_seq", "route"],
    withoutRowid: true,
  },
  /**
   * What sources remember, such as cursors and known files. A note is committed together with the events that it is
   * about.
   */
  notes: {
    columns: {
      source: text(),
      kind: text(),
      key: text(),
      /** JSON. */
      value: text(),
      /** The range of events whose outcome the source wants to learn through this note, by `seq`. */
      first_seq: nullable(integer()),
      last_seq: nullable(integer()),
    },
    key: ["source", "kind", "key"],
    indexes: { notes_awaiting: { on: "source, kind, first_seq", where: "first_seq is not null" } },
    withoutRowid: true,
  },
  /**
   * Hints that a source should read its feed now, on their way from the node that received a change notification to the
   * node that watches the source.
   */
  hints: { columns: { source: text(), hint: text() }, key: ["source", "hint"], withoutRowid: true },
  /**
   * The snapshots that no event refers to, either not yet or no longer. Each may be deleted from its storage from
   * `due_at` on. No other snapshot is ever deleted.
   */
  loose_snapshots: {
    columns: { id: text(), source: text(), due_at: integer() },
    key: ["id"],
    indexes: { loose_snapshots_due: { on: "due_at" } },
    withoutRowid: true,
  },
} satisfies Record<string, TableDefinition>;

/**
 * The search index is divided into segments of this many consecutive row ids. Changing the number changes the stored
 * format.
 */
export const SEGMENT_SIZE = 16_384;

/** The columns in the search index, by the table that has them. None of them changes once its row is written. */
export const SEARCHED = {
  events: { id: "seq", columns: ["subject", "correlation_id"] },
  jobs: { id: "id", columns: ["key"] },
} as const;

export type SearchedTable = keyof typeof SEARCHED;
export type SearchedColumn<Name extends SearchedTable = SearchedTable> = (typeof SEARCHED)[Name]["columns"][number];
export const SEARCHED_TABLES = Object.keys(SEARCHED) as SearchedTable[];

export const SEARCH_TABLES = {
  /**
   * An index of subjects, correlation ids and keys (`name`), written in the background by `history/search.ts`. Names
   * arrive in no order, but the primary key sorts by `segment` first, so new entries share a few pages.
   */
  search_index: {
    columns: { kind: text<SearchedColumn>(), segment: integer(), name: text(), id: integer() },
    key: ["kind", "segment", "name", "id"],
    withoutRowid: true,
  },
} satisfies Record<string, TableDefinition>;

/** The name of the mark that holds the id up to which a table's rows are indexed. */
export const indexedMark = (table: SearchedTable): string => `indexed/${table}`;

/** The statements that index a table's rows with an id above `after` and up to `last`. Both may be SQL. */
export function indexRows(table: SearchedTable, after: number | string, last: number | string): string[] {
  const { id, columns } = SEARCHED[table];
  return columns.map(
    (column) => `insert into search_index (kind, segment, name, id)
      select '${column}', ${id} / ${SEGMENT_SIZE}, ${column}, ${id} from ${table}
      where ${id} > ${after} and ${id} <= ${last} and ${column} is not null`,
  );
}
