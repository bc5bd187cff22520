// From an item as a flow writes it to the fields that SharePoint's own API takes.

import { unreadable } from "../../../clients/rest/replies.ts";
import { isJsonObject, type Json, type JsonObject, member } from "../../../core/json.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { toText } from "../../../wdl/expressions/index.ts";
import { refusal } from "../../flow/live/sent.ts";
import { SHAREPOINT } from "../client/client.ts";
import type { Column } from "../client/list.ts";
import { propertyOf, readColumns } from "../client/rest-rows.ts";
import { valuesIn } from "../client/shape.ts";
import type { RestList } from "../client/through-rest.ts";
import type { Site } from "./site.ts";

/** What an item that was read has beside its columns. A flow may pass one on whole. */
const COMPUTED = /^(?:ID|ItemInternalId|\{.*|@.*|.*#.*)$/;

export async function fieldsOf(site: Site, list: RestList): Promise<JsonObject> {
  const rows = await site.reader.all(`${list.path}/fields`);
  const columns = readColumns(rows);
  const item = site.parameters.object("item");
  const contentType = textAt(item, "{ContentType}", "Id");
  const fields: [string, Json][] = contentType ? [["ContentTypeId", contentType]] : [];
  for (const [key, value] of Object.entries(item).filter(([key]) => !COMPUTED.test(key))) {
    const column = columns.find(({ name }) => name === key || propertyOf(name) === key);
    if (!column) throw refusal(`The list has no column ${key}.`, "Use its internal name, in the same letter case.");
    const row = rows.find((one) => member(one, "InternalName") === column.name);
    if (member(row, "ReadOnlyField") === true) continue;
    const isById = column.kind === "person" || column.kind === "lookup";
    const field = await fieldOf(site, column, textAt(row, "TypeAsString") ?? "", value);
    fields.push([propertyOf(column.name) + (isById ? "Id" : ""), field]);
  }
  return Object.fromEntries(fields);
}

async function fieldOf(site: Site, column: Column, type: string, value: Json): Promise<Json> {
  if (type.startsWith("Taxonomy")) {
    throw refusal(`The column ${column.name} holds managed metadata, which Onceflow cannot write.`, "Use HttpRequest.");
  }
  if (column.kind === "plain") return type === "URL" && value ? { Url: value, Description: value } : value;

  const key = { choice: "Value", lookup: "Id", person: "Claims" }[column.kind];
  const given = valuesIn(value).flatMap((one) => valuesIn(isJsonObject(one) ? (valueAt(one, key) ?? null) : one));
  const all: Json[] = [];
  for (const one of given) all.push(column.kind === "person" ? await personId(site, toText(one)) : one);
  return column.isMultiple ? all : (all[0] ?? null);
}

/** It makes the person known to the site, which may be done any number of times. */
async function personId({ errand, rest, web }: Site, logonName: string): Promise<Json> {
  const id = member(await errand.read(rest, { method: "POST", url: `${web}/ensureuser`, body: { logonName } }), "Id");
  if (typeof id === "number") return id;
  throw unreadable(SHAREPOINT, "a person in it has no id", "Check the site's address.");
}
