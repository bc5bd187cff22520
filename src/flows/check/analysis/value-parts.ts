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
  /**
   * The first expression for which `isSought` holds in this template itself, without following Compose actions or
   * variables.
   */
  ownMatch?: Expression | undefined;
}

interface FoundPart {
  part: Expression;
  /** How many Compose actions or variables were followed to reach `part`. */
  distance: number;
}

/**
 * Returns a function that searches a template for a subexpression for which `isSought` holds. The search follows
 * references to Compose actions and variables, and prefers the match that takes the fewest. It does not look into a
 * call for which `isHarmless` holds.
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
      const referenced = part.kind === "call" ? referencedValues(part, flow) : referencedMembers(part, flow);
      if (referenced.length > 0) next.push(nodeOf(referenced.length === 1 ? (referenced[0] ?? null) : referenced));
      else if (!node.ownMatch && isSought(part)) node.ownMatch = part;
      for (const argument of (part.kind === "call" ? part : part.root).args) visit(argument);
    }
    for (const { expressions } of templatesIn(node.template)) expressions.forEach(visit);
    return next;
  }

  const nearestMatchFrom = byComponent(read, (members, below: (FoundPart | undefined)[]): FoundPart | undefined => {
    const ownMatch = members.find((member) => member.ownMatch)?.ownMatch;
    if (ownMatch) return { part: ownMatch, distance: 0 };
    const [nearest] = below.filter((one) => one !== undefined).sort((one, other) => one.distance - other.distance);
    return nearest && { part: nearest.part, distance: nearest.distance + 1 };
  });

  return (template) => {
    const node = nodeOf(template);
    const found = nearestMatchFrom(node);
    return node.ownMatch ?? found?.part;
  };
}

/**
 * Every value that a variable is given. The array is cached because `partFinder` keys its nodes by identity, and so
 * searches it only once.
 */
const valuesOf = memoised(({ value, writers }: DeclaredVariable): Json[] =>
  [value, ...writers.map(({ inputs }) => valueAt(inputs, "value"))].filter((one) => one !== undefined),
);

function referencedValues({ name, args }: FunctionCall, flow: Flow): Json[] {
  const argument = literalText(args[0]) ?? "";
  if (/^variables$/i.test(name)) {
    const variable = variableNamed(flow)(argument);
    return variable ? valuesOf(variable) : [];
  }
  const action = /^(?:outputs|body)$/i.test(name) ? flow.action(argument) : undefined;
  if (action?.type === "Expression" && !valueAt(action.inputs, "baseTime")) return ["@utcNow()"];
  return action?.type === "Compose" ? [action.inputs ?? null] : [];
}

function referencedMembers({ root, accessors }: AccessPath, flow: Flow): Json[] {
  const keys = accessors.map(({ key }) => literalText(key) ?? "");
  const members = referencedValues(root, flow).filter(isJsonObject);
  return members.map((object) => valueAt(object, ...keys)).filter((member) => member !== undefined);
}
