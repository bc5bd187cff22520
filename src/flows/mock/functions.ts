// The constraints that a call of a WDL function puts on its arguments: for the call to succeed at all, and for its
// result to meet a constraint.
import type { Json } from "../../core/json.ts";
import { resolveFunction } from "../../wdl/expressions/functions/registry.ts";
import type { Expression, FunctionCall } from "../../wdl/expressions/syntax/tree.ts";
import { areEqual } from "../../wdl/expressions/values/compare.ts";
import { typeName } from "../../wdl/expressions/values/types.ts";
import {
  ANYTHING,
  type Demand,
  type Hop,
  inner,
  isWish,
  type Need,
  named,
  needOf,
  ofMember,
  typed,
  under,
} from "./constraints.ts";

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

type ResultRule = (args: Expression[], need: Need, constantOf: ConstantOf) => Claim[];

const ofFirst: ResultRule = ([first], need) => [[first, need]];
const ofEach: ResultRule = (args, need) => args.map((argument) => [argument, need]);

const RESULT_RULES: [name: RegExp, rule: ResultRule][] = [
  [/^(?:coalesce|union|intersection)$/, ofEach],
  [/^(?:take|removeproperty|trimbyteordermark|binary)$/, ofFirst],
  [/^(?:trim|tolower|toupper|replace|(?:decode)?uricomponent(?:tostring)?)$/, ofFirst],
  [/^(?:int|float|decimal|bool)$/, (args, need, constantOf) => (isWish(need) ? ofFirst(args, need, constantOf) : [])],
  [/^(?:json|parse)$/, through({ kind: "json" })],
  [/^(?:base64tostring|decodebase64|base64tobinary)$/, through({ kind: "base64" })],
  [/^base64tojson$/, through({ kind: "base64" }, { kind: "json" })],
  [/^first$/, through({ kind: "item", at: 0 })],
  [/^(?:last|min|max)$/, last],
  [/^(?:array|createarray)$/, (args, need) => (need.path[0]?.kind === "item" ? args.map((a) => [a, inner(need)]) : [])],
  [/^chunk$/, ([array], need) => (need.path.length > 1 ? [[array, inner(need)]] : [])],
  [/^(?:add|set)property$/, withProperty],
  [/^(?:reverse|sort)$/, reordered],
  [/^string$/, string],
  [/^concat$/, concat],
  [/^skip$/, skip],
  [/^split$/, split],
  [/^length$/, length],
  [/^if$/, choice],
];

export function claimsFor(call: FunctionCall, need: Need, constantOf: ConstantOf): Claim[] {
  const name = call.name.toLowerCase();
  const rule = RESULT_RULES.find(([pattern]) => pattern.test(name))?.[1];
  return rule ? rule(call.args, need, constantOf) : claimsForTruth(name, call.args, need, constantOf);
}

function through(...hops: Hop[]): ResultRule {
  return ([first], need) => [[first, under(hops, need)]];
}

function last([array]: Expression[], need: Need): Claim[] {
  return [[array, under([{ kind: "item", at: -1 }], need)]];
}

function reordered([array, key]: Expression[], need: Need, constantOf: ConstantOf): Claim[] {
  const by = constantOf(key);
  const keyed: Claim[] =
    typeof by === "string" ? [[array, under([{ kind: "item" }, named(by)], needOf(ANYTHING))]] : [];
  return [[array, need.path[0]?.kind === "item" ? under([{ kind: "item" }], inner(need)) : need], ...keyed];
}

function withProperty([object, name, value]: Expression[], need: Need, constantOf: ConstantOf): Claim[] {
  const own = ofMember(String(constantOf(name)), need);
  return [own ? [value, own] : [object, need]];
}

/** Any value can be made text, so the type that is needed of the text says nothing. */
function string([value]: Expression[], need: Need): Claim[] {
  const [hop] = need.path;
  if (hop?.kind === "json") return [[value, under([{ kind: "document" }], inner(need))]];
  return hop || need.demand.kind !== "type" || need.demand.format ? [[value, need]] : [];
}

function concat(parts: Expression[], need: Need, constantOf: ConstantOf): Claim[] {
  const written = parts.filter((part) => constantOf(part) !== "");
  if (written.length === 1) return string(written, need);
  const isTime = need.demand.kind === "type" && need.demand.format === "timestamp";
  if (isTime && constantOf(written[1]) === "Z") return [[written[0], { ...need, demand: LOCAL_TIME }]];
  const kind = need.path[0]?.kind;
  if (kind !== "json" && kind !== "document") return [];
  // What stands in JSON text without quotes must be JSON itself.
  const bare = parts.filter((_, index) => /"\s*:\s*\[?\s*$/.test(String(constantOf(parts[index - 1]))));
  return bare.map((part) => [part, under([{ kind: "document" }], needOf(NUMBER, "custom"))]);
}

function skip([sequence, count]: Expression[], need: Need, constantOf: ConstantOf): Claim[] {
  const [hop] = need.path;
  if (hop?.kind !== "item" || typeof hop.at === "string") return [[sequence, need]];
  const at = Math.max(hop.at ?? 0, 0) + (Number(constantOf(count)) || 0);
  return [[sequence, under([{ kind: "item", at }], inner(need))]];
}

function split([text, by]: Expression[], need: Need, constantOf: ConstantOf): Claim[] {
  const [[hop], separator] = [need.path, constantOf(by)];
  if (hop?.kind !== "item" || typeof separator !== "string" || separator === "") return [];
  return [[text, under([{ kind: "piece", separator, at: hop.at }], inner(need))]];
}

function length([sequence]: Expression[], need: Need): Claim[] {
  const { demand } = need;
  if (demand.kind === "differs" && demand.value === 0)
    return [[sequence, { ...need, demand: { ...demand, value: null } }]];
  if (demand.kind !== "equals" || typeof demand.value !== "number") return [];
  return [[sequence, { ...need, demand: demand.value > 0 ? { kind: "size", size: demand.value } : { kind: "empty" } }]];
}

function choice([condition, ...values]: Expression[], need: Need, constantOf: ConstantOf): Claim[] {
  const { demand, path } = need;
  const claims = values.map((value): Claim => [value, need]);
  if (path.length > 0 || demand.kind !== "equals") return claims;
  const index = values.map(constantOf).findIndex((value) => value !== undefined && areEqual(value, demand.value));
  return index < 0 ? claims : [[condition, { ...need, demand: { kind: "equals", value: index === 0 } }]];
}

const SPEAKS_OF_FAILURE = /'[^']*(?:fail|error|cancel|reject|abort)[^']*'\)$/i;
const AFFIXES = { contains: "contains", startswith: "startsWith", endswith: "endsWith" } as const;
const TIMES = { early: "2001-01-05T09:00:00Z", late: "2099-01-05T09:00:00Z" };
/** What two values are both made, where they are to be equal and neither is given. */
const AGREED = "1";
/** What the greater of two such values is made. */
const AMPLE = 10;

export function truly(value: boolean): Demand {
  return { kind: "equals", value };
}

export function claimsForTruth(name: string, args: Expression[], need: Need, constantOf: ConstantOf): Claim[] {
  const { demand, path, reason } = need;
  if (path.length > 0 || !("value" in demand) || typeof demand.value !== "boolean") return [];
  const holds = demand.value === (demand.kind === "equals");
  if (name === "and" || name === "or") {
    if (holds === (name === "and")) return args.map((argument) => [argument, needOf(truly(holds), reason)]);
    // One is enough. The others are wished as well, as the first may be out of reach.
    const ranked = args.toSorted((a, b) => +SPEAKS_OF_FAILURE.test(a.source) - +SPEAKS_OF_FAILURE.test(b.source));
    return ranked.map((argument, index) => [argument, needOf(truly(holds), index === 0 ? reason : "soft-wish")]);
  }
  return demandsOf(name, args, holds, constantOf).map(([argument, wanted]) => [argument, needOf(wanted, reason)]);
}

type Wish = [Expression | undefined, Demand];

function demandsOf(name: string, [left, right]: Expression[], holds: boolean, constantOf: ConstantOf): Wish[] {
  if (name === "not") return [[left, truly(!holds)]];
  if (name === "empty") return [[left, holds ? { kind: "empty" } : { kind: "differs", value: null }]];
  const [leftValue, rightValue] = [constantOf(left), constantOf(right)];
  if (name === "equals") {
    const kind = holds ? "equals" : "differs";
    if (rightValue !== undefined) return [[left, { kind, value: rightValue }]];
    if (leftValue !== undefined) return [[right, { kind, value: leftValue }]];
    return holds ? [left, right].map((side) => [side, { kind, value: AGREED }]) : [[left, { kind, value: AGREED }]];
  }
  if (/^(?:greater|less)/.test(name)) {
    const [isAbove, mayEqual] = [name.startsWith("greater") === holds, name.endsWith("equals") === holds];
    if (rightValue !== undefined || givesTime(right)) return beyond(left, rightValue, isAbove, mayEqual);
    if (leftValue !== undefined || givesTime(left)) return beyond(right, leftValue, !isAbove, mayEqual);
    return [[isAbove ? left : right, { kind: "equals", value: AMPLE }]];
  }
  if (!holds || !Object.hasOwn(AFFIXES, name)) return [];
  if (typeof rightValue === "string")
    return [[left, { kind: AFFIXES[name as keyof typeof AFFIXES], text: rightValue }]];
  const [value] = [leftValue ?? []].flat();
  return value === undefined ? [] : [[right, { kind: "equals", value }]];
}

/** Without a `bound`, it is the time of the run. */
function beyond(side: Expression | undefined, bound: Json | undefined, isAbove: boolean, mayEqual: boolean): Wish[] {
  if (bound === undefined) return [[side, { kind: "equals", value: isAbove ? TIMES.late : TIMES.early }]];
  if (typeof bound !== "number") return [];
  const nearest = mayEqual ? bound : bound + (isAbove ? 1 : -1);
  return [[side, { kind: "equals", value: isAbove ? nearest : Math.min(nearest, 1) }]];
}
