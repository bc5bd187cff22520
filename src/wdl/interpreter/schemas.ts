// Schemas as the designer and its users write them, which is looser than any draft allows.
import { isJsonObject, type Json, type JsonObject, member, writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { asError } from "../../core/system-error.ts";
import type { Step } from "../definitions/model.ts";
import { compileSchema, type SchemaCheck } from "../json-schema/compile.ts";
import { ActionFailure } from "./result.ts";

/** Each holds a schema, or a list of them. */
const NESTING = [
  "items",
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "then",
  "else",
];
/** Each holds schemas by name. */
const NAMING = ["properties", "patternProperties", "definitions", "$defs"];

const LAST_CHECKS = new WeakMap<Step, { text: string; check: SchemaCheck }>();

/** A step that has no schema takes anything. */
export function schemaCheckOf(step: Step, written: Json | undefined): SchemaCheck {
  if (!written) return () => [];
  const text = typeof written === "string" ? written : writeJson(written);
  const last = LAST_CHECKS.get(step);
  const check = last?.text === text ? last.check : compile(readJson(text));
  LAST_CHECKS.set(step, { text, check });
  return check;
}

function compile(schema: Json): SchemaCheck {
  if (!isJsonObject(schema)) throw new ActionFailure("InvalidJsonSchema", "The schema must be an object.");
  try {
    return compileSchema(tidied(schema), { hasLoosePatterns: !writeJson(schema).includes("\\p{") });
  } catch (error) {
    throw new ActionFailure("InvalidJsonSchema", `The schema cannot be used: ${asError(error).message}.`);
  }
}

/** The services know no `nullable`, read types in any letter case, and take draft 3's `any` and `required: true`. */
function tidied({ type, required, nullable: _, ...rest }: JsonObject): JsonObject {
  const types = [type ?? []].flat().map((one) => String(one).toLowerCase());
  const properties = isJsonObject(rest.properties) ? Object.entries(rest.properties) : [];
  const marked = properties.filter(([, schema]) => member(schema, "required") === true).map(([name]) => name);
  return {
    ...mapMembers(rest, tidiedMember),
    ...(types.length > 0 && !types.includes("any") && { type: types }),
    required: [...(Array.isArray(required) ? required : []), ...marked],
  };
}

function tidiedMember(value: Json, keyword: string): Json {
  if (NESTING.includes(keyword)) return tidiedEach(value);
  return NAMING.includes(keyword) && isJsonObject(value) ? mapMembers(value, tidiedEach) : value;
}

function tidiedEach(value: Json): Json {
  if (Array.isArray(value)) return value.map(tidiedEach);
  return isJsonObject(value) ? tidied(value) : value;
}

function mapMembers(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
