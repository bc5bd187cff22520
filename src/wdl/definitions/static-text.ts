// Works out as much of a template's text as can be known without running the flow.

import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { type Expression, type FunctionCall, parseTemplate } from "../expressions/parser.ts";
import { parameterNamed } from "./flow.ts";
import type { Flow } from "./model.ts";
import { literalText, templatesIn } from "./templates.ts";
import { plainText, valueAt } from "./values.ts";
import { variableNamed } from "./variables.ts";

/** Bounds the lookups, since two variables or Compose actions may refer to each other. */
const MAX_LOOKUPS = 32;

interface Resolution {
  flow: Flow;
  given: JsonObject;
  lookupsLeft: number;
}

/**
 * The template's text without URI encoding, and with parameters, Compose actions and unchanging variables filled in. A
 * part that only a run can tell stays as `@{expression}`, so equal texts still name the same thing. `given` overrides
 * the exported values of parameters.
 */
export function staticText(value: Json | undefined, flow: Flow, given: JsonObject = {}): string {
  return textOf(value, { flow, given, lookupsLeft: MAX_LOOKUPS });
}

/** Whether a text from `staticText` is fully known, with no part left to a run. */
export function isStatic(text: string): boolean {
  return !text.includes("@{");
}

function textOf(value: Json | undefined, resolution: Resolution): string {
  if (typeof value !== "string") return plainText(value);
  if (templatesIn(value)[0]?.error) return value;
  const tree = parseTemplate(value);
  if (tree.kind === "text") return tree.text;
  const parts = tree.kind === "expression" ? [tree.expression] : tree.parts;
  return parts.map((part) => (typeof part === "string" ? part : expressionText(part, resolution))).join("");
}

function expressionText(expression: Expression, resolution: Resolution): string {
  if (expression.kind === "literal") return plainText(expression.value);
  const known = expression.kind === "call" ? callText(expression, resolution) : undefined;
  return known ?? `@{${expression.source}}`;
}

function callText({ name, args }: FunctionCall, resolution: Resolution): string | undefined {
  if (/^(?:concat|string|encodeUriComponent|uriComponent)$/i.test(name)) {
    return args.map((argument) => expressionText(argument, resolution)).join("");
  }
  const value = valueNamed(name.toLowerCase(), literalText(args[0]) ?? "", resolution);
  if (value === undefined || isJsonObject(value) || resolution.lookupsLeft-- <= 0) return undefined;
  return textOf(value, resolution) || undefined;
}

function valueNamed(kind: string, name: string, { flow, given }: Resolution): Json | undefined {
  if (kind === "parameters") {
    const { value, environmentVariable } = parameterNamed(flow)(name) ?? {};
    // Two flows may use different parameter names for one environment variable, so the variable's own name is used.
    return (valueAt(given, name) ?? value) || (environmentVariable && `@@{${environmentVariable}}`);
  }
  if (kind === "variables") {
    const variable = variableNamed(flow)(name);
    return variable?.writers.length === 0 ? variable.value : undefined;
  }
  const action = kind === "outputs" ? flow.action(name) : undefined;
  return action?.type === "Compose" ? action.inputs : undefined;
}
