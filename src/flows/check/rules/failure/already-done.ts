import { remembered } from "../../../../core/remembered.ts";
import { readersOf } from "../../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { containersOf } from "../../../../wdl/definitions/order.ts";
import { findIn, overlap, setOf } from "../../../../wdl/definitions/step-sets.ts";
import { textAt } from "../../../../wdl/definitions/values.ts";
import type { Fault, Rule } from "../../rule.ts";
import { isClaim, keptFrom } from "../duplicates/claim-tests.ts";
import { keyOf } from "../duplicates/keys.ts";
import { conditionsIn, handlersOf, isOnFailurePath, namesDuplicateError, pathsFrom } from "./catches.ts";

export const doneOrFailed: Rule = {
  id: "done-or-failed",
  topic: "failure",
  severity: "warning",
  title: 'Cannot tell "already done" from failed',
  why: "Either each harmless duplicate raises an alarm, or an outage passes for a duplicate and the work is lost.",
  *find(flow) {
    for (const step of flow.allActions) {
      if (isClaim(step)) yield* failsWhenDone(step, flow);
      else if (keyOf(step, flow)?.kind === "column") yield* catchesAllAlike(step, flow);
    }
  },
};

function* catchesAllAlike(create: Step, flow: Flow): Iterable<Fault> {
  const handlers = handlersOf(create);
  const [step] = handlers;
  if (!step || namesDuplicateError(handlers, flow)) return;
  const conditions = pathsFrom(handlers) & conditionsIn(flow);
  if ([create, ...containersOf(create)].some((failing) => overlap(conditions, readersOf(failing, flow)))) return;
  yield {
    step,
    message: `"${step.name}" does the same whether "${create.name}" found its key taken or failed for another reason.`,
    mend: "Begin the catch with a Condition on the error. End as Succeeded for a duplicate, else as Failed. Dataverse answers a duplicate with 412.",
    paste: `@equals(outputs('${create.name.replaceAll("'", "''")}')?['statusCode'], 412)`,
  };
}

function* failsWhenDone(claim: Step, flow: Flow): Iterable<Fault> {
  const step = findIn(failingEndsOf(flow) & keptFrom(claim, "claimed", flow) & ~keptFrom(claim, "done", flow), flow);
  if (!step) return;
  yield {
    step,
    message: `"${step.name}" fails the run when "${claim.name}" answers done, though nothing has gone wrong.`,
    mend: "Switch on the claim's Status, and end as Succeeded for done.",
  };
}

/** But for those that follow a failure. */
const failingEndsOf = remembered(({ allActions }: Flow) =>
  setOf(
    allActions.filter((end) => textAt(end.inputs, "runStatus")?.toLowerCase() === "failed" && !isOnFailurePath(end)),
  ),
);
