import { isJsonObject, type Json } from "../../core/json.ts";
import { spend, stepsIn } from "./budget.ts";
import { ExpressionError } from "./error.ts";
import { excerpt } from "./syntax/quote.ts";
import type { Accessor } from "./syntax/tree.ts";
import { toNumeric } from "./values/numbers.ts";
import { property } from "./values/properties.ts";
import { piecesOf } from "./values/search.ts";
import { describeType } from "./values/types.ts";

/** Applies one accessor of a path to the value before it. */
export function select(target: Json, key: Json, accessor: Accessor): Json {
  const found = lookUp(target, key);
  if (found instanceof TypeMismatch) throw wrongType(found, key, accessor);
  if (found !== undefined) return found;
  if (accessor.isOptional) return null;
  throw missing(target, accessor);
}

/** A value that cannot have such a key at all, which `?` does not excuse. */
class TypeMismatch {
  readonly value: Json;
  readonly isInsideSlashPath: boolean;

  constructor(value: Json, isInsideSlashPath = false) {
    this.value = value;
    this.isInsideSlashPath = isInsideSlashPath;
  }
}

function lookUp(target: Json, key: Json): Json | undefined | TypeMismatch {
  if (target === null) return undefined;
  if (isJsonObject(target) && typeof key === "string") {
    spend(stepsIn(key));
    const found = property(target, key);
    return found === undefined && key.includes("/") ? walkSlashPath(target, piecesOf(key, "/")) : found;
  }
  const index = toNumeric(key);
  return Array.isArray(target) && typeof index === "bigint" ? target[Number(index)] : new TypeMismatch(target);
}

function walkSlashPath(target: Json, names: string[]): Json | undefined | TypeMismatch {
  let value: Json | undefined = target;
  for (const name of names) {
    if (value === null || value === undefined) return undefined;
    if (!isJsonObject(value)) return new TypeMismatch(value, true);
    value = property(value, name);
  }
  return value;
}

function missing(target: Json, accessor: Accessor): ExpressionError {
  const { owner, key } = describeAccessor(accessor);
  const kind = Array.isArray(target) ? "item" : "property";
  return new ExpressionError(accessor.start, {
    code: "not-found",
    problem:
      target === null ? `${owner} is null, so ${key} cannot be read from it.` : `${owner} has no ${kind} ${key}.`,
    mend: "If it may be absent, put ? before the dot or bracket to get null instead.",
  });
}

function wrongType(mismatch: TypeMismatch, keyValue: Json, accessor: Accessor): ExpressionError {
  const { owner, key } = describeAccessor(accessor);
  const type = describeType(mismatch.value);
  return new ExpressionError(accessor.start, {
    code: "wrong-type",
    problem: mismatch.isInsideSlashPath
      ? `The path ${key} meets ${type} before its end.`
      : `${owner} is ${type}, so ${key}, ${describeType(keyValue)}, selects nothing from it.`,
    mend:
      typeof mismatch.value === "string"
        ? "If the string holds JSON, read it with json() first."
        : "Select from an object by name, and from an array by an integer.",
  });
}

/** Both as they were written: the value of a computed key may have come from the payload. */
function describeAccessor(accessor: Accessor): { owner: string; key: string } {
  const { kind, source } = accessor.key;
  return {
    owner: excerpt(accessor.owner),
    key: kind === "literal" ? excerpt(source) : `[${excerpt(source)}]`,
  };
}
