// The forms in which rows come back: from a connector's operation, Dataverse's Web API or SharePoint's REST API.
import type { JsonObject } from "../../../core/json.ts";
import { SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import type { Change } from "../../../wdl/connectors/triggers.ts";
import { objectAt, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { Reply } from "../../../wdl/interpreter/index.ts";
import type { RowRequest } from "./requests.ts";
import { reply } from "./served.ts";
import { unwrapped } from "./values.ts";

/** Whether it is one of SharePoint's calls that answer with a verdict on each field, and not with the item. */
export function validatesFields({ written }: RowRequest): boolean {
  return /ValidateUpdate/i.test(written?.uri ?? "");
}

export function rowReply(request: RowRequest, values: JsonObject, statusCode = 200): Reply {
  const row = shaped(request, values);
  return reply(statusCode, isVerbose(request) ? { d: row } : row, { ETag: etagOf(values) });
}

export function listReply(request: RowRequest, rows: JsonObject[]): Reply {
  const value = rows.map((values) => shaped(request, values));
  return reply(200, isVerbose(request) ? { d: { results: value } } : { value });
}

export function writeReply(request: RowRequest, change: Change, values: JsonObject): Reply {
  const { written } = request;
  if (change === "delete") return reply(request.table.connector === SHAREPOINT ? 200 : 204);
  const isAsked = /return=representation/i.test(textAt(written?.headers, "Prefer") ?? "");
  const givesRow = !written || isAsked || (isRest(request) && change === "create");
  return givesRow
    ? rowReply(request, values, change === "create" ? 201 : 200)
    : reply(204, null, { ETag: etagOf(values) });
}

/** The row in a reply's body. */
export function rowIn(body: JsonObject): JsonObject {
  return valueAt(body, "d") === undefined ? body : objectAt(body, "d");
}

function shaped(request: RowRequest, values: JsonObject): JsonObject {
  if (!isRest(request)) return values;
  const row = Object.fromEntries(Object.entries(values).map(([column, value]) => [column, unwrapped(value)]));
  const etag = etagOf(values);
  return {
    ...row,
    Id: valueAt(values, "ID") ?? null,
    ...(isVerbose(request) ? { __metadata: { etag } } : { "odata.etag": etag }),
  };
}

function isRest({ written, table }: RowRequest): boolean {
  return written !== undefined && table.connector === SHAREPOINT;
}

function isVerbose(request: RowRequest): boolean {
  return isRest(request) && /verbose/i.test(textAt(request.written?.headers, "Accept") ?? "verbose");
}

function etagOf(values: JsonObject): string {
  return textAt(values, "@odata.etag") ?? "";
}
