// What a function asks of its arguments, whatever becomes of its result.
import type { Json } from "../../core/json.ts";
import { resolveFunction } from "../../wdl/expressions/functions/registry.ts";
import type { Expression, FunctionCall } from "../../wdl/expressions/syntax/tree.ts";
import { typeName } from "../../wdl/expressions/values/types.ts";
import { ANYTHING, type Demand, type Need, needOf, typed, under } from "./needs.ts";

/** An expression, and what is needed of its value. */
export type Claim = [Expression | undefined, Need];
export type ConstantOf = (expression: Expression | undefined) => Json | undefined;

export const TEXT = typed(["string"]);
export const NUMBER = typed(["integer", "float"]);
export const TIMESTAMP = typed(["string"], "timestamp");
export const LOCAL_TIME = typed(["string"], "local-time");
export const ZONE = typed(["string"], "zone");

/** By the name that a function's signature gives the parameter. */
const BY_PARAMETER: [RegExp, Demand][] = [
  [/^(?:text|old|new|separator|prefix|suffix|name)$/, TEXT],
  [/^(?:count|start|end|length|size|occurrence|index|min|max)$/, typed(["integer"])],
  [/^(?:number|dividend|divisor|exponent)$/, NUMBER],
  [/^timestamp$/, TIMESTAMP],
  [/^(?:zone|from|to)$/, ZONE],
  [/^uri$/, typed(["string"], "uri")],
  [/^conditions?$/, typed(["boolean"])],
  [/^array$/, typed(["array"])],
  [/^object$/, typed(["object"])],
  [/^sequence$/, typed(["array", "string"])],
  [/^collection$/, typed(["string", "array", "object"])],
  [/^(?:first|others)$/, typed(["array", "object"])],
];

/** Where that name does not tell: by function and parameter. */
const BY_FUNCTION: [RegExp, Demand][] = [
  [/^(?:add|sub|mul|pow) /, NUMBER],
  [/^(?:min|max) /, typed(["integer", "float", "array"])],
  [/^(?:int|float) value|^is(?:Int|Float) text/, typed(["string", "integer", "float"], "numeral")],
  [/^decimal /, typed(["string", "integer", "float"], "numeral")],
  [/^bool /, typed(["boolean", "string", "integer"], "truth")],
  [/^dateDifference |^parseDateTime text/, TIMESTAMP],
  [/^convert(?:ToUtc|TimeZone) timestamp/, LOCAL_TIME],
  [/^xpath xml/, { kind: "equals", value: { "$content-type": "application/xml", $content: btoa("<sample/>") } }],
  [/^xml /, typed(["string", "object"], "xml")],
  [/^(?:dataUriTo\w+|decodeDataUri) /, typed(["string"], "data-uri")],
  [/^(?:json|parse|strongEquals) /, ANYTHING],
  [/ndexOf sought/, TEXT],
];

const GIVES_NUMBER =
  /^(?:int|float|decimal|length|add|sub|mul|div|mod|min|max|ticks|rand|iterationIndexes|dayOf\w+|\w*indexOf)$/i;
const GIVES_TIME = /^(?:utcNow|add[^P]\w+|startOf\w+|\w+Time|convert\w+)$/i;

export function claimsOf(call: FunctionCall, constantOf: ConstantOf): Claim[] {
  const { name, signature } = resolveFunction(call);
  const parameters = signature.match(/\w+/g)?.slice(1) ?? [];
  const plain = call.args.map((argument, index): Claim => {
    const parameter = parameters[index] ?? parameters.at(-1);
    const demand = lookUp(BY_FUNCTION, `${name} ${parameter}`) ?? lookUp(BY_PARAMETER, `${parameter}`);
    return [argument, needOf(demand ?? ANYTHING)];
  });
  return [...plain, ...jointClaims(name, call.args, constantOf)];
}

/** What one argument must be, given the others. */
function jointClaims(name: string, [first, second, third]: Expression[], constantOf: ConstantOf): Claim[] {
  if (/^(?:greater|less)/.test(name)) {
    const like = (other: Expression | undefined) => needOf(orderedLike(other, constantOf(other)));
    return [
      [first, like(second)],
      [second, like(first)],
    ];
  }
  if (name === "substring") {
    const size = [second, third].map(constantOf).reduce((sum: number, one) => sum + (Number(one) || 0), 1);
    return [[first, needOf({ kind: "size", size })]];
  }
  const text = /ndexOf$/.test(name) ? constantOf(second) : undefined;
  if (typeof text === "string") return [[first, needOf({ kind: "contains", text }, "soft-wish")]];
  if (/^(?:json|parse)$/.test(name))
    return [[first, under([{ kind: "json" }], needOf(typed(["object", "array"]), "custom"))]];
  return [];
}

export function givesNumber(expression: Expression | undefined): boolean {
  return expression?.kind === "call" && GIVES_NUMBER.test(expression.name);
}

export function givesTime(expression: Expression | undefined): boolean {
  return expression?.kind === "call" && GIVES_TIME.test(expression.name);
}

function orderedLike(other: Expression | undefined, value: Json | undefined): Demand {
  if (givesTime(other)) return TIMESTAMP;
  if (value !== undefined) return typeName(value) === "string" ? TEXT : NUMBER;
  return givesNumber(other) ? NUMBER : typed(["integer", "float", "string"]);
}

function lookUp(table: [RegExp, Demand][], key: string): Demand | undefined {
  return table.find(([pattern]) => pattern.test(key))?.[1];
}
