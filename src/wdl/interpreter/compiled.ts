// A step's templates, conditions and JSON schemas, each compiled once however many passes and runs use it.

import { getOrMake, memoised } from "../../core/collections.ts";
import { isJsonObject, type Json, type JsonObject, member, writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { asError } from "../../core/system-error.ts";
import type { Step } from "../definitions/model.ts";
import { conditionOf } from "../definitions/templates.ts";
import { compileExpression } from "../expressions/compile.ts";
import { compileInFlow } from "../expressions/index.ts";
import type { Evaluate } from "../expressions/scope.ts";
import { describeType } from "../expressions/values/types.ts";
import { compileSchema, type SchemaCheck } from "../json-schema/compile.ts";
import { ActionFailure } from "./result.ts";

/** Keywords that hold a schema, or a list of schemas. */
const SUBSCHEMA_KEYWORDS = [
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
/** Keywords that hold schemas by name. */
const SCHEMA_MAP_KEYWORDS = ["properties", "patternProperties", "definitions", "$defs"];

const LAST_CHECKS = new WeakMap<Step, { text: string; check: SchemaCheck }>();

export const compiledValue = cached((template) => compileInFlow(template).evaluate);

/**
 * Compiles a condition, which is either an expression or JSON such as `{"and": [{"equals": […]}]}`. Evaluating it fails
 * the action unless the result is a boolean.
 */
export const compiledCondition = cached((written) => {
  const condition = conditionOf(written);
  if (!condition) throw new ActionFailure("InvalidTemplate", "The condition is incomplete.");
  const evaluate = compileExpression(condition, "flow");
  return (scope) => {
    const value = evaluate(scope);
    if (typeof value === "boolean") return value;
    throw new ActionFailure("InvalidTemplate", `The condition gave ${describeType(value)}, not true or false.`);
  };
});

function cached(compile: (template: Json) => Evaluate): (step: Step, template: Json) => Evaluate {
  const cacheOf = memoised((_: Step) => new Map<Json, Evaluate>());
  return (step, template) => getOrMake(cacheOf(step), template, () => compile(template));
}

/** Without a schema, every value passes. */
export function schemaCheckOf(step: Step, written: Json | undefined): SchemaCheck {
  if (!written) return () => [];
  const text = typeof written === "string" ? written : writeJson(written);
  const last = LAST_CHECKS.get(step);
  const check = last?.text === text ? last.check : compileLooseSchema(readJson(text));
  LAST_CHECKS.set(step, { text, check });
  return check;
}

function compileLooseSchema(schema: Json): SchemaCheck {
  if (!isJsonObject(schema)) throw new ActionFailure("InvalidJsonSchema", "The schema must be an object.");
  try {
    return compileSchema(normalizeSchema(schema), { hasLoosePatterns: !writeJson(schema).includes("\\p{") });
  } catch (error) {
    throw new ActionFailure("InvalidJsonSchema", `The schema cannot be used: ${asError(error).message}.`);
  }
}

/**
 * Converts to standard JSON Schema. Power Automate is looser: it ignores `nullable`, reads types in any letter case,
 * and takes draft 3's type `any` and `required: true`.
 */
function normalizeSchema({ type, required, nullable: _, ...rest }: JsonObject): JsonObject {
  const types = [type ?? []].flat().map((one) => String(one).toLowerCase());
  const properties = isJsonObject(rest.properties) ? Object.entries(rest.properties) : [];
  const marked = properties.filter(([, schema]) => member(schema, "required") === true).map(([name]) => name);
  return {
    ...mapMembers(rest, normalizeKeyword),
    ...(types.length > 0 && !types.includes("any") && { type: types }),
    required: [...(Array.isArray(required) ? required : []), ...marked],
  };
}

function normalizeKeyword(value: Json, keyword: string): Json {
  if (SUBSCHEMA_KEYWORDS.includes(keyword)) return normalizeEach(value);
  return SCHEMA_MAP_KEYWORDS.includes(keyword) && isJsonObject(value) ? mapMembers(value, normalizeEach) : value;
}

function normalizeEach(value: Json): Json {
  if (Array.isArray(value)) return value.map(normalizeEach);
  return isJsonObject(value) ? normalizeSchema(value) : value;
}

function mapMembers(object: JsonObject, change: (value: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
