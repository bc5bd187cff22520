import type { Json } from "../../../core/json.ts";

export interface SourceSpan {
  /** Where it begins in the template, counted from 0. */
  start: number;
  /** As it was written, and so fit to be shown. */
  source: string;
}

export type Expression = Literal | FunctionCall | Path;

export interface Literal extends SourceSpan {
  kind: "literal";
  value: Json;
}

export interface FunctionCall extends SourceSpan {
  kind: "call";
  name: string;
  args: Expression[];
}

/** A call and the accessors after it, as in `triggerBody()?.lines[0]`. */
export interface Path extends SourceSpan {
  kind: "path";
  root: FunctionCall;
  accessors: Accessor[];
}

export interface Accessor {
  start: number;
  /** The path up to here, as it was written. */
  owner: string;
  /** For `.name`, the name as a literal. */
  key: Expression;
  /** Whether `?` comes before it. */
  isOptional: boolean;
}

export type TemplateTree =
  | { kind: "text"; text: string }
  | { kind: "expression"; expression: Expression }
  | { kind: "interpolation"; parts: (string | Expression)[] };
