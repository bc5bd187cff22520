import { percentEncode } from "../../../clients/http/url.ts";
import type { Clock } from "../../../core/clock.ts";
import type { Trigger } from "../../../core/event.ts";
import { asName, isJsonObject, type Json, type JsonObject } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { type Scope, triggerScope, typeName } from "../../../wdl/expressions/index.ts";
import { asGuid, asVersion } from "../client/rows.ts";
import type { DataverseTargetSettings } from "./settings.ts";

/** The Web API cannot find a row by a key that holds one of these, even encoded. */
const UNADDRESSABLE = /[/<>*%&:\\?+]/;
const LOOKUP = /^_\w+_value$/;

export interface Write {
  /** What follows the table in the row's URL, as in `(accountnumber='A17')`. */
  address: string;
  row: JsonObject;
  conditions: Record<string, string>;
}

/** Throws a problem if no write can be made from this event. */
export function writeOf(settings: DataverseTargetSettings, trigger: Trigger, clock: Clock): Write {
  const scope = triggerScope(trigger, clock);
  const row = settings.row ? settings.row.evaluate(scope) : trigger.payload.value;
  if (!isJsonObject(row) || (!settings.row && !trigger.payload.isJson)) {
    throw unwritable("The row is not a JSON object.", "Set row to a map of columns and values.");
  }
  return { address: `(${addressOf(settings, scope)})`, row, conditions: conditionsOf(settings, scope) };
}

function addressOf({ id, key = {} }: DataverseTargetSettings, scope: Scope): string {
  if (id) return guidOf("The id", id.evaluate(scope));
  const parts = Object.entries(key).map(([column, value]) => `${column}=${literalOf(column, value.evaluate(scope))}`);
  return parts.join(",");
}

function literalOf(column: string, value: Json): string {
  const what = `The key's column ${column}`;
  if (LOOKUP.test(column)) return guidOf(what, value);
  const text = asName(value);
  if (text === undefined) {
    throw unwritable(
      `${what} is ${value === "" ? "empty" : `of type ${typeName(value)}`}.`,
      "Give it text or a number.",
    );
  }
  if (typeof value !== "string") return encodeURIComponent(text);
  if (UNADDRESSABLE.test(text)) {
    throw unwritable(
      `${what} holds one of / < > * % & : \\ ? +, by which Dataverse cannot find a row.`,
      "Take them out with replace(), or key the table on another column.",
    );
  }
  return `'${text.replaceAll("'", "''").replace(/[^\w'.-]+/g, percentEncode)}'`;
}

function guidOf(what: string, value: Json): string {
  const guid = asGuid(value);
  if (guid) return guid;
  throw unwritable(`${what} is not a GUID.`, "Check its expression against the event.");
}

function conditionsOf({ mode, version }: DataverseTargetSettings, scope: Scope): Record<string, string> {
  if (mode === "upsert") return {};
  if (mode === "create") return { "if-none-match": "*" };
  if (!version) return { "if-match": "*" };
  const digits = asVersion(version.evaluate(scope));
  if (digits) return { "if-match": `W/"${digits}"` };
  throw unwritable("The version is neither a whole number nor an ETag.", "Give it the row's versionnumber.");
}

function unwritable(problem: string, mend: string): Problem {
  return new Problem({ code: "row-unwritable", problem, mend });
}
