import { asName, type Json, type JsonObject } from "../../../core/json.ts";
import type { Column, ListClient, ListItem } from "./list.ts";
import { type Cell, PERSON_COLUMNS, shapeItem, valuesIn } from "./shape.ts";

const MAX_REMEMBERED = 20_000;

type Reference = Extract<Column, { kind: "person" | "lookup" }>;

/**
 * Fetches what shaping needs: the columns, and the people and items that they point to. Asking for those by id has no
 * limit of twelve such columns, as expanding them has. It remembers what it has fetched, so make one for each read.
 */
export class Shaper {
  readonly #client: ListClient;
  readonly #remembered = new Map<string, JsonObject | undefined>();
  #columns: Column[] | undefined;

  constructor(client: ListClient) {
    this.#client = client;
  }

  async shape(item: ListItem): Promise<JsonObject> {
    this.#columns ??= await this.#client.columns();
    const cells: Cell[] = [];
    for (const column of this.#columns) {
      const value = item.cell(column) ?? null;
      const isReference = column.kind === "person" || column.kind === "lookup";
      cells.push({ column, value, found: isReference ? await this.#findAll(column, valuesIn(value)) : new Map() });
    }
    return shapeItem(this.#client.list, item, cells);
  }

  async #findAll(column: Reference, ids: Json[]): Promise<Cell["found"]> {
    const found: Cell["found"] = new Map();
    for (const id of ids.map((value) => Number(asName(value))).filter(Number.isSafeInteger)) {
      found.set(id, await this.#find(column, id));
    }
    return found;
  }

  async #find(column: Reference, id: number): Promise<JsonObject | undefined> {
    const key = column.kind === "person" ? String(id) : `${column.list}/${column.shows}/${id}`;
    if (this.#remembered.has(key)) return this.#remembered.get(key);
    const row = await (column.kind === "person"
      ? this.#client.lookUpPerson(id, PERSON_COLUMNS)
      : this.#client.lookUp(column.list, id, [column.shows]));
    if (this.#remembered.size >= MAX_REMEMBERED) this.#remembered.clear();
    this.#remembered.set(key, row);
    return row;
  }
}
