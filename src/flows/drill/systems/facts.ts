// What is known of the simulated systems before any play, from the flows' definitions and from the tables that the user
// declares in a file.
import { z } from "zod";
import { type JsonObject, writeJson } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { oneOrMore } from "../../../core/settings.ts";
import {
  type ConnectorTable,
  columnNamed,
  DATAVERSE,
  isSameTable,
  SHAREPOINT,
} from "../../../wdl/connectors/tables.ts";
import { type ChangeKind, type TableWatch, watchOf } from "../../../wdl/connectors/triggers.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { isStatic, staticText } from "../../../wdl/definitions/static-text.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import { keyIn, type RowRequest, rowRequestOf } from "./calls.ts";
import { dialectOf } from "./dialects.ts";
import { pathInIdentifier, pathOf } from "./file-paths.ts";

export interface SystemFacts {
  tables: TableFacts[];
  folderWatchers: (FolderWatcher & { site: string })[];
  /** The account under which the flows write. */
  account: string | undefined;
}

export interface TableFacts {
  table: ConnectorTable;
  idColumn: string;
  /** The sets of columns, in lower case, whose values no two rows share. */
  keys: string[][];
  rows: JsonObject[];
  /** The columns that any flow writes, by their plain names in lower case (see `columnNamed`). */
  writtenColumns: Set<string>;
  /** Whether any flow adds rows. If so, an empty result may tell a flow to add one, so the drill makes up no rows. */
  flowsAddRows: boolean;
  watchers: TableWatcher[];
}

export interface TableWatcher {
  flow: Flow;
  watch: TableWatch;
  /** For a trigger on a library, the folder that it is limited to. Empty for the whole library. */
  folder: string;
}

/** A trigger that watches one folder, without its subfolders, and gives a file's content. */
export interface FolderWatcher {
  flow: Flow;
  folder: string;
  changes: ChangeKind[];
}

const MAX_ROWS = 5_000;

const name = z.string().trim().min(1);

const table = z.strictObject({
  keys: z
    .array(oneOrMore(name))
    .default([])
    .describe("Alternate keys, or columns with unique values. Each is a column, or a list of columns."),
  rows: z
    .array(z.record(z.string(), z.unknown()) as z.ZodType<JsonObject, JsonObject>)
    .max(MAX_ROWS)
    .default([])
    .describe("What it holds at the start, as the connector gives it."),
});

export const declaredTablesSchema = z.strictObject({
  account: name.optional().describe("The id or address of the account under which the flows write."),
  tables: z.record(name, table).default({}).describe("By the name or id that the flows use for the table or list."),
});

export type DeclaredTables = z.output<typeof declaredTablesSchema>;

const FOLDER_TRIGGERS = new Map<string, ChangeKind[]>([
  ["OnNewFile", ["create"]],
  ["OnUpdatedFile", ["create", "update"]],
]);

/** Parts of `COMPARISON`, which finds where a flow compares a row's last editor with a parameter, text or GUID. */
const LAST_EDITOR = /_modifiedby_value|Editor\W{1,6}(?:Email|Claims|DisplayName)/;
const OPERATOR = /['\])}"]*(?:\s*,\s*|\s+ne\s+)/;
const OPERAND = /['"@{]*(parameters\('[^']+'\))|['"]([^'"@][^'"]*)['"]|([\da-f-]{36})/;
const COMPARISON = new RegExp(`(?:${LAST_EDITOR.source})${OPERATOR.source}(?:${OPERAND.source})`, "i");

/** Throws a problem if a table is declared that no flow uses. */
export function gatherFacts(flows: Flow[], declared: DeclaredTables = { tables: {} }): SystemFacts {
  const tables: TableFacts[] = [];
  // Triggers are read first: only a trigger gives a Dataverse table's logical name, which its id column is named after.
  for (const flow of flows) for (const trigger of flow.triggers) recordWatcher(tables, trigger, flow);
  for (const flow of flows) {
    for (const request of flow.allActions.flatMap((step) => rowRequestOf(step, flow) ?? [])) {
      recordRequest(findOrAddTable(tables, request.table), request, flow);
    }
  }
  for (const [name, { keys, rows }] of Object.entries(declared.tables)) {
    for (const facts of tablesNamed(name, tables)) {
      for (const key of keys) addKey(facts, key);
      facts.rows.push(...rows);
    }
  }
  return { tables, folderWatchers: flows.flatMap(folderWatchersIn), account: declared.account ?? accountIn(flows) };
}

export function factsOf({ tables }: SystemFacts, table: ConnectorTable): TableFacts | undefined {
  return tables.find((known) => isSameTable(known.table, table));
}

/** The address of the SharePoint site in a step's parameter, in lower case and with no final slash. */
export function siteOf(step: Step, flow: Flow, parameter = "dataset"): string {
  return siteNamed(parameterText(step, flow, parameter));
}

export function siteNamed(address: string): string {
  return address.toLowerCase().replace(/\/$/, "");
}

function parameterText({ operation }: Step, flow: Flow, name: string): string {
  return staticText(valueAt(operation?.parameters, name), flow).trim();
}

function folderWatchersIn(flow: Flow): SystemFacts["folderWatchers"] {
  return flow.triggers.flatMap((trigger) => {
    const changes = trigger.operation?.connector === SHAREPOINT && FOLDER_TRIGGERS.get(trigger.operation.id);
    const folder = pathInIdentifier(parameterText(trigger, flow, "folderId"));
    return changes ? { flow, changes, folder, site: siteOf(trigger, flow) } : [];
  });
}

function recordWatcher(tables: TableFacts[], trigger: Step, flow: Flow): void {
  const watch = watchOf(trigger, flow);
  if (!watch?.table || !isSimulated(watch.table)) return;
  const folder = pathOf(parameterText(trigger, flow, "folderPath"));
  findOrAddTable(tables, watch.table, true).watchers.push({ flow, watch, folder: isStatic(folder) ? folder : "" });
}

function isSimulated({ connector }: ConnectorTable): boolean {
  return connector === DATAVERSE || connector === SHAREPOINT;
}

function findOrAddTable(tables: TableFacts[], table: ConnectorTable, isFromTrigger = false): TableFacts {
  const known = tables.find((one) => isSameTable(one.table, table));
  if (known) return known;
  const idColumn = dialectOf(table).idColumn(table.name, isFromTrigger);
  const facts = {
    table,
    idColumn,
    keys: [],
    rows: [],
    writtenColumns: new Set<string>(),
    flowsAddRows: false,
    watchers: [],
  };
  tables.push(facts);
  return facts;
}

function recordRequest(facts: TableFacts, { verb, row, columns = {} }: RowRequest, flow: Flow): void {
  const key = keyIn(staticText(row, flow));
  if (key) addKey(facts, Object.keys(key));
  for (const path of Object.keys(columns)) facts.writtenColumns.add(columnNamed(path));
  facts.flowsAddRows ||= verb === "create" || (verb === "upsert" && key !== undefined);
}

function addKey({ keys }: TableFacts, columns: string[]): void {
  const key = columns.map((column) => column.toLowerCase()).sort();
  if (!keys.some((known) => known.join() === key.join())) keys.push(key);
}

function tablesNamed(name: string, tables: TableFacts[]): TableFacts[] {
  const named = tables.filter(({ table }) => isSameTable(table, { ...table, name }));
  if (named.length > 0) return named;
  const used = tables.map(({ table }) => table.name);
  throw new Problem({
    code: "unknown-table",
    problem: `No flow uses a Dataverse table or a SharePoint list named "${name}".`,
    mend: used.length > 0 ? `Name one of these: ${used.join(", ")}.` : "They use none, so take it out.",
  });
}

/**
 * An export does not name the account under which its flows write. But a flow that ignores its own writes compares the
 * last editor with that account, so this gives the value in the first such comparison.
 */
function accountIn(flows: Flow[]): string | undefined {
  return flows.flatMap(accountsIn).find((account) => account !== "" && isStatic(account));
}

function accountsIn(flow: Flow): string[] {
  const conditions = flow.allActions.map(({ json }) => json.expression ?? null);
  return [...flow.triggers.map(({ json }) => json), ...conditions].map((test) => {
    const [, parameter, text, guid] = COMPARISON.exec(writeJson(test)) ?? [];
    return parameter ? staticText(`@${parameter}`, flow) : (text ?? guid ?? "");
  });
}
