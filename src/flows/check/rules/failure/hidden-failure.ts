import { effectOf } from "../../../../wdl/connectors/effects.ts";
import { onceflowField, onceflowOperationOf } from "../../../../wdl/connectors/onceflow.ts";
import { countAt } from "../../../../wdl/definitions/behaviour.ts";
import { decisiveSourcesOf, sourcesOf, withAllIn } from "../../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { containersOf, isForeach } from "../../../../wdl/definitions/order.ts";
import { anyReached } from "../../../../wdl/definitions/reach.ts";
import { only, overlap, setOf, unionOf } from "../../../../wdl/definitions/step-sets.ts";
import { textAt } from "../../../../wdl/definitions/values.ts";
import type { Rule } from "../../rule.ts";
import { isCatch, linksTo, pathsFrom } from "./catches.ts";

export const catchHidesFailure: Rule = {
  id: "catch-hides-failure",
  topic: "failure",
  severity: "warning",
  title: "A catch that hides the failure",
  why: "Once a catch has succeeded, so has the run. History, alerts and the caller all take the work for done.",
  *find(flow) {
    const reports = flow.allActions.filter((step) => reportsFailure(step, flow));
    const reporting = setOf(reports);
    // A catch may also leave a value, which a later reply carries or a later Terminate depends on.
    const told = unionOf(reports.flatMap((end) => [sourcesOf(end, flow), decisiveSourcesOf(end, flow)]));
    for (const failed of flow.allActions.filter((one) => isWork(one) && !isCatch(one))) {
      const handlers = failed.successors.filter((next) => runsAfter(next, failed, "Failed"));
      const step = handlers.find((handler) => isCatch(handler) || failed.type === "Scope");
      if (!step || stillFails(failed)) continue;
      const path = pathsFrom(handlers);
      if (overlap(path, reporting) || overlap(path | only(failed), told)) continue;
      const handling = handlers.flatMap(withAllIn);
      const goesOn = containersOf(failed).some(isForeach);
      yield {
        step,
        // A loop is often meant to go on with its other items, and a catch may do the work another way.
        severity: goesOn || (failed.type !== "Scope" && handling.some(isWork)) ? "note" : "warning",
        message: `When "${failed.name}" fails, "${step.name}" runs, and neither a Terminate nor a failure reply follows.`,
        mend: goesOn
          ? "Note the failure in a variable. After the loop, test it and end with Terminate as Failed."
          : "End the catch with Terminate, with Status set to Failed, or with a Response whose status code is 500.",
        paste: '{ "type": "Terminate", "inputs": { "runStatus": "Failed" } }',
      };
    }
  },
};

/** A failed read is often only the answer "not there", and a failure in a Do until is tried again. */
function isWork(step: Step): boolean {
  if (containersOf(step).some(({ type }) => type === "Until")) return false;
  const kinds = withAllIn(step).map((inner) => effectOf(inner).kind);
  return step.type === "Scope" || kinds.some((kind) => kind !== "none" && kind !== "read");
}

/** A list of actions fails if one of its branches ends in the failure, with only skipped actions after it. */
function stillFails(failed: Step): boolean {
  return failed.successors.length === 0 || skippedAfter(failed, "Failed").some((next) => isSkippedToAnEnd(next));
}

const isSkippedToAnEnd = anyReached(
  (step: Step) => skippedAfter(step, "Skipped"),
  ({ successors }) => successors.length === 0,
);

/** An action that waits for a timeout is part of the catch, and not the work that would have followed. */
function skippedAfter(step: Step, status: "Failed" | "Skipped"): Step[] {
  return step.successors.filter((next) => !runsAfter(next, step, status) && !isCatch(next));
}

function reportsFailure(step: Step, flow: Flow): boolean {
  if (step.type === "Terminate") return textAt(step.inputs, "runStatus")?.toLowerCase() !== "succeeded";
  if (step.type === "Response") return isFailureReply(step, flow);
  const ours = onceflowOperationOf(step);
  if (ours === "ReportOutcome") return onceflowField(step, "status") !== "succeeded";
  return /abandon|dead-?letter/i.test(ours ?? step.operation?.id ?? "");
}

/** A reply to an app or a parent flow always has status 200, and tells of failure in its body. */
function isFailureReply(reply: Step, { triggers }: Flow): boolean {
  const isHttp = [reply, ...triggers].every(({ json }) => /^http$/i.test(textAt(json, "kind") ?? "Http"));
  return !isHttp || (countAt(reply.inputs, "statusCode") ?? 500) >= 400;
}

function runsAfter(next: Step, earlier: Step, status: "Failed" | "Skipped"): boolean {
  return linksTo(earlier, next).some(({ statuses }) => statuses.includes(status));
}
