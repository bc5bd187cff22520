import { textAt, valueAt } from "../../definitions/values.ts";
import { toText } from "../../expressions/index.ts";
import { readTimestamp } from "../../expressions/time/read.ts";
import { add, TICKS_PER, ticksAt, UNITS } from "../../expressions/time/timestamp.ts";
import { areEqual } from "../../expressions/values/compare.ts";
import type { Execution } from "../execution.ts";
import { integerAt } from "../options.ts";
import { ActionFailure, type ActionOutcome } from "../result.ts";
import { wrongType } from "./inputs.ts";

const RUN_STATUSES = ["Succeeded", "Failed", "Cancelled"] as const;

export function scope(execution: Execution): Promise<ActionOutcome> {
  return execution.runActions(execution.step.branches[0]?.actions ?? []);
}

export function ifAction(execution: Execution): Promise<ActionOutcome> {
  const { json, branches } = execution.step;
  const expressionResult = execution.holds(valueAt(json, "expression"));
  execution.inputs = { expressionResult };
  return execution.runActions(branches[expressionResult ? 0 : 1]?.actions ?? []);
}

export function switchAction(execution: Execution): Promise<ActionOutcome> {
  const { json, branches } = execution.step;
  const value = execution.evaluate(valueAt(json, "expression"));
  if (value === null) throw wrongType("expression", value, "a string or a number");
  execution.inputs = { expressionResult: value };
  const chosen = branches.find(
    (branch) => branch.kind === "default" || areEqual(execution.evaluate(branch.value), value),
  );
  return execution.runActions(chosen?.actions ?? []);
}

export async function wait(execution: Execution): Promise<ActionOutcome> {
  const inputs = execution.takeInputs();
  const timestamp = valueAt(inputs, "until", "timestamp");
  const now = execution.now();
  let end: bigint;
  if (timestamp === undefined) {
    const unit = UNITS.find((name) => name === textAt(inputs, "interval", "unit")?.toLowerCase());
    const count = integerAt(inputs, "interval", "count");
    if (!unit || count === undefined) throw new ActionFailure("BadRequest", "The delay needs a count and a unit.");
    end = add({ ticks: ticksAt(now), zone: "Z" }, count, unit).ticks;
  } else {
    end = readTimestamp(toText(timestamp)).ticks;
  }
  await execution.sleepUntil(now + Number((end - ticksAt(now)) / TICKS_PER.millisecond));
  return {};
}

export function terminate(execution: Execution): ActionOutcome {
  const inputs = execution.takeInputs();
  const status = RUN_STATUSES.find((name) => name.toLowerCase() === textAt(inputs, "runStatus")?.toLowerCase());
  if (!status) throw new ActionFailure("BadRequest", `"runStatus" must be one of ${RUN_STATUSES.join(", ")}.`);
  const text = (key: string) => toText(valueAt(inputs, "runError", key) ?? null);
  const error = {
    code: text("code") || "Terminated",
    message: text("message") || `"${execution.step.name}" ended it.`,
  };
  execution.run.terminate(status, status === "Failed" ? error : undefined);
  return {};
}
