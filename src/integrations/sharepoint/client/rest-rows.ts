// How SharePoint's own API writes a list's columns and items.
import { z } from "zod";
import { type Json, type JsonObject, member } from "../../../core/json.ts";
import { SHAREPOINT } from "./client.ts";
import { type Column, guidIn, isOffered, type ListItem, revision } from "./list.ts";
import { readRow } from "./rows.ts";

/** `*` gives every column, with ids for people and lookups. */
export const ITEM_QUERY = "$select=*,FileRef,ContentType/Name&$expand=ContentType";

const fieldRow = z.object({
  Id: z.string(),
  InternalName: z.string(),
  TypeAsString: z.string(),
  Hidden: z.boolean(),
  Choices: z.array(z.string()).nullish(),
  LookupList: z.string().nullish(),
  LookupField: z.string().nullish(),
  PrimaryFieldId: z.string().nullish(),
});
type FieldRow = z.output<typeof fieldRow>;

const itemRow = z.object({
  Id: z.int(),
  "odata.etag": revision,
  Modified: z.string(),
  FileRef: z.string(),
  ContentTypeId: z.string(),
  ContentType: z.object({ Name: z.string() }).nullish(),
  OData__UIVersionString: z.string().nullable().default(null),
  Attachments: z.boolean().nullish(),
});

export function readColumns(rows: JsonObject[]): Column[] {
  const all = rows.map((row) => readRow(SHAREPOINT, "a column", fieldRow, row));
  return all.flatMap((row) => (row.Hidden ? [] : columnOf(row, all))).filter(isOffered);
}

function columnOf(row: FieldRow, all: FieldRow[]): Column {
  const { InternalName: name, TypeAsString: type } = row;
  const isMultiple = type.includes("Multi");
  if (type === "Choice" || type === "MultiChoice")
    return { name, kind: "choice", choices: row.Choices ?? [], isMultiple };
  if (type === "User" || type === "UserMulti") return { name, kind: "person", isMultiple };
  // Managed metadata also names a list, which is SharePoint's own.
  const list = type.startsWith("Lookup") ? guidIn(row.LookupList ?? "") : undefined;
  if (!list) return { name, kind: "plain" };
  const idsIn = all.find(({ Id }) => Id === guidIn(row.PrimaryFieldId ?? ""))?.InternalName ?? name;
  return { name, kind: "lookup", list, shows: row.LookupField || "Title", idsIn, isMultiple };
}

export function readItem(row: Json): ListItem {
  const item = readRow(SHAREPOINT, "an item", itemRow, row);
  return {
    kind: "item",
    id: item.Id,
    revision: item["odata.etag"],
    versionLabel: item.OData__UIVersionString,
    modified: item.Modified,
    path: item.FileRef,
    contentType: { id: item.ContentTypeId, name: item.ContentType?.Name ?? null },
    hasAttachments: item.Attachments ?? false,
    cell: (column) => member(row, propertyOf(keyOf(column))),
  };
}

function keyOf(column: Column): string {
  if (column.kind === "lookup") return `${column.idsIn}Id`;
  return column.kind === "person" ? `${column.name}Id` : column.name;
}

/** No name in OData may begin with an underscore. */
export function propertyOf(name: string): string {
  return name.startsWith("_") ? `OData_${name}` : name;
}
