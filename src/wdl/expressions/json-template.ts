import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { budgeted } from "./budget.ts";
import type { CompileMode } from "./compile.ts";
import { compile, type Template } from "./template.ts";
import { toText } from "./values/text.ts";

export type JsonTemplate = Pick<Template, "isConstant" | "evaluate">;

/** Every string and key inside the value is a template. An error's position is within the string that failed. */
export function compileJsonTemplate(value: Json): JsonTemplate {
  return compileValue(value, "event");
}

/** The same for a step of a flow, where the functions that read `Scope.run` are allowed. */
export function compileInFlow(value: Json): JsonTemplate {
  return compileValue(value, "flow");
}

function compileValue(value: Json, mode: CompileMode): JsonTemplate {
  if (typeof value === "string") return compile(value, mode);
  if (Array.isArray(value)) return compileArray(value, mode);
  if (isJsonObject(value)) return compileObject(value, mode);
  return { isConstant: true, evaluate: () => value };
}

function compileArray(array: Json[], mode: CompileMode): JsonTemplate {
  const items = array.map((item) => compileValue(item, mode));
  return {
    isConstant: items.every((item) => item.isConstant),
    evaluate: budgeted((scope) => items.map((item) => item.evaluate(scope))),
  };
}

function compileObject(object: JsonObject, mode: CompileMode): JsonTemplate {
  const members = Object.entries(object).map(([key, item]) => ({
    key: compile(key, mode),
    item: compileValue(item, mode),
  }));
  return {
    isConstant: members.every(({ key, item }) => key.isConstant && item.isConstant),
    evaluate: budgeted((scope) =>
      Object.fromEntries(members.map(({ key, item }) => [toText(key.evaluate(scope)), item.evaluate(scope)])),
    ),
  };
}
