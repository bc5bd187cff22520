import { unescape as decode } from "node:querystring";
import { z } from "zod";
import { allRows } from "../../clients/rest/paging.ts";
import { bodyOf, errorCodeOf, type FixesByStatus, unreadableReply } from "../../clients/rest/replies.ts";
import { isJsonObject, type Json, type JsonObject, member } from "../../core/json.ts";
import type { PastVersion } from "../../core/merged-edits.ts";
import { Problem } from "../../core/problem.ts";
import { GRAPH, type GraphClient, readDelta, versionsAt } from "../shared/graph.ts";
import { SHAREPOINT_READ_FIXES } from "./client.ts";
import {
  type DeletedListItem,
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

const PERMISSION = "Sites.Read.All";
const fixes: FixesByStatus = {
  ...SHAREPOINT_READ_FIXES,
  401: `Check auth, and that the app has Microsoft Graph's application permission ${PERMISSION}.`,
  403: `Give the app Microsoft Graph's application permission ${PERMISSION}, with an administrator's consent.`,
};

const siteRow = z.object({ id: z.string().regex(/^[\w.,:-]+$/) });

const listRow = z
  .object({
    id: z.guid(),
    displayName: z.string().default(""),
    list: z.object({ template: z.string().optional() }).optional(),
  })
  .transform(({ id, displayName, list }) => ({ id, title: displayName, template: list?.template ?? "" }));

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

type GraphColumn = z.output<typeof columnRow>;

const deltaRow = z.object({ id: z.string().regex(/^\d+$/).transform(Number), deleted: z.object({}).nullish() });

const itemRow = z.object({
  eTag: revisionInEtag,
  webUrl: z.url(),
  contentType: z.object({ id: z.string(), name: z.string().nullable().default(null) }),
  fields: z.object({
    Modified: z.string(),
    _UIVersionString: z.string().nullable().default(null),
    Attachments: z.boolean().nullish(),
  }),
});

/** Reads a SharePoint list through Microsoft Graph. */
export class GraphList implements ListClient {
  readonly list: SharePointList;
  /** The list's path in Graph's URLs, after `/v1.0`. */
  readonly path: string;
  readonly #graph: GraphClient;
  readonly #listsPath: string;
  readonly #peopleListId: string;

  private constructor(graph: GraphClient, list: SharePointList, listsPath: string, peopleListId: string) {
    this.list = list;
    this.path = `${listsPath}/${list.id}`;
    this.#graph = graph;
    this.#listsPath = listsPath;
    this.#peopleListId = peopleListId;
  }

  static async find(graph: GraphClient, site: string, titleOrId: string): Promise<GraphList> {
    const { hostname, pathname } = new URL(site);
    const found = await graph.get(`/sites/${hostname}${pathname === "/" ? "" : `:${pathname}`}?$select=id`, { fixes });
    const listsPath = `/sites/${parseRow(GRAPH, "the site", siteRow, found).id}/lists`;
    // Graph includes hidden lists, such as the list of people, only if `system` is selected.
    const rows = await rowsAt(graph, `${listsPath}?$select=id,displayName,list,system`);
    const lists = rows.map((row) => parseRow(GRAPH, "a list", listRow, row));

    const { id, template } = pickList(lists, titleOrId);
    // The list of people is found by its template, because its title depends on the site's language.
    const people = lists.find((list) => list.template === "userInformation");
    if (!people) throw noPeopleList();
    const list = { site, id: id.toLowerCase(), isLibrary: /library$/i.test(template) };
    return new GraphList(graph, list, listsPath, people.id);
  }

  async columns(): Promise<ListColumn[]> {
    const rows = await rowsAt(this.#graph, `${this.path}/columns`);
    const all = rows.map((row) => parseRow(GRAPH, "a column", columnRow, row));
    return all.filter((column) => !column.hidden && isShownToFlows(column)).map((column) => columnOf(column, all));
  }

  async *read(cursor = `${this.path}/items/delta?$expand=fields`): AsyncGenerator<ListItemsPage> {
    for await (const { rows, deltaLink } of readDelta(this.#graph, cursor, { fixes })) {
      yield { rows: rows.map(readItem), cursor: deltaLink };
    }
  }

  versions(id: number): Promise<PastVersion[]> {
    return versionsAt(this.#graph, `${this.path}/items/${id}`, ({ user }) => user?.email);
  }

  async lookUp(listId: string, id: number, names: string[]): Promise<JsonObject | undefined> {
    const select = names.map(encodeURIComponent).join(",");
    const url = `${this.#listsPath}/${listId}/items/${id}?$expand=fields($select=${select})`;
    const reply = await this.#graph.send({ url });
    if (reply.status === 404 && errorCodeOf(reply) === "itemNotFound") return undefined;

    const fields = member(bodyOf(GRAPH, reply, fixes), "fields");
    if (!isJsonObject(fields)) throw unreadableReply(GRAPH, "an item in it has no fields", "Nothing is lost.");
    return fields;
  }

  lookUpPerson(id: number, names: string[]): Promise<JsonObject | undefined> {
    return this.lookUp(this.#peopleListId, id, names);
  }
}

function rowsAt(graph: GraphClient, url: string): Promise<JsonObject[]> {
  return allRows(graph.pages(url, (link) => graph.get(link, { fixes })));
}

function columnOf({ name, choice, personOrGroup, lookup }: GraphColumn, all: GraphColumn[]): ListColumn {
  if (choice) return { name, kind: "choice", choices: choice.choices, isMultiple: choice.displayAs === "checkBoxes" };
  if (personOrGroup) return { name, kind: "person", isMultiple: personOrGroup.allowMultipleSelection };
  const listId = guidIn(lookup?.listId ?? "");
  if (!lookup || !listId) return { name, kind: "plain" };

  const idColumn = all.find(({ id }) => id === lookup.primaryLookupColumnId)?.name ?? name;
  const shownColumn = lookup.columnName || "Title";
  return { name, kind: "lookup", listId, shownColumn, idColumn, isMultiple: lookup.allowMultipleValues };
}

function readItem(row: JsonObject): ListItem | DeletedListItem {
  const { id, deleted } = parseRow(GRAPH, "an item", deltaRow, row);
  if (deleted) return { kind: "deleted", id };

  const { eTag, webUrl, contentType, fields } = parseRow(GRAPH, "an item", itemRow, row);
  return {
    kind: "item",
    id,
    revision: eTag,
    contentType,
    modified: fields.Modified,
    versionLabel: fields._UIVersionString,
    path: decode(new URL(webUrl).pathname),
    hasAttachments: fields.Attachments ?? false,
    cell: (column) => cellOf(member(row, "fields"), column),
  };
}

/**
 * Graph gives a person or lookup column's one value as an id under `<name>LookupId`, and several values as objects
 * under `<name>`.
 */
function cellOf(fields: Json | undefined, column: ListColumn): Json | undefined {
  if (column.kind === "plain" || column.kind === "choice") return member(fields, column.name);
  const name = column.kind === "lookup" ? column.idColumn : column.name;
  const several = member(fields, name);
  if (!Array.isArray(several)) return member(fields, `${name}LookupId`);
  return several.map((one) => member(one, "LookupId") ?? null);
}

function noPeopleList(): Problem {
  return new Problem({
    code: "people-not-found",
    problem: "Microsoft Graph does not show the site's list of people, which says who made each change.",
    mend: "Use api: sharepoint. Graph does not show it for a subsite, or to an app with access to single lists.",
  });
}
