// Which table, list or library an action reads or writes.

import { groupBy, memoised } from "../../core/collections.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import type { ConnectorOperation, Flow, Step } from "../definitions/model.ts";
import { staticText } from "../definitions/static-text.ts";
import { leavesOf, listAt, textAt, valueAt } from "../definitions/values.ts";
import { undefinedOn } from "../expressions/error.ts";

/** `dataset` and `name` are as `staticText` gives them. Compare two tables with `isSameTable`. */
export interface ConnectorTable {
  connector: string;
  /** The site, database, workbook or environment. Empty for the connection's default. */
  dataset: string;
  name: string;
}

export type TableVerb = "list" | "get" | "create" | "update" | "upsert" | "delete";

export interface TableAccess {
  table: ConnectorTable;
  verb: TableVerb;
  /** The template for the row's id, if the verb works on one row. */
  row: Json | undefined;
  /**
   * The templates that are written, by column or by a path such as `Status/Value`. Undefined if only a run can tell the
   * columns.
   */
  columns: JsonObject | undefined;
}

export const DATAVERSE = "commondataserviceforapps";
export const SHAREPOINT = "sharepointonline";

/** Connectors for tables use the same operation ids, apart from the suffixes in `VARIANT`. */
const VERBS: [id: RegExp, verb: TableVerb][] = [
  [/^(?:ListRecords|GetItems|GetFileItems|getRows)$/i, "list"],
  [/^(?:GetItem|GetFileItem)$/i, "get"],
  [/^(?:CreateRecord|PostItem|AddRow|insertRow)$/i, "create"],
  [/^(?:UpdateOnlyRecord|PatchItem|PatchFileItem|SetApprovalStatus|updateRows)$/i, "update"],
  [/^(?:UpdateRecord|UpsertRecord|PatchItemByExternalId)$/i, "upsert"],
  [/^(?:DeleteRecord|DeleteItem|deleteRows)$/i, "delete"],
];

const VARIANT = /(?:_?V\d+|WithOrganization)$/i;
const ITEM = /^item\//i;

const REST_LIST = /\blists(?:\/getBy(?:Title|Id))?\((?:guid)?'(.+?)'\)\//i;
/**
 * The rest of a SharePoint REST URL that addresses a list's items. A URL for an item's permissions or attachments does
 * not match.
 */
const REST_ITEMS =
  /^(?:(?:items|getItemById)(?:\(((?:@\{[^}]*\}|[^)@])+)\))?)?\/?(\w*(?:UpdateListItem|UpdateItemUsingPath)|recycle)?(?:\(\))?(?:\?.*)?$/is;

export const accessOf = memoised(({ operation }: Step, flow: Flow): TableAccess | undefined => {
  if (!operation) return undefined;
  if (operation.connector === SHAREPOINT && operation.id === "HttpRequest") return restAccessOf(operation, flow);
  const verb = VERBS.find(([id]) => id.test(operation.id.replace(VARIANT, "")))?.[1];
  const table = verb && tableOf(operation, flow);
  if (!verb || !table) return undefined;
  return { table, verb, row: firstParameter(operation, "recordId", "id"), columns: columnsOf(operation.parameters) };
});

export function isWrite({ verb }: TableAccess): boolean {
  return verb !== "list" && verb !== "get";
}

/**
 * The table that an operation names. Undefined if the name is missing or blank. `given` overrides the flow's
 * parameters.
 */
export function tableOf(operation: ConnectorOperation, flow: Flow, given?: JsonObject): ConnectorTable | undefined {
  const text = (...keys: string[]) => staticText(firstParameter(operation, ...keys), flow, given).trim();
  const name = text("table", "tableName", "entityName", "subscriptionRequest/entityname");
  const dataset = text("dataset", "organization", "database", "file");
  return name === "" ? undefined : { connector: operation.connector, dataset, name };
}

export function isSameTable(one: ConnectorTable, other: ConnectorTable): boolean {
  if (one.connector !== other.connector) return false;
  if (one.dataset === other.dataset && one.name === other.name) return true;
  if (datasetKey(one) !== datasetKey(other)) return false;
  const [name, otherName] = [nameKey(one), nameKey(other)];
  if (name === otherName) return true;
  return one.connector === DATAVERSE && (isSetOf(name, otherName) || isSetOf(otherName, name));
}

/** A key that is equal for two tables only if they are spelt exactly alike. */
export function tableKey({ connector, dataset, name }: ConnectorTable): string {
  return JSON.stringify([connector, dataset, name]);
}

/** Looks up facts by table, without comparing the table with every other. */
export class TableIndex<Item extends { table: ConnectorTable }, Fact> {
  readonly #byStem: Map<string, { table: ConnectorTable; fact: Fact }[]>;

  /** `factOf` makes one fact from each group of items whose tables are spelt exactly alike. */
  constructor(items: Item[], factOf: (alike: Item[]) => Fact) {
    const groups = [...groupBy(items, ({ table }) => tableKey(table)).values()];
    const facts = groups.flatMap((alike) => (alike[0] ? { table: alike[0].table, fact: factOf(alike) } : []));
    this.#byStem = groupBy(facts, ({ table }) => stemOf(table));
  }

  /** One fact for each spelling of this table. */
  find(table: ConnectorTable): Fact[] {
    const near = this.#byStem.get(stemOf(table)) ?? [];
    return near.filter((one) => isSameTable(one.table, table)).map(({ fact }) => fact);
  }
}

/** The column that a key or a path belongs to, in lower case: `_ownerid_value` and `ownerid@odata.bind` are `ownerid`. */
export function columnNamed(path: string): string {
  return path
    .toLowerCase()
    .replace(/[/@#].*/s, "")
    .replace(/^_(.+)_value$/, "$1");
}

/**
 * Dataverse's triggers take a table's logical name, and its actions take the entity set's name, which is the plural.
 */
function isSetOf(set: string, logicalName: string): boolean {
  return [`${logicalName}s`, `${logicalName}es`, `${logicalName}set`, logicalName.replace(/y$/, "ies")].includes(set);
}

/** An index key without the last letters, in which an entity set's name can differ from its table's. */
function stemOf(table: ConnectorTable): string {
  const name = nameKey(table);
  let end = name.length;
  while (end > 0 && "eisty".includes(name.charAt(end - 1))) end--;
  return `${datasetKey(table)} ${name.slice(0, end)}`;
}

function datasetKey({ dataset }: ConnectorTable): string {
  return dataset.toLowerCase().replace(/\/$|^(?:default(?:\.cds)?|current)$/, "");
}

function nameKey({ name }: ConnectorTable): string {
  return name.toLowerCase().replace(/^\{(.*)\}$/, "$1");
}

function firstParameter({ parameters }: ConnectorOperation, ...keys: string[]): Json | undefined {
  return keys.map((key) => valueAt(parameters, key)).find((value) => value !== undefined);
}

function columnsOf(parameters: JsonObject): JsonObject | undefined {
  const whole = valueAt(parameters, "item") ?? valueAt(parameters, "setColumns") ?? {};
  if (!isJsonObject(whole)) return undefined;
  const single = Object.entries(parameters).filter(([key]) => ITEM.test(key));
  return Object.fromEntries(
    [...leavesOf(whole, "item"), ...single].map(([key, value]) => [key.replace(ITEM, ""), value]),
  );
}

function restAccessOf({ connector, parameters }: ConnectorOperation, flow: Flow): TableAccess | undefined {
  const text = (...keys: string[]) => staticText(valueAt(parameters, ...keys), flow).trim();
  const uri = text("parameters/uri").replaceAll("%20", " ");
  const list = REST_LIST.exec(uri);
  const rest = list && uri.slice(list.index + list[0].length);
  const items = rest ? REST_ITEMS.exec(rest) : null;
  if (!list?.[1] || !items) return undefined;

  const [, row, call = ""] = items;
  const method = text("parameters/headers", "X-HTTP-Method") || text("parameters/method");
  const table = { connector, dataset: text("dataset"), name: list[1] };
  const verb = restVerbOf(method.toUpperCase(), call.toLowerCase(), row !== undefined);
  return { table, verb, row, columns: restColumnsOf(valueAt(parameters, "parameters/body")) };
}

function restVerbOf(method: string, call: string, hasRow: boolean): TableVerb {
  if (method === "GET" || method === "") return hasRow ? "get" : "list";
  if (method === "DELETE" || call === "recycle") return "delete";
  return hasRow ? "update" : "create";
}

function restColumnsOf(written: Json | undefined): JsonObject | undefined {
  // A body with expressions outside its strings becomes JSON only in a run.
  const body = typeof written === "string" ? undefinedOn(Problem, () => readJson(written)) : written;
  if (!isJsonObject(body)) return undefined;
  const fields = listAt(body, "formValues").map((one) => [textAt(one, "FieldName"), valueAt(one, "FieldValue")]);
  const columns = fields.length > 0 ? fields : Object.entries(body);
  return Object.fromEntries(columns.filter(([name]) => name !== undefined && name !== "__metadata"));
}
