import { memoised } from "../../../core/collections.ts";
import { Problem } from "../../../core/problem.ts";
import { formatNumber } from "../../../core/text.ts";
import { TableIndex } from "../../../wdl/connectors/tables.ts";
import { byComponent } from "../../../wdl/definitions/graph.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { strongest } from "../analysis/guards.ts";
import {
  dependsOnListing,
  judgeRun,
  judgeTrigger,
  type TableTrigger,
  tableTriggersOf,
} from "../analysis/retriggering.ts";
import { isSameRow, type RowWrite, withValuesOf, writesOf } from "../analysis/writes.ts";
import type { FlowRule, RuleViolation } from "../rule.ts";

/** An edge from one write to the next: the first write triggers another flow, whose run makes the write `to`. */
interface Link {
  to: RowWrite;
  isSure: boolean;
}

/**
 * The most pairs of a write and a trigger on the same table that the rule compares. A thousand flows on one table make
 * this many.
 */
const MAX_PAIRS = 1_000_000;

export const flowCycle: FlowRule = {
  id: "flow-cycle",
  topic: "loops",
  severity: "error",
  title: "Flows trigger each other in a circle",
  why: "Each flow looks harmless alone. Together they run without end.",
  find(flow, group) {
    const writes = tableTriggersOf(flow).length > 0 ? writesOf(flow, group) : [];
    if (writes.length > 0 && pairsIn(group) > MAX_PAIRS) throw tooManyPairs();
    const sure = firstCycle(writes, group, SURE_LINKS);
    const cycle = sure ?? firstCycle(writes, group, ALL_LINKS);
    return cycle ? [cycleViolation(flow, cycle, sure !== undefined)] : [];
  },
};

function cycleViolation(flow: Flow, cycle: RowWrite[], isSure: boolean): RuleViolation {
  const path = [...cycle.map((write) => `"${write.flow.name}" (${write.step.name})`), `"${flow.name}"`].join(" → ");
  const ending = isSure ? "Nothing on the way stops it." : "No guard on the way is sure to stop it.";
  const unsureSeverity = cycle.some(dependsOnListing) ? "note" : "warning";
  return {
    step: cycle[0]?.step,
    severity: isSure ? undefined : unsureSeverity,
    message: `Each of these flows writes to what triggers the next: ${path}. ${ending}`,
    mend: "Give one of the triggers a trigger condition that leaves out the flows' own account, or Select columns that the flow before it does not write.",
  };
}

const SURE_LINKS = graphOf(({ isSure }) => isSure);
const ALL_LINKS = graphOf(() => true);

/**
 * The graph of writes, with only the edges for which `follows` holds. `componentOf` gives a write's strongly connected
 * component: the writes that can share a cycle with it.
 */
function graphOf(follows: (link: Link) => boolean) {
  const next = (write: RowWrite, group: Flow[]) =>
    linksFrom(write, group).flatMap((link) => (follows(link) ? link.to : []));
  return { next, componentOf: byComponent(next, (members) => new Set(members)) };
}

/**
 * Tries each write of `starts` in turn, and returns the shortest cycle through it that no guard ends. Undefined if
 * there is none.
 */
function firstCycle(
  starts: RowWrite[],
  group: Flow[],
  { next, componentOf }: ReturnType<typeof graphOf>,
): RowWrite[] | undefined {
  for (const start of starts) {
    const component = componentOf(start, group);
    const cameFrom = new Map<RowWrite, RowWrite | undefined>([[start, undefined]]);
    for (const write of cameFrom.keys()) {
      const targets = next(write, group).filter((target) => component.has(target));
      const path = targets.includes(start) ? pathBackFrom(write, cameFrom) : undefined;
      if (path && !isEndedByOwnWrites(path)) return path;
      for (const target of targets) if (!cameFrom.has(target)) cameFrom.set(target, write);
    }
  }
  return undefined;
}

function pathBackFrom(end: RowWrite, cameFrom: Map<RowWrite, RowWrite | undefined>): RowWrite[] {
  const path: RowWrite[] = [];
  for (let write: RowWrite | undefined = end; write; write = cameFrom.get(write)) path.push(write);
  return path.reverse();
}

/**
 * Whether all of the cycle's writes go to one row, and together leave values in it that make one flow's guard stop the
 * cycle.
 */
function isEndedByOwnWrites(cycle: RowWrite[]): boolean {
  if (!cycle.every((write) => cycle.every((other) => isSameRow(write, other)))) return false;
  return cycle.some((next, index) => {
    const rotated = [...cycle.slice(index), ...cycle.slice(0, index)];
    const last = withValuesOf(rotated, rotated.at(-1) ?? next);
    const isStopped = tableTriggersOf(next.flow).every((trigger) => judgeTrigger(last, trigger) === "stops");
    return isStopped || judgeRun(last, next) === "stops";
  });
}

const triggersByTable = memoised((group: Flow[]) => {
  const triggers = group.flatMap(tableTriggersOf);
  const indexed = triggers.flatMap((trigger, index) =>
    trigger.watch.table ? { trigger, index, table: trigger.watch.table } : [],
  );
  return new TableIndex(indexed, (alike) => alike);
});

const pairsIn = memoised((group: Flow[]): number => {
  const writes = group.flatMap((flow) => (tableTriggersOf(flow).length > 0 ? writesOf(flow, group) : []));
  const watching = writes.flatMap(({ table }) => triggersByTable(group).find(table));
  return watching.reduce((pairs, { length }) => pairs + length, 0);
});

function tooManyPairs(): Problem {
  return new Problem({
    code: "too-large",
    problem: `The export has more than ${formatNumber(MAX_PAIRS)} pairs of a write and a trigger on one table.`,
    mend: "Check fewer flows at a time.",
  });
}

const linksFrom = memoised((write: RowWrite, group: Flow[]): Link[] =>
  triggersByTable(group)
    .find(write.table)
    .flat()
    .sort((one, other) => one.index - other.index)
    .flatMap(({ trigger }) => linksThrough(trigger, write, group)),
);

function linksThrough(trigger: TableTrigger, write: RowWrite, group: Flow[]): Link[] {
  const start = trigger.flow === write.flow ? "stops" : judgeTrigger(write, trigger);
  if (start === "stops") return [];
  return writesOf(trigger.flow, group).flatMap((to) => {
    const verdict = strongest([start, judgeRun(write, to)]);
    return verdict === "stops" ? [] : { to, isSure: verdict === "passes" };
  });
}
