// What the undisturbed run allows a drill to claim.

import { effectOf } from "../../wdl/connectors/effects.ts";
import { withChildFlows } from "../../wdl/definitions/family.ts";
import { unretriedEffectsOf } from "../check/rules/duplicates/retries.ts";
import { selfTrigger } from "../check/rules/loops/self-trigger.ts";
import { handlesFailure } from "./judge.ts";
import { MAX_PLAY_STEPS } from "./play/play.ts";
import type { Played } from "./play/script.ts";
import type { Setting } from "./scenarios/trial.ts";

const MAX_NAMES = 3;
const FIX = "Give a sample event that takes the flow to its effects.";

/** Why no scenario can be played, if none can. */
export function obstacleIn({ baseline, stage }: Setting): string | undefined {
  if (baseline.isCutShort) return `The undisturbed run took more than ${MAX_PLAY_STEPS.toLocaleString("en-US")} steps.`;
  if (baseline.deeds.length > 0) return undefined;
  if (baseline.runs.length === 0) return `The trigger started no run for the event. ${FIX}`;
  const failure = failureIn(baseline);
  if (failure) return `The undisturbed run ${failure} before any effect. ${FIX}`;
  const steps = withChildFlows(stage.flow, stage.flows).flatMap(({ allActions }) => allActions);
  const hasEffects = steps.some((step) => !["none", "read"].includes(effectOf(step).kind));
  return hasEffects ? `The undisturbed run reached no effect. ${FIX}` : "The flow has no effect to count.";
}

/** Why a scenario that finds no harm is not safe for all that. */
export function reservationIn(setting: Setting): string | undefined {
  const failure = failureIn(setting.baseline);
  if (failure) return `But the undisturbed run ${failure}. ${FIX}`;
  const unreached = unreachedIn(setting);
  if (unreached.length === 0 || setting.baseline.deeds.some(({ isAddition }) => isAddition)) return undefined;
  return `But no run reached ${listed(unreached)}. ${FIX}`;
}

/** Why echoes that do no harm are not safe for all that: a write that may start its own flow was never made. */
export function untriedLoopIn({ stage, baseline }: Setting): string | undefined {
  const actions = baseline.runs.flatMap(({ result }) => result.actions);
  const reached = new Set(actions.filter(({ status }) => status !== "Skipped").map(({ step }) => step));
  const untried = [...selfTrigger.find(stage.flow, stage.flows)].flatMap(({ step }) =>
    step && !reached.has(step) ? [step.name] : [],
  );
  if (untried.length === 0) return undefined;
  return `But no run reached ${listed([...new Set(untried)])}, which may start the flow again. ${FIX}`;
}

export function notesOnChildren({ stage }: Setting): string[] {
  const [, ...children] = withChildFlows(stage.flow, stage.flows).map(({ name }) => name);
  return children.length > 0 ? [`Its child flows are drilled as a part of it: ${listed(children)}.`] : [];
}

export function notesOnSafety(setting: Setting): string[] {
  const unreached = unreachedIn(setting);
  const { flow, flows } = setting.stage;
  const unkeyed = withChildFlows(flow, flows)
    .flatMap(unretriedEffectsOf)
    .map(({ name }) => name);
  return [
    unreached.length > 0 && `The event does not lead to ${listed(unreached)}, so that was not drilled.`,
    unkeyed.length > 0 &&
      `Retry policy None does not make ${listed(unkeyed)} once-only. The cloud may repeat a step by itself, which is not played: only a key that the receiver honours stops that.`,
  ].filter((note) => typeof note === "string");
}

/** A made-up reply is the same each time, so a guard that asks such a system cannot work in a drill. */
export function notesOnHarm({ calls }: Played): string[] {
  const asked = calls.filter(({ step, isMadeUp }) => isMadeUp && effectOf(step).kind === "read");
  const names = [...new Set(asked.map(({ step }) => step.name))];
  return names.length > 0
    ? [`The replies to ${listed(names)} were made up. A guard that rests on them is not seen.`]
    : [];
}

function failureIn({ runs }: Played): string | undefined {
  const run = runs.find(({ result }) => result.status === "Failed" || result.status === "TimedOut")?.result;
  const culprit = run?.actions.find(({ status, step }) => status === "Failed" && step.branches.length === 0);
  return run && (culprit ? `failed at "${culprit.step.name}"` : "failed");
}

/** The actions with a visible effect that did not run, but for those that handle a failure. */
function unreachedIn({ stage, baseline }: Setting): string[] {
  const reached = new Set(baseline.calls.map(({ step }) => step));
  return withChildFlows(stage.flow, stage.flows)
    .flatMap(({ allActions }) => allActions)
    .filter((step) => effectOf(step).kind === "visible" && !reached.has(step) && !handlesFailure(step))
    .map(({ name }) => name);
}

function listed(names: string[]): string {
  const shown = names.slice(0, MAX_NAMES).map((name) => `"${name}"`);
  if (names.length > MAX_NAMES) shown.push(`${names.length - MAX_NAMES} more`);
  return new Intl.ListFormat("en-GB").format(shown);
}
