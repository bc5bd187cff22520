// Compiles templates: texts, or JSON values, that may hold expressions.
import { isJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { type CompileMode, compileExpression } from "./compile.ts";
import { withPosition } from "./error.ts";
import { nullKeyPart } from "./functions/call.ts";
import { budgeted, spend, stepsIn } from "./limits.ts";
import { type Expression, parseTemplate, type TemplateTree } from "./parser.ts";
import { quote } from "./quote.ts";
import type { Evaluate, ExpressionScope } from "./scope.ts";
import { joinTexts, toText } from "./values/text.ts";

export interface Template {
  /** The template as written, with environment variables as `${NAME}`. For showing, not for compiling. */
  readonly text: string;
  readonly tree: TemplateTree;
  /** Whether the template is plain text, without any expression. */
  readonly isConstant: boolean;
  /**
   * Throws an `ExpressionError`. The result may share parts with the scope or the template, so it must not be changed.
   */
  evaluate(scope: ExpressionScope): Json;
}

type JsonTemplate = Pick<Template, "isConstant" | "evaluate">;

/** Plain text with `@@` unescaped, or one expression with the lower-case names of the functions that it calls. */
export type TemplatePart = string | { functions: string[]; evaluate: Evaluate };

/** Throws an `ExpressionError` for bad syntax, an unknown function or a wrong number of arguments. */
export function compileTemplate(text: string): Template {
  return compile(text, "event");
}

/** A template for a route's key. Where a null would become part of the result, evaluation fails instead. */
export function compileKey(text: string): Template {
  return compile(text, "key");
}

/** Every string and key inside the value is a template. An error's position is within the string that failed. */
export function compileJsonTemplate(value: Json): JsonTemplate {
  return compileValue(value, "event");
}

/** Like `compileJsonTemplate`, for a step of a flow: the functions that read the running flow are allowed. */
export function compileInFlow(value: Json): JsonTemplate {
  return compileValue(value, "flow");
}

/** Splits a template into text and expressions, for a caller that treats them differently, as when building a URL. */
export function partsOf({ tree }: Template): TemplatePart[] {
  switch (tree.kind) {
    case "text":
      return [tree.text];
    case "expression":
      return [toTemplatePart(tree.expression)];
    case "interpolation":
      return tree.parts.map((part) => (typeof part === "string" ? part : toTemplatePart(part)));
  }
}

function compile(text: string, mode: CompileMode): Template {
  const tree = parseTemplate(text);
  return { text: quote(text), tree, isConstant: tree.kind === "text", evaluate: compileTree(tree, mode) };
}

function compileTree(tree: TemplateTree, mode: CompileMode): Evaluate {
  switch (tree.kind) {
    case "text":
      return () => tree.text;
    case "expression":
      return compilePart(tree.expression, mode);
    case "interpolation":
      return budgeted(compileInterpolation(tree.parts, mode));
  }
}

function compilePart(expression: Expression, mode: CompileMode): Evaluate {
  const evaluate = compileExpression(expression, mode);
  if (mode !== "key") return evaluate;
  return (scope) => {
    const value = evaluate(scope);
    if (value === null) throw nullKeyPart(expression);
    return value;
  };
}

function compileInterpolation(parts: (string | Expression)[], mode: CompileMode): Evaluate {
  const compiled = parts.map((part): Evaluate => (typeof part === "string" ? () => part : compilePart(part, mode)));
  return (scope) => {
    try {
      return joinTexts(compiled.map((part) => meteredText(part(scope))));
    } catch (error) {
      throw withPosition(error, 0, "Filling in the text");
    }
  };
}

function meteredText(value: Json): string {
  spend(stepsIn(value));
  return toText(value);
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

function toTemplatePart(expression: Expression): TemplatePart {
  return { functions: functionsIn(expression), evaluate: compileExpression(expression, "event") };
}

function functionsIn(expression: Expression): string[] {
  switch (expression.kind) {
    case "literal":
      return [];
    case "call":
      return [expression.name.toLowerCase(), ...expression.args.flatMap(functionsIn)];
    case "path":
      return [expression.root, ...expression.accessors.map(({ key }) => key)].flatMap(functionsIn);
  }
}
