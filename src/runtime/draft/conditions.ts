import { isJsonObject, type Json, writeJson } from "../../core/json.ts";
import { parameterNamed } from "../../wdl/definitions/flow.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { expression } from "../../wdl/expressions/settings.ts";
import type { Draft } from "./model.ts";
import { literal, suggestsSecret } from "./values.ts";

/** A string is matched too, so that nothing inside one is taken for a call. */
const STRING_OR_PARAMETER = /'[^']*'|\bparameters\(\s*'([^']*)'\s*\)/gi;
/** What only the flow knows, and the parts of a request in which callers put credentials. */
const OUT_OF_REACH =
  /\b(?:parameters|variables)\s*\(|\b(?:headers|queries|statusCode)\b|\btriggers?\(\)(?!\??(?:\.|\[')outputs)/i;

/** A trigger condition as a route can have it, if it can. */
export function carriedOver(condition: Json, flow: Flow, { hasSameBody }: Draft): string | undefined {
  if (typeof condition !== "string" || (!hasSameBody && /\btrigger/i.test(condition))) return undefined;
  const filled = condition.trim().replace(STRING_OR_PARAMETER, (written, name?: string) => {
    return (name === undefined ? undefined : asLiteral(parameterNamed(flow)(name)?.value)) ?? written;
  });
  return isPortable(filled) ? filled : undefined;
}

export function isPortable(template: string): boolean {
  return !OUT_OF_REACH.test(template) && !suggestsSecret(template) && expression.safeParse(template).success;
}

function asLiteral(value: Json | undefined): string | undefined {
  if (value === undefined || isJsonObject(value)) return undefined;
  if (typeof value === "string") return value.startsWith("@") ? undefined : literal(value);
  return Array.isArray(value) ? `json(${literal(writeJson(value))})` : writeJson(value);
}
