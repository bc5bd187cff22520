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
import { outputReadOf } from "./expressions.ts";
import { guardsBefore, type ObservedWrite, resolveAlias, rowFieldOf } from "./guards.ts";

export interface RowWrite extends Omit<ObservedWrite, "flow"> {
  /** The flow whose run makes the write, itself or through a child flow. */
  flow: Flow;
  /** The action of `flow` that writes, or that starts the child flow which writes. */
  step: Step;
  /** The child flow and its action, if a child flow makes the write. */
  child: { flow: Flow; step: Step } | undefined;
  /** Every column that is sent, changed or not. Undefined if the columns are known only at run time. */
  columns: string[] | undefined;
  /**
   * Whether the write updates the row that triggered the run, or a row with a fixed id. A run that this write triggers
   * then writes to the same row.
   */
  isOwnRow: boolean;
}

/** What could stop a run before it reaches a write. */
interface PathToWrite {
  guards: Expression[];
  /** Whether something besides `guards` may prevent the write: a loop with no items, or a child flow's conditions. */
  isUncertain: boolean;
  /** Whether a ledger claim comes before the write. */
  isClaimed: boolean;
}

type ColumnValues = NonNullable<ObservedWrite["values"]>;

/** All writes of a flow's run. The `values` of each write include what earlier writes left in the same row. */
export const writesOf = memoised((flow: Flow, group: Flow[]): RowWrite[] => {
  const throughChildren = flow.allActions.flatMap((step) => {
    const child = childFlowOf(step, group);
    const writes = child ? withChildFlows(child, group).flatMap((one) => directWritesOf(one)) : [];
    return writes.map((write) => ({ ...write, flow, step, child: { flow: write.flow, step: write.step } }));
  });
  const all = [...directWritesOf(flow), ...throughChildren];
  const rows = rowsWrittenBy([...new Map(all.map((write) => [write.step, write])).values()]);
  return all.map((write) => {
    const row = write.isOwnRow && write.values && rows(write);
    return row ? { ...write, values: new Map([...row.valuesBefore(write.step), ...(write.values ?? [])]) } : write;
  });
});

/** A copy of the write whose `values` are what its row holds after the run's last write to that row. */
export function atEndOfRun(write: RowWrite, all: RowWrite[]): RowWrite {
  const last = write.isOwnRow ? rowsWrittenBy(all)(write).lastAfter(write.step) : undefined;
  return { ...write, values: last?.values ?? write.values };
}

/** Returns a function that gives, for an `isOwnRow` write, the history of all `isOwnRow` writes to the same table. */
const rowsWrittenBy = memoised((writes: RowWrite[]) => {
  const own = writes.filter(({ isOwnRow }) => isOwnRow);
  const index = new TableIndex(own, (alike) => alike);
  const rows = new Map<string, RowHistory>();
  return ({ table }: RowWrite) => getOrMake(rows, tableKey(table), () => new RowHistory(index.find(table).flat()));
});

export const pathTo = memoised(({ flow, step, child }: RowWrite): PathToWrite => {
  const stepsOnPath = child ? [{ flow, step }, child] : [{ flow, step }];
  return {
    guards: guardsBefore(step, flow),
    isUncertain:
      stepsOnPath.some((one) => containersOf(one.step).some(isForeach)) ||
      (child !== undefined && guardsBefore(child.step, child.flow).length > 0),
    isClaimed: stepsOnPath.some((one) => overlap(claimsIn(one.flow), endedBefore(one.step))),
  };
});

const claimsIn = memoised((flow: Flow) => setOf(flow.allActions.filter(isClaim)));

/** A copy of `write` whose `values` are what its row holds after all the writes of `inOrder`. */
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

const directWritesOf = memoised((flow: Flow): RowWrite[] =>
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

/**
 * Whether `row` is a fixed id or the id of the triggering row, and not a reference to another row such as
 * `_parentid_value`.
 */
function isRowId(row: string, flow: Flow, table: ConnectorTable): boolean {
  if (isStatic(row)) return true;
  const [part] = argumentsOf(expressionOf(row), "concat") ?? [];
  const id = argumentsOf(part, "int")?.[0] ?? part;
  return /^[^_/][^/]*$/.test(rowFieldOf(id, flow, table) ?? "") || isIdOfOwnUpdate(id, flow, table);
}

/**
 * Whether `id` is read from the reply of another update of the triggering row. An update returns the row that it has
 * changed.
 */
function isIdOfOwnUpdate(id: Expression | undefined, flow: Flow, table: ConnectorTable): boolean {
  const { action = "", field = "" } = outputReadOf(id) ?? {};
  const update = /^id$/i.test(field) ? flow.action(action) : undefined;
  const access = update && accessOf(update, flow);
  if (access?.verb !== "update" || !isSameTable(access.table, table)) return false;
  return rowFieldOf(expressionOf(access.row), flow, table) === "id";
}

/**
 * The values that an action writes. A column that is set to its current value is left out: SharePoint makes a flow
 * resend required columns.
 */
function valuesOf({ columns, table }: TableAccess, flow: Flow): ObservedWrite["values"] {
  if (!columns) return undefined;
  const values = Object.entries(columns).flatMap(([key, template]): [string, Expression][] => {
    const path = key.toLowerCase().replace(/^(.+)@odata\.bind$/, "_$1_value");
    const value = expressionOf(template);
    return !value || rowFieldOf(value, flow, table) === path ? [] : [[path, resolveAlias(value, flow) ?? value]];
  });
  return new Map(values);
}

/** The writes of one run to one row, and the values that the writes leave in the row. */
class RowHistory {
  /** The earliest first. */
  readonly #writes: RowWrite[];
  readonly #steps: StepSet;
  /**
   * Where the last `valuesBefore` stopped. A call for a later write continues from there, so a chain of writes takes
   * linear time.
   */
  #lastScan = emptyScan();

  constructor(writes: RowWrite[]) {
    const ranked = writes.map((write) => ({ write, rank: sizeOf(endedBefore(write.step)) }));
    this.#writes = ranked.sort((one, other) => one.rank - other.rank).map(({ write }) => write);
    this.#steps = setOf(writes.map(({ step }) => step));
  }

  /** The values left by the writes that end before the step. The next call may change the returned map. */
  valuesBefore(step: Step): ColumnValues {
    const earlier = endedBefore(step) & this.#steps;
    const scan = (earlier & this.#lastScan.visited) === this.#lastScan.applied ? this.#lastScan : emptyScan();
    for (; scan.applied !== earlier; scan.count++) {
      const write = this.#writes[scan.count];
      if (!write) break;
      scan.visited |= setOfOne(write.step);
      if (!has(earlier, write.step)) continue;
      for (const [path, value] of write.values ?? []) scan.values.set(path, value);
      scan.applied |= setOfOne(write.step);
    }
    this.#lastScan = scan;
    return scan.values;
  }

  lastAfter(step: Step): RowWrite | undefined {
    const later = begunAfter(step) & this.#steps;
    return later === NO_STEPS ? undefined : this.#writes.findLast((write) => has(later, write.step));
  }
}

/**
 * A scan of a row's writes has visited the first `count`, whose steps are `visited`. `values` holds what the `applied`
 * ones among them wrote.
 */
function emptyScan(): { count: number; visited: StepSet; applied: StepSet; values: ColumnValues } {
  return { count: 0, visited: NO_STEPS, applied: NO_STEPS, values: new Map() };
}
