import { remembered } from "../../../../core/remembered.ts";
import { readDuration } from "../../../../core/settings.ts";
import { effectOf } from "../../../../wdl/connectors/effects.ts";
import { countAt, hasOption, timeoutOf } from "../../../../wdl/definitions/behaviour.ts";
import { sourcesOf, withAllIn } from "../../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { allIn, begunAfter, containersOf, endedBefore } from "../../../../wdl/definitions/order.ts";
import { gathered, overlap, setOf, unionOf } from "../../../../wdl/definitions/step-sets.ts";
import { callsIn, templatesOf } from "../../../../wdl/definitions/templates.ts";
import { valueAt } from "../../../../wdl/definitions/values.ts";
import type { Fault, Rule } from "../../rule.ts";

const MANY_PASSES = 1_000;
const LONG_MS = 24 * 60 * 60 * 1_000;
const LIMIT = '"limit": { "count": 20, "timeout": "PT10M" }';

export const loopWithoutLimit: Rule = {
  id: "loop-without-limit",
  topic: "failure",
  severity: "warning",
  title: "A loop with no real limit",
  why: "A Do until that never meets its condition spends requests until a limit stops it, and then counts as succeeded.",
  *find(flow) {
    for (const step of flow.allActions.filter(({ type }) => type === "Until")) {
      const fault = faultOf(step, flow);
      if (fault) yield { step, ...fault };
    }
  },
};

function faultOf(loop: Step, flow: Flow): Fault | undefined {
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
      paste: LIMIT,
    };
  }
  if (!hasDefaultLimits(loop) || !withAllIn(loop).some(takesTime)) return undefined;
  if (hasOption(loop, "FailWhenLimitsReached") || isCheckedAfter(loop, flow)) return undefined;
  return {
    severity: "note",
    message: `"${loop.name}" has the default limits of 60 passes and one hour, and the flow goes on as if it had finished.`,
    mend: "Choose Count and Timeout for this loop. After it, test its condition again and fail if it does not hold.",
    paste: LIMIT,
  };
}

function canEnd(loop: Step, flow: Flow): boolean {
  const readsClock = callsIn(templatesOf(loop), "utcnow", "getpasttime", "getfuturetime", "rand").length > 0;
  // A parallel branch can change a variable too.
  const beside = plainActionsIn(flow) & ~endedBefore(loop) & ~begunAfter(loop);
  return readsClock || overlap(sourcesOf(loop, flow), allIn(loop) | beside);
}

function takesTime(step: Step): boolean {
  return step.type === "Wait" || effectOf(step).kind !== "none";
}

const plainActionsIn = remembered(({ allActions }: Flow) =>
  setOf(allActions.filter(({ branches }) => branches.length === 0)),
);

function hasLooseLimits(loop: Step): boolean {
  const timeout = timeoutOf(loop);
  if (valueAt(loop.json, "limit", "count") === undefined && timeout === undefined) return true;
  const isLong = timeout === undefined || (readDuration(timeout) ?? 0) >= LONG_MS || /^P\d+[WMY]/i.test(timeout);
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

/** The sources of the conditions in a step and in the siblings after it. */
const testedFrom = gathered<Step, [Flow]>(
  ({ successors }: Step) => successors,
  (step, flow: Flow) => unionOf(withAllIn(step).flatMap((one) => (one.type === "If" ? sourcesOf(one, flow) : []))),
);
