import { memoised } from "../../core/collections.ts";
import type { Json } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { argumentsOf, call, expressionOf, literal, literalText, templatesIn } from "../../wdl/definitions/templates.ts";
import { variableNamed } from "../../wdl/definitions/variables.ts";
import { compileExpression } from "../../wdl/expressions/compile.ts";
import type { Expression } from "../../wdl/expressions/parser.ts";
import { parametersOf } from "../../wdl/interpreter/run-state.ts";

const NON_CONSTANT_FUNCTION =
  /^(?:trigger|utcNow|get\w+Time|guid|rand|action|outputs|body|item|result|workflow|variables|listCall)/i;

/** The value that the expression has in every run. Undefined if the value can vary. */
export function constantOf(expression: Expression | undefined, flow: Flow): Json | undefined {
  if (!expression || expression.kind === "literal") return expression?.value;
  const cache = constantsCacheOf(flow);
  if (!cache.has(expression.source)) {
    // This placeholder ends the recursion for an expression that depends on itself, which has no constant value.
    cache.set(expression.source, undefined);
    cache.set(expression.source, evaluateConstant(expression, flow));
  }
  return cache.get(expression.source);
}

const ownParameters = memoised((flow: Flow) => parametersOf(flow));

const constantsCacheOf = memoised((_: Flow) => new Map<string, Json | undefined>());

function evaluateConstant(expression: Expression, flow: Flow): Json | undefined {
  const stored = storedTemplateOf(expression, flow);
  if (typeof stored === "string") return constantOf(expressionOf(stored), flow);
  if (stored !== undefined) return templatesIn(stored).length === 0 ? stored : undefined;
  const folded = withConstants(expression, flow);
  try {
    const scope = { parameters: ownParameters(flow), triggerOutputs: {}, now: () => 0n };
    return folded && compileExpression(folded, "flow")(scope);
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
}

/** If the expression reads a Compose or a variable that never changes, the template of that Compose or variable. */
function storedTemplateOf(expression: Expression, flow: Flow): Json | undefined {
  const nameIn = (reader: string) => literalText(argumentsOf(expression, reader)?.[0]) ?? "";
  const [action, variable] = [flow.action(nameIn("outputs")), variableNamed(flow)(nameIn("variables"))];
  if (action?.type === "Compose") return action.inputs;
  return variable?.writers.length === 0 ? variable.value : undefined;
}

/** Replaces the expression's arguments, or its root and keys, with their constant values. Undefined if any can vary. */
function withConstants(expression: Expression, flow: Flow): Expression | undefined {
  if (expression.kind === "literal") return expression;
  const parts =
    expression.kind === "call" ? expression.args : [expression.root, ...expression.accessors.map(({ key }) => key)];
  if (expression.kind === "call" && NON_CONSTANT_FUNCTION.test(expression.name)) return undefined;
  const values = parts.map((part) => constantOf(part, flow));
  if (!values.every((value) => value !== undefined)) return undefined;
  if (expression.kind === "call") return { ...expression, args: values.map(literal) };
  const [root = null, ...keys] = values;
  const accessors = expression.accessors.map((accessor, index) => ({ ...accessor, key: literal(keys[index] ?? null) }));
  return { ...expression, root: call("coalesce", literal(root)), accessors };
}
