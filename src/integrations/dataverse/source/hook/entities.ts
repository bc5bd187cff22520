// An entity as .NET writes it in a message, and the same in the Web API's names and values.

import { asName, isJsonObject, type Json, type JsonObject, member } from "../../../../core/json.ts";
import { lookupName } from "../../client/rows.ts";

/** The number is in UTC already: the offset only says where the writer was. */
const DOT_NET_DATE = /^\/Date\((-?\d{1,15})(?:[+-]\d{4})?\)\/$/;

/** A dictionary, which comes as a list of keys and values. */
export function pairsOf(list: Json | undefined): Map<string, Json> {
  const pairs = Array.isArray(list) ? list : [];
  return new Map(pairs.map((pair) => [asName(member(pair, "key")) ?? "", member(pair, "value") ?? null]));
}

/** A lookup that was cleared looks like any other null, so it is known only if `before` has it. */
export function columnsOf(entity: Json | undefined, before: JsonObject = {}): JsonObject {
  const columns = Array.from(pairsOf(member(entity, "Attributes")), ([name, value]) => {
    const isLookup = value === null ? Object.hasOwn(before, lookupName(name)) : isReference(value);
    return [isLookup ? lookupName(name) : name, plainValue(value)];
  });
  return Object.fromEntries(columns);
}

export function plainValue(value: Json): Json {
  if (typeof value === "string") return isoDateOf(value) ?? value;
  if (Array.isArray(value)) return isChoices(value) ? value.map(plainValue).map(asName).join(",") : value;
  if (!isJsonObject(value)) return value;
  if (isReference(value)) return member(value, "Id") ?? null;

  const entities = member(value, "Entities");
  if (Array.isArray(entities)) return entities.map((entity) => columnsOf(entity));
  // An option, an amount of money and a managed property each wrap one value.
  const wrapped = member(value, "Value");
  return wrapped === undefined ? value : wrapped;
}

function isReference(value: Json): boolean {
  return member(value, "Id") !== undefined && member(value, "Attributes") === undefined;
}

function isChoices(values: Json[]): boolean {
  return values.every((value) => member(value, "Value") !== undefined);
}

function isoDateOf(text: string): string | undefined {
  const ms = DOT_NET_DATE.exec(text)?.[1];
  return ms === undefined ? undefined : new Date(Number(ms)).toISOString().replace(".000Z", "Z");
}
