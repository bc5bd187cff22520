import type { Json } from "../../core/json.ts";
import { budgeted, spend } from "./budget.ts";
import { ExpressionError, withPosition } from "./error.ts";
import { type CallSite, Invocation } from "./functions/call.ts";
import { resolveFunction } from "./functions/registry.ts";
import type { Evaluate } from "./scope.ts";
import { select } from "./select.ts";
import { isComparison, isGuard } from "./strict.ts";
import type { Expression, FunctionCall, Path } from "./syntax/tree.ts";

/** What a template is for: reading an event, making a key of one (see strict.ts), or a step of a flow. */
export type CompileMode = "event" | "key" | "flow";

/** Turns a tree into closures, so that names are resolved and arguments counted once, not for each event. */
export function compileExpression(expression: Expression, mode: CompileMode): Evaluate {
  return budgeted(compileNode(expression, mode));
}

function compileNode(expression: Expression, mode: CompileMode): Evaluate {
  switch (expression.kind) {
    case "literal":
      return () => expression.value;
    case "call":
      return compileCall(expression, mode);
    case "path":
      return compilePath(expression, mode);
  }
}

function compileCall(node: FunctionCall, mode: CompileMode): Evaluate {
  const { name, needsRun, cost, run } = resolveFunction(node);
  if (needsRun && mode !== "flow") throw outsideFlow(name, node);
  const argumentMode = mode === "key" && isGuard(name) ? "event" : mode;
  const args = node.args.map((span) => ({ span, evaluate: compileNode(span, argumentMode) }));
  const site: CallSite = { name, start: node.start, args, cost, isStrict: argumentMode === "key" };
  const compares = isComparison(name);
  return (scope) => {
    try {
      const call = new Invocation(site, scope);
      const value = run(call);
      spend(cost.call + cost.of(value));
      if (compares) scope.onCompare?.({ source: node.source, value, operands: call.evaluated() });
      return value;
    } catch (error) {
      throw withPosition(error, node.start, `${name}()`);
    }
  };
}

function outsideFlow(name: string, { start }: FunctionCall): ExpressionError {
  return new ExpressionError(start, {
    code: "needs-run",
    problem: `${name}() has no value here.`,
    mend: "It needs a running flow. Read the event with triggerBody() or triggerOutputs().",
  });
}

function compilePath(path: Path, mode: CompileMode): Evaluate {
  const root = compileCall(path.root, mode);
  const steps = path.accessors.map((accessor) => ({ accessor, key: compileNode(accessor.key, mode) }));
  return (scope) => {
    try {
      spend(steps.length);
      return steps.reduce<Json>((value, { accessor, key }) => select(value, key(scope), accessor), root(scope));
    } catch (error) {
      throw withPosition(error, path.start, "Reading the body");
    }
  };
}
