// The settings of the `dataverse` target, and how they turn an event into a write of one row.
import { z } from "zod";
import { percentEncode } from "../../clients/http/url.ts";
import type { Clock } from "../../core/clock.ts";
import type { Trigger } from "../../core/event.ts";
import { asName, isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { type ExpressionScope, triggerScope, typeName } from "../../wdl/expressions/index.ts";
import { jsonTemplate, keyExpression } from "../../wdl/settings.ts";
import { asGuid, asVersion, logicalName, tableName, urlAndAuthSettings } from "./client.ts";

/** The Web API cannot find a row by a key that holds one of these characters, even percent-encoded. */
const UNADDRESSABLE = /[/<>*%&:\\?+]/;
const LOOKUP_COLUMN = /^_\w+_value$/;

const alternateKey = z
  .record(logicalName, keyExpression)
  .refine((columns) => Object.keys(columns).length > 0, "This key has no column. Add those of an alternate key.");

export const dataverseTargetSettings = z
  .strictObject({
    type: z.literal("dataverse").describe("Writes a row to a Dataverse table."),
    ...urlAndAuthSettings,
    table: tableName,
    mode: z
      .enum(["upsert", "create", "update"])
      .default("upsert")
      .describe("Whether the row is written in any case, only if it is absent, or only if it is there."),
    key: alternateKey.optional().describe("The columns of an alternate key, each with an expression for its value."),
    id: keyExpression.optional().describe("In place of a key: an expression for the row's GUID."),
    row: jsonTemplate.optional().describe("The columns to write, which may hold expressions. By default, the body."),
    version: keyExpression
      .optional()
      .describe("For an update: the version number or ETag that the row must still have."),
    idempotent: z
      .boolean()
      .optional()
      .describe(
        "Whether to repeat a write that may have taken effect. By default, only a create or one with a version.",
      ),
  })
  .refine(({ key, id }) => !key !== !id, { path: ["key"], error: "A row is found in one way. Set either key or id." })
  .refine(({ mode, version }) => !version || mode === "update", {
    path: ["version"],
    error: "Only an update can depend on a version. Add mode: update, or remove this.",
  });

export type DataverseTargetSettings = z.output<typeof dataverseTargetSettings>;

export interface DataverseWrite {
  /** What follows the table's name in the row's URL, as in `(accountnumber='A17')`. */
  address: string;
  row: JsonObject;
  /** The `If-Match` or `If-None-Match` header, if the mode needs one. */
  conditions: Record<string, string>;
}

/** Throws a problem if no write can be made from this event. */
export function writeOf(settings: DataverseTargetSettings, trigger: Trigger, clock: Clock): DataverseWrite {
  const scope = triggerScope(trigger, clock);
  const row = settings.row ? settings.row.evaluate(scope) : trigger.payload.value;
  if (!isJsonObject(row) || (!settings.row && !trigger.payload.isJson)) {
    throw unwritable("The row is not a JSON object.", "Set row to a map of columns and values.");
  }
  return { address: `(${addressOf(settings, scope)})`, row, conditions: conditionsOf(settings, scope) };
}

function addressOf({ id, key = {} }: DataverseTargetSettings, scope: ExpressionScope): string {
  if (id) return requireGuid("The id", id.evaluate(scope));
  const parts = Object.entries(key).map(([column, value]) => `${column}=${keyLiteral(column, value.evaluate(scope))}`);
  return parts.join(",");
}

function keyLiteral(column: string, value: Json): string {
  const what = `The key's column ${column}`;
  if (LOOKUP_COLUMN.test(column)) return requireGuid(what, value);

  const text = asName(value);
  if (text === undefined) {
    const found = value === "" ? "empty" : `of type ${typeName(value)}`;
    throw unwritable(`${what} is ${found}.`, "Give it text or a number.");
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

function requireGuid(what: string, value: Json): string {
  const guid = asGuid(value);
  if (guid) return guid;
  throw unwritable(`${what} is not a GUID.`, "Check its expression against the event.");
}

function conditionsOf({ mode, version }: DataverseTargetSettings, scope: ExpressionScope): Record<string, string> {
  if (mode === "upsert") return {};
  if (mode === "create") return { "if-none-match": "*" };
  if (!version) return { "if-match": "*" };

  const digits = asVersion(version.evaluate(scope));
  if (digits) return { "if-match": `W/"${digits}"` };
  throw unwritable("The version is neither a whole number nor an ETag.", "Give it the row's versionnumber.");
}

function unwritable(problem: string, fix: string): Problem {
  return new Problem({ code: "row-unwritable", problem, mend: fix });
}
