import { effectOf } from "../../../../wdl/connectors/effects.ts";
import { awaitsCallback, countAt, hasOption } from "../../../../wdl/definitions/behaviour.ts";
import { withAllIn } from "../../../../wdl/definitions/lineage.ts";
import type { Step } from "../../../../wdl/definitions/model.ts";
import { begunAfter, containersOf, endedBefore } from "../../../../wdl/definitions/order.ts";
import { overlap, setOf } from "../../../../wdl/definitions/step-sets.ts";
import { textAt } from "../../../../wdl/definitions/values.ts";
import { type Rule, SEVERITIES, type Severity } from "../../rule.ts";
import { isOnFailurePath } from "./catches.ts";

const CALLER_WAITS_SECONDS = 120;
const SECONDS_IN = new Map(
  Object.entries({ second: 1, minute: 60, hour: 3_600, day: 86_400, week: 604_800, month: 2_592_000 }),
);

interface Slowness {
  step: Step;
  severity: Severity;
  words: string;
}

export const slowBeforeResponse: Rule = {
  id: "slow-before-response",
  topic: "failure",
  severity: "error",
  title: "Slow work before the Response",
  why: "The caller gives up after two minutes while the run goes on. If it tries again, the work is done twice.",
  *find({ allActions }) {
    const replies = allActions.filter(({ type }) => type === "Response");
    if (replies.some((reply) => hasOption(reply, "Asynchronous"))) return;
    const usual = setOf(replies.filter((reply) => !isOnFailurePath(reply)));
    const sure = setOf(replies.filter((reply) => !isConditional(reply)));
    const slow = allActions
      .flatMap((step) => slownessOf(step) ?? [])
      .filter(({ step }) => overlap(usual, begunAfter(step)) && !overlap(sure, endedBefore(step)));
    const [worst] = SEVERITIES.flatMap((severity) => slow.filter((one) => one.severity === severity));
    if (!worst) return;
    yield {
      step: worst.step,
      severity: worst.severity,
      message: `"${worst.step.name}" ${worst.words} before the caller gets its answer.`,
      mend: "Answer first, with status 202, and do the work after. Or turn on Asynchronous response in the Settings of the Response.",
      paste: '"operationOptions": "Asynchronous"',
    };
  },
};

function slownessOf(step: Step): Slowness | undefined {
  const severity = isConditional(step) ? "warning" : "error";
  if (awaitsCallback(step))
    return { step, severity: step.operation ? severity : "warning", words: "waits for an answer" };
  if (secondsOf(step) >= CALLER_WAITS_SECONDS) return { step, severity, words: "waits for two minutes or more" };
  if (step.type !== "Until" && step.type !== "Foreach") return undefined;
  const inside = withAllIn(step);
  if (inside.some(({ type }) => type === "Wait")) return { step, severity: "warning", words: "waits on each pass" };
  const callsOut = inside.some((inner) => effectOf(inner).kind !== "none");
  return callsOut ? { step, severity: "note", words: "calls another system on each pass" } : undefined;
}

function secondsOf({ type, inputs }: Step): number {
  const unit = SECONDS_IN.get(textAt(inputs, "interval", "unit")?.toLowerCase() ?? "") ?? 0;
  return type === "Wait" ? unit * (countAt(inputs, "interval", "count") ?? 0) : 0;
}

function isConditional(step: Step): boolean {
  return isOnFailurePath(step) || containersOf(step).some(({ type }) => type === "If" || type === "Switch");
}
