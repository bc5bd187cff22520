// Variants of the sample event of a flow: a different event, an older version, and an event that lacks a field.

import { memoised } from "../../../core/collections.ts";
import { readGuid } from "../../../core/guid.ts";
import { asName, isJsonObject, type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";

const ID_FIELD = /(?:id|key|number|identifier|reference|name|path|link)\}?$|^\{/i;
const VERSION_FIELD = /(?:version|versionnumber|sequence|sequencenumber|revision)\}?$/i;
const CHANGE_TIME_FIELD =
  /(?:modified|updated|changed|occurred)_?(?:on|at|date|time|datetime)?$|^(?:event)?time(?:stamp)?$/i;
/** Fields that no variant changes: OData annotations, lookup columns and types say what kind of event this is. */
const FIXED_FIELD = /[@$#]|_value$|type$|^SdkMessage$|^(?:Author|Editor|queries)$/i;
const TIME = /^\d{4}-\d\d-\d\d/;
const PLAIN_TEXT = /^[\p{L}\d][\p{L}\d _./@-]{0,199}$/u;
const VERSION_GAP_MS = 60_000;

type FieldMapper = (name: string, value: Json) => Json;

const definitionTextOf = memoised((flow: Flow) => writeJson(flow.definition).toLowerCase());

/**
 * The same kind of event, about a different thing. Values that the flow's definition mentions are kept, so that the run
 * takes the same branches.
 */
export function anotherEvent(outputs: JsonObject, flow: Flow, distance: number): JsonObject {
  return mapFields(outputs, (name, value) => {
    const isSerial = ID_FIELD.test(name) && /^\d+$/.test(asName(value) ?? "");
    return isSerial || !isMentionedIn(value, flow) ? shifted(value, distance) : value;
  });
}

/** The same event with an earlier version and time of change, and with all other fields as they are. */
export function backdated(outputs: JsonObject): JsonObject {
  return mapFields(outputs, (name, value) => {
    if (isChangeTime(name, value)) return new Date(Date.parse(value) - VERSION_GAP_MS).toISOString();
    if (!VERSION_FIELD.test(name) || !/^[\d.]+$/.test(asName(value) ?? "")) return value;
    const earlier = Number(asName(value)) - 1;
    return typeof value === "string" ? String(earlier) : earlier;
  });
}

/** The same event with other field values. Ids, the version and values that the flow's definition mentions are kept. */
export function withOtherDetails(outputs: JsonObject, flow: Flow): JsonObject {
  const stays = (name: string, value: Json) =>
    ID_FIELD.test(name) || VERSION_FIELD.test(name) || isMentionedIn(value, flow);
  return mapFields(outputs, (name, value) => (stays(name, value) ? value : shifted(value, 1)));
}

/** The latest time of change among the event's fields, in milliseconds since 1970. */
export function timeOf(outputs: JsonObject): number | undefined {
  const times = fieldsIn(outputs).flatMap(([name, value]) => (isChangeTime(name, value) ? [Date.parse(value)] : []));
  return times.length > 0 ? times.reduce((one, other) => Math.max(one, other)) : undefined;
}

/** The name and value of every field, at any depth. */
export function fieldsIn(value: Json | undefined): [string, Json][] {
  if (Array.isArray(value)) return value.flatMap(fieldsIn);
  return isJsonObject(value) ? Object.entries(value).flatMap((field) => [field, ...fieldsIn(field[1])]) : [];
}

export function withoutField(outputs: JsonObject, field: string): JsonObject {
  const strip = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(strip);
    if (!isJsonObject(value)) return value;
    const kept = Object.entries(value).filter(([name]) => name !== field);
    return Object.fromEntries(kept.map(([name, item]) => [name, strip(item)]));
  };
  return { ...outputs, body: strip(valueAt(outputs, "body") ?? null) };
}

/** Whether an expression of the flow seems to read a field of this name. */
export function isReadBy(flow: Flow, field: string): boolean {
  const name = field.toLowerCase();
  return [`'${name}'`, `/${name}'`, `'${name}/`, `/${name}/`, `).${name}`].some((form) =>
    definitionTextOf(flow).includes(form),
  );
}

function isMentionedIn(value: Json, flow: Flow): boolean {
  const text = asName(value)?.toLowerCase() ?? "";
  const forms = typeof value === "string" ? [`'${text}'`, `"${text}"`] : [`${text})`, `${text}]`, `:${text},`];
  return forms.some((form) => definitionTextOf(flow).includes(form));
}

function isChangeTime(name: string, value: Json): value is string {
  return (
    CHANGE_TIME_FIELD.test(name) && typeof value === "string" && TIME.test(value) && !Number.isNaN(Date.parse(value))
  );
}

/** A different value of the same form. Text that may be a time or encoded data is left as it is. */
function shifted(value: Json, distance: number): Json {
  if (typeof value === "number") return value + distance;
  if (typeof value !== "string" || TIME.test(value)) return value;
  if (readGuid(value)) return value.replace(/[\da-f]{4}/i, (hex) => shiftedHex(hex, distance));
  if (!PLAIN_TEXT.test(value) || /^[a-z\d/]{24,}$/i.test(value)) return value;
  if (!/\d/.test(value)) return value.replace(/@|\.\w+$|$/, (rest) => `${distance}${rest}`);
  return value.replace(/\d{1,9}(?=\D*$)/, (digits) => String(Number(digits) + distance).padStart(digits.length, "0"));
}

function shiftedHex(hex: string, distance: number): string {
  return (Number.parseInt(hex, 16) ^ distance).toString(16).padStart(hex.length, "0");
}

function mapFields(owner: JsonObject, change: FieldMapper): JsonObject {
  const map = (name: string, value: Json): Json => {
    if (FIXED_FIELD.test(name)) return value;
    if (Array.isArray(value)) return value.map((item) => map(name, item));
    return isJsonObject(value) ? mapFields(value, change) : change(name, value);
  };
  return Object.fromEntries(Object.entries(owner).map(([name, value]) => [name, map(name, value)]));
}
