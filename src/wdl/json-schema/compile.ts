// JSON Schema as Power Automate writes it, for a source's contract and for the Parse JSON action.
import { createRequire } from "node:module";
import type { Ajv, ErrorObject, Options, ValidateFunction } from "ajv";
import type { FormatsPlugin } from "ajv-formats";
import type { Json, JsonObject } from "../../core/json.ts";
import { compilePattern } from "../../core/pattern.ts";
import { Meter, OutOfSteps } from "../../core/step-meter.ts";
import { patchKeywords } from "./keywords.ts";
import { AjvDocument, Validation } from "./validation.ts";

/**
 * Lists how a value breaks the schema, in sentences that quote none of the value. Empty for a valid value. `onSpent` is
 * called with the work done, converted to an expression's budget steps.
 */
export type SchemaCheck = (value: Json, onSpent?: (steps: number) => void) => string[];

const SCHEMA_STEPS_PER_EXPRESSION_STEP = 10;
const MAX_PATH_LENGTH = 200;
const TOO_COSTLY =
  "Checking the body against the schema takes more steps than a body of its size is allowed (budget). " +
  "Simplify the schema's patterns and alternatives, or send less at once.";

const OPTIONS: Options = {
  // Power Automate's schemas carry `x-ms-*` keywords and `required: []`, which a strict reader refuses.
  strict: false,
  validateSchema: false,
  logger: false,
  allErrors: true,
  ownProperties: true,
  passContext: true,
};

/** Ajv is loaded on demand, as it would slow every start. */
const load = createRequire(import.meta.url);

/** Throws Ajv's own error for a schema that cannot be used. */
export function compileSchema(
  schema: Record<string, unknown>,
  { checksFormats = false, hasLoosePatterns = false } = {},
): SchemaCheck {
  const Validator: typeof Ajv = load(validatorFor(String(schema.$schema)));
  const meter = new Meter();
  const regExp = Object.assign((source: string, flags: string) => compilePattern(source, flags, meter), { code: "" });
  // Loose patterns are compiled without the `u` flag, which refuses escapes such as `\_` that .NET allows.
  const ajv = new Validator({ ...OPTIONS, unicodeRegExp: !hasLoosePatterns, code: { regExp } });
  if (checksFormats) addFormats(ajv, meter);
  // `$async` is forced off: with it, validation would return a promise, which would be mistaken for success.
  const document = new AjvDocument({ ...(schema as JsonObject), $async: false });
  patchKeywords(ajv, document);
  const validate = ajv.compile(document.holder[0] as object);
  return (value, onSpent) => {
    const validation = new Validation(value, meter);
    const messages = violationMessages(validation, validate);
    onSpent?.(Math.ceil((validation.body.size + meter.spent) / SCHEMA_STEPS_PER_EXPRESSION_STEP));
    return messages;
  };
}

function violationMessages(validation: Validation, validate: ValidateFunction): string[] {
  try {
    return [...new Set(validation.violations(validate).map(explain))];
  } catch (error) {
    // A schema that refers to itself without end overflows the stack before it runs out of steps.
    if (error instanceof OutOfSteps || error instanceof RangeError) return [TOO_COSTLY];
    throw error;
  }
}

function addFormats(ajv: Ajv, meter: Meter): void {
  const formats: FormatsPlugin = load("ajv-formats");
  formats(ajv);
  // The `url` format's pattern takes quadratic time in JavaScript's own matcher, so it runs on the one that counts
  // budget steps.
  const { source, flags } = formats.get("url") as RegExp;
  ajv.addFormat("url", compilePattern(source, flags, meter).test);
}

/**
 * The Ajv module for a schema's `$schema`. The default is draft-04, which Power Automate writes, often without
 * `$schema`.
 */
function validatorFor(dialect: string): string {
  if (dialect.includes("2020-12")) return "ajv/dist/2020.js";
  if (dialect.includes("2019-09")) return "ajv/dist/2019.js";
  return /draft-0[67]/.test(dialect) ? "ajv" : "ajv-draft-04";
}

function explain({ instancePath, keyword, message, params }: ErrorObject): string {
  const surplus = params.additionalProperty ?? params.unevaluatedProperty;
  const path = surplus === undefined ? instancePath : `${instancePath}/${surplus}`;
  const subject = path ? `The value at ${path.slice(0, MAX_PATH_LENGTH)}` : "The body";
  return `${subject} ${surplus === undefined ? message : "is not allowed"} (${keyword}).`;
}
