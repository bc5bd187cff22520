// What "Send an HTTP request to SharePoint" does to a list.
import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import type { Flow, Operation } from "../definitions/model.ts";
import { settledText } from "../definitions/settled.ts";
import { listAt, textAt, valueAt } from "../definitions/values.ts";
import type { Access, Verb } from "./tables.ts";

const REST_LIST = /\blists(?:\/getBy(?:Title|Id))?\((?:guid)?'(.+?)'\)\//i;
/** What else may follow an item, such as its permissions or attachments, is not the item. */
const REST_ITEMS =
  /^(?:(?:items|getItemById)(?:\(((?:@\{[^}]*\}|[^)@])+)\))?)?\/?(\w*(?:UpdateListItem|UpdateItemUsingPath)|recycle)?(?:\(\))?(?:\?.*)?$/is;

export function restAccessOf({ connector, parameters }: Operation, flow: Flow): Access | undefined {
  const text = (...keys: string[]) => settledText(valueAt(parameters, ...keys), flow).trim();
  const uri = text("parameters/uri").replaceAll("%20", " ");
  const list = REST_LIST.exec(uri);
  const rest = list && uri.slice(list.index + list[0].length);
  const items = rest ? REST_ITEMS.exec(rest) : null;
  if (!list?.[1] || !items) return undefined;

  const [, row, call = ""] = items;
  const method = text("parameters/headers", "X-HTTP-Method") || text("parameters/method");
  const table = { connector, dataset: text("dataset"), name: list[1] };
  const verb = restVerbOf(method.toUpperCase(), call.toLowerCase(), row !== undefined);
  return { table, verb, row, columns: restColumnsOf(valueAt(parameters, "parameters/body")) };
}

function restVerbOf(method: string, call: string, hasRow: boolean): Verb {
  if (method === "GET" || method === "") return hasRow ? "get" : "list";
  if (method === "DELETE" || call === "recycle") return "delete";
  return hasRow ? "update" : "create";
}

function restColumnsOf(written: Json | undefined): JsonObject | undefined {
  const body = typeof written === "string" ? tryReadJson(written) : written;
  if (!isJsonObject(body)) return undefined;
  const fields = listAt(body, "formValues").map((one) => [textAt(one, "FieldName"), valueAt(one, "FieldValue")]);
  const columns = fields.length > 0 ? fields : Object.entries(body);
  return Object.fromEntries(columns.filter(([name]) => name !== undefined && name !== "__metadata"));
}

/** Undefined where expressions outside strings keep the text from being JSON until a run. */
function tryReadJson(text: string): Json | undefined {
  try {
    return readJson(text);
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}
