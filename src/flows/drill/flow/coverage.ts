// How much of a flow the sample event reaches, and so how far a drill's verdict on the flow can be trusted.
import { formatNumber } from "../../../core/text.ts";
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { withChildFlows } from "../../../wdl/definitions/child-flows.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { unretriedEffectsOf } from "../../check/rules/keys.ts";
import { selfTrigger } from "../../check/rules/self-trigger.ts";
import { handlesFailure } from "./anomalies.ts";
import { MAX_PLAY_STEPS } from "./play.ts";
import type { FlowBaseline, FlowPlay, FlowSetup } from "./script.ts";

const MAX_NAMES = 3;
const SAMPLE_FIX = "Give a sample event that takes the flow to its effects.";

/** Why no scenario could prove anything, if the undisturbed play had no effect to count. */
export function whyNothingCanBeProved({ setup, played }: FlowBaseline): string | undefined {
  if (played.isCutShort) return `The undisturbed run took more than ${formatNumber(MAX_PLAY_STEPS)} steps.`;
  if (played.effects.length > 0) return undefined;
  if (played.runs.length === 0) return `The trigger started no run for the event. ${SAMPLE_FIX}`;
  const failure = failureIn(played);
  if (failure) return `The undisturbed run ${failure} before any effect. ${SAMPLE_FIX}`;
  const hasEffects = actionsOf(setup).some((action) => !["none", "read"].includes(effectOf(action).kind));
  return hasEffects ? `The undisturbed run reached no effect. ${SAMPLE_FIX}` : "The flow has no effect to count.";
}

/** Why a scenario is inconclusive even if it does no harm: the undisturbed run failed, or missed the main effects. */
export function coverageGapIn(baseline: FlowBaseline): string | undefined {
  const failure = failureIn(baseline.played);
  if (failure) return `But the undisturbed run ${failure}. ${SAMPLE_FIX}`;
  const unreached = unreachedIn(baseline);
  if (unreached.length === 0 || baseline.played.effects.some(({ isAddition }) => isAddition)) return undefined;
  return `But no run reached ${quotedList(unreached)}. ${SAMPLE_FIX}`;
}

/** Why the echo scenario is inconclusive even without harm: a write that may start its own flow was never made. */
export function untriedLoopIn({ setup, played }: FlowBaseline): string | undefined {
  const actions = played.runs.flatMap(({ result }) => result.actions);
  const reached = new Set(actions.filter(({ status }) => status !== "Skipped").map(({ step }) => step));
  const untried = [...selfTrigger.find(setup.flow, setup.flows)].flatMap(({ step }) =>
    step && !reached.has(step) ? [step.name] : [],
  );
  if (untried.length === 0) return undefined;
  return `But no run reached ${quotedList([...new Set(untried)])}, which may start the flow again. ${SAMPLE_FIX}`;
}

export function notesOnChildren({ flow, flows }: FlowSetup): string[] {
  const [, ...children] = withChildFlows(flow, flows).map(({ name }) => name);
  return children.length > 0 ? [`Its child flows are drilled as a part of it: ${quotedList(children)}.`] : [];
}

/** Notes for the report on what a safe verdict does not cover. */
export function notesOnSafety(baseline: FlowBaseline): string[] {
  const unreached = unreachedIn(baseline);
  const { flow, flows } = baseline.setup;
  const unretried = withChildFlows(flow, flows)
    .flatMap(unretriedEffectsOf)
    .map(({ name }) => name);
  return [
    unreached.length > 0 && `The event does not lead to ${quotedList(unreached)}, so that was not drilled.`,
    unretried.length > 0 &&
      `Retry policy None does not make ${quotedList(unretried)} once-only. The cloud may repeat a step by itself, which is not played: only a key that the receiver honours stops that.`,
  ].filter((note) => typeof note === "string");
}

/**
 * A note on why an unsafe verdict may be wrong. A read of a system that is not simulated always gets the same made-up
 * reply, so a guard that reads whether the work is done never sees that it is.
 */
export function notesOnHarm({ calls }: FlowPlay): string[] {
  const reads = calls.filter(({ action, hasMadeUpReply }) => hasMadeUpReply && effectOf(action).kind === "read");
  const names = [...new Set(reads.map(({ action }) => action.name))];
  return names.length > 0
    ? [`The replies to ${quotedList(names)} were made up. A guard that rests on them is not seen.`]
    : [];
}

function failureIn({ runs }: FlowPlay): string | undefined {
  const run = runs.find(({ result }) => result.status === "Failed" || result.status === "TimedOut")?.result;
  const failed = run?.actions.find(({ status, step }) => status === "Failed" && step.branches.length === 0);
  return run && (failed ? `failed at "${failed.step.name}"` : "failed");
}

/** The names of the actions that have a visible effect and did not run. Failure handlers are not expected to run. */
function unreachedIn({ setup, played }: FlowBaseline): string[] {
  const reached = new Set(played.calls.map(({ action }) => action));
  return actionsOf(setup)
    .filter((action) => effectOf(action).kind === "visible" && !reached.has(action) && !handlesFailure(action))
    .map(({ name }) => name);
}

function actionsOf({ flow, flows }: FlowSetup): Step[] {
  return withChildFlows(flow, flows).flatMap(({ allActions }) => allActions);
}

function quotedList(names: string[]): string {
  const shown = names.slice(0, MAX_NAMES).map((name) => `"${name}"`);
  if (names.length > MAX_NAMES) shown.push(`${names.length - MAX_NAMES} more`);
  return new Intl.ListFormat("en-GB").format(shown);
}
