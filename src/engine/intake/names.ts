import { MAX_FIELD_LENGTH } from "../../core/event.ts";
import { asName, type Json } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { typeName } from "../../wdl/expressions/index.ts";

/** Text that names a thing, in a form that every database can store and index. */
export function storableName(text: string, what: string): string {
  // NUL and half a surrogate pair cannot be stored. Escaping keeps two such names apart, where replacing would not.
  const name = text.isWellFormed() && !text.includes("\0") ? text : JSON.stringify(text);
  if (name.length <= MAX_FIELD_LENGTH) return name;
  throw new Problem({
    code: "field-too-long",
    status: 422,
    problem: `The ${what} has ${name.length} characters, and the limit is ${MAX_FIELD_LENGTH}.`,
    mend: "Use a shorter value.",
  });
}

/** An expression's result as a name; undefined for null and for empty text. */
export function nameFrom(value: Json, what: string): string | undefined {
  const name = asName(value);
  if (name !== undefined || value === null || value === "") return name;
  throw new Problem({
    code: "not-a-name",
    status: 422,
    problem: `The ${what} is of type ${typeName(value)}.`,
    mend: "Make its expression give text or a number.",
  });
}
