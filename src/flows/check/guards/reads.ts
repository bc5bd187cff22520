// What an expression reads, and what it gives if it reads nothing.
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { literalText, nodesOf } from "../../../wdl/definitions/templates.ts";
import { compileExpression } from "../../../wdl/expressions/compile.ts";
import type { Expression } from "../../../wdl/expressions/syntax/tree.ts";

const READS_RUN = /^(?:action|body$|outputs$|result$|item|iteration|variables$|formData|multipart|agent)/i;
const VARIES = /^(?:trigger|parameters$|appsetting$|workflow$|listCallbackUrl$|utcNow$|get\w+Time$|guid$|rand$)/i;

/** What each function leaves out of the path from a step's result. */
const PREFIXES = new Map([
  ["trigger", ""],
  ["triggeroutputs", "outputs/"],
  ["triggerbody", "outputs/body/"],
  ["actions", ""],
  ["outputs", "outputs/"],
  ["body", "outputs/body/"],
]);

export interface Read {
  /** Undefined for the trigger. */
  action: string | undefined;
  /** From the step's result, as in `outputs/body/Status/Value`. */
  path: string;
  /** The same from the body. Undefined for anything outside the body, and for the whole of it. */
  field: string | undefined;
}

/** Undefined unless the expression is a fixed path into the trigger's or an action's result. */
export function readOf(expression: Expression | undefined): Read | undefined {
  if (expression?.kind !== "path") return undefined;
  const prefix = PREFIXES.get(expression.root.name.toLowerCase());
  const keys = expression.accessors.map(({ key }) => literalText(key));
  if (prefix === undefined || keys.includes(undefined)) return undefined;
  const path = prefix + keys.join("/");
  return { action: literalText(expression.root.args[0]), path, field: /^outputs\/body\/(.+)/is.exec(path)?.[1] };
}

/** Whether it needs what only the actions of a run can give. */
export function readsRun(expression: Expression): boolean {
  return calls(expression, READS_RUN);
}

export function calls(expression: Expression, names: RegExp): boolean {
  return nodesOf(expression).some((node) => node.kind === "call" && names.test(node.name));
}

/** Undefined if it may differ between runs, or fails. */
export function constantOf(expression: Expression | undefined): Json | undefined {
  if (!expression || readsRun(expression) || calls(expression, VARIES)) return undefined;
  try {
    return compileExpression(expression, "event")({ triggerOutputs: {}, now: () => 0n });
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** The expression with each outermost part replaced for which `replacement` has something. */
export function replacing(
  expression: Expression,
  replacement: (part: Expression) => Expression | undefined,
): Expression {
  const replaced = replacement(expression);
  if (replaced || expression.kind !== "call") return replaced ?? expression;
  return { ...expression, args: expression.args.map((argument) => replacing(argument, replacement)) };
}
