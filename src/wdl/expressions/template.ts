import type { Json } from "../../core/json.ts";
import { budgeted, spend, stepsIn } from "./budget.ts";
import { type CompileMode, compileExpression } from "./compile.ts";
import { withPosition } from "./error.ts";
import type { Evaluate, Scope } from "./scope.ts";
import { nullKeyPart } from "./strict.ts";
import { quote } from "./syntax/quote.ts";
import { parseTemplate } from "./syntax/template-parser.ts";
import type { Expression, TemplateTree } from "./syntax/tree.ts";
import { joinTexts, toText } from "./values/text.ts";

export interface Template {
  /** As it was written, before any reference was filled in. It is for showing, not for compiling. */
  readonly text: string;
  readonly tree: TemplateTree;
  /** Whether it is plain text, with no expression in it. */
  readonly isConstant: boolean;
  /** Throws an `ExpressionError`. The result may share parts with the scope or the template: do not change it. */
  evaluate(scope: Scope): Json;
}

/** Throws an `ExpressionError` for bad syntax, an unknown function or a wrong number of arguments. */
export function compileTemplate(text: string): Template {
  return compile(text, "event");
}

/** A template for a business key. Where a null would become a part of the result, evaluation fails instead. */
export function compileKey(text: string): Template {
  return compile(text, "key");
}

export function compile(text: string, mode: CompileMode): Template {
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
