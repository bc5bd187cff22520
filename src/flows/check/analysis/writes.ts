// The rows that a run writes, by its own actions and through child flows.
import { getOrMake, remembered } from "../../../core/remembered.ts";
import {
  type Access,
  accessOf,
  columnNamed,
  isSameTable,
  type Table,
  TableIndex,
  tableKey,
} from "../../../wdl/connectors/tables.ts";
import { argumentsOf, expressionOf } from "../../../wdl/definitions/conditions.ts";
import { childFlowOf, withChildFlows } from "../../../wdl/definitions/family.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { begunAfter, containersOf, endedBefore, isForeach } from "../../../wdl/definitions/order.ts";
import { isSettled, settledText } from "../../../wdl/definitions/settled.ts";
import { has, NO_STEPS, only, overlap, type StepSet, setOf, sizeOf } from "../../../wdl/definitions/step-sets.ts";
import type { Expression } from "../../../wdl/expressions/syntax/tree.ts";
import { isClaim } from "./claims.ts";
import { readOf } from "./expressions.ts";
import { aliasOf, guardsBefore, type ObservedWrite, rowFieldOf } from "./guards.ts";

export interface Write extends Omit<ObservedWrite, "flow"> {
  /** The flow whose run it is a part of. */
  flow: Flow;
  /** That flow's action which writes, or which starts the child flow that does. */
  step: Step;
  /** The child flow and its action, if the write is there. */
  child: { flow: Flow; step: Step } | undefined;
  /** Every column sent, changed or not. Undefined if only a run can tell. */
  columns: string[] | undefined;
  /** Whether it goes to the row that started the run, or to a fixed one, which starts the next. */
  isOwnRow: boolean;
}

/** What stands between the start of a run and a write. */
interface PathToWrite {
  guards: Expression[];
  /** Whether a loop's items or a child flow's conditions have a say as well. */
  isUncertain: boolean;
  isClaimed: boolean;
}

type ColumnValues = NonNullable<ObservedWrite["values"]>;

/** Each has the values that the row holds after it, those from earlier writes included. */
export const writesOf = remembered((flow: Flow, group: Flow[]): Write[] => {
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

/** The write, with the values that the row holds once the writes after it are done too. */
export function atEndOfRun(write: Write, all: Write[]): Write {
  const last = write.isOwnRow ? rowsWrittenBy(all)(write).lastAfter(write.step) : undefined;
  return { ...write, values: last?.values ?? write.values };
}

/** Finds the writes to the same row as a write that goes to the flow's own row. */
const rowsWrittenBy = remembered((writes: Write[]) => {
  const own = writes.filter(({ isOwnRow }) => isOwnRow);
  const index = new TableIndex(own, (alike) => alike);
  const rows = new Map<string, RowHistory>();
  return ({ table }: Write) => getOrMake(rows, tableKey(table), () => new RowHistory(index.find(table).flat()));
});

export const pathTo = remembered(({ flow, step, child }: Write): PathToWrite => {
  const places = child ? [{ flow, step }, child] : [{ flow, step }];
  return {
    guards: guardsBefore(step, flow),
    isUncertain:
      places.some((place) => containersOf(place.step).some(isForeach)) ||
      (child !== undefined && guardsBefore(child.step, child.flow).length > 0),
    isClaimed: places.some((place) => overlap(claimsIn(place.flow), endedBefore(place.step))),
  };
});

const claimsIn = remembered((flow: Flow) => setOf(flow.allActions.filter(isClaim)));

export function withValuesOf(inOrder: Write[], write: Write): Write {
  if (!write.isOwnRow || !write.values) return write;
  const values = new Map<string, Expression>();
  for (const other of inOrder.filter((one) => isSameRow(one, write))) {
    for (const [path, value] of other.values ?? []) values.set(path, value);
  }
  return { ...write, values };
}

export function isSameRow(one: Write, other: Write): boolean {
  return one.isOwnRow && other.isOwnRow && isSameTable(one.table, other.table);
}

const ownWrites = remembered((flow: Flow): Write[] =>
  flow.allActions.flatMap((step) => {
    const access = accessOf(step, flow);
    if (!access || !["create", "update", "upsert"].includes(access.verb)) return [];
    const { table, columns } = access;
    const row = settledText(access.row, flow);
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

/** A lookup, such as `_parentid_value` or `Parent/Id`, leads to another row. */
function isRowId(row: string, flow: Flow, table: Table): boolean {
  if (isSettled(row)) return true;
  const [part] = argumentsOf(expressionOf(row), "concat") ?? [];
  const id = argumentsOf(part, "int")?.[0] ?? part;
  return /^[^_/][^/]*$/.test(rowFieldOf(id, flow, table) ?? "") || isIdOfOwnUpdate(id, flow, table);
}

/** An update answers with the row, so a later one may take the id from there. */
function isIdOfOwnUpdate(id: Expression | undefined, flow: Flow, table: Table): boolean {
  const { action = "", field = "" } = readOf(id) ?? {};
  const update = /^id$/i.test(field) ? flow.action(action) : undefined;
  const access = update && accessOf(update, flow);
  if (access?.verb !== "update" || !isSameTable(access.table, table)) return false;
  return rowFieldOf(expressionOf(access.row), flow, table) === "id";
}

/** A column that is only given its own value again, as SharePoint asks for required ones, is left out. */
function valuesOf({ columns, table }: Access, flow: Flow): ObservedWrite["values"] {
  if (!columns) return undefined;
  const values = Object.entries(columns).flatMap(([key, template]): [string, Expression][] => {
    const path = key.toLowerCase().replace(/^(.+)@odata\.bind$/, "_$1_value");
    const value = expressionOf(template);
    return !value || rowFieldOf(value, flow, table) === path ? [] : [[path, aliasOf(value, flow) ?? value]];
  });
  return new Map(values);
}

/** The writes of one run to one row, and what they leave in it. */
class RowHistory {
  /** The earliest first. */
  readonly #writes: Write[];
  readonly #steps: StepSet;
  /** The answer that was last given. In a chain, the next one follows from it and one more write. */
  #last = emptyScan();

  constructor(writes: Write[]) {
    const ranked = writes.map((write) => ({ write, rank: sizeOf(endedBefore(write.step)) }));
    this.#writes = ranked.sort((one, other) => one.rank - other.rank).map(({ write }) => write);
    this.#steps = setOf(writes.map(({ step }) => step));
  }

  /** What the writes that have ended before the step have left. It is valid until the next call. */
  valuesBefore(step: Step): ColumnValues {
    const earlier = endedBefore(step) & this.#steps;
    const known = (earlier & this.#last.passed) === this.#last.steps ? this.#last : emptyScan();
    for (; known.steps !== earlier; known.count++) {
      const write = this.#writes[known.count];
      if (!write) break;
      known.passed |= only(write.step);
      if (!has(earlier, write.step)) continue;
      for (const [path, value] of write.values ?? []) known.values.set(path, value);
      known.steps |= only(write.step);
    }
    this.#last = known;
    return known.values;
  }

  lastAfter(step: Step): Write | undefined {
    const later = begunAfter(step) & this.#steps;
    return later === NO_STEPS ? undefined : this.#writes.findLast((write) => has(later, write.step));
  }
}

/** Of the first `count` writes, whose steps are `passed`, those of `steps` have left `values`. */
function emptyScan(): { count: number; passed: StepSet; steps: StepSet; values: ColumnValues } {
  return { count: 0, passed: NO_STEPS, steps: NO_STEPS, values: new Map() };
}
