// Schemas for the templates and OData filters in the configuration. Both are compiled as the configuration is read, so
// a mistake stops the start instead of failing an event.
import { z } from "zod";
import { ExactNumber, type Json, writeJson } from "../core/json.ts";
import { MAX_JSON_DEPTH } from "../core/json-reader.ts";
import { ExpressionError } from "./expressions/error.ts";
import { CURLY_QUOTE } from "./expressions/parser.ts";
import { compileJsonTemplate, compileKey, compileTemplate, type Template } from "./expressions/template.ts";
import { compileFilter } from "./odata/filter.ts";

type RefinementContext = z.core.$RefinementCtx;
type IssuePath = (string | number)[];

// Templates are trimmed: a YAML block ends in a line break, and a space before the @ would silently make an expression
// plain text.
const trimmed = z
  .string({ error: "This is not text. Put it in double quotes, as in \"@triggerBody()?['id']\"." })
  .trim();

/** Plain text, an expression, or text with `@{…}` parts. */
export const template = trimmed.transform((text, context) => tryCompile(compileTemplate, text, context) ?? z.NEVER);

/** A template that holds at least one expression. */
export const expression = expressionSchema(compileTemplate);

/** An expression for a route's key. Its evaluation fails where a null would become part of the key. */
export const keyExpression = expressionSchema(compileKey);

/** Any JSON value, whose strings and keys are templates. */
export const jsonTemplate = z.unknown().transform((value, context) => {
  const json = checkedJson(value, [], context);
  return context.issues.length === 0 ? { ...compileJsonTemplate(json), text: writeJson(json) } : z.NEVER;
});

/** An OData `$filter`. */
export const rowFilter = z
  .string('This is not text. Put it in double quotes, as in "statecode eq 0".')
  .trim()
  .transform((text, context) => tryCompile(compileFilter, text, context) ?? z.NEVER);

function expressionSchema(compile: (text: string) => Template) {
  return trimmed.transform((text, context) => {
    const compiled = tryCompile(compile, text, context);
    if (compiled?.isConstant) report(context, whyConstant(text));
    return compiled ?? z.NEVER;
  });
}

function whyConstant(text: string): string {
  if (/^\w+\s*\(/.test(text)) return "This is plain text, because it does not begin with @. Add @ before it.";
  if (CURLY_QUOTE.test(text.charAt(0))) {
    return "This is plain text, because it begins with a curly quote. Retype its quotes as straight ones.";
  }
  return "This is plain text, the same for every event. Write an expression, such as \"@triggerBody()?['id']\".";
}

function tryCompile<Compiled>(
  compile: (text: string) => Compiled,
  text: string,
  context: RefinementContext,
  path: IssuePath = [],
) {
  try {
    return compile(text);
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return report(context, error.message, path);
  }
}

/** Compiles each template in the value separately, so that every mistake is reported, each at its own line. */
function checkedJson(value: unknown, path: IssuePath, context: RefinementContext): Json {
  if (path.length > MAX_JSON_DEPTH) return report(context, "This nests too deeply. Flatten it.", path);
  if (value === null || typeof value === "boolean" || value instanceof ExactNumber) return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value === "bigint") return new ExactNumber(String(value));
  if (typeof value === "string") return checkedText(value, path, context);
  if (Array.isArray(value)) return value.map((item, index) => checkedJson(item, [...path, index], context));
  if (typeof value !== "object") return report(context, "This is not a JSON value. Write one.", path);

  const members = Object.entries(value).map(([key, item]) => [
    checkedText(key, [...path, key], context),
    checkedJson(item, [...path, key], context),
  ]);
  return Object.fromEntries(members);
}

function checkedText(text: string, path: IssuePath, context: RefinementContext): string {
  tryCompile(compileTemplate, text, context, path);
  return text;
}

function report(context: RefinementContext, message: string, path: IssuePath = []): null {
  context.addIssue({ code: "custom", message, path });
  return null;
}
