import { effectOf } from "../../../../wdl/connectors/effects.ts";
import { awaitsCallback, hasOption, timeoutOf } from "../../../../wdl/definitions/behaviour.ts";
import type { Step } from "../../../../wdl/definitions/model.ts";
import type { Rule } from "../../rule.ts";
import { andOthers } from "../duplicates/words.ts";

export const waitWithoutTimeout: Rule = {
  id: "wait-without-timeout",
  topic: "failure",
  severity: "warning",
  title: "Waits for an answer with no timeout",
  why: "If nobody answers, the run hangs until the service ends it weeks later, and no catch runs.",
  *find({ allActions }) {
    for (const step of allActions.filter((one) => awaitsCallback(one) && !timeoutOf(one))) {
      yield {
        step,
        message: `"${step.name}" waits for an answer for as long as the run may live.`,
        mend: 'In Settings, set Action timeout to what the business accepts. Add a branch with Run after set to "Has timed out".',
        paste: '"limit": { "timeout": "P7D" }',
      };
    }
  },
};

export const callWithoutTimeout: Rule = {
  id: "call-without-timeout",
  topic: "failure",
  severity: "note",
  title: "A call with no timeout",
  why: "One exchange ends after two minutes, but a call that is answered with 202 is polled with no limit of its own.",
  *find({ allActions }) {
    const [step, ...others] = allActions.filter((one) => mayPoll(one) && !timeoutOf(one));
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" has no timeout.${andOthers(others)}`,
      mend: "In Settings, set Action timeout to two or three times the longest time that the call really takes.",
      paste: '"limit": { "timeout": "PT10M" }',
    };
  },
};

/** A read is answered at once, and not with 202. */
function mayPoll(step: Step): boolean {
  if (effectOf(step).kind === "read") return false;
  return (step.type === "Http" || step.type === "Workflow") && !hasOption(step, "DisableAsyncPattern");
}
