import { isJsonObject, type Json, member } from "../../core/json.ts";
import type { Scope } from "../expressions/scope.ts";
import { property } from "../expressions/values/properties.ts";

/** The event's body. Throws a problem if that cannot be read. */
export function rowOf(scope: Scope): Json {
  return member(scope.triggerOutputs, "body") ?? null;
}

/**
 * Finds a column as `?['owner/id']` does: in any case, and by its whole name before its path. A path through a null,
 * such as a lookup that was cleared, gives null. Undefined means that the row does not have the column.
 */
export function columnOf(row: Json, name: string): Json | undefined {
  if (!isJsonObject(row)) return undefined;
  const value = property(row, name);
  return value === undefined && name.includes("/")
    ? name.split("/").reduce<Json | undefined>(memberOnPath, row)
    : value;
}

function memberOnPath(value: Json | undefined, name: string): Json | undefined {
  if (value === null) return null;
  return isJsonObject(value) ? property(value, name) : undefined;
}
