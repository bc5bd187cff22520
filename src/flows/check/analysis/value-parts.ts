import { getOrMake, memoised } from "../../../core/collections.ts";
import { isJsonObject, type Json } from "../../../core/json.ts";
import { byComponent } from "../../../wdl/definitions/graph.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { literalText, templatesIn } from "../../../wdl/definitions/templates.ts";
import { valueAt } from "../../../wdl/definitions/values.ts";
import { type DeclaredVariable, variableNamed } from "../../../wdl/definitions/variables.ts";
import type { AccessPath, Expression, FunctionCall } from "../../../wdl/expressions/parser.ts";

interface TemplateNode {
  template: Json;
  /** The first sought expression in this template itself. */
  own?: Expression | undefined;
}

interface FoundPart {
  part: Expression;
  /** How many Compose actions or variables lie between the value and the part. */
  distance: number;
}

/**
 * Returns a function that finds the nearest expression in a value for which `isSought` holds, following Compose actions
 * and variables. A call for which `isHarmless` holds is skipped with its arguments. Each template is read once.
 */
export function partFinder(
  flow: Flow,
  isSought: (part: Expression) => boolean,
  isHarmless: (call: FunctionCall) => boolean = () => false,
): (template: Json) => Expression | undefined {
  const nodes = new Map<Json, TemplateNode>();

  const nodeOf = (template: Json): TemplateNode => getOrMake(nodes, template, () => ({ template }));

  function read(node: TemplateNode): TemplateNode[] {
    const next: TemplateNode[] = [];
    function visit(part: Expression): void {
      if (part.kind === "literal" || (part.kind === "call" && isHarmless(part))) return;
      const behind = part.kind === "call" ? valuesBehind(part, flow) : membersBehind(part, flow);
      if (behind.length > 0) next.push(nodeOf(behind.length === 1 ? (behind[0] ?? null) : behind));
      else if (!node.own && isSought(part)) node.own = part;
      for (const argument of (part.kind === "call" ? part : part.root).args) visit(argument);
    }
    for (const { expressions } of templatesIn(node.template)) expressions.forEach(visit);
    return next;
  }

  const nearestBeyond = byComponent(read, (members, below: (FoundPart | undefined)[]): FoundPart | undefined => {
    const own = members.find((member) => member.own)?.own;
    if (own) return { part: own, distance: 0 };
    const [nearest] = below.filter((one) => one !== undefined).sort((one, other) => one.distance - other.distance);
    return nearest && { part: nearest.part, distance: nearest.distance + 1 };
  });

  return (template) => {
    const node = nodeOf(template);
    const found = nearestBeyond(node);
    return node.own ?? found?.part;
  };
}

/** Every value that a variable is given. The array is cached, so that all readers of the variable share one node. */
const valuesOf = memoised(({ value, writers }: DeclaredVariable): Json[] =>
  [value, ...writers.map(({ inputs }) => valueAt(inputs, "value"))].filter((one) => one !== undefined),
);

function valuesBehind({ name, args }: FunctionCall, flow: Flow): Json[] {
  const argument = literalText(args[0]) ?? "";
  if (/^variables$/i.test(name)) {
    const variable = variableNamed(flow)(argument);
    return variable ? valuesOf(variable) : [];
  }
  const action = /^(?:outputs|body)$/i.test(name) ? flow.action(argument) : undefined;
  if (action?.type === "Expression" && !valueAt(action.inputs, "baseTime")) return ["@utcNow()"];
  return action?.type === "Compose" ? [action.inputs ?? null] : [];
}

function membersBehind({ root, accessors }: AccessPath, flow: Flow): Json[] {
  const keys = accessors.map(({ key }) => literalText(key) ?? "");
  const members = valuesBehind(root, flow).filter(isJsonObject);
  return members.map((object) => valueAt(object, ...keys)).filter((member) => member !== undefined);
}
