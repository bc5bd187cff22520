// List items as Power Automate's SharePoint connector gives them, so that a flow's conditions can be pasted.
import { posix } from "node:path";
import { asName, type Json, type JsonObject, member } from "../../../core/json.ts";
import type { Column, List, ListItem } from "./list.ts";

const TYPES = "#Microsoft.Azure.Connectors.SharePoint";
const FOLDER_CONTENT_TYPE = "0x0120";

export const PERSON_COLUMNS = ["Name", "Title", "EMail", "Department", "JobTitle"];

/** A column with its value or, for a person or a lookup, with what was found under each of its ids. */
export type Cell = { column: Column; value: Json; found: Map<number, JsonObject | undefined> };

type Entry = [string, Json];

export function shapeItem(list: List, item: ListItem, cells: Cell[]): JsonObject {
  const columns = Object.fromEntries(cells.flatMap((cell) => entriesOf(list, cell)));
  return {
    "@odata.etag": `"${item.revision}"`,
    ItemInternalId: String(item.id),
    ID: item.id,
    ...columns,
    ...placeOf(list, item, member(columns, "Title") ?? null),
    "{ContentType}": {
      "@odata.type": `${TYPES}.SPListExpandedContentType`,
      Id: item.contentType.id,
      Name: item.contentType.name,
    },
    "{ContentType}#Id": item.contentType.id,
    "{HasAttachments}": item.hasAttachments,
    "{VersionNumber}": item.versionLabel,
  };
}

/** The connector's trigger for deleted items also has a name, a time and a person, which neither API gives. */
export function shapeDeleted(id: number): JsonObject {
  return { ItemInternalId: String(id), ID: id };
}

/** Who made or last changed a shaped item: an email address or, for an app or an account without one, its sign-in name. */
export function actorIn(item: JsonObject, column: "Author" | "Editor"): string | undefined {
  const person = member(item, column);
  return asName(member(person, "Email")) ?? asName(member(person, "Claims"))?.split("|").at(-1);
}

export function valuesIn(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  return value === null || value === "" ? [] : [value];
}

/** The connector leaves an empty column out. Here it is null, or `changed` could not tell that it was cleared. */
function entriesOf({ site }: List, { column, value, found }: Cell): Entry[] {
  const { name } = column;
  // A hyperlink is given as its address alone.
  if (column.kind === "plain") return [[name, member(value, "Url") ?? value]];

  const fit = (all: Json[]) => (column.isMultiple ? all : (all[0] ?? null));
  const expanded = (key: string, objects: JsonObject[]): Entry[] => [
    [name, fit(objects)],
    [`${name}#${key}`, fit(objects.map((object) => object[key] ?? null))],
  ];
  switch (column.kind) {
    case "choice": {
      const choices = valuesIn(value).map((chosen) => reference(column.choices.indexOf(String(chosen)), chosen));
      return expanded("Id", choices);
    }
    case "lookup": {
      const items = [...found].map(([id, row]) => reference(id, asName(member(row, column.shows)) ?? null));
      return expanded("Id", items);
    }
    case "person": {
      const people = [...found.values()].map((row) => person(site, row));
      return expanded("Claims", people);
    }
  }
}

function reference(id: number, value: Json): JsonObject {
  return { "@odata.type": `${TYPES}.SPListExpandedReference`, Id: id, Value: value };
}

function person(site: string, row: JsonObject | undefined): JsonObject {
  const text = (name: string) => asName(member(row, name)) ?? null;
  const email = text("EMail");
  return {
    "@odata.type": `${TYPES}.SPListExpandedUser`,
    Claims: text("Name"),
    DisplayName: text("Title"),
    Email: email,
    Picture: email && `${site}/_layouts/15/UserPhoto.aspx?Size=L&AccountName=${email}`,
    Department: text("Department"),
    JobTitle: text("JobTitle"),
  };
}

function placeOf(list: List, item: ListItem, title: Json): JsonObject {
  const siteDepth = list.site.split("/").length - 2;
  const fullPath = item.path.split("/").slice(siteDepth).join("/");
  const { dir, base, name } = posix.parse(fullPath);
  const isFolder = item.contentType.id.startsWith(FOLDER_CONTENT_TYPE);
  const form = `PageType=4&ListId=${list.id.replaceAll("-", "%2D")}&ID=${item.id}&ContentTypeID=${item.contentType.id}`;
  return {
    "{Identifier}": identifierOf(fullPath),
    "{IsFolder}": isFolder,
    "{Link}": list.isLibrary
      ? `${list.site}/${fullPath.split("/").map(encodeURIComponent).join("/")}`
      : `${list.site}/_layouts/15/listform.aspx?${form}`,
    "{Name}": isFolder ? base : list.isLibrary ? name : title,
    "{FilenameWithExtension}": isFolder || list.isLibrary ? base : title,
    "{Path}": `${dir}/`,
    "{FullPath}": fullPath,
  };
}

/** What the connector calls a file by. `path` is below its site. */
export function identifierOf(path: string): string {
  return formEncode(formEncode(path));
}

/** As .NET encodes: a plus for a space, and escapes in lower case. */
function formEncode(text: string): string {
  return encodeURIComponent(text).replace(/%[\dA-F]{2}/g, (code) => (code === "%20" ? "+" : code.toLowerCase()));
}
