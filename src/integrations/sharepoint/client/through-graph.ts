import { z } from "zod";
import { bodyOf, errorCodeOf, type Fixes, unreadable } from "../../../clients/rest/replies.ts";
import { isJsonObject, type JsonObject, member } from "../../../core/json.ts";
import type { PastVersion } from "../../../core/merged-edits.ts";
import { Problem } from "../../../core/problem.ts";
import { GRAPH, type GraphClient } from "../../shared/graph/client.ts";
import { readDelta } from "../../shared/graph/delta.ts";
import { versionsAt } from "../../shared/graph/versions.ts";
import { readColumns, readItem } from "./graph-rows.ts";
import { type Column, guidIn, type List, type ListClient, type ListPage } from "./list.ts";
import { noSuchList, readRow } from "./rows.ts";

const LIST_PERMISSION = "Sites.Read.All";

const fixes: Fixes = {
  401: `Check auth, and that the app has Microsoft Graph's application permission ${LIST_PERMISSION}.`,
  403: `Give the app Microsoft Graph's application permission ${LIST_PERMISSION}, with an administrator's consent.`,
  404: "Check that site is the site's own address, and that the list has not been deleted.",
};

const siteRow = z.object({ id: z.string().regex(/^[\w.,:-]+$/) });
const listRow = z.object({
  id: z.guid(),
  displayName: z.string().default(""),
  list: z.object({ template: z.string().optional() }).optional(),
});

/** A list through Microsoft Graph. */
export class GraphList implements ListClient {
  readonly list: List;
  /** Below Graph's version. */
  readonly path: string;
  readonly #graph: GraphClient;
  readonly #lists: string;
  readonly #people: string;

  private constructor(graph: GraphClient, list: List, lists: string, people: string) {
    this.list = list;
    this.path = `${lists}/${list.id}`;
    this.#graph = graph;
    this.#lists = lists;
    this.#people = people;
  }

  static async find(graph: GraphClient, site: string, titleOrId: string): Promise<GraphList> {
    const { hostname, pathname } = new URL(site);
    const found = await graph.get(`/sites/${hostname}${pathname === "/" ? "" : `:${pathname}`}?$select=id`, { fixes });
    const path = `/sites/${readRow(GRAPH, "the site", siteRow, found).id}/lists`;
    // Hidden lists come only when `system` is selected. The list of people is one, and its title depends on the language.
    const rows = await rowsAt(graph, `${path}?$select=id,displayName,list,system`);
    const lists = rows.map((row) => readRow(GRAPH, "a list", listRow, row));

    const wanted =
      lists.find(({ id }) => id.toLowerCase() === guidIn(titleOrId)) ??
      lists.find(({ displayName }) => displayName.toLowerCase() === titleOrId.toLowerCase());
    if (!wanted) throw noSuchList();
    const people = lists.find(({ list }) => list?.template === "userInformation");
    if (!people) throw noPeople();
    const isLibrary = /library$/i.test(wanted.list?.template ?? "");
    return new GraphList(graph, { site, id: wanted.id.toLowerCase(), isLibrary }, path, people.id);
  }

  async columns(): Promise<Column[]> {
    return readColumns(await rowsAt(this.#graph, `${this.path}/columns`));
  }

  async *read(cursor = `${this.path}/items/delta?$expand=fields`): AsyncGenerator<ListPage> {
    for await (const { rows, deltaLink } of readDelta(this.#graph, cursor, { fixes })) {
      yield { rows: rows.map(readItem), cursor: deltaLink };
    }
  }

  versions(id: number): Promise<PastVersion[]> {
    return versionsAt(this.#graph, `${this.path}/items/${id}`, ({ user }) => user?.email);
  }

  async lookUp(list: string, id: number, names: string[]): Promise<JsonObject | undefined> {
    const select = names.map(encodeURIComponent).join(",");
    const reply = await this.#graph.send({
      url: `${this.#lists}/${list}/items/${id}?$expand=fields($select=${select})`,
    });
    if (reply.status === 404 && errorCodeOf(reply) === "itemNotFound") return undefined;
    const fields = member(bodyOf(GRAPH, reply, fixes), "fields");
    if (!isJsonObject(fields)) throw unreadable(GRAPH, "an item in it has no fields", "Nothing is lost.");
    return fields;
  }

  lookUpPerson(id: number, names: string[]): Promise<JsonObject | undefined> {
    return this.lookUp(this.#people, id, names);
  }
}

async function rowsAt(graph: GraphClient, url: string): Promise<JsonObject[]> {
  const all: JsonObject[] = [];
  for await (const { rows } of graph.pages(url, (link) => graph.get(link, { fixes }))) all.push(...rows);
  return all;
}

function noPeople(): Problem {
  return new Problem({
    code: "people-not-found",
    problem: "Microsoft Graph does not show the site's list of people, which says who made each change.",
    mend: "Use api: sharepoint. Graph does not show it for a subsite, or to an app with access to single lists.",
  });
}
