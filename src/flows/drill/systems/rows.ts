// The rows of one simulated table or list, and the triggers that a change to a row fires.
import type { Json, JsonObject } from "../../../core/json.ts";
import { columnNamed, DATAVERSE } from "../../../wdl/connectors/tables.ts";
import type { ChangeKind } from "../../../wdl/connectors/triggers.ts";
import { isStatic } from "../../../wdl/definitions/static-text.ts";
import { plainText, valueAt } from "../../../wdl/definitions/values.ts";
import type { SystemResponse } from "./calls.ts";
import { dialectOf, type RowRefusal, type TableDialect } from "./dialects.ts";
import type { TableFacts, TableWatcher } from "./facts.ts";
import { isInside, pathOf } from "./file-paths.ts";
import { readFilter } from "./filter.ts";
import { comparable, merged, unwrapped } from "./values.ts";

export interface SimulatedRow {
  id: Json;
  values: JsonObject;
  version: number;
  /** A `given` row comes from an event or from the user's file of tables. A `created` row was added by a flow. */
  origin: "given" | "made-up" | "created";
}

export interface RowChange {
  change: ChangeKind;
  row: SimulatedRow;
  /** The columns that the write named, whether or not their values changed. */
  columns: string[];
  isChanged: boolean;
}

/** Fills in a written row's system columns, such as who modified it and when. */
export interface WritingAccount {
  account: string | undefined;
  now(): number;
}

/** New ids start well above those of samples and made-up rows. */
const FIRST_SERIAL = 1_001;

const SDK_MESSAGES = { create: "Create", update: "Update", delete: "Delete" };

/** Every write is atomic, and a write that would give two rows the same key is refused. */
export class TableRows {
  readonly facts: TableFacts;
  readonly dialect: TableDialect;
  readonly #writer: WritingAccount;
  readonly #byId = new Map<string, SimulatedRow>();
  readonly #usedIds = new Set<string>();
  #serial = FIRST_SERIAL;

  constructor(facts: TableFacts, writer: WritingAccount) {
    this.facts = facts;
    this.dialect = dialectOf(facts.table);
    this.#writer = writer;
    for (const values of facts.rows) this.put(values, "given");
  }

  all(): SimulatedRow[] {
    return [...this.#byId.values()];
  }

  withId(id: Json): SimulatedRow | undefined {
    return this.#byId.get(comparable(id));
  }

  withKey(key: JsonObject): SimulatedRow | undefined {
    const wanted = Object.entries(key).map(([column, value]) => [column, comparable(value)] as const);
    return this.all().find(({ values }) =>
      wanted.every(([column, text]) => comparable(valueAt(values, column)) === text),
    );
  }

  hasEverHadId(id: Json): boolean {
    return this.#usedIds.has(comparable(id));
  }

  /** Stores a row on behalf of someone other than the flows: no key is checked, and no trigger fires. */
  put(values: JsonObject, origin: SimulatedRow["origin"]): SimulatedRow {
    const id = valueAt(values, this.facts.idColumn) ?? valueAt(values, "ItemInternalId") ?? this.newId();
    const before = this.withId(id);
    const version = (before?.version ?? 0) + 1;
    const { "@odata.etag": etag = null } = this.#systemColumns(version, false);
    const all = merged(merged(before?.values ?? {}, values), { [this.facts.idColumn]: id, "@odata.etag": etag });
    return this.#store({ id, values: all, version, origin });
  }

  create(given: JsonObject): RowChange | RowRefusal {
    const id = valueAt(given, this.facts.idColumn) ?? this.newId();
    if (this.withId(id)) return "duplicate-row";
    const values = merged(given, { [this.facts.idColumn]: id, ...this.#systemColumns(1, true) });
    if (this.#violatesKey(values, undefined)) return "duplicate-key";
    const row = this.#store({ id, values, version: 1, origin: "created" });
    return { change: "create", row, columns: Object.keys(given), isChanged: true };
  }

  update(before: SimulatedRow, given: JsonObject): RowChange | RowRefusal {
    const version = before.version + 1;
    const values = merged(merged(before.values, given), this.#systemColumns(version, false));
    if (this.#violatesKey(values, before)) return "duplicate-key";
    const columns = Object.keys(given);
    const isChanged = columns.some((column) => !isSame(valueAt(before.values, column), valueAt(values, column)));
    return { change: "update", row: this.#store({ ...before, values, version }), columns, isChanged };
  }

  delete(row: SimulatedRow): RowChange {
    this.#byId.delete(comparable(row.id));
    return { change: "delete", row, columns: [], isChanged: true };
  }

  newId(): Json {
    const id = this.dialect.newId(this.#serial++);
    return this.hasEverHadId(id) ? this.newId() : id;
  }

  #store(row: SimulatedRow): SimulatedRow {
    this.#byId.set(comparable(row.id), row);
    this.#usedIds.add(comparable(row.id));
    return row;
  }

  #systemColumns(version: number, isNew: boolean): JsonObject {
    const time = new Date(this.#writer.now()).toISOString().replace(/\.\d+Z$/, "Z");
    return this.dialect.systemColumns({ version, time, account: this.#writer.account, isNew });
  }

  /** Whether another row has the same values in an alternate key. A key with an empty column is not enforced. */
  #violatesKey(values: JsonObject, before: SimulatedRow | undefined): boolean {
    return this.facts.keys.some((columns) => {
      const isKeyUnchanged =
        before && columns.every((one) => isSame(valueAt(before.values, one), valueAt(values, one)));
      const key = Object.fromEntries(columns.map((column) => [column, valueAt(values, column) ?? null]));
      if (isKeyUnchanged || Object.values(key).some((value) => comparable(value) === "")) return false;
      const holder = this.withKey(key);
      return holder !== undefined && holder !== before;
    });
  }
}

function isSame(one: Json | undefined, other: Json | undefined): boolean {
  return plainText(unwrapped(one)) === plainText(unwrapped(other));
}

/**
 * The trigger events that a change raises. If a trigger's row filter cannot be evaluated, the trigger fires, and
 * `caveat` says so for the report.
 */
export function eventsRaisedBy(write: RowChange, facts: TableFacts): Pick<SystemResponse, "events" | "caveat"> {
  const outcomes = facts.watchers.map((watcher) => ({ flow: watcher.flow, fires: fires(watcher, write) }));
  const unsure = outcomes.find((one) => one.fires === "unsure");
  const outputs = { headers: {}, body: bodyOf(write, facts) };
  return {
    events: outcomes.filter((one) => one.fires).map(({ flow }) => ({ flow, outputs })),
    caveat: unsure && `The row filter of the trigger of "${unsure.flow.name}" could not be evaluated.`,
  };
}

function fires({ watch, folder }: TableWatcher, write: RowChange): boolean | "unsure" {
  const { changes, columns, rowFilter = "" } = watch;
  const rowFolder = pathOf(valueAt(write.row.values, "{Path}") ?? folder);
  if (!changes.includes(write.change) || !isInside(rowFolder, folder)) return false;
  const namesColumn = columns.length === 0 || write.columns.some((one) => columns.includes(columnNamed(one)));
  if (write.change === "update" && !namesColumn) return false;
  const filter = readFilter(rowFilter);
  return typeof filter === "string" || !isStatic(rowFilter) ? "unsure" : filter.matches(write.row.values);
}

function bodyOf({ change, row }: RowChange, { table, idColumn }: TableFacts): JsonObject {
  const values = change === "delete" ? { [idColumn]: row.id } : row.values;
  const message = table.connector === DATAVERSE && { SdkMessage: SDK_MESSAGES[change] };
  return merged(values, { ItemInternalId: plainText(row.id), ...message });
}
