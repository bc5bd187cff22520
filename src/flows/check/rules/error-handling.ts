// Rules for failures that go unnoticed: catches that are missing or hide the failure, and Service Bus messages or
// Onceflow jobs that are completed before their work is done.
import { memoised } from "../../../core/collections.ts";
import { effectOf, isBookkeeping } from "../../../wdl/connectors/effects.ts";
import { onceflowField, onceflowOperationOf } from "../../../wdl/connectors/requests.ts";
import { anyReached } from "../../../wdl/definitions/graph.ts";
import { decisiveSourcesOf, readersOf, sourcesOf, withAllIn } from "../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { begunAfter, containersOf, endedBefore, isForeach } from "../../../wdl/definitions/order.ts";
import { findIn, NO_STEPS, overlap, setOf, setOfOne, unionOf } from "../../../wdl/definitions/step-sets.ts";
import { countAt } from "../../../wdl/definitions/step-settings.ts";
import { literal } from "../../../wdl/definitions/templates.ts";
import {
  actionsFrom,
  catches,
  conditionsIn,
  handlersOf,
  isCatch,
  isOnFailurePath,
  linksTo,
  testsForDuplicateError,
} from "../analysis/catches.ts";
import { isClaim, skippedOn } from "../analysis/claims.ts";
import { keyOf } from "../analysis/keys.ts";
import { callsAnotherSystem, changesAnotherSystem, kindOf, runStatusOf } from "../analysis/steps.ts";
import { andOthers, type FlowRule, type RuleViolation } from "../rule.ts";

const AUTO_COMPLETES = /^GetMessages?From(?:Queue|Topic)$|\/head$|^receive(?:Queue|Topic)Messages$/i;
const COMPLETES = /^complete|\/complete$/i;

export const noErrorPath: FlowRule = {
  id: "no-error-path",
  topic: "failure",
  severity: "note",
  title: "No error path",
  why: "A failed run stops half-way and leaves only a line in the run history. Nobody is handed the item.",
  *find({ allActions }) {
    if (!allActions.some(callsAnotherSystem) || allActions.some(({ runAfter }) => runAfter.some(catches))) return;
    yield {
      message: "The flow calls other systems, and nothing runs if one of those calls fails or times out.",
      mend: 'Put the work in a Scope named Try. After it add a Scope with Run after set to "Has failed" and "Has timed out", which records the item and ends with Terminate as Failed.',
      paste: '"runAfter": { "Try": ["Failed", "TimedOut"] }',
    };
  },
};

export const catchMissesTimeout: FlowRule = {
  id: "catch-misses-timeout",
  topic: "failure",
  severity: "note",
  title: "A catch that a timeout passes by",
  why: "An action that times out has not failed, so a catch for failures alone is skipped.",
  *find({ allActions }) {
    const dependencies = allActions.flatMap(({ runAfter }) => runAfter);
    const covered = new Set(
      dependencies.filter(({ statuses }) => statuses.includes("TimedOut")).map(({ step }) => step),
    );
    const missesTimeout = ({ runAfter }: Step) =>
      runAfter.some(
        (one) => catches(one) && one.step && !covered.has(one.step) && withAllIn(one.step).some(callsAnotherSystem),
      );
    const [step, ...others] = allActions.filter((one) => isCatch(one) && !expectsOneError(one) && missesTimeout(one));
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" runs after a failure, but not after a timeout.${andOthers(others)}`,
      mend: 'Under Run after, tick "Has timed out" as well.',
      paste: '["Failed", "TimedOut"]',
    };
  },
};

/**
 * Whether the catch seems meant for one particular error, such as "not found". Its author then wants a timeout to fail
 * the run.
 */
function expectsOneError(handler: Step): boolean {
  const isEmpty = handler.type === "Scope" && withAllIn(handler).length === 1;
  const followsRead = handler.runAfter.every(({ step }) => step && effectOf(step).kind === "read");
  return handler.type === "If" || isEmpty || followsRead;
}

export const catchHidesFailure: FlowRule = {
  id: "catch-hides-failure",
  topic: "failure",
  severity: "warning",
  title: "A catch that hides the failure",
  why: "Once a catch has succeeded, so has the run. History, alerts and the caller all take the work for done.",
  *find(flow) {
    const reports = flow.allActions.filter((step) => reportsFailure(step, flow));
    const reporting = setOf(reports);
    // A catch also reports the failure indirectly, if one of the `reports` actions uses a value that the catch sets, or
    // runs depending on it.
    const reportSources = unionOf(reports.flatMap((end) => [sourcesOf(end, flow), decisiveSourcesOf(end, flow)]));
    for (const failed of flow.allActions.filter((one) => failureMatters(one) && !isCatch(one))) {
      const handlers = failed.successors.filter((next) => runsAfter(next, failed, "Failed"));
      const step = handlers.find((handler) => isCatch(handler) || failed.type === "Scope");
      if (!step || stillFails(failed)) continue;
      const path = actionsFrom(handlers);
      if (overlap(path, reporting) || overlap(path | setOfOne(failed), reportSources)) continue;
      const handling = handlers.flatMap(withAllIn);
      const isInLoop = containersOf(failed).some(isForeach);
      yield {
        step,
        // Only a note where hiding may be intended: a loop goes on with its other items, or the catch does the work in
        // another way.
        severity: isInLoop || (failed.type !== "Scope" && handling.some(failureMatters)) ? "note" : "warning",
        message: `When "${failed.name}" fails, "${step.name}" runs, and neither a Terminate nor a failure reply follows.`,
        mend: isInLoop
          ? "Note the failure in a variable. After the loop, test it and end with Terminate as Failed."
          : "End the catch with Terminate, with Status set to Failed, or with a Response whose status code is 500.",
        paste: '{ "type": "Terminate", "inputs": { "runStatus": "Failed" } }',
      };
    }
  },
};

/**
 * Whether a failure of the step should be reported. A failed read often just means "not found", and a "Do until" loop
 * tries a failed step again.
 */
function failureMatters(step: Step): boolean {
  if (containersOf(step).some(({ type }) => type === "Until")) return false;
  return step.type === "Scope" || withAllIn(step).some(changesAnotherSystem);
}

/**
 * Whether the step's failure fails its scope or run despite a catch. It does if some chain of successors is skipped all
 * the way to its end.
 */
function stillFails(failed: Step): boolean {
  return failed.successors.length === 0 || skippedAfter(failed, "Failed").some((next) => isSkippedToAnEnd(next));
}

const isSkippedToAnEnd = anyReached(
  (step: Step) => skippedAfter(step, "Skipped"),
  ({ successors }) => successors.length === 0,
);

/**
 * The successors that are skipped when the step ends with `status`. A catch that runs only after a timeout is skipped
 * too, but is left out because it is part of the error handling.
 */
function skippedAfter(step: Step, status: "Failed" | "Skipped"): Step[] {
  return step.successors.filter((next) => !runsAfter(next, step, status) && !isCatch(next));
}

function reportsFailure(step: Step, flow: Flow): boolean {
  if (step.type === "Terminate") return runStatusOf(step) !== "succeeded";
  if (step.type === "Response") return isFailureReply(step, flow);
  const onceflowOperation = onceflowOperationOf(step);
  if (onceflowOperation === "ReportOutcome") return onceflowField(step, "status") !== "succeeded";
  return /abandon|dead-?letter/i.test(onceflowOperation ?? step.operation?.id ?? "");
}

/**
 * Whether a Response action may report a failure. One to a Power App or a parent flow always may, since its status is
 * always 200 and only its body tells.
 */
function isFailureReply(reply: Step, { triggers }: Flow): boolean {
  const isHttp = [reply, ...triggers].every((step) => kindOf(step) === "http");
  return !isHttp || (countAt(reply.inputs, "statusCode") ?? 500) >= 400;
}

function runsAfter(next: Step, earlier: Step, status: "Failed" | "Skipped"): boolean {
  return linksTo(earlier, next).some(({ statuses }) => statuses.includes(status));
}

export const doneOrFailed: FlowRule = {
  id: "done-or-failed",
  topic: "failure",
  severity: "warning",
  title: 'Cannot tell "already done" from failed',
  why: "Either each harmless duplicate raises an alarm, or an outage passes for a duplicate and the work is lost.",
  *find(flow) {
    for (const step of flow.allActions) {
      if (isClaim(step)) yield* failsWhenDone(step, flow);
      else if (keyOf(step, flow)?.kind === "column") yield* handlesDuplicateLikeFailure(step, flow);
    }
  },
};

function* handlesDuplicateLikeFailure(create: Step, flow: Flow): Iterable<RuleViolation> {
  const handlers = handlersOf(create);
  const [step] = handlers;
  if (!step || testsForDuplicateError(handlers, flow)) return;
  const conditions = actionsFrom(handlers) & conditionsIn(flow);
  if ([create, ...containersOf(create)].some((failing) => overlap(conditions, readersOf(failing, flow)))) return;
  yield {
    step,
    message: `"${step.name}" does the same whether "${create.name}" found its key taken or failed for another reason.`,
    mend: "Begin the catch with a Condition on the error. End as Succeeded for a duplicate, else as Failed. Dataverse answers a duplicate with 412.",
    paste: `@equals(outputs(${literal(create.name).source})?['statusCode'], 412)`,
  };
}

function* failsWhenDone(claim: Step, flow: Flow): Iterable<RuleViolation> {
  const step = findIn(
    failingTerminatesOf(flow) & skippedOn(claim, "claimed", flow) & ~skippedOn(claim, "done", flow),
    flow,
  );
  if (!step) return;
  yield {
    step,
    message: `"${step.name}" fails the run when "${claim.name}" answers done, though nothing has gone wrong.`,
    mend: "Switch on the claim's Status, and end as Succeeded for done.",
  };
}

/** The Terminate actions that fail the run, except those in error handling. */
const failingTerminatesOf = memoised(({ allActions }: Flow) =>
  setOf(allActions.filter((end) => runStatusOf(end) === "failed" && !isOnFailurePath(end))),
);

export const completesBeforeWork: FlowRule = {
  id: "completes-before-work",
  topic: "failure",
  severity: "warning",
  title: "Completes the message before the work",
  why: "A completed message has left the queue. If the run then fails, it is neither delivered again nor dead-lettered.",
  *find(flow) {
    const { triggers, allActions } = flow;
    const work = setOf(allActions.filter(isWork));
    for (const step of triggers.filter((trigger) => work !== NO_STEPS && isServiceBus(trigger, AUTO_COMPLETES))) {
      yield {
        step,
        message: `"${step.name}" completes each message by itself, whatever becomes of the run.`,
        mend: 'Use the trigger marked "peek-lock". End with "Complete the message", and abandon it in the catch.',
      };
    }
    for (const step of allActions.filter((action) => completes(action) && !isOnFailurePath(action))) {
      const later = findIn(work & begunAfter(step), flow);
      if (!later || overlap(work, endedBefore(step))) continue;
      yield {
        step,
        message: `"${step.name}" completes the message before "${later.name}" has run.`,
        mend: `Move "${step.name}" after the work. If that takes longer than the lock lasts, renew the lock.`,
      };
    }
  },
};

function completes(step: Step): boolean {
  return isServiceBus(step, COMPLETES) || onceflowOperationOf(step) === "CompleteJob";
}

function isWork(step: Step): boolean {
  return changesAnotherSystem(step) && !isBookkeeping(step) && !isOnFailurePath(step);
}

function isServiceBus({ operation }: Step, id: RegExp): boolean {
  return operation?.connector.includes("servicebus") === true && id.test(operation.id);
}
