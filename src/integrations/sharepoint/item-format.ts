// List items in the form that Power Automate's SharePoint connector gives, so that a flow's conditions work on them.

import { posix } from "node:path";
import { asName, type Json, type JsonObject, member } from "../../core/json.ts";
import type { ListClient, ListColumn, ListItem, SharePointList } from "./list.ts";

const ODATA_TYPES = "#Microsoft.Azure.Connectors.SharePoint";
const FOLDER_CONTENT_TYPE = "0x0120";
const PERSON_COLUMNS = ["Name", "Title", "EMail", "Department", "JobTitle"];
const MAX_CACHED_ROWS = 20_000;

type ReferenceColumn = Extract<ListColumn, { kind: "person" | "lookup" }>;

/**
 * Formats the items of one list. The people and items that their columns refer to are fetched one by one, because
 * SharePoint expands at most twelve such columns in a query. These are cached, so make a new formatter for each read.
 */
export class ItemFormatter {
  readonly #client: ListClient;
  readonly #cache = new Map<string, JsonObject | undefined>();
  #columns: ListColumn[] | undefined;

  constructor(client: ListClient) {
    this.#client = client;
  }

  /**
   * An empty column is null here, though Power Automate leaves it out, so that a `changed` gate sees it being cleared.
   */
  async format(item: ListItem): Promise<JsonObject> {
    this.#columns ??= await this.#client.columns();
    const entries: [string, Json][] = [];
    for (const column of this.#columns) entries.push(...(await this.#entriesOf(column, item.cell(column) ?? null)));

    const columns = Object.fromEntries(entries);
    return {
      "@odata.etag": `"${item.revision}"`,
      ItemInternalId: String(item.id),
      ID: item.id,
      ...columns,
      ...locationOf(this.#client.list, item, member(columns, "Title") ?? null),
      "{ContentType}": {
        "@odata.type": `${ODATA_TYPES}.SPListExpandedContentType`,
        Id: item.contentType.id,
        Name: item.contentType.name,
      },
      "{ContentType}#Id": item.contentType.id,
      "{HasAttachments}": item.hasAttachments,
      "{VersionNumber}": item.versionLabel,
    };
  }

  /**
   * A choice, lookup or person column gives two entries: its objects under `<name>`, and their ids under `<name>#Id`
   * or, for people, their sign-in names under `<name>#Claims`.
   */
  async #entriesOf(column: ListColumn, value: Json): Promise<[string, Json][]> {
    // Of a hyperlink column, Power Automate gives only the URL.
    if (column.kind === "plain") return [[column.name, member(value, "Url") ?? value]];

    const objects =
      column.kind === "choice"
        ? cellValues(value).map((chosen) => reference(column.choices.indexOf(String(chosen)), chosen))
        : await this.#expand(column, value);
    const key = column.kind === "person" ? "Claims" : "Id";
    const oneOrAll = (all: Json[]) => (column.isMultiple ? all : (all[0] ?? null));
    return [
      [column.name, oneOrAll(objects)],
      [`${column.name}#${key}`, oneOrAll(objects.map((object) => object[key] ?? null))],
    ];
  }

  async #expand(column: ReferenceColumn, value: Json): Promise<JsonObject[]> {
    const ids = cellValues(value).map((id) => Number(asName(id)));
    const objects: JsonObject[] = [];
    for (const id of new Set(ids.filter(Number.isSafeInteger))) {
      const row = await this.#lookUp(column, id);
      if (column.kind === "person") objects.push(person(this.#client.list.site, row));
      else objects.push(reference(id, asName(member(row, column.shownColumn)) ?? null));
    }
    return objects;
  }

  async #lookUp(column: ReferenceColumn, id: number): Promise<JsonObject | undefined> {
    const key = column.kind === "person" ? String(id) : `${column.listId}/${column.shownColumn}/${id}`;
    if (this.#cache.has(key)) return this.#cache.get(key);

    const row = await (column.kind === "person"
      ? this.#client.lookUpPerson(id, PERSON_COLUMNS)
      : this.#client.lookUp(column.listId, id, [column.shownColumn]));
    if (this.#cache.size >= MAX_CACHED_ROWS) this.#cache.clear();
    this.#cache.set(key, row);
    return row;
  }
}

/**
 * Power Automate also gives a deleted item's name, and when and by whom it was deleted. These are missing here, since
 * neither Graph nor SharePoint's own API reports them.
 */
export function formatDeletedItem(id: number): JsonObject {
  return { ItemInternalId: String(id), ID: id };
}

/** The email address of a formatted item's author or editor or, if that account has none, its sign-in name. */
export function actorIn(item: JsonObject, column: "Author" | "Editor"): string | undefined {
  const person = member(item, column);
  return asName(member(person, "Email")) ?? asName(member(person, "Claims"))?.split("|").at(-1);
}

/** A cell's value as a list, whether its column takes one value or several. */
export function cellValues(value: Json): Json[] {
  if (Array.isArray(value)) return value;
  return value === null || value === "" ? [] : [value];
}

/** Power Automate's identifier of a file: its path below the site, form-encoded twice. */
export function identifierOf(path: string): string {
  return formEncode(formEncode(path));
}

/** Encodes as .NET does: a plus for a space, and escapes in lower case. */
function formEncode(text: string): string {
  return encodeURIComponent(text).replace(/%[\dA-F]{2}/g, (code) => (code === "%20" ? "+" : code.toLowerCase()));
}

function reference(id: number, value: Json): JsonObject {
  return { "@odata.type": `${ODATA_TYPES}.SPListExpandedReference`, Id: id, Value: value };
}

function person(site: string, row: JsonObject | undefined): JsonObject {
  const text = (name: string) => asName(member(row, name)) ?? null;
  const email = text("EMail");
  return {
    "@odata.type": `${ODATA_TYPES}.SPListExpandedUser`,
    Claims: text("Name"),
    DisplayName: text("Title"),
    Email: email,
    Picture: email && `${site}/_layouts/15/UserPhoto.aspx?Size=L&AccountName=${email}`,
    Department: text("Department"),
    JobTitle: text("JobTitle"),
  };
}

/** The fields that give an item's name, path and link. */
function locationOf(list: SharePointList, item: ListItem, title: Json): JsonObject {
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
