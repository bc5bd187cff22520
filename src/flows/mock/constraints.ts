// The shape of a made-up value is a list of constraints. Each says what one part of the value must be, or should be.
import type { Json } from "../../core/json.ts";

export const TYPES = ["string", "integer", "float", "boolean", "object", "array"] as const;
export type ValueType = (typeof TYPES)[number];

export type TextFormat =
  "timestamp" | "local-time" | "numeral" | "truth" | "uri" | "email" | "guid" | "zone" | "xml" | "data-uri";

/**
 * Of two constraints that conflict, the one with the earlier priority is met. `schema` is declared by the flow, and
 * `use` keeps an expression from failing. A strong preference keeps the run from failing or not starting, and a weak
 * preference steers the run down its main path. `typical` is what the connector usually returns.
 */
export const PRIORITIES = ["schema", "use", "strong-preference", "weak-preference", "typical"] as const;
export type ConstraintPriority = (typeof PRIORITIES)[number];

/** One step of a path into a value. A `piece` is a part of a string between separators. */
export type PathSegment =
  | { kind: "member"; name: string }
  /** `at` is an index, or the name of a Filter array action that the item must pass. Undefined means every item. */
  | { kind: "item"; at?: number | string | undefined }
  | { kind: "piece"; separator: string; at?: number | string | undefined }
  /** Steps into encoded text. A `document` may be JSON text or the value itself, as Parse JSON accepts both. */
  | { kind: "json" | "document" | "base64" };

export type ValueTest =
  | { kind: "type"; types: readonly ValueType[]; format?: TextFormat | undefined }
  /** With `differs`, a `value` of null means any empty value. */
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

/** Turns a constraint on a nested value into one on the outer value, by prefixing its path with `segments`. */
export function under(segments: PathSegment[], constraint: Constraint): Constraint {
  return { ...constraint, path: [...segments, ...constraint.path] };
}

export function inMember(name: string, constraint: Constraint): Constraint {
  return under([memberNamed(name)], constraint);
}

export function inEachItem(constraint: Constraint): Constraint {
  return under([{ kind: "item" }], constraint);
}

/** The reverse of `under`: drops the first segment of the constraint's path. */
export function inner(constraint: Constraint): Constraint {
  return { ...constraint, path: constraint.path.slice(1) };
}

/** The constraint as it applies to the named member. Undefined if its path does not start with that member. */
export function ofMember(name: string, constraint: Constraint): Constraint | undefined {
  const [segment] = constraint.path;
  const isOfMember = segment?.kind === "member" && segment.name.toLowerCase() === name.toLowerCase();
  return isOfMember ? inner(constraint) : undefined;
}

export function isPreference({ priority }: Constraint): boolean {
  return priority === "strong-preference" || priority === "weak-preference";
}
