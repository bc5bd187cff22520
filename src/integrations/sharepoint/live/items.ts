import { asName, member } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { listAt } from "../../../wdl/definitions/values.ts";
import { isSuccess, type Reply } from "../../../wdl/interpreter/index.ts";
import { EarlyReply, errorReply, reply } from "../../flow/live/sent.ts";
import { nextLinkOf, readPages } from "../../shared/live/pages.ts";
import { ITEM_QUERY, readItem } from "../client/rest-rows.ts";
import { Shaper } from "../client/shaper.ts";
import { RestList } from "../client/through-rest.ts";
import { fieldsOf } from "./fields.ts";
import type { Site } from "./site.ts";

const PLAIN_JSON = { "content-type": "application/json;odata=nometadata" };

export async function getItems(site: Site): Promise<Reply> {
  const { parameters, rest, errand } = site;
  const list = await listOf(site);
  const selection = selecting(`${parameters.optional("$filter") ?? ""} ${parameters.optional("$orderby") ?? ""}`);
  const url = `${site.web}${list.path}/items${parameters.query(["$filter", "$orderby", "$top"], selection)}`;
  const page = await readPages(rest, errand, { url });
  const shaper = new Shaper(list);
  const value = [];
  for (const row of listAt(page, "value")) value.push(await shaper.shape(readItem(row)));
  const next = nextLinkOf(page);
  return reply(200, { value, ...(next && { "@odata.nextLink": next }) });
}

export async function getItem(site: Site): Promise<Reply> {
  const id = idIn(site);
  const list = await listOf(site);
  const row = await site.errand.read(site.rest, { url: `${site.web}${list.path}/items(${id})?${ITEM_QUERY}` });
  return reply(200, await new Shaper(list).shape(readItem(row)));
}

export async function postItem(site: Site): Promise<Reply> {
  const list = await listOf(site);
  const body = await fieldsOf(site, list);
  const made = await site.send({ method: "POST", url: `${site.web}${list.path}/items`, headers: PLAIN_JSON, body });
  return isSuccess(made) ? readBack(site, list, asName(member(made.body, "Id")), 201) : made;
}

export async function patchItem(site: Site): Promise<Reply> {
  const id = idIn(site);
  const list = await listOf(site);
  const body = await fieldsOf(site, list);
  const headers = { ...PLAIN_JSON, "x-http-method": "MERGE", "if-match": "*" };
  const changed = await site.send({ method: "POST", url: `${site.web}${list.path}/items(${id})`, headers, body });
  return isSuccess(changed) ? readBack(site, list, id, 200) : changed;
}

export async function deleteItem(site: Site): Promise<Reply> {
  const id = idIn(site);
  const list = await listOf(site);
  const headers = { "x-http-method": "DELETE", "if-match": "*" };
  const deleted = await site.send({ method: "POST", url: `${site.web}${list.path}/items(${id})`, headers });
  return isSuccess(deleted) ? reply(200) : deleted;
}

async function readBack(site: Site, list: RestList, id: string | undefined, status: number): Promise<Reply> {
  const row = await site.reader.get(`${list.path}/items(${Number(id)})?${ITEM_QUERY}`);
  return reply(status, await new Shaper(list).shape(readItem(row)));
}

function idIn({ parameters }: Site): string {
  return parameters.matching("id", /^\d{1,10}$/, "an item's number");
}

async function listOf({ reader, parameters }: Site): Promise<RestList> {
  try {
    return await RestList.find(reader, parameters.text("table"));
  } catch (error) {
    if (!(error instanceof Problem && error.code === "list-not-found")) throw error;
    throw new EarlyReply(errorReply(404, "ListNotFound", error.details.problem));
  }
}

/** SharePoint filters and sorts by `Customer/Title` only if the query also selects and expands it. */
function selecting(expressions: string): string {
  const paths = new Set(expressions.replace(/'[^']*'/g, "").match(/\b\w+\/\w+/g));
  const owners = new Set(Array.from(paths, (path) => path.split("/")[0]));
  const [select, expand] = ITEM_QUERY.split("&");
  return `${[select, ...paths].join()}&${[expand, ...owners].join()}`;
}
