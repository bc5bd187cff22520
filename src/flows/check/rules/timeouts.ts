// Rules for waits, calls and loops that may take too long.

import { DAY_MS } from "../../../core/clock.ts";
import { memoised } from "../../../core/collections.ts";
import { readDuration } from "../../../core/settings.ts";
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { sourcesOf, withAllIn } from "../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { begunAfter, containersOf, endedBefore, stepAndNested } from "../../../wdl/definitions/order.ts";
import { overlap, setOf, unionOf, unionOverReachable } from "../../../wdl/definitions/step-sets.ts";
import { awaitsCallback, countAt, hasOption, timeoutOf } from "../../../wdl/definitions/step-settings.ts";
import { callsIn, templatesOf } from "../../../wdl/definitions/templates.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { isOnFailurePath } from "../analysis/catches.ts";
import { callsAnotherSystem } from "../analysis/steps.ts";
import { andOthers, type FindingSeverity, type FlowRule, type RuleViolation, SEVERITIES } from "../rule.ts";

const MANY_PASSES = 1_000;
const SUGGESTED_LIMIT = '"limit": { "count": 20, "timeout": "PT10M" }';

const CALLER_WAITS_SECONDS = 120;
const SECONDS_IN = new Map(
  Object.entries({ second: 1, minute: 60, hour: 3_600, day: 86_400, week: 604_800, month: 2_592_000 }),
);

interface Slowness {
  step: Step;
  severity: FindingSeverity;
  activity: string;
}

export const waitWithoutTimeout: FlowRule = {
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

export const callWithoutTimeout: FlowRule = {
  id: "call-without-timeout",
  topic: "failure",
  severity: "note",
  title: "A call with no timeout",
  why: "One exchange ends after two minutes, but a call that is answered with 202 is polled with no limit of its own.",
  *find({ allActions }) {
    const [step, ...others] = allActions.filter((one) => mayBePolled(one) && !timeoutOf(one));
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" has no timeout.${andOthers(others)}`,
      mend: "In Settings, set Action timeout to two or three times the longest time that the call really takes.",
      paste: '"limit": { "timeout": "PT10M" }',
    };
  },
};

/** Whether the step may get HTTP 202 and then poll for its result. A read is assumed to be answered at once. */
function mayBePolled(step: Step): boolean {
  if (effectOf(step).kind === "read") return false;
  return (step.type === "Http" || step.type === "Workflow") && !hasOption(step, "DisableAsyncPattern");
}

export const loopWithoutLimit: FlowRule = {
  id: "loop-without-limit",
  topic: "failure",
  severity: "warning",
  title: "A loop with no real limit",
  why: "A Do until that never meets its condition spends requests until a limit stops it, and then counts as succeeded.",
  *find(flow) {
    for (const step of flow.allActions.filter(({ type }) => type === "Until")) {
      const violation = loopViolation(step, flow);
      if (violation) yield { step, ...violation };
    }
  },
};

function loopViolation(loop: Step, flow: Flow): RuleViolation | undefined {
  if (!canEnd(loop, flow)) {
    return {
      message: `Nothing in "${loop.name}" changes what its condition reads, so it runs once or up to its limit.`,
      mend: "Inside the loop, read again or set the value that the condition tests.",
    };
  }
  if (hasLooseLimits(loop)) {
    return {
      message: `Neither the count nor the timeout of "${loop.name}" would stop it in good time.`,
      mend: "Set Count and Timeout to two or three times what the loop really needs.",
      paste: SUGGESTED_LIMIT,
    };
  }
  if (!hasDefaultLimits(loop) || !withAllIn(loop).some(takesTime)) return undefined;
  if (hasOption(loop, "FailWhenLimitsReached") || isCheckedAfter(loop, flow)) return undefined;
  return {
    severity: "note",
    message: `"${loop.name}" has the default limits of 60 passes and one hour, and the flow goes on as if it had finished.`,
    mend: "Choose Count and Timeout for this loop. After it, test its condition again and fail if it does not hold.",
    paste: SUGGESTED_LIMIT,
  };
}

function canEnd(loop: Step, flow: Flow): boolean {
  const readsClock = callsIn(templatesOf(loop), "utcnow", "getpasttime", "getfuturetime", "rand").length > 0;
  // Actions that run in parallel with the loop can also change a variable that its condition reads.
  const inParallel = leafActionsIn(flow) & ~endedBefore(loop) & ~begunAfter(loop);
  return readsClock || overlap(sourcesOf(loop, flow), stepAndNested(loop) | inParallel);
}

function takesTime(step: Step): boolean {
  return step.type === "Wait" || callsAnotherSystem(step);
}

const leafActionsIn = memoised(({ allActions }: Flow) =>
  setOf(allActions.filter(({ branches }) => branches.length === 0)),
);

function hasLooseLimits(loop: Step): boolean {
  const timeout = timeoutOf(loop);
  if (valueAt(loop.json, "limit", "count") === undefined && timeout === undefined) return true;
  const isLong = timeout === undefined || (readDuration(timeout) ?? 0) >= DAY_MS || /^P\d+[WMY]/i.test(timeout);
  return isLong && (countAt(loop.json, "limit", "count") ?? 0) >= MANY_PASSES;
}

function hasDefaultLimits(loop: Step): boolean {
  return countAt(loop.json, "limit", "count") === 60 && timeoutOf(loop)?.toUpperCase() === "PT1H";
}

function isCheckedAfter(loop: Step, flow: Flow): boolean {
  const tested = sourcesOf(loop, flow);
  return [loop, ...containersOf(loop)].some(({ successors }) =>
    successors.some((later) => overlap(tested, testedFrom(later, flow))),
  );
}

/**
 * The actions whose results some Condition tests, counting the Conditions in the given step and in the siblings that
 * run after it.
 */
const testedFrom = unionOverReachable<Step, [Flow]>(
  ({ successors }: Step) => successors,
  (step, flow: Flow) => unionOf(withAllIn(step).flatMap((one) => (one.type === "If" ? sourcesOf(one, flow) : []))),
);

export const slowBeforeResponse: FlowRule = {
  id: "slow-before-response",
  topic: "failure",
  severity: "error",
  title: "Slow work before the Response",
  why: "The caller gives up after two minutes while the run goes on. If it tries again, the work is done twice.",
  *find({ allActions }) {
    const replies = allActions.filter(({ type }) => type === "Response");
    if (replies.some((reply) => hasOption(reply, "Asynchronous"))) return;
    const normalReplies = setOf(replies.filter((reply) => !isOnFailurePath(reply)));
    const unconditionalReplies = setOf(replies.filter((reply) => !isConditional(reply)));
    const slow = allActions
      .flatMap((step) => slownessOf(step) ?? [])
      .filter(
        ({ step }) => overlap(normalReplies, begunAfter(step)) && !overlap(unconditionalReplies, endedBefore(step)),
      );
    const [worst] = SEVERITIES.flatMap((severity) => slow.filter((one) => one.severity === severity));
    if (!worst) return;
    yield {
      step: worst.step,
      severity: worst.severity,
      message: `"${worst.step.name}" ${worst.activity} before the caller gets its answer.`,
      mend: "Answer first, with status 202, and do the work after. Or turn on Asynchronous response in the Settings of the Response.",
      paste: '"operationOptions": "Asynchronous"',
    };
  },
};

function slownessOf(step: Step): Slowness | undefined {
  const severity = isConditional(step) ? "warning" : "error";
  if (awaitsCallback(step))
    return { step, severity: step.operation ? severity : "warning", activity: "waits for an answer" };
  if (secondsOf(step) >= CALLER_WAITS_SECONDS) return { step, severity, activity: "waits for two minutes or more" };
  if (step.type !== "Until" && step.type !== "Foreach") return undefined;
  const inside = withAllIn(step);
  if (inside.some(({ type }) => type === "Wait")) return { step, severity: "warning", activity: "waits on each pass" };
  const callsOut = inside.some(callsAnotherSystem);
  return callsOut ? { step, severity: "note", activity: "calls another system on each pass" } : undefined;
}

function secondsOf({ type, inputs }: Step): number {
  const unit = SECONDS_IN.get(textAt(inputs, "interval", "unit")?.toLowerCase() ?? "") ?? 0;
  return type === "Wait" ? unit * (countAt(inputs, "interval", "count") ?? 0) : 0;
}

function isConditional(step: Step): boolean {
  return isOnFailurePath(step) || containersOf(step).some(({ type }) => type === "If" || type === "Switch");
}
