import { isJsonObject, type Json, member } from "../../core/json.ts";
import { countAt } from "../../wdl/definitions/behaviour.ts";
import { listAt, objectAt, textAt, valueAt } from "../../wdl/definitions/values.ts";
import { ANYTHING, type Format, named, needOf, type Shape, TYPES, typed, under } from "./needs.ts";

const MAX_REFERENCES = 4;

const FORMATS = new Map<string | undefined, Format>([
  ["date", "timestamp"],
  ["date-time", "timestamp"],
  ["uri", "uri"],
  ["email", "email"],
  ["uuid", "guid"],
]);

/** Of the alternatives in `anyOf` and `oneOf`, the first is taken. A `$ref` is followed once on each path. */
export function shapeOfSchema(schema: Json | undefined, root = schema, followed: string[] = []): Shape {
  if (!isJsonObject(schema)) return [];
  const reference = textAt(schema, "$ref");
  if (reference !== undefined) {
    if (followed.includes(reference) || followed.length >= MAX_REFERENCES) return [];
    return shapeOfSchema(valueAt(root, ...reference.split("/").slice(1)), root, [...followed, reference]);
  }
  const shapeOf = (part: Json | undefined) => shapeOfSchema(part, root, followed);
  const parts = [...listAt(schema, "allOf"), listAt(schema, "anyOf")[0], listAt(schema, "oneOf")[0]];
  const required = listAt(schema, "required").filter((name) => typeof name === "string");
  const members = Object.entries(objectAt(schema, "properties"));
  return [
    ...ownShape(schema),
    ...parts.flatMap(shapeOf),
    ...members.flatMap(([name, part]) => shapeOf(part).map((need) => under([memberOf(name)], need))),
    ...required.map((name) => under([memberOf(name)], needOf(ANYTHING, "schema"))),
    ...shapeOf(member(schema, "items")).map((need) => under([{ kind: "item" }], need)),
  ];
}

function ownShape(schema: Json): Shape {
  const written = [member(schema, "type")].flat().map((type) => String(type).toLowerCase());
  if (written.join() === "null") return [needOf({ kind: "equals", value: null }, "schema")];
  const types = TYPES.filter((type) => written.includes(type) || (written.includes("number") && isNumber(type)));
  const size = countAt(schema, "minItems") ?? countAt(schema, "minLength");
  const values = [member(schema, "default") ?? member(schema, "minimum"), ...listAt(schema, "enum")];
  return [
    needOf(typed(types.length > 0 ? types : TYPES, FORMATS.get(textAt(schema, "format"))), "schema"),
    ...(size === undefined ? [] : [needOf({ kind: "size", size }, "schema")]),
    ...values.flatMap((value) => (value === undefined ? [] : needOf({ kind: "equals", value }, "custom"))),
  ];
}

function isNumber(type: string): boolean {
  return type === "integer" || type === "float";
}

/** A definition doubles the `@` of a key such as `@odata.id`. */
function memberOf(key: string) {
  return named(key.replace(/^@@/, "@"));
}
