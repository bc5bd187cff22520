// The rows that a list call gives.
import { isJsonObject, type JsonObject, writeJson } from "../../../core/json.ts";
import { listAt, plainText, valueAt } from "../../../wdl/definitions/values.ts";
import { columnOf } from "../../../wdl/rows/columns.ts";
import type { SimulatedFilter } from "./filter.ts";
import type { SimulatedRow, TableRows } from "./rows.ts";
import { comparable, merged } from "./values.ts";

const byText = new Intl.Collator("en", { numeric: true }).compare;

/** Lists one table. Where the flows only look rows up, and nobody has put any there, they are made up once. */
export class RowLister {
  readonly #rows: TableRows;
  /** By the question that they were made up for, and as they were then. */
  readonly #madeUp = new Map<string, SimulatedRow[]>();

  constructor(rows: TableRows) {
    this.#rows = rows;
  }

  list(filter: SimulatedFilter, query: JsonObject, makeUp: () => JsonObject[]): SimulatedRow[] {
    const question = writeJson([filter.columns, filter.demands]);
    const { isAddedTo, rows: declared } = this.#rows.facts;
    const find = () =>
      this.#rows.all().filter((row) => filter.matches(row.values) || this.#stillAnswers(question, filter, row));
    if (!this.#madeUp.has(question)) {
      const isWanted = !isAddedTo && declared.length === 0 && find().length === 0;
      this.#madeUp.set(question, isWanted ? makeUp().flatMap((values) => this.#adopt(values, filter)) : []);
    }
    return ordered(find(), plainText(valueAt(query, "$orderby"))).slice(
      0,
      Number(comparable(valueAt(query, "$top"))) || undefined,
    );
  }

  /** Never in place of a row that the table has or has had, which would undo what the flows did to it. */
  #adopt(values: JsonObject, { demands }: SimulatedFilter): SimulatedRow[] {
    const { idColumn } = this.#rows.facts;
    const id = valueAt(demands, idColumn) ?? this.#rows.newId();
    if (this.#rows.hasHeld(id)) return [];
    return [this.#rows.put(merged(merged(values, inShapeOf(values, demands)), { [idColumn]: id }), "made-up")];
  }

  /** A made-up row passes the filter that it was made up for until one of the filter's columns changes. */
  #stillAnswers(question: string, { columns }: SimulatedFilter, { id, values }: SimulatedRow): boolean {
    const original = this.#madeUp.get(question)?.find((one) => one.id === id);
    return (
      !!original &&
      columns.every((one) => comparable(columnOf(original.values, one)) === comparable(columnOf(values, one)))
    );
  }
}

/** The rows in a reply, in the connectors' shape or in that of SharePoint's REST API. */
export function rowsIn(body: JsonObject): JsonObject[] {
  return [...listAt(body, "value"), ...listAt(body, "d", "results")].filter(isJsonObject);
}

function inShapeOf(values: JsonObject, demands: JsonObject): JsonObject {
  const isChoice = (column: string) => valueAt(values, column, "Value") !== undefined;
  return Object.fromEntries(
    Object.entries(demands).map(([column, value]) => [
      column,
      isChoice(column) && !isJsonObject(value) ? { Value: value } : value,
    ]),
  );
}

function ordered(rows: SimulatedRow[], orderBy: string): SimulatedRow[] {
  const terms = [...orderBy.matchAll(/([^\s,]+)(?:\s+(asc|desc))?/gi)];
  return terms.reduceRight((sorted, [, column = "", direction = ""]) => {
    const sign = direction.toLowerCase() === "desc" ? -1 : 1;
    const textIn = ({ values }: SimulatedRow) => comparable(columnOf(values, column));
    return sorted.toSorted((one, other) => sign * byText(textIn(one), textIn(other)));
  }, rows);
}
