// Which table, list or library an action reads or writes.

import { groupBy, memoised } from "../../core/collections.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import type { ConnectorOperation, Flow, Step } from "../definitions/model.ts";
import { staticText } from "../definitions/static-text.ts";
import { leavesOf, listAt, textAt, valueAt } from "../definitions/values.ts";
import { undefinedOn } from "../expressions/error.ts";

/**
 * `dataset` and `name` keep any part that only a run can tell as `@{expression}`. One table has several spellings, so
 * compare with `isSameTable`.
 */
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
   * The template of each written value, by column or by a path such as `Status/Value`. Undefined if only a run can tell
   * the columns.
   */
  columns: JsonObject | undefined;
}

export const DATAVERSE = "commondataserviceforapps";
export const SHAREPOINT = "sharepointonline";

/** What an operation does to a table, by its id without a `VARIANT` suffix. Different connectors share these ids. */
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
 * What follows `REST_LIST` in a SharePoint REST URL that addresses a list's items. Captures the item's id and the
 * function called. A URL for an item's permissions or attachments does not match.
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
 * The table that an operation names. Undefined if the name is missing or blank. `parameterOverrides` replace the values
 * of the flow's parameters.
 */
export function tableOf(
  operation: ConnectorOperation,
  flow: Flow,
  parameterOverrides?: JsonObject,
): ConnectorTable | undefined {
  const text = (...keys: string[]) => staticText(firstParameter(operation, ...keys), flow, parameterOverrides).trim();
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
  return one.connector === DATAVERSE && (isEntitySetOf(name, otherName) || isEntitySetOf(otherName, name));
}

/** A map key for this exact spelling of the table. Two spellings of one table get different keys. */
export function tableKey({ connector, dataset, name }: ConnectorTable): string {
  return JSON.stringify([connector, dataset, name]);
}

/**
 * Groups items by table, and finds the groups for a table under any of its spellings without comparing it with every
 * other table.
 */
export class TableIndex<Item extends { table: ConnectorTable }, Summary> {
  readonly #byStem: Map<string, { table: ConnectorTable; summary: Summary }[]>;

  /** `summarize` is called once for each group of items whose tables are spelt exactly alike. */
  constructor(items: Item[], summarize: (alike: Item[]) => Summary) {
    const groups = [...groupBy(items, ({ table }) => tableKey(table)).values()];
    const summaries = groups.flatMap((alike) => (alike[0] ? { table: alike[0].table, summary: summarize(alike) } : []));
    this.#byStem = groupBy(summaries, ({ table }) => stemOf(table));
  }

  /** One summary for each spelling of this table that the items use. */
  find(table: ConnectorTable): Summary[] {
    const candidates = this.#byStem.get(stemOf(table)) ?? [];
    return candidates.filter((one) => isSameTable(one.table, table)).map(({ summary }) => summary);
  }
}

/**
 * The column that a field name or path refers to, in lower case: `_ownerid_value` and `ownerid@odata.bind` both give
 * `ownerid`.
 */
export function columnNamed(path: string): string {
  return path
    .toLowerCase()
    .replace(/[/@#].*/s, "")
    .replace(/^_(.+)_value$/, "$1");
}

/**
 * Whether `set` is a plural of `logicalName`. Dataverse's triggers name a table in the singular, and its actions name
 * the table's entity set, in the plural.
 */
function isEntitySetOf(set: string, logicalName: string): boolean {
  return [`${logicalName}s`, `${logicalName}es`, `${logicalName}set`, logicalName.replace(/y$/, "ies")].includes(set);
}

/**
 * A key that all spellings of a table share. It drops the trailing letters in which a singular and its plural can
 * differ: -s, -es, -set, -y and -ies.
 */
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
  // A body with expressions outside its quoted strings does not parse until a run has filled them in, so its columns
  // are unknown.
  const body = typeof written === "string" ? undefinedOn(Problem, () => readJson(written)) : written;
  if (!isJsonObject(body)) return undefined;
  const fields = listAt(body, "formValues").map((one) => [textAt(one, "FieldName"), valueAt(one, "FieldValue")]);
  const columns = fields.length > 0 ? fields : Object.entries(body);
  return Object.fromEntries(columns.filter(([name]) => name !== undefined && name !== "__metadata"));
}
