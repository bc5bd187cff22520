// How Microsoft Graph writes a list's columns and items.
import { unescape as unescapeUrl } from "node:querystring";
import { z } from "zod";
import { type Json, type JsonObject, member } from "../../../core/json.ts";
import { GRAPH } from "../../shared/graph/client.ts";
import { type Column, type DeletedItem, guidIn, isOffered, type ListItem, revision } from "./list.ts";
import { readRow } from "./rows.ts";

const columnRow = z.object({
  id: z.string(),
  name: z.string(),
  hidden: z.boolean().nullish(),
  choice: z.object({ choices: z.array(z.string()).default([]), displayAs: z.string().nullish() }).nullish(),
  personOrGroup: z.object({ allowMultipleSelection: z.boolean().default(false) }).nullish(),
  lookup: z
    .object({
      listId: z.string().nullish(),
      columnName: z.string().nullish(),
      allowMultipleValues: z.boolean().default(false),
      primaryLookupColumnId: z.string().nullish(),
    })
    .nullish(),
});
type ColumnRow = z.output<typeof columnRow>;

const anyRow = z.object({ id: z.string().regex(/^\d+$/).transform(Number), deleted: z.object({}).nullish() });
const itemRow = z.object({
  eTag: revision,
  webUrl: z.url(),
  contentType: z.object({ id: z.string(), name: z.string().nullable().default(null) }),
  fields: z.object({
    Modified: z.string(),
    _UIVersionString: z.string().nullable().default(null),
    Attachments: z.boolean().nullish(),
  }),
});

export function readColumns(rows: JsonObject[]): Column[] {
  const all = rows.map((row) => readRow(GRAPH, "a column", columnRow, row));
  return all.filter((row) => !row.hidden && isOffered(row)).map((row) => columnOf(row, all));
}

function columnOf({ name, choice, personOrGroup, lookup }: ColumnRow, all: ColumnRow[]): Column {
  if (choice) return { name, kind: "choice", choices: choice.choices, isMultiple: choice.displayAs === "checkBoxes" };
  if (personOrGroup) return { name, kind: "person", isMultiple: personOrGroup.allowMultipleSelection };
  const list = guidIn(lookup?.listId ?? "");
  if (!lookup || !list) return { name, kind: "plain" };
  const idsIn = all.find(({ id }) => id === lookup.primaryLookupColumnId)?.name ?? name;
  const shows = lookup.columnName || "Title";
  return { name, kind: "lookup", list, shows, idsIn, isMultiple: lookup.allowMultipleValues };
}

export function readItem(row: JsonObject): ListItem | DeletedItem {
  const { id, deleted } = readRow(GRAPH, "an item", anyRow, row);
  if (deleted) return { kind: "deleted", id };
  const { eTag, webUrl, contentType, fields } = readRow(GRAPH, "an item", itemRow, row);
  return {
    kind: "item",
    id,
    revision: eTag,
    contentType,
    modified: fields.Modified,
    versionLabel: fields._UIVersionString,
    path: unescapeUrl(new URL(webUrl).pathname),
    hasAttachments: fields.Attachments ?? false,
    cell: (column) => cellOf(member(row, "fields"), column),
  };
}

/** A single person or lookup is an id under another name. Several are objects under the column's own. */
function cellOf(fields: Json | undefined, column: Column): Json | undefined {
  if (column.kind === "plain" || column.kind === "choice") return member(fields, column.name);
  const name = column.kind === "lookup" ? column.idsIn : column.name;
  const several = member(fields, name);
  if (!Array.isArray(several)) return member(fields, `${name}LookupId`);
  return several.map((one) => member(one, "LookupId") ?? null);
}
