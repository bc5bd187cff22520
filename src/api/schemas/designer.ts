// Fields as a flow's designer sends them.
import { z } from "zod";
import { asName, type Json } from "../../core/json.ts";
import { name } from "./requests.ts";

/** A field that was cleared, or whose expression found nothing, arrives as null or as empty text. */
function unlessBlank(value: Json | undefined): Json | undefined {
  return value === null || value === "" ? undefined : value;
}

/** Takes a blank field as one that was left out, so `schema` must be optional or have a default. */
export function blankable<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess(unlessBlank, schema);
}

/** Optional text, for which a number stands by its digits. */
export function optionalText(maxLength: number) {
  return blankable(name(maxLength).optional());
}

/** An expression that is set into text gives text, whatever its own type. */
export function numeric<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value: Json | undefined) => {
    const digits = asName(value) ?? "";
    return /^\d+$/.test(digits) ? Number(digits) : unlessBlank(value);
  }, schema);
}

/** As text, a flow writes a boolean as `True` or `False`. */
export const optionalFlag = z.preprocess((value: Json | undefined) => {
  const isWord = typeof value === "string" && /^(?:true|false)$/i.test(value);
  return isWord ? value.toLowerCase() === "true" : unlessBlank(value);
}, z.boolean().optional());
