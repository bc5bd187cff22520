// Settles a type, and perhaps a value, among needs that may conflict. A shape is given here in the order of its reasons.
import type { Json } from "../../core/json.ts";
import { toText } from "../../wdl/expressions/index.ts";
import { areEqual } from "../../wdl/expressions/values/compare.ts";
import { typeName } from "../../wdl/expressions/values/types.ts";
import { type Demand, type Hop, type Need, type Shape, TYPES, type Type } from "./needs.ts";
import { suits } from "./texts.ts";

const HOLDERS: Record<Hop["kind"], readonly Type[]> = {
  member: ["object"],
  item: ["array"],
  piece: ["string"],
  base64: ["string"],
  json: ["string"],
  document: ["object", "array", "string"],
};

/** The types that meet most of the shape, the likeliest first. */
export function typesOf(shape: Shape): readonly Type[] {
  return shape.map(typesFor).reduce((left, allowed) => {
    const both = left.length === TYPES.length ? allowed : left.filter((type) => allowed.includes(type));
    return both.length > 0 ? both : left;
  }, TYPES);
}

function typesFor({ path: [hop], demand }: Need): readonly Type[] {
  if (hop) return HOLDERS[hop.kind];
  if (demand.kind === "type") return demand.types;
  if (demand.kind === "contains") return /^[\w ]+$/.test(demand.text) ? ["string", "array", "object"] : ["string"];
  if ("text" in demand) return ["string"];
  const type = "value" in demand ? typeName(demand.value) : "null";
  return type === "null" ? TYPES : [type];
}

/** The first value that is asked for, fits the type, and is not barred by a need before it. */
export function wishedValue(shape: Shape, types: readonly Type[]): Json | undefined {
  for (const [index, need] of shape.entries()) {
    const value = need.path.length === 0 ? valueFor(need.demand, types) : undefined;
    if (value === undefined || shape.slice(0, index).some((earlier) => bars(earlier, value))) continue;
    if (need.reason === "soft-wish" && shape.some((other) => isFailedBy(value, other))) continue;
    if (need.reason !== "custom" || !shape.some(hasOwnText)) return value;
  }
  return undefined;
}

function valueFor(demand: Demand, types: readonly Type[]): Json | undefined {
  if (demand.kind === "empty") return types[0] === "array" ? [] : types[0] === "string" ? "" : null;
  if (demand.kind !== "equals") return undefined;
  const { value } = demand;
  const type = typeName(value);
  if (type === "null" || types.includes(type) || (type === "integer" && types.includes("float"))) return value;
  if (types[0] === "integer" && /^\d{1,9}$/.test(toText(value))) return Number(toText(value));
  return types[0] === "string" && type !== "object" && type !== "array" ? toText(value) : undefined;
}

export function bars({ path, demand, reason }: Need, value: Json): boolean {
  if (path.length > 0) return reason === "firm-wish" && isEmpty(value);
  if (demand.kind === "size" || "text" in demand) return isEmpty(value);
  return demand.kind === "differs" && (demand.value === null ? isEmpty(value) : areEqual(demand.value, value));
}

function isEmpty(value: Json): boolean {
  return value === null || value === "" || (Array.isArray(value) && value.length === 0);
}

export function needsContent({ path, demand, reason }: Need): boolean {
  return reason === "use" && (path.length > 0 || demand.kind !== "type" || demand.format !== undefined);
}

/** Whether an expression would fail on the value. */
function isFailedBy(value: Json, need: Need): boolean {
  const { demand, reason } = need;
  if (value === null && (reason === "schema" || (demand.kind === "type" && demand.types.length <= 2))) return true;
  if (!needsContent(need)) return false;
  return isEmpty(value) || need.path.length > 0 || !suits(demand, toText(value));
}

function hasOwnText(need: Need): boolean {
  return need.reason !== "custom" && (needsContent(need) || "text" in need.demand);
}
