// Helpers for the values of a simulated row. None changes its argument, which runs and other plays may hold too.
import { isJsonObject, type Json, type JsonObject, setMember } from "../../../core/json.ts";
import { objectAt, plainText, valueAt } from "../../../wdl/definitions/values.ts";
import { findKey } from "../../../wdl/expressions/values/properties.ts";

/** Makes `{"Status/Value": 1}` into `{"Status": {"Value": 1}}`. */
export function nested(byPath: JsonObject): JsonObject {
  const whole: JsonObject = {};
  for (const [path, value] of Object.entries(byPath)) {
    const [, name = path, rest] = /^([^/]+)\/(.+)$/s.exec(path) ?? [];
    setMember(whole, name, rest === undefined ? value : merged(objectAt(whole, name), nested({ [rest]: value }), true));
  }
  return whole;
}

/** Applies changes to a copy of `values`. Names match in any case, and keep the spelling that they have in `values`. */
export function merged(values: JsonObject, changes: JsonObject, isDeep = false): JsonObject {
  const result = { ...values };
  for (const [name, value] of Object.entries(changes)) {
    const joins = isDeep && isJsonObject(value);
    setMember(result, findKey(values, name) ?? name, joins ? merged(objectAt(values, name), value, true) : value);
  }
  return result;
}

/** SharePoint gives a choice or lookup column as an object, but compares only the object's `Value`. */
export function unwrapped(value: Json | undefined): Json {
  return (isJsonObject(value) ? (valueAt(value, "Value") ?? value) : value) ?? null;
}

/** The value as text in lower case, since Dataverse and SharePoint compare ids and keys without regard to case. */
export function comparable(value: Json | undefined): string {
  return plainText(unwrapped(value)).toLowerCase();
}
