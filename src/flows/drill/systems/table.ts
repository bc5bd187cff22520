// Answers the calls on one Dataverse table or SharePoint list.
import type { Json, JsonObject } from "../../../core/json.ts";
import { columnNamed } from "../../../wdl/connectors/tables.ts";
import { plainText, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import type { RowRefusal } from "./dialects.ts";
import { eventsRaisedBy } from "./events.ts";
import { ANY_ROW, readFilter } from "./filter.ts";
import { RowLister, rowsIn } from "./listing.ts";
import { keyIn, type RowRequest } from "./requests.ts";
import { type RowChange, type SimulatedRow, TableRows, type WritingAccount } from "./rows.ts";
import { reply, type Served, unchanged } from "./served.ts";
import { listReply, rowIn, rowReply, validatesFields, writeReply } from "./shapes.ts";
import type { TableFacts } from "./survey.ts";
import { comparable, merged } from "./values.ts";

export interface RowCall extends RowRequest {
  /** The action's name. */
  name: string;
  /** The body of a reply that has all that the flow reads from it. */
  madeUp(): JsonObject;
}

export class SimulatedTable {
  readonly rows: TableRows;
  readonly #listing: RowLister;

  constructor(facts: TableFacts, writer: WritingAccount) {
    this.rows = new TableRows(facts, writer);
    this.#listing = new RowLister(this.rows);
  }

  answer(call: RowCall): Served {
    if (call.verb === "list") return this.#list(call);
    if (call.verb === "create") return this.#served(this.rows.create(this.#valuesOf(call)), call);
    if (comparable(call.row) === "") return this.#refuse("bad-request");
    const row = this.#find(call);
    if (call.verb !== "get") return this.#served(this.#write(call, row), call);
    if (!row) return this.#refuse("no-such-row");
    return unchanged("table", markedIfMadeUp(rowReply(call, this.#shown(row, rowIn(call.madeUp()))), [row]));
  }

  #list(call: RowCall): Served {
    const filter = valueAt(call.query, "fetchXml")
      ? "unsupported"
      : readFilter(plainText(valueAt(call.query, "$filter")));
    if (filter === "invalid") return this.#refuse("bad-request");
    const samples = rowsIn(call.madeUp());
    const found = this.#listing.list(filter === "unsupported" ? ANY_ROW : filter, call.query, () => samples);
    const answer = listReply(
      call,
      found.map((row) => this.#shown(row, samples[0] ?? {})),
    );
    const caveat = `The query of "${call.name}" could not be evaluated, so it found every row.`;
    return { ...unchanged("table", markedIfMadeUp(answer, found)), ...(filter === "unsupported" && { caveat }) };
  }

  #write(call: RowCall, row: SimulatedRow | undefined): RowChange | RowRefusal {
    const [ifMatch = "*", ifNoneMatch] = ["If-Match", "If-None-Match"].map((one) => textAt(call.written?.headers, one));
    if (!row && call.verb !== "upsert") return "no-such-row";
    if (!row) return this.rows.create(merged(this.#addressOf(call), this.#valuesOf(call)));
    if (ifNoneMatch === "*") return "duplicate-row";
    if (ifMatch !== "*" && ifMatch !== valueAt(row.values, "@odata.etag")) return "stale-version";
    return call.verb === "delete" ? this.rows.delete(row) : this.rows.update(row, this.#valuesOf(call));
  }

  /** A row that nobody put there is made up, unless it was deleted or is for the flows themselves to add. */
  #find(call: RowCall): SimulatedRow | undefined {
    const { row: id = null } = call;
    const key = keyIn(id);
    const found = key ? this.rows.withKey(key) : this.rows.withId(id);
    const { isAddedTo, written, idColumn } = this.rows.facts;
    const isTheirs = isAddedTo && (key !== undefined || written.has(idColumn.toLowerCase()));
    const isCreateOnly = textAt(call.written?.headers, "If-None-Match") === "*";
    if (found || isTheirs || isCreateOnly || this.rows.hasHeld(id)) return found;
    const sample = merged(rowIn(call.madeUp()), { [idColumn]: this.rows.newId() });
    return this.rows.put(merged(sample, this.#addressOf(call)), "made-up");
  }

  #addressOf({ row = null }: RowCall): JsonObject {
    const id: Json = typeof row === "string" && /^\d{1,15}$/.test(row) ? Number(row) : row;
    return keyIn(row) ?? { [this.rows.facts.idColumn]: id };
  }

  #valuesOf({ columns = {} }: RowCall): JsonObject {
    return this.rows.dialect.stored(columns);
  }

  /** Columns that nobody has given are made up. Those that the flows write start empty in a row that they added. */
  #shown({ values, origin }: SimulatedRow, sample: JsonObject): JsonObject {
    const isEmpty = (column: string) => origin === "created" && this.rows.facts.written.has(columnNamed(column));
    const filling = Object.entries(sample).map(([column, value]) => [column, isEmpty(column) ? null : value]);
    return merged(Object.fromEntries(filling), values);
  }

  #served(write: RowChange | RowRefusal, call: RowCall): Served {
    if (typeof write === "string") return this.#refuse(write);
    const { change, row, isChanged } = write;
    const answer = validatesFields(call)
      ? { ...reply(200, call.madeUp()), isMadeUp: true }
      : markedIfMadeUp(writeReply(call, change, this.#shown(row, rowIn(call.madeUp()))), [row]);
    return { system: "table", reply: answer, change, isChanged, ...eventsRaisedBy(write, this.rows.facts) };
  }

  #refuse(refusal: RowRefusal): Served {
    return unchanged("table", this.rows.dialect.refusals[refusal]);
  }
}

function markedIfMadeUp(answer: Reply, rows: SimulatedRow[]): Reply {
  return rows.some(({ origin }) => origin === "made-up") ? { ...answer, isMadeUp: true } : answer;
}
