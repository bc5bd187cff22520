// The shape of a made-up value is a list of constraints, each of which says what one part of the value must or should
// be.
import type { Json } from "../../core/json.ts";

export const TYPES = ["string", "integer", "float", "boolean", "object", "array"] as const;
export type Type = (typeof TYPES)[number];

export type Format =
  "timestamp" | "local-time" | "numeral" | "truth" | "uri" | "email" | "guid" | "zone" | "xml" | "data-uri";

/** Of two needs that conflict, the one whose reason comes first is met. */
export const REASONS = ["schema", "use", "firm-wish", "soft-wish", "custom"] as const;
export type Reason = (typeof REASONS)[number];

/** One step into a value. */
export type Hop =
  | { kind: "member"; name: string }
  /** `at` is an index, or the name of the filter that this item is to pass. Without it, every item is meant. */
  | { kind: "item"; at?: number | string | undefined }
  | { kind: "piece"; separator: string; at?: number | string | undefined }
  /** `json` is always text. `document` is text or the value itself, as Parse JSON takes both. */
  | { kind: "json" | "document" | "base64" };

export type Demand =
  | { kind: "type"; types: readonly Type[]; format?: Format | undefined }
  /** `null` stands for every empty value in `differs`. */
  | { kind: "equals" | "differs"; value: Json }
  | { kind: "contains" | "startsWith" | "endsWith"; text: string }
  | { kind: "empty" }
  /** At least this many items or characters. */
  | { kind: "size"; size: number };

export interface Need {
  path: Hop[];
  demand: Demand;
  reason: Reason;
}

export type Shape = Need[];

export const ANYTHING = typed(TYPES);

export function typed(types: readonly Type[], format?: Format): Demand {
  return { kind: "type", types, format };
}

export function needOf(demand: Demand, reason: Reason = "use"): Need {
  return { path: [], demand, reason };
}

export function named(name: string): Hop {
  return { kind: "member", name };
}

/** The need, as one of the value that holds its subject at the end of these hops. */
export function under(hops: Hop[], need: Need): Need {
  return { ...need, path: [...hops, ...need.path] };
}

/** The need, as one of what its first hop leads to. */
export function inner(need: Need): Need {
  return { ...need, path: need.path.slice(1) };
}

/** The need, as one of the member of this name. Undefined if it is about something else. */
export function ofMember(name: string, need: Need): Need | undefined {
  const [hop] = need.path;
  return hop?.kind === "member" && hop.name.toLowerCase() === name.toLowerCase() ? inner(need) : undefined;
}

export function isWish({ reason }: Need): boolean {
  return reason === "firm-wish" || reason === "soft-wish";
}
