import type { Clock } from "../../core/clock.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { type Scope, type Template, typeName } from "../../wdl/expressions/index.ts";
import { ticksAt } from "../../wdl/expressions/time/timestamp.ts";

/** `body`, a reply or an item, is what `triggerBody()` gives. */
export function scopeOf(body: Json, clock: Clock, headers: JsonObject = {}): Scope {
  return { triggerOutputs: { headers, queries: {}, body }, now: () => ticksAt(clock.now()) };
}

/** Throws a problem that names the setting, by its `key`. */
export function evaluate(key: string, template: Pick<Template, "evaluate">, scope: Scope): Json {
  try {
    return template.evaluate(scope);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const { code, problem, mend } = error.details;
    throw new Problem({ code, problem: `The ${key} setting cannot be evaluated. ${problem}`, mend });
  }
}

export function wrongValue(key: string, value: Json, wanted: string, mend = "Check its expression."): Problem {
  return new Problem({
    code: "wrong-value",
    problem: `The ${key} setting gave a value of type ${typeName(value)}, where ${wanted} is needed.`,
    mend,
  });
}
