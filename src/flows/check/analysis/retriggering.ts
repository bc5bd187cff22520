// Judges whether one write to a row leads to another, by firing a trigger whose run reaches the second write.
import { memoised } from "../../../core/collections.ts";
import { accessOf, isSameTable } from "../../../wdl/connectors/tables.ts";
import { type TableWatch, watchOf } from "../../../wdl/connectors/triggers.ts";
import { sourcesOf, unionOverDeciders } from "../../../wdl/definitions/lineage.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { NO_STEPS, overlap, setOf } from "../../../wdl/definitions/step-sets.ts";
import { type GuardVerdict, judgeCondition, judgeFilter, rowFilterOf, strongest, triggerGuards } from "./guards.ts";
import { pathTo, type RowWrite } from "./writes.ts";

export interface TableTrigger {
  flow: Flow;
  trigger: Step;
  watch: TableWatch;
}

export function tableTriggersOf(flow: Flow): TableTrigger[] {
  return flow.triggers.flatMap((trigger) => {
    const watch = watchOf(trigger, flow);
    return watch?.table ? { flow, trigger, watch } : [];
  });
}

/** Whether the trigger's table, columns, row filter and conditions let the write start a run. */
export function judgeTrigger(write: RowWrite, { flow, trigger, watch }: TableTrigger): GuardVerdict {
  if (!watch.table || !watch.changes.includes(write.change) || !isSameTable(watch.table, write.table)) return "stops";
  const observed = { ...write, flow };
  const filter = rowFilterOf(watch);
  const withoutParsedFilter = watch.rowFilter ? "unsure" : "passes";
  return strongest([
    judgeColumns(write, watch),
    filter ? judgeFilter(filter, observed) : withoutParsedFilter,
    ...triggerGuards(trigger).map((guard) => judgeCondition(guard, observed)),
  ]);
}

/** Whether a guard stops the run that the write `cause` has triggered, before that run makes the write `effect`. */
export function judgeRun(cause: RowWrite, effect: RowWrite): GuardVerdict {
  const { guards, isUncertain, isClaimed } = pathTo(effect);
  const observed = { ...cause, flow: effect.flow };
  if (isClaimed) return "stops";
  let verdict: GuardVerdict = isUncertain ? "unsure" : "passes";
  for (const guard of guards) {
    verdict = strongest([verdict, judgeCondition(guard, observed)]);
    if (verdict === "stops") break;
  }
  return verdict;
}

/**
 * Whether a write is sure to trigger its flow again, given a verdict other than `stops`. A `blind` guard lets the run's
 * own row through again, but may refuse another row, whose other values are unknown.
 */
export function isSureToRepeat({ isOwnRow, change }: RowWrite, verdict: GuardVerdict): boolean {
  return isOwnRow ? verdict !== "unsure" : verdict === "passes" && change === "create";
}

/**
 * Whether a Condition on the result of a "list rows" action decides whether the write happens. Such a flow often works
 * through stages and stops when the list is empty.
 */
export function dependsOnListing({ step, flow }: RowWrite): boolean {
  return overlap(testedSourcesOf(step, flow), listsIn(flow));
}

const testedSourcesOf = unionOverDeciders((decider, flow: Flow) =>
  decider.type === "If" ? sourcesOf(decider, flow) : NO_STEPS,
);

const listsIn = memoised((flow: Flow) =>
  setOf(flow.allActions.filter((step) => accessOf(step, flow)?.verb === "list")),
);

/**
 * A Dataverse trigger with a "Select columns" filter fires if an update sends one of those columns, even with an
 * unchanged value.
 */
function judgeColumns({ change, columns }: RowWrite, watch: TableWatch): GuardVerdict {
  if (change === "create" || watch.columns.length === 0) return "passes";
  if (!columns) return "unsure";
  return [...columns, "modifiedon"].some((column) => watch.columns.includes(column)) ? "passes" : "stops";
}
