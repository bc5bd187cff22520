import { z } from "zod";
import { allRows, cursorExpired, followPages, readODataPage, VisitedPages } from "../../clients/rest/paging.ts";
import { bodyOf, errorCodeOf } from "../../clients/rest/replies.ts";
import { type Json, type JsonObject, member } from "../../core/json.ts";
import type { PastVersion } from "../../core/merged-edits.ts";
import { readVersions } from "../shared/graph.ts";
import { SHAREPOINT, SHAREPOINT_READ_FIXES, type SiteClient } from "./client.ts";
import {
  guidIn,
  isShownToFlows,
  type ListClient,
  type ListColumn,
  type ListItem,
  type ListItemsPage,
  parseRow,
  pickList,
  revisionInEtag,
  type SharePointList,
} from "./list.ts";

/** `*` selects every column. A person or lookup column then comes as its ids alone. */
export const ITEM_QUERY = "$select=*,FileRef,ContentType/Name&$expand=ContentType";
const ITEMS_PER_PAGE = 1_000;
/** Each changed item takes a request, so a long change log is read and committed this many items at a time. */
const CHANGES_PER_PAGE = 50;
const LIBRARY_BASE_TYPE = 1;
const DELETION_CHANGE_TYPE = 3;
/** Asks the change log for every kind of change to an item. */
const CHANGE_QUERY = {
  Item: true,
  Add: true,
  Update: true,
  SystemUpdate: true,
  DeleteObject: true,
  Restore: true,
  Rename: true,
  Move: true,
};
/** The error codes for a missing item. A 404 with any other code may be about the list or the site. */
const NO_SUCH_ITEM = /^(-2147024809|-2130575338),/;
/**
 * The error codes for a change token that is too old, of another list, or out of range. The last is a general code,
 * which SharePoint also gives for "too old". Taking another error for an expired token costs only a full listing.
 */
const EXPIRED_TOKEN_CODES = ["-2130575172", "-2130575173", "-2146233086", "-2146232832"];

const listRow = z
  .object({ Id: z.guid(), Title: z.string(), BaseType: z.int() })
  .transform(({ Id, Title, BaseType }) => ({ id: Id, title: Title, isLibrary: BaseType === LIBRARY_BASE_TYPE }));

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

const itemRow = z.object({
  Id: z.int(),
  "odata.etag": revisionInEtag,
  Modified: z.string(),
  FileRef: z.string(),
  ContentTypeId: z.string(),
  ContentType: z.object({ Name: z.string() }).nullish(),
  OData__UIVersionString: z.string().nullable().default(null),
  Attachments: z.boolean().nullish(),
});

const versionRow = z
  .object({ Created: z.string(), Editor: z.object({ LookupId: z.int(), Email: z.string().nullish() }) })
  .transform(({ Created, Editor }) => ({
    at: Date.parse(Created),
    editor: String(Editor.LookupId),
    actor: Editor.Email || null,
  }));

const changeToken = z.object({ StringValue: z.string().min(1) }).transform(({ StringValue }) => StringValue);
const currentTokenRow = z.object({ CurrentChangeToken: changeToken });
const changeRow = z.object({ ItemId: z.int(), ChangeType: z.int(), ChangeToken: changeToken });

type RestField = z.output<typeof fieldRow>;
type ChangeLogEntry = z.output<typeof changeRow>;

/** Reads a SharePoint list through SharePoint's own REST API. Its cursor is a token of the list's change log. */
export class RestList implements ListClient {
  readonly list: SharePointList;
  /** The list's path below `/_api/web`. */
  readonly path: string;
  readonly #client: SiteClient;

  private constructor(client: SiteClient, list: SharePointList) {
    this.list = list;
    this.path = listPath(list.id);
    this.#client = client;
  }

  /** Reads all of the site's lists instead of asking by title, because not every title can be written in a URL. */
  static async find(client: SiteClient, titleOrId: string): Promise<RestList> {
    const rows = await allRows(client.pages("/lists?$select=Id,Title,BaseType"));
    const lists = rows.map((row) => parseRow(SHAREPOINT, "a list", listRow, row));
    const { id, isLibrary } = pickList(lists, titleOrId);
    return new RestList(client, { site: client.site, id: id.toLowerCase(), isLibrary });
  }

  /** The definitions of the list's columns, as SharePoint gives them. */
  fields(): Promise<JsonObject[]> {
    return allRows(this.#client.pages(`${this.path}/fields`));
  }

  async columns(): Promise<ListColumn[]> {
    return readRestColumns(await this.fields());
  }

  read(cursor: string | undefined): AsyncIterable<ListItemsPage> {
    return cursor === undefined ? this.#readAll() : this.#readChanges(cursor);
  }

  async versions(id: number): Promise<PastVersion[]> {
    const url = `${this.path}/items(${id})/versions?$select=Created,Editor`;
    return readVersions(await this.#client.send({ url }), versionRow);
  }

  lookUp(listId: string, id: number, names: string[]): Promise<JsonObject | undefined> {
    return this.#valuesAt(`${listPath(listId)}/items(${id})`, names);
  }

  lookUpPerson(id: number, names: string[]): Promise<JsonObject | undefined> {
    return this.#valuesAt(`/siteuserinfolist/items(${id})`, names);
  }

  /** The change token is taken first, so that the next read finds whatever changes during the listing. */
  async *#readAll(): AsyncGenerator<ListItemsPage> {
    const list = await this.#client.get(`${this.path}?$select=CurrentChangeToken`);
    const cursor = parseRow(SHAREPOINT, "the list", currentTokenRow, list).CurrentChangeToken;
    for await (const { rows } of this.#client.pages(`${this.path}/items?${ITEM_QUERY}&$top=${ITEMS_PER_PAGE}`)) {
      yield { rows: rows.map(readRestItem) };
    }
    yield { rows: [], cursor };
  }

  async *#readChanges(cursor: string): AsyncGenerator<ListItemsPage> {
    const visited = new VisitedPages(SHAREPOINT);
    const read = (token: string) => {
      visited.add(token);
      return this.#changeLogAfter(token);
    };

    // The change log has no link to a next page. Only an empty reply shows that there are no more entries.
    for await (const entries of followPages(cursor, read, (page) => page.at(-1)?.ChangeToken)) {
      const lastOfEachItem = new Map(entries.map((entry) => [entry.ItemId, entry]));
      const latest = entries.filter((entry) => lastOfEachItem.get(entry.ItemId) === entry);
      while (latest.length > 0) {
        const batch = latest.splice(0, CHANGES_PER_PAGE);
        yield { rows: await this.#rowsOf(batch), cursor: batch.at(-1)?.ChangeToken };
      }
    }
  }

  /** One page of the change log, oldest entry first. */
  async #changeLogAfter(token: string): Promise<ChangeLogEntry[]> {
    const body = { query: { ...CHANGE_QUERY, ChangeTokenStart: { StringValue: token } } };
    const reply = await this.#client.send({ method: "POST", url: `${this.path}/getchanges`, body, isRepeatable: true });
    if (reply.status >= 400 && EXPIRED_TOKEN_CODES.includes(errorCodeOf(reply)?.split(",")[0] ?? "")) {
      throw cursorExpired();
    }
    const { rows } = readODataPage(SHAREPOINT, bodyOf(SHAREPOINT, reply, SHAREPOINT_READ_FIXES));
    return rows.map((row) => parseRow(SHAREPOINT, "a change", changeRow, row));
  }

  async #rowsOf(entries: ChangeLogEntry[]): Promise<ListItemsPage["rows"]> {
    const rows: ListItemsPage["rows"] = [];
    for (const { ItemId: id, ChangeType } of entries) {
      if (ChangeType === DELETION_CHANGE_TYPE) {
        rows.push({ kind: "deleted", id });
      } else {
        // An item that is gone by now is skipped: a later entry reports its deletion.
        const row = await this.#itemAt(`${this.path}/items(${id})?${ITEM_QUERY}`);
        if (row !== undefined) rows.push(readRestItem(row));
      }
    }
    return rows;
  }

  async #valuesAt(itemPath: string, names: string[]): Promise<JsonObject | undefined> {
    const row = await this.#itemAt(`${itemPath}?$select=${names.map(odataName).map(encodeURIComponent).join(",")}`);
    if (row === undefined) return undefined;
    return Object.fromEntries(names.map((name) => [name, member(row, odataName(name)) ?? null]));
  }

  async #itemAt(url: string): Promise<Json | undefined> {
    const reply = await this.#client.send({ url });
    const isGone = reply.status === 404 && NO_SUCH_ITEM.test(errorCodeOf(reply) ?? "");
    return isGone ? undefined : bodyOf(SHAREPOINT, reply, SHAREPOINT_READ_FIXES);
  }
}

function listPath(listId: string): string {
  return `/lists('${listId}')`;
}

export function readRestColumns(fields: JsonObject[]): ListColumn[] {
  const all = fields.map((field) => parseRow(SHAREPOINT, "a column", fieldRow, field));
  return all.flatMap((field) => (field.Hidden ? [] : columnOf(field, all))).filter(isShownToFlows);
}

function columnOf(field: RestField, all: RestField[]): ListColumn {
  const { InternalName: name, TypeAsString: type } = field;
  const isMultiple = type.includes("Multi");
  if (type === "Choice" || type === "MultiChoice") {
    return { name, kind: "choice", choices: field.Choices ?? [], isMultiple };
  }
  if (type === "User" || type === "UserMulti") return { name, kind: "person", isMultiple };

  // The type is checked because a managed metadata column has a `LookupList` too, which is internal to SharePoint.
  const listId = type.startsWith("Lookup") ? guidIn(field.LookupList ?? "") : undefined;
  if (!listId) return { name, kind: "plain" };
  const idColumn = all.find(({ Id }) => Id === guidIn(field.PrimaryFieldId ?? ""))?.InternalName ?? name;
  return { name, kind: "lookup", listId, shownColumn: field.LookupField || "Title", idColumn, isMultiple };
}

export function readRestItem(row: Json): ListItem {
  const item = parseRow(SHAREPOINT, "an item", itemRow, row);
  return {
    kind: "item",
    id: item.Id,
    revision: item["odata.etag"],
    versionLabel: item.OData__UIVersionString,
    modified: item.Modified,
    path: item.FileRef,
    contentType: { id: item.ContentTypeId, name: item.ContentType?.Name ?? null },
    hasAttachments: item.Attachments ?? false,
    cell: (column) => member(row, odataName(cellName(column))),
  };
}

function cellName(column: ListColumn): string {
  if (column.kind === "lookup") return `${column.idColumn}Id`;
  return column.kind === "person" ? `${column.name}Id` : column.name;
}

/** A column's name in requests and replies. SharePoint puts `OData_` before a name that begins with an underscore. */
export function odataName(name: string): string {
  return name.startsWith("_") ? `OData_${name}` : name;
}
