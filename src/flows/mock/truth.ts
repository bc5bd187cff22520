// What the arguments of a test must be for it to come out as wished.
import type { Json } from "../../core/json.ts";
import type { Expression } from "../../wdl/expressions/syntax/tree.ts";
import { type Claim, type ConstantOf, givesTime } from "./arguments.ts";
import { type Demand, type Need, needOf } from "./needs.ts";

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
