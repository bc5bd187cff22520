import type { Clock } from "../../../core/clock.ts";
import type { Trigger } from "../../../core/event.ts";
import type { Json } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { type Template, triggerScope, typeName } from "../../../wdl/expressions/index.ts";
import { nameAt } from "../conventions.ts";
import type { BatchFormat } from "./batch.ts";

export function splitOnBatch(splitOn: Template, clock: Clock): BatchFormat {
  function evaluate(trigger: Trigger): Json {
    try {
      return splitOn.evaluate(triggerScope(trigger, clock));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      throw notABatch(`The source's splitOn cannot be evaluated on this request. ${error.details.problem}`);
    }
  }

  return {
    itemType: "application/json",
    items(trigger) {
      const value = evaluate(trigger);
      if (Array.isArray(value)) return value;
      throw notABatch(`The source's splitOn gives a value of type ${typeName(value)} for this request, not an array.`);
    },
    // Intake would find these names too, but only after what the item inherits from the request.
    fieldsOf: (item) => ({
      eventId: nameAt(item, "eventId"),
      isIdGuessed: true,
      type: nameAt(item, "eventType"),
      occurredAt: nameAt(item, "occurredAt"),
      correlationId: nameAt(item, "correlationId"),
    }),
  };
}

function notABatch(problem: string): Problem {
  return new Problem({ code: "not-a-batch", status: 400, problem, mend: "Send an array where splitOn looks for one." });
}
