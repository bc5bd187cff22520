// The shape of a made-up value is a list of constraints, each of which says what one part of the value must or should
// be.
import type { Json } from "../../core/json.ts";

export const TYPES = ["string", "integer", "float", "boolean", "object", "array"] as const;
export type ValueType = (typeof TYPES)[number];

export type TextFormat =
  "timestamp" | "local-time" | "numeral" | "truth" | "uri" | "email" | "guid" | "zone" | "xml" | "data-uri";

/** Of two needs that conflict, the one whose reason comes first is met. */
export const PRIORITIES = ["schema", "use", "strong-preference", "weak-preference", "typical"] as const;
export type ConstraintPriority = (typeof PRIORITIES)[number];

/** One step into a value. */
export type PathSegment =
  | { kind: "member"; name: string }
  /** `at` is an index, or the name of the filter that this item is to pass. Without it, every item is meant. */
  | { kind: "item"; at?: number | string | undefined }
  | { kind: "piece"; separator: string; at?: number | string | undefined }
  /** `json` is always text. `document` is text or the value itself, as Parse JSON takes both. */
  | { kind: "json" | "document" | "base64" };

export type ValueTest =
  | { kind: "type"; types: readonly ValueType[]; format?: TextFormat | undefined }
  /** `null` stands for every empty value in `differs`. */
  | { kind: "equals" | "differs"; value: Json }
  | { kind: "contains" | "startsWith" | "endsWith"; text: string }
  | { kind: "empty" }
  /** At least this many items or characters. */
  | { kind: "size"; size: number };

export interface Constraint {
  path: PathSegment[];
  test: ValueTest;
  priority: ConstraintPriority;
}

export type ValueShape = Constraint[];

export const ANYTHING = typed(TYPES);

export function typed(types: readonly ValueType[], format?: TextFormat): ValueTest {
  return { kind: "type", types, format };
}

export function equalsBoolean(value: boolean): ValueTest {
  return { kind: "equals", value };
}

export function constraintOf(test: ValueTest, priority: ConstraintPriority = "use"): Constraint {
  return { path: [], test, priority };
}

export function memberNamed(name: string): PathSegment {
  return { kind: "member", name };
}

/** The need, as one of the value that holds its subject at the end of these hops. */
export function under(segments: PathSegment[], constraint: Constraint): Constraint {
  return { ...constraint, path: [...segments, ...constraint.path] };
}

export function inMember(name: string, constraint: Constraint): Constraint {
  return under([memberNamed(name)], constraint);
}

export function inEachItem(constraint: Constraint): Constraint {
  return under([{ kind: "item" }], constraint);
}

/** The need, as one of what its first hop leads to. */
export function inner(constraint: Constraint): Constraint {
  return { ...constraint, path: constraint.path.slice(1) };
}

/** The need, as one of the member of this name. Undefined if it is about something else. */
export function ofMember(name: string, constraint: Constraint): Constraint | undefined {
  const [segment] = constraint.path;
  const isOfMember = segment?.kind === "member" && segment.name.toLowerCase() === name.toLowerCase();
  return isOfMember ? inner(constraint) : undefined;
}

export function isPreference({ priority }: Constraint): boolean {
  return priority === "strong-preference" || priority === "weak-preference";
}
