// Works out as much of a template's text as can be known without running the flow.

import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { type Expression, type FunctionCall, parseTemplate } from "../expressions/parser.ts";
import { parameterNamed } from "./flow.ts";
import type { Flow } from "./model.ts";
import { literalText, templatesIn } from "./templates.ts";
import { plainText, valueAt } from "./values.ts";
import { variableNamed } from "./variables.ts";

/**
 * The most references to follow for one text, since two variables or Compose actions may refer to each other without
 * end.
 */
const MAX_REFERENCES = 32;

interface Resolution {
  flow: Flow;
  parameterOverrides: JsonObject;
  referencesLeft: number;
}

/**
 * The template's text without URI encoding, and with parameters, Compose actions and unchanging variables filled in. A
 * part that only a run can tell stays as `@{expression}`, so two results can still be compared. `parameterOverrides`
 * replace the exported values of parameters.
 */
export function staticText(value: Json | undefined, flow: Flow, parameterOverrides: JsonObject = {}): string {
  return resolveText(value, { flow, parameterOverrides, referencesLeft: MAX_REFERENCES });
}

/** Whether a text from `staticText` is fully known, with no part left to a run. */
export function isStatic(text: string): boolean {
  return !text.includes("@{");
}

function resolveText(value: Json | undefined, resolution: Resolution): string {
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
  if (value === undefined || isJsonObject(value) || resolution.referencesLeft-- <= 0) return undefined;
  return resolveText(value, resolution) || undefined;
}

function valueNamed(kind: string, name: string, { flow, parameterOverrides }: Resolution): Json | undefined {
  if (kind === "parameters") {
    const { value, environmentVariable } = parameterNamed(flow)(name) ?? {};
    // A parameter with no value is written as its environment variable's name, so that two flows which use that
    // variable under different parameter names get equal texts.
    return (valueAt(parameterOverrides, name) ?? value) || (environmentVariable && `@@{${environmentVariable}}`);
  }
  if (kind === "variables") {
    const variable = variableNamed(flow)(name);
    return variable?.writers.length === 0 ? variable.value : undefined;
  }
  const action = kind === "outputs" ? flow.action(name) : undefined;
  return action?.type === "Compose" ? action.inputs : undefined;
}
