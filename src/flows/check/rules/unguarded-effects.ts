// Rules for effects that a second run repeats, because their guard is missing or does not work.
import { memoised } from "../../../core/collections.ts";
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { onceflowOperationOf } from "../../../wdl/connectors/requests.ts";
import { accessOf, type ConnectorTable, TableIndex, type TableVerb, tableKey } from "../../../wdl/connectors/tables.ts";
import { callersOf, childFlowOf, childFlowsOf, withChildFlows } from "../../../wdl/definitions/child-flows.ts";
import { byComponent } from "../../../wdl/definitions/graph.ts";
import {
  decidersOf,
  decisiveSourcesOf,
  isCondition,
  nearestDecider,
  nearestSourceOf,
  readersOf,
  sourcesOf,
  unionOverDeciders,
} from "../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { begunAfter, containersOf, isForeach } from "../../../wdl/definitions/order.ts";
import { findIn, has, NO_STEPS, overlap, setOf, unionOf } from "../../../wdl/definitions/step-sets.ts";
import { parallelLoopAround, runsOneAtATime } from "../../../wdl/definitions/step-settings.ts";
import { literal } from "../../../wdl/definitions/templates.ts";
import { isClaim, NOT_CLAIMED, skippedOn } from "../analysis/claims.ts";
import { isFedByOnceflow, unguardedEffectsOf, unguardedWorkOf } from "../analysis/effects.ts";
import { isControlTable, keyOf } from "../analysis/keys.ts";
import { isStartedByEvents } from "../analysis/steps.ts";
import { andOthers, type FlowRule } from "../rule.ts";

const CLAIM_FIRST =
  'Put Onceflow\'s "Claim an effect" first, with a key from the event, and go on only if its Status is claimed.';

export const unguardedEffect: FlowRule = {
  id: "unguarded-effect",
  topic: "duplicates",
  severity: "warning",
  title: "A visible effect with no key, upsert or claim",
  why: "Events arrive at least once. Each repeat or resubmitted run sends the e-mail or creates the row again.",
  *find(flow, group) {
    if (!isStartedByEvents(flow) || isFedByOnceflow(flow)) return;
    // A flow that lists a table before creating a row there is safe from a later repeat. The rule list-then-create
    // reports the race between simultaneous runs.
    const [step, ...others] = unguardedWorkOf(flow, group).filter((one) => !existenceCheckBefore(one, flow, group));
    if (!step) return;
    yield {
      step,
      message: `"${step.name}" ${effectOf(step).words}, and does so again if the event comes twice.${andOthers(others)}`,
      mend: `${CLAIM_FIRST} For a row, an upsert by an alternate key does as well.`,
    };
  },
};

export const upsertAsLock: FlowRule = {
  id: "upsert-as-lock",
  topic: "duplicates",
  severity: "warning",
  title: "An upsert used as a lock",
  why: "An upsert succeeds for the second run as for the first. It keeps the row single, but stops nothing after it.",
  *find(flow, group) {
    const upserts = flow.allActions.filter((one) => looksLikeLock(one, flow));
    if (upserts.length === 0) return;
    const effects = setOf(unguardedWorkOf(flow, group));
    for (const step of upserts) {
      const effect = findIn(effects & begunAfter(step), flow, (one) => !has(decisiveSourcesOf(one, flow), step));
      if (!effect) continue;
      yield {
        step,
        message: `"${step.name}" succeeds whether or not the row exists, so a duplicate goes on to "${effect.name}".`,
        mend: `Use "Add a new row", which the alternate key refuses the second time. Or: ${CLAIM_FIRST}`,
      };
    }
  },
};

/**
 * Whether the step is an upsert that seems meant as a lock. Dataverse's "Update a row" is always an upsert, so the step
 * must also use an alternate key, or have names that suggest a lock.
 */
function looksLikeLock(step: Step, flow: Flow): boolean {
  const access = accessOf(step, flow);
  if (access?.verb !== "upsert") return false;
  return keyOf(step, flow) !== undefined || (isControlTable(access.table.name) && /upsert|lock/i.test(step.name));
}

export const claimNotTested: FlowRule = {
  id: "claim-not-tested",
  topic: "duplicates",
  severity: "error",
  title: "A claim that stops nothing",
  why: "A claim succeeds for every run. Only its status tells the winner from the others, so all of them go on.",
  *find(flow, group) {
    const claims = flow.allActions.filter(isClaim);
    if (claims.length === 0) return;
    const effects = setOf(unguardedWorkOf(flow, group));
    const containers = setOf(flow.allActions.filter(({ branches }) => branches.length > 0));
    for (const claim of claims) {
      const effect = findIn(effects & begunAfter(claim) & ~skippedOn(claim, "claimed", flow), flow);
      if (!effect) continue;
      const statuses = NOT_CLAIMED.filter((status) => !has(skippedOn(claim, status, flow), effect));
      const readers = readersOf(claim, flow);
      const isTestedElsewhere = !overlap(readers, decidersOf(effect)) && overlap(readers, containers);
      yield {
        step: claim,
        severity: isTestedElsewhere ? "warning" : "error",
        message: `"${effect.name}" also runs when "${claim.name}" answers ${statuses.join(" or ")}.`,
        mend: `Put "${effect.name}" in the True branch of a Condition on the claim's Status.`,
        paste: `@equals(body(${literal(claim.name).source})?['status'], 'claimed')`,
      };
    }
  },
};

export const claimNotCompleted: FlowRule = {
  id: "claim-not-completed",
  topic: "duplicates",
  severity: "warning",
  title: "A claim that is never completed",
  why: "Finished work then looks like interrupted work: the claim expires to outcome-unknown and waits for a person.",
  *find(flow, group) {
    const claim = flow.allActions.find(isClaim);
    // A flow with callers is skipped: a child flow may return the ledger claim's status, and leave completing the claim
    // to its caller.
    if (!claim || callersOf(flow, group).length > 0 || withChildFlows(flow, group).some(completesEffect)) return;
    yield {
      step: claim,
      message: `Nothing tells the ledger that the work claimed by "${claim.name}" is done.`,
      mend: 'After the effect, add "Complete an effect" with the same Effect, Key and Owner.',
    };
  },
};

const completesEffect = memoised(({ allActions }: Flow) =>
  allActions.some((step) => onceflowOperationOf(step) === "CompleteEffect"),
);

export const listThenCreate: FlowRule = {
  id: "list-then-create",
  topic: "duplicates",
  severity: "warning",
  title: "Lists, then decides, then creates",
  why: "Two runs can both look before either has written. Both find nothing, and both create the row.",
  *find(flow, group) {
    const reported = new Set<Step>();
    for (const step of unguardedEffectsOf(flow, group)) {
      const listing = existenceCheckBefore(step, flow, group);
      if (!listing || reported.has(listing)) continue;
      const loop = parallelLoopAround(step, flow);
      const racesItself = loop !== undefined && containersOf(listing).includes(loop);
      if (runsOneAtATime(flow) && !racesItself) continue;
      reported.add(listing);
      yield {
        step,
        // Only a note for a manual or scheduled flow: its runs seldom overlap, and its loop's passes clash only if an
        // item occurs twice.
        severity: isStartedByEvents(flow) ? "warning" : "note",
        message: `"${step.name}" creates a row depending on what "${listing.name}" found, and another ${racesItself ? "pass" : "run"} can write in between.`,
        mend: "Let the table decide: give it an alternate key or a column with unique values, then upsert, or create and catch the duplicate. Failing that, set Concurrency control to 1.",
      };
    }
  },
};

/**
 * If the step creates a row: the earlier "list rows" action on the same table whose result decides whether the step
 * runs.
 */
function existenceCheckBefore(step: Step, flow: Flow, group: Flow[]): Step | undefined {
  const tested = testedSourcesOf(step, flow);
  if (tested === NO_STEPS) return undefined;
  const lists = unionOf(tablesOf(step, "create", flow, group).flatMap((table) => listsIn(flow, group).find(table)));
  // A listing that a surrounding loop iterates over is left out: the loop copies those rows, and does not test whether
  // a row exists.
  const copied = unionOf(containersOf(step).flatMap((loop) => (isForeach(loop) ? sourcesOf(loop, flow) : [])));
  const listings = lists & tested & ~copied;
  const condition =
    listings === NO_STEPS
      ? undefined
      : nearestDecider(step, (one) => isCondition(one) && overlap(sourcesOf(one, flow), listings));
  return condition && nearestSourceOf(condition, listings, flow);
}

const testedSourcesOf = unionOverDeciders((decider, flow: Flow) =>
  isCondition(decider) ? sourcesOf(decider, flow) : NO_STEPS,
);

const listsIn = memoised((flow: Flow, group: Flow[]) => {
  const lists = flow.allActions.flatMap((step) =>
    tablesOf(step, "list", flow, group).map((table) => ({ table, step })),
  );
  return new TableIndex(lists, (all) => setOf(all.map(({ step }) => step)));
});

/** The tables on which an action, or the child flow that it starts, performs `verb`. */
function tablesOf(step: Step, verb: TableVerb, flow: Flow, group: Flow[]): ConnectorTable[] {
  const child = childFlowOf(step, group);
  const uses = child ? tableUsesOf(child, group) : [accessOf(step, flow) ?? []].flat();
  return uses.filter((use) => use.verb === verb).map(({ table }) => table);
}

/** The distinct uses of tables by a flow and by all of its child flows. */
const tableUsesOf = byComponent<Flow, [Flow[]], { table: ConnectorTable; verb: TableVerb }[]>(
  childFlowsOf,
  (flows, below) => {
    const own = flows.flatMap((flow) => flow.allActions.flatMap((step) => accessOf(step, flow) ?? []));
    const all = [...own, ...[...new Set(below)].flat()];
    return [...new Map(all.map((use) => [`${use.verb} ${tableKey(use.table)}`, use])).values()];
  },
);
