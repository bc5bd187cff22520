import type { Step } from "../definitions/model.ts";
import { directlyBefore } from "../definitions/order.ts";
import type { Frame } from "./frame.ts";
import { type ActionOutcome, type ActionResult, failed } from "./result.ts";

/**
 * Judges a list of actions by the ends of its branches, not by whether anything failed: a failure that a later action
 * handled does not count. A skipped end takes its verdict from the actions before it.
 */
export function outcomeOfActions(actions: Step[], frame: Frame): ActionOutcome {
  const judged = new Set(actions.filter(({ successors }) => successors.length === 0));
  for (const step of judged) {
    const result = frame.resultOf(step);
    if (result?.status === "Skipped") for (const earlier of directlyBefore(step)) judged.add(earlier);
    else if (result && result.status !== "Succeeded") return unhandledFailure(result);
  }
  return {};
}

function unhandledFailure({ step, status }: ActionResult): ActionOutcome {
  const what = status === "TimedOut" ? "timed out" : "failed";
  return failed("ActionFailed", `"${step.name}" ${what}, and no later action handled that.`);
}
