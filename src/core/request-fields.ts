// Schemas for the fields of a request, which also take the forms in which a flow sends each value.
import { z } from "zod";
import { DAY_MS } from "./clock.ts";
import { asName, type Json } from "./json.ts";
import { duration } from "./settings.ts";

/** The longest that a run can last in Power Automate. */
const MAX_FLOW_RUN_MS = 30 * DAY_MS;

export function textUpTo(maxLength: number) {
  return z
    .string()
    .min(1)
    .max(maxLength)
    .refine((value) => !value.includes("\0"), "It must not hold a NUL character");
}

/**
 * A name or an id. A number is taken as its digits, since a flow sends a row's id as a number. Broken Unicode is
 * refused, because two such names could be stored as one.
 */
export function name(maxLength: number) {
  return z.preprocess(
    (value: Json) => asName(value) ?? value,
    textUpTo(maxLength).refine((value) => value.isWellFormed(), "It must be valid Unicode"),
  );
}

/**
 * If a maker clears an input in the designer, or its expression finds nothing, the flow sends null or empty text. Both
 * count as absent.
 */
function unlessBlank(value: Json | undefined): Json | undefined {
  return value === null || value === "" ? undefined : value;
}

/** Takes a blank field as one that was left out, so `schema` must be optional or have a default. */
export function blankable<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess(unlessBlank, schema);
}

/** Optional text. A number is taken as its digits. */
export function optionalText(maxLength: number) {
  return blankable(name(maxLength).optional());
}

/** Also takes a number that is written as text, which is what a flow sends for an expression inside a string. */
export function numeric<Schema extends z.ZodType>(schema: Schema) {
  return z.preprocess((value: Json | undefined) => {
    const digits = asName(value) ?? "";
    return /^\d+$/.test(digits) ? Number(digits) : unlessBlank(value);
  }, schema);
}

/** Also takes `True` and `False`, which is how a flow writes a boolean inside a string. */
export const optionalFlag = z.preprocess((value: Json | undefined) => {
  const isWord = typeof value === "string" && /^(?:true|false)$/i.test(value);
  return isWord ? value.toLowerCase() === "true" : unlessBlank(value);
}, z.boolean().optional());

export const lifetime = duration.refine((ms) => ms <= MAX_FLOW_RUN_MS, "Make it 30d or less");
export const anyJson = (z.unknown() as z.ZodType<Json, Json>).describe("Any JSON. Numbers keep their digits.");
