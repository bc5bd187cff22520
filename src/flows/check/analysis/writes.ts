// The rows that a run writes, by its own actions and through child flows.
import { getOrMake, memoised } from "../../../core/collections.ts";
import {
  accessOf,
  type ConnectorTable,
  columnNamed,
  isSameTable,
  type TableAccess,
  TableIndex,
  tableKey,
} from "../../../wdl/connectors/tables.ts";
import { childFlowOf, withChildFlows } from "../../../wdl/definitions/child-flows.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { begunAfter, containersOf, endedBefore, isForeach } from "../../../wdl/definitions/order.ts";
import { isStatic, staticText } from "../../../wdl/definitions/static-text.ts";
import { has, NO_STEPS, overlap, type StepSet, setOf, setOfOne, sizeOf } from "../../../wdl/definitions/step-sets.ts";
import { argumentsOf, expressionOf } from "../../../wdl/definitions/templates.ts";
import type { Expression } from "../../../wdl/expressions/parser.ts";
import { isClaim } from "./claims.ts";
import { readOf } from "./expressions.ts";
import { aliasOf, guardsBefore, type ObservedWrite, rowFieldOf } from "./guards.ts";

export interface RowWrite extends Omit<ObservedWrite, "flow"> {
  /** The flow whose run makes the write, itself or through a child flow. */
  flow: Flow;
  /** The action of `flow` that writes, or that starts the child flow which writes. */
  step: Step;
  /** The child flow and its action, if a child flow makes the write. */
  child: { flow: Flow; step: Step } | undefined;
  /** Every column that is sent, changed or not. Undefined if the columns are known only at run time. */
  columns: string[] | undefined;
  /** Whether the write updates the row that started the run, or a fixed row, so the next run has the same row. */
  isOwnRow: boolean;
}

/** What stands between the start of a run and a write. */
interface PathToWrite {
  guards: Expression[];
  /** Whether the write also depends on a loop's items or on a child flow's conditions. */
  isUncertain: boolean;
  isClaimed: boolean;
}

type ColumnValues = NonNullable<ObservedWrite["values"]>;

/** All writes of a flow's run. The `values` of each write include what earlier writes left in the same row. */
export const writesOf = memoised((flow: Flow, group: Flow[]): RowWrite[] => {
  const throughChildren = flow.allActions.flatMap((step) => {
    const child = childFlowOf(step, group);
    const writes = child ? withChildFlows(child, group).flatMap((one) => ownWrites(one)) : [];
    return writes.map((write) => ({ ...write, flow, step, child: { flow: write.flow, step: write.step } }));
  });
  const all = [...ownWrites(flow), ...throughChildren];
  const rows = rowsWrittenBy([...new Map(all.map((write) => [write.step, write])).values()]);
  return all.map((write) => {
    const row = write.isOwnRow && write.values && rows(write);
    return row ? { ...write, values: new Map([...row.valuesBefore(write.step), ...(write.values ?? [])]) } : write;
  });
});

/** The write, with the values that its row holds once the run's later writes are done too. */
export function atEndOfRun(write: RowWrite, all: RowWrite[]): RowWrite {
  const last = write.isOwnRow ? rowsWrittenBy(all)(write).lastAfter(write.step) : undefined;
  return { ...write, values: last?.values ?? write.values };
}

/** Returns a function that gives the history of the row to which an `isOwnRow` write goes. */
const rowsWrittenBy = memoised((writes: RowWrite[]) => {
  const own = writes.filter(({ isOwnRow }) => isOwnRow);
  const index = new TableIndex(own, (alike) => alike);
  const rows = new Map<string, RowHistory>();
  return ({ table }: RowWrite) => getOrMake(rows, tableKey(table), () => new RowHistory(index.find(table).flat()));
});

export const pathTo = memoised(({ flow, step, child }: RowWrite): PathToWrite => {
  const places = child ? [{ flow, step }, child] : [{ flow, step }];
  return {
    guards: guardsBefore(step, flow),
    isUncertain:
      places.some((place) => containersOf(place.step).some(isForeach)) ||
      (child !== undefined && guardsBefore(child.step, child.flow).length > 0),
    isClaimed: places.some((place) => overlap(claimsIn(place.flow), endedBefore(place.step))),
  };
});

const claimsIn = memoised((flow: Flow) => setOf(flow.allActions.filter(isClaim)));

export function withValuesOf(inOrder: RowWrite[], write: RowWrite): RowWrite {
  if (!write.isOwnRow || !write.values) return write;
  const values = new Map<string, Expression>();
  for (const other of inOrder.filter((one) => isSameRow(one, write))) {
    for (const [path, value] of other.values ?? []) values.set(path, value);
  }
  return { ...write, values };
}

export function isSameRow(one: RowWrite, other: RowWrite): boolean {
  return one.isOwnRow && other.isOwnRow && isSameTable(one.table, other.table);
}

const ownWrites = memoised((flow: Flow): RowWrite[] =>
  flow.allActions.flatMap((step) => {
    const access = accessOf(step, flow);
    if (!access || !["create", "update", "upsert"].includes(access.verb)) return [];
    const { table, columns } = access;
    const row = staticText(access.row, flow);
    const change = access.verb === "create" || row === "@{guid()}" ? "create" : "update";
    return {
      flow,
      step,
      table,
      change,
      child: undefined,
      values: valuesOf(access, flow),
      columns: columns && Object.keys(columns).map(columnNamed),
      isOwnRow: change === "update" && isRowId(row, flow, table),
    };
  }),
);

/** Whether `row` is a fixed id or the trigger row's id, and not a lookup such as `_parentid_value`. */
function isRowId(row: string, flow: Flow, table: ConnectorTable): boolean {
  if (isStatic(row)) return true;
  const [part] = argumentsOf(expressionOf(row), "concat") ?? [];
  const id = argumentsOf(part, "int")?.[0] ?? part;
  return /^[^_/][^/]*$/.test(rowFieldOf(id, flow, table) ?? "") || isIdOfOwnUpdate(id, flow, table);
}

/** An update returns the row, so a later update may take the row's id from that reply. */
function isIdOfOwnUpdate(id: Expression | undefined, flow: Flow, table: ConnectorTable): boolean {
  const { action = "", field = "" } = readOf(id) ?? {};
  const update = /^id$/i.test(field) ? flow.action(action) : undefined;
  const access = update && accessOf(update, flow);
  if (access?.verb !== "update" || !isSameTable(access.table, table)) return false;
  return rowFieldOf(expressionOf(access.row), flow, table) === "id";
}

/** Leaves out a column that is only set to its current value, as SharePoint demands for required columns. */
function valuesOf({ columns, table }: TableAccess, flow: Flow): ObservedWrite["values"] {
  if (!columns) return undefined;
  const values = Object.entries(columns).flatMap(([key, template]): [string, Expression][] => {
    const path = key.toLowerCase().replace(/^(.+)@odata\.bind$/, "_$1_value");
    const value = expressionOf(template);
    return !value || rowFieldOf(value, flow, table) === path ? [] : [[path, aliasOf(value, flow) ?? value]];
  });
  return new Map(values);
}

/** The writes of one run to one row, and the values that the writes leave in the row. */
class RowHistory {
  /** The earliest first. */
  readonly #writes: RowWrite[];
  readonly #steps: StepSet;
  /** The last scan. In a chain of writes, the next call continues this scan, which keeps the total work linear. */
  #last = emptyScan();

  constructor(writes: RowWrite[]) {
    const ranked = writes.map((write) => ({ write, rank: sizeOf(endedBefore(write.step)) }));
    this.#writes = ranked.sort((one, other) => one.rank - other.rank).map(({ write }) => write);
    this.#steps = setOf(writes.map(({ step }) => step));
  }

  /** The values left by the writes that end before the step. The next call may change the returned map. */
  valuesBefore(step: Step): ColumnValues {
    const earlier = endedBefore(step) & this.#steps;
    const known = (earlier & this.#last.passed) === this.#last.steps ? this.#last : emptyScan();
    for (; known.steps !== earlier; known.count++) {
      const write = this.#writes[known.count];
      if (!write) break;
      known.passed |= setOfOne(write.step);
      if (!has(earlier, write.step)) continue;
      for (const [path, value] of write.values ?? []) known.values.set(path, value);
      known.steps |= setOfOne(write.step);
    }
    this.#last = known;
    return known.values;
  }

  lastAfter(step: Step): RowWrite | undefined {
    const later = begunAfter(step) & this.#steps;
    return later === NO_STEPS ? undefined : this.#writes.findLast((write) => has(later, write.step));
  }
}

/** A scan has seen the first `count` writes, whose steps are `passed`, and applied `steps` to `values`. */
function emptyScan(): { count: number; passed: StepSet; steps: StepSet; values: ColumnValues } {
  return { count: 0, passed: NO_STEPS, steps: NO_STEPS, values: new Map() };
}
