// What a function's arguments must be for its result to meet a need.
import type { Expression, FunctionCall } from "../../wdl/expressions/syntax/tree.ts";
import { areEqual } from "../../wdl/expressions/values/compare.ts";
import { type Claim, type ConstantOf, LOCAL_TIME, NUMBER } from "./arguments.ts";
import { ANYTHING, type Hop, inner, isWish, type Need, named, needOf, ofMember, under } from "./needs.ts";
import { claimsForTruth } from "./truth.ts";

type Rule = (args: Expression[], need: Need, constantOf: ConstantOf) => Claim[];

const ofFirst: Rule = ([first], need) => [[first, need]];
const ofEach: Rule = (args, need) => args.map((argument) => [argument, need]);

const RULES: [name: RegExp, rule: Rule][] = [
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
  const rule = RULES.find(([pattern]) => pattern.test(name))?.[1];
  return rule ? rule(call.args, need, constantOf) : claimsForTruth(name, call.args, need, constantOf);
}

function through(...hops: Hop[]): Rule {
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
