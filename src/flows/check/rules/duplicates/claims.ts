import { remembered } from "../../../../core/remembered.ts";
import { onceflowOperationOf } from "../../../../wdl/connectors/onceflow.ts";
import { startersOf, withChildFlows } from "../../../../wdl/definitions/family.ts";
import { decidersOf, readersOf } from "../../../../wdl/definitions/lineage.ts";
import type { Flow } from "../../../../wdl/definitions/model.ts";
import { begunAfter } from "../../../../wdl/definitions/order.ts";
import { findIn, has, overlap, setOf } from "../../../../wdl/definitions/step-sets.ts";
import type { Rule } from "../../rule.ts";
import { isOnFailurePath } from "../failure/catches.ts";
import { isClaim, keptFrom, LOST } from "./claim-tests.ts";
import { unguardedEffectsOf } from "./guards.ts";

export const claimNotTested: Rule = {
  id: "claim-not-tested",
  topic: "duplicates",
  severity: "error",
  title: "A claim that stops nothing",
  why: "A claim succeeds for every run. Only its status tells the winner from the others, so all of them go on.",
  *find(flow, group) {
    const claims = flow.allActions.filter(isClaim);
    if (claims.length === 0) return;
    const effects = setOf(unguardedEffectsOf(flow, group).filter((one) => !isOnFailurePath(one)));
    const containers = setOf(flow.allActions.filter(({ branches }) => branches.length > 0));
    for (const claim of claims) {
      const effect = findIn(effects & begunAfter(claim) & ~keptFrom(claim, "claimed", flow), flow);
      if (!effect) continue;
      const answers = LOST.filter((answer) => !has(keptFrom(claim, answer, flow), effect));
      const readers = readersOf(claim, flow);
      const isTestedElsewhere = !overlap(readers, decidersOf(effect)) && overlap(readers, containers);
      yield {
        step: claim,
        severity: isTestedElsewhere ? "warning" : "error",
        message: `"${effect.name}" also runs when "${claim.name}" answers ${answers.join(" or ")}.`,
        mend: `Put "${effect.name}" in the True branch of a Condition on the claim's Status.`,
        paste: `@equals(body('${claim.name.replaceAll("'", "''")}')?['status'], 'claimed')`,
      };
    }
  },
};

export const claimNotCompleted: Rule = {
  id: "claim-not-completed",
  topic: "duplicates",
  severity: "warning",
  title: "A claim that is never completed",
  why: "Finished work then looks like interrupted work: the claim expires to outcome-unknown and waits for a person.",
  *find(flow, group) {
    const claim = flow.allActions.find(isClaim);
    // A child flow that hands the status back leaves the rest to its caller.
    if (!claim || startersOf(flow, group).length > 0 || withChildFlows(flow, group).some(completesEffect)) return;
    yield {
      step: claim,
      message: `Nothing tells the ledger that the work claimed by "${claim.name}" is done.`,
      mend: 'After the effect, add "Complete an effect" with the same Effect, Key and Owner.',
    };
  },
};

const completesEffect = remembered(({ allActions }: Flow) =>
  allActions.some((step) => onceflowOperationOf(step) === "CompleteEffect"),
);
