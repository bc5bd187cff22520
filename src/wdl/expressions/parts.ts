import { compileExpression } from "./compile.ts";
import type { Evaluate } from "./scope.ts";
import type { Expression } from "./syntax/tree.ts";
import type { Template } from "./template.ts";

/** Plain text with its escapes undone, or one expression with the lower-case names of the functions in it. */
export type TemplatePart = string | { functions: string[]; evaluate: Evaluate };

/** For a caller that must tell what the user wrote from what an event fills in, as when it builds a URL. */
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
