// Templates in the configuration. They are compiled as it is read, so that a mistake stops the start, not an event.
import { z } from "zod";
import { ExactNumber, type Json, writeJson } from "../../core/json.ts";
import { MAX_JSON_DEPTH } from "../../core/json-reader.ts";
import { ExpressionError } from "./error.ts";
import { compileJsonTemplate } from "./json-template.ts";
import { CURLY_QUOTE } from "./syntax/syntax-error.ts";
import { compileKey, compileTemplate, type Template } from "./template.ts";

type RefinementContext = z.core.$RefinementCtx;
type SettingPath = (string | number)[];

// A YAML block ends in a line break, and a space before the @ would silently make an expression plain text.
const trimmed = z
  .string({ error: "This is not text. Put it in double quotes, as in \"@triggerBody()?['id']\"." })
  .trim();

/** Plain text, an expression, or text with `@{…}` parts. */
export const template = trimmed.transform((text, context) => tryCompile(compileTemplate, text, context) ?? z.NEVER);

/** A template with at least one expression in it. */
export const expression = expressionSchema(compileTemplate);

/** An expression that is evaluated strictly, as a business key must be. */
export const keyExpression = expressionSchema(compileKey);

/** Any JSON value, whose strings and keys are templates. */
export const jsonTemplate = z.unknown().transform((value, context) => {
  const json = checkedJson(value, [], context);
  return context.issues.length === 0 ? { ...compileJsonTemplate(json), text: writeJson(json) } : z.NEVER;
});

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

function tryCompile(
  compile: (text: string) => Template,
  text: string,
  context: RefinementContext,
  place: SettingPath = [],
) {
  try {
    return compile(text);
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return report(context, error.message, place);
  }
}

/** Tries each template on its own, so that every mistake is reported, and at its own line. */
function checkedJson(value: unknown, place: SettingPath, context: RefinementContext): Json {
  if (place.length > MAX_JSON_DEPTH) return report(context, "This nests too deeply. Flatten it.", place);
  if (value === null || typeof value === "boolean" || value instanceof ExactNumber) return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (typeof value === "bigint") return new ExactNumber(String(value));
  if (typeof value === "string") return checkedText(value, place, context);
  if (Array.isArray(value)) return value.map((item, index) => checkedJson(item, [...place, index], context));
  if (typeof value !== "object") return report(context, "This is not a JSON value. Write one.", place);

  const members = Object.entries(value).map(([key, item]) => [
    checkedText(key, [...place, key], context),
    checkedJson(item, [...place, key], context),
  ]);
  return Object.fromEntries(members);
}

function checkedText(text: string, place: SettingPath, context: RefinementContext): string {
  tryCompile(compileTemplate, text, context, place);
  return text;
}

function report(context: RefinementContext, message: string, path: SettingPath = []): null {
  context.addIssue({ code: "custom", message, path });
  return null;
}
