import { writeJson } from "../../../src/core/json.ts";
import { Payload } from "../../../src/core/payload.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { compileTemplate, ExpressionError, triggerScope } from "../../../src/wdl/expressions/index.ts";

/** A body given as a string is used unparsed, so that a test can spell out the digits of its numbers. */
export function scopeOf({ body = {}, contentType = "application/json", headers = {}, queries = {}, clock } = {}) {
  const payload = new Payload(Buffer.from(typeof body === "string" ? body : JSON.stringify(body)), contentType);
  return triggerScope({ payload, headers, queries }, clock ?? new VirtualClock());
}

export function evaluate(text, request) {
  return compileTemplate(text).evaluate(scopeOf(request));
}

/** The result as JSON text, in which 2 and 2.0 differ and no digit is lost. */
export function written(text, request) {
  return writeJson(evaluate(text, request));
}

export function errorFrom(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
  throw new Error("It did not fail.");
}

export function failure(text, request) {
  return errorFrom(() => evaluate(text, request));
}
