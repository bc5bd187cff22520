// The places in an event that a configuration's expressions read, and how to change what stands there.
import type { IncomingEvent } from "../../core/event.ts";
import { isJsonObject, type Json, type JsonObject, writeJson } from "../../core/json.ts";
import { Payload } from "../../core/payload.ts";
import type { Template } from "../../wdl/expressions/index.ts";
import type { Expression } from "../../wdl/expressions/syntax/tree.ts";

/** The keys from `triggerOutputs()` down, in lower case and joined by slashes, as in `body/owner/id`. */
export type Place = string;

/** Gives what is to stand at a place. Undefined means nothing. */
type Change = (value: Json | undefined) => Json | undefined;

const ROOTS = new Map([
  ["triggerbody", ["body"]],
  ["triggeroutputs", []],
]);

export function placesIn(templates: (Template | undefined)[]): Place[] {
  return [...new Set(expressionsIn(templates).flatMap((expression) => placeOf(expression) ?? []))];
}

/** Each expression, and each inside it. */
export function expressionsIn(templates: (Template | undefined)[]): Expression[] {
  const outermost = templates.flatMap((template) => {
    if (template?.tree.kind === "expression") return [template.tree.expression];
    return template?.tree.kind === "interpolation"
      ? template.tree.parts.filter((part) => typeof part !== "string")
      : [];
  });
  return outermost.flatMap(withAllInside);
}

function withAllInside(expression: Expression): Expression[] {
  if (expression.kind === "literal") return [expression];
  const { args } = expression.kind === "call" ? expression : expression.root;
  return [expression, ...args.flatMap(withAllInside)];
}

export function placeOf(expression: Expression): Place | undefined {
  if (expression.kind !== "path") return undefined;
  const root = ROOTS.get(expression.root.name.toLowerCase());
  const keys = expression.accessors.map(({ key }) => (key.kind === "literal" ? String(key.value) : undefined));
  if (!root || keys.includes(undefined)) return undefined;
  const place = [...root, ...keys].join("/").toLowerCase();
  return place.includes("/") ? place : undefined;
}

/** A copy of the event. A body that is no JSON stays as it is. */
export function changed(event: IncomingEvent, places: Place[], change: Change): IncomingEvent {
  const { payload, headers, queries } = event;
  const before: JsonObject = { body: payload.isJson ? payload.value : null, headers, queries };
  const after = [...new Set(places)].reduce((outputs, place) => changedAt(outputs, place, change), before);
  const bytes = Buffer.from(writeJson(after.body ?? null));
  return {
    ...event,
    payload: payload.isJson ? new Payload(bytes, payload.contentType) : payload,
    headers: asTexts(after.headers),
    queries: asTexts(after.queries),
  };
}

/** Finds keys as expressions do: in any case, and by the whole name before its path. */
function changedAt(object: JsonObject, place: Place, change: Change): JsonObject {
  const keyLike = (name: string) => Object.keys(object).find((key) => key.toLowerCase() === name);
  const [first = place, ...rest] = keyLike(place) ? [place] : place.split("/");
  const key = keyLike(first) ?? first;
  const old = keyLike(first) === undefined ? undefined : object[key];
  const value = rest.length === 0 ? change(old) : changedInside(old, rest.join("/"), change);
  const entries = Object.entries({ ...object, [key]: value });
  return Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined));
}

function changedInside(value: Json | undefined, place: Place, change: Change): Json | undefined {
  if (Array.isArray(value)) return Object.values(changedAt(Object.fromEntries(value.entries()), place, change));
  if (value !== undefined && !isJsonObject(value)) return value;
  const object = changedAt(value ?? {}, place, change);
  return value === undefined && Object.keys(object).length === 0 ? undefined : object;
}

function asTexts(object: Json | undefined): Record<string, string> {
  return Object.fromEntries(Object.entries(object ?? {}).map(([name, value]) => [name, String(value)]));
}
