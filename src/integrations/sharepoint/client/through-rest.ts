import { z } from "zod";
import { bodyOf, errorCodeOf } from "../../../clients/rest/replies.ts";
import { readVersions } from "../../../clients/rest/versions.ts";
import { type Json, type JsonObject, member } from "../../../core/json.ts";
import type { PastVersion } from "../../../core/merged-edits.ts";
import { currentToken, type LogEntry, readLog } from "./change-log.ts";
import { READ_FIXES, SHAREPOINT, type SharePointClient } from "./client.ts";
import { type Column, guidIn, type List, type ListClient, type ListPage } from "./list.ts";
import { ITEM_QUERY, propertyOf, readColumns, readItem } from "./rest-rows.ts";
import { noSuchList, readRow } from "./rows.ts";

const ITEMS_PER_PAGE = 1_000;
/** Each takes a call, so a long log is stored in steps. */
const CHANGES_PER_PAGE = 50;
const LIBRARY = 1;
/** A 404 with another code, or none, is about something else than the item. */
const NO_SUCH_ITEM = /^(-2147024809|-2130575338),/;

const listRow = z.object({ Id: z.guid(), Title: z.string(), BaseType: z.int() });
const versionRow = z
  .object({ Created: z.string(), Editor: z.object({ LookupId: z.int(), Email: z.string().nullish() }) })
  .transform(({ Created, Editor }) => ({
    at: Date.parse(Created),
    editor: String(Editor.LookupId),
    actor: Editor.Email || null,
  }));

/** A list through SharePoint's own API. */
export class RestList implements ListClient {
  readonly list: List;
  /** Below `/_api/web`. */
  readonly path: string;
  readonly #sharePoint: SharePointClient;

  private constructor(sharePoint: SharePointClient, list: List) {
    this.list = list;
    this.path = pathOf(list.id);
    this.#sharePoint = sharePoint;
  }

  /** The title is compared here, because not every title can be written in a path. */
  static async find(sharePoint: SharePointClient, titleOrId: string): Promise<RestList> {
    const rows = await sharePoint.all("/lists?$select=Id,Title,BaseType");
    const lists = rows.map((row) => readRow(SHAREPOINT, "a list", listRow, row));
    const wanted =
      lists.find(({ Id }) => Id.toLowerCase() === guidIn(titleOrId)) ??
      lists.find(({ Title }) => Title.toLowerCase() === titleOrId.toLowerCase());
    if (!wanted) throw noSuchList();
    const isLibrary = wanted.BaseType === LIBRARY;
    return new RestList(sharePoint, { site: sharePoint.site, id: wanted.Id.toLowerCase(), isLibrary });
  }

  async columns(): Promise<Column[]> {
    return readColumns(await this.#sharePoint.all(`${this.path}/fields`));
  }

  read(cursor: string | undefined): AsyncIterable<ListPage> {
    return cursor === undefined ? this.#listing() : this.#changes(cursor);
  }

  async versions(id: number): Promise<PastVersion[]> {
    const url = `${this.path}/items(${id})/versions?$select=Created,Editor`;
    return readVersions(await this.#sharePoint.send({ url }), versionRow);
  }

  lookUp(list: string, id: number, names: string[]): Promise<JsonObject | undefined> {
    return this.#valuesAt(`${pathOf(list)}/items(${id})`, names);
  }

  lookUpPerson(id: number, names: string[]): Promise<JsonObject | undefined> {
    return this.#valuesAt(`/siteuserinfolist/items(${id})`, names);
  }

  /** The token is taken first, so that what changes during the listing is read afterwards. */
  async *#listing(): AsyncGenerator<ListPage> {
    const cursor = await currentToken(this.#sharePoint, this.path);
    for await (const rows of this.#sharePoint.pages(`${this.path}/items?${ITEM_QUERY}&$top=${ITEMS_PER_PAGE}`)) {
      yield { rows: rows.map(readItem) };
    }
    yield { rows: [], cursor };
  }

  async *#changes(cursor: string): AsyncGenerator<ListPage> {
    for await (const entries of readLog(this.#sharePoint, this.path, cursor)) {
      const lastOfEach = new Map(entries.map((entry) => [entry.id, entry]));
      const latest = entries.filter((entry) => lastOfEach.get(entry.id) === entry);
      while (latest.length > 0) {
        const step = latest.splice(0, CHANGES_PER_PAGE);
        yield { rows: await this.#rowsOf(step), cursor: step.at(-1)?.token };
      }
    }
  }

  /** An item that has gone since its entry is passed over: a later entry says that it was deleted. */
  async #rowsOf(entries: LogEntry[]): Promise<ListPage["rows"]> {
    const rows: ListPage["rows"] = [];
    for (const { id, isDeleted } of entries) {
      const row = isDeleted ? undefined : await this.#itemAt(`${this.path}/items(${id})?${ITEM_QUERY}`);
      if (isDeleted) rows.push({ kind: "deleted", id });
      else if (row !== undefined) rows.push(readItem(row));
    }
    return rows;
  }

  async #valuesAt(item: string, names: string[]): Promise<JsonObject | undefined> {
    const row = await this.#itemAt(`${item}?$select=${names.map(propertyOf).map(encodeURIComponent).join(",")}`);
    if (row === undefined) return undefined;
    return Object.fromEntries(names.map((name) => [name, member(row, propertyOf(name)) ?? null]));
  }

  async #itemAt(url: string): Promise<Json | undefined> {
    const reply = await this.#sharePoint.send({ url });
    const isGone = reply.status === 404 && NO_SUCH_ITEM.test(errorCodeOf(reply) ?? "");
    return isGone ? undefined : bodyOf(SHAREPOINT, reply, READ_FIXES);
  }
}

function pathOf(list: string): string {
  return `/lists('${list}')`;
}
