import { getOrMake, memoised } from "../../core/collections.ts";
import { type RowOf, SCHEMA, type TableDefinition, type TableName } from "../schema/index.ts";
import { defineQuery, type KeyPart, type ReadRows, type RowQuery } from "./queries.ts";

/**
 * A row as the rules write it: without the ids that the database generates for the ledger's tables, and without
 * `routes.served_at`, which no rule sets.
 */
type WrittenRow<Name extends TableName> = Name extends "effects" | "effect_history"
  ? Omit<RowOf<Name>, "id">
  : Omit<RowOf<Name>, "served_at">;

/**
 * The rows that a commit inserts, upserts or deletes in one table. No row is in two changes, so their order does not
 * matter.
 */
export interface TableChange {
  table: TableName;
  action: "insert" | "upsert" | "delete";
  /** A column that a row lacks is null. A deletion needs only the key. */
  rows: object[];
}

interface RowEntry {
  row: object | undefined;
  /** Whether the database has a row with this key. Undefined if no query has asked. */
  isStored: boolean | undefined;
  isChanged: boolean;
  key: KeyPart[];
}

/** The columns by which the rules find a row: its primary key, except that an effect is found by scope and key. */
function keyOf(table: TableName): readonly string[] {
  return table === "effects" ? ["scope", "key"] : SCHEMA[table].key;
}

const writtenColumns = memoised(({ columns }: TableDefinition) =>
  Object.keys(columns).filter((name) => !columns[name]?.isGenerated && name !== "served_at"),
);

/** The columns in a change's statement: the key for a deletion, and otherwise those of `WrittenRow`. */
export function columnsOf({ table, action }: TableChange): readonly string[] {
  if (action === "delete") return keyOf(table);
  return writtenColumns(SCHEMA[table]);
}

/** The clause that turns an insert into an upsert. Empty for other actions. */
export function onConflict(change: TableChange): string {
  if (change.action !== "upsert") return "";
  const key = keyOf(change.table);
  const others = columnsOf(change).filter((column) => !key.includes(column));
  return `on conflict (${key}) do update set ${others.map((column) => `${column} = excluded.${column}`)}`;
}

const queriesByKey = new Map<TableName, RowQuery<KeyPart[], object>>();

/** Rows by their keys, with the commit's changes so far. However often a row changes, it is written once. */
export class DraftRows {
  readonly #read: ReadRows;
  readonly #entries = new Map<TableName, Map<string, RowEntry>>();
  readonly #changes: Record<TableChange["action"], Map<TableName, object[]>> = {
    insert: new Map(),
    upsert: new Map(),
    delete: new Map(),
  };

  constructor(read: ReadRows) {
    this.#read = read;
  }

  get<Name extends TableName>(table: Name, ...key: KeyPart[]): WrittenRow<Name> | undefined {
    const entry = this.#entry(table, key);
    if (entry.isStored === undefined && !entry.isChanged) {
      [entry.row] = this.#read(queryByKey(table), ...key);
      entry.isStored = entry.row !== undefined;
    }
    return entry.row as WrittenRow<Name> | undefined;
  }

  put<Name extends TableName>(table: Name, row: WrittenRow<Name>): void {
    this.#set(table, row);
  }

  /** Like `put`, for a row whose key is surely new. An insert is cheaper than an upsert. */
  add<Name extends TableName>(table: Name, row: WrittenRow<Name>): void {
    this.#set(table, row).isStored ??= false;
  }

  delete(table: TableName, ...key: KeyPart[]): void {
    const entry = this.#entry(table, key);
    entry.row = undefined;
    entry.isChanged = true;
  }

  /** Writes a row without tracking it. Only for a row that nothing else in this commit reads or changes. */
  write<Name extends TableName>(action: TableChange["action"], table: Name, row: WrittenRow<Name>): void {
    this.#rowsTo(action, table).push(row);
  }

  /** All that is to be written. Call it once, after the last rule has run. */
  changes(): TableChange[] {
    for (const [table, entries] of this.#entries) {
      for (const { row, isStored, isChanged, key } of entries.values()) {
        if (!isChanged) continue;
        if (row) this.#rowsTo(isStored === false ? "insert" : "upsert", table).push(row);
        else if (isStored !== false) this.#rowsTo("delete", table).push(rowWithKey(table, key));
      }
    }
    const changes: TableChange[] = [];
    for (const action of ["delete", "upsert", "insert"] as const) {
      for (const [table, rows] of this.#changes[action]) changes.push({ table, action, rows });
    }
    return changes;
  }

  #set(table: TableName, row: object): RowEntry {
    const key = keyOf(table).map((column) => (row as Record<string, KeyPart>)[column] as KeyPart);
    const entry = this.#entry(table, key);
    entry.row = row;
    entry.isChanged = true;
    return entry;
  }

  #entry(table: TableName, key: KeyPart[]): RowEntry {
    const entries = getOrMake(this.#entries, table, () => new Map<string, RowEntry>());
    return getOrMake(entries, key.join("\0"), () => ({ row: undefined, isStored: undefined, isChanged: false, key }));
  }

  #rowsTo(action: TableChange["action"], table: TableName): object[] {
    return getOrMake(this.#changes[action], table, () => []);
  }
}

function queryByKey(table: TableName): RowQuery<KeyPart[], object> {
  return getOrMake(queriesByKey, table, () => {
    const conditions = keyOf(table).map((column) => `${column} = ?`);
    return defineQuery(`select * from ${table} where ${conditions.join(" and ")}`);
  });
}

function rowWithKey(table: TableName, key: KeyPart[]): object {
  return Object.fromEntries(keyOf(table).map((column, index) => [column, key[index]]));
}
