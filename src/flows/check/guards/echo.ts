// What a flow finds in a row that a write has just changed.

import { accessOf, columnNamed, isSameTable, type Table } from "../../../wdl/connectors/tables.ts";
import { argumentsOf, expressionOf, literal } from "../../../wdl/definitions/conditions.ts";
import { parameterNamed } from "../../../wdl/definitions/flow.ts";
import type { Flow } from "../../../wdl/definitions/model.ts";
import { literalText } from "../../../wdl/definitions/templates.ts";
import { variableNamed } from "../../../wdl/definitions/variables.ts";
import type { Expression } from "../../../wdl/expressions/syntax/tree.ts";
import { fieldMeantBy } from "./fields.ts";
import { constantOf, readOf } from "./reads.ts";

/** What the service sets on every write. */
const STAMPS = /^(?:modified(?:on)?|\{?versionnumber\}?)$/;
const STATE = ["statecode", "statuscode"];

/** A write, as the flow that it starts sees it. */
export interface Echo {
  flow: Flow;
  table: Table;
  change: "create" | "update";
  /** By path in lower case. Undefined if only a run can tell the columns. */
  values: Map<string, Expression> | undefined;
}

/** The field of the row that the expression reads, from the trigger or from an action that gets a row of that table. */
export function rowFieldOf(expression: Expression | undefined, flow: Flow, table: Table): string | undefined {
  const read = readOf(expression && (aliasOf(expression, flow) ?? expression));
  if (read?.action === undefined) return read?.field?.toLowerCase();
  const action = flow.action(read.action);
  const access = action && accessOf(action, flow);
  return access?.verb === "get" && isSameTable(access.table, table) ? read.field?.toLowerCase() : undefined;
}

/** What a part of a guard reads after the write, where that is known. */
export function valueAfter(part: Expression, echo: Echo): Expression | undefined {
  const read = readOf(part);
  if (read && fieldMeantBy(read, echo.table.connector)) return literal(null);
  const changed = /^ColumnHasChanged\/(.+)/i.exec(read?.field ?? "")?.[1]?.toLowerCase();
  // Writing a constant again changes nothing, so only a value that is worked out keeps this true.
  if (changed) return keepsChanging(changed, echo) ? undefined : literal(false);
  const field = rowFieldOf(part, echo.flow, echo.table);
  if (field === "sdkmessage") return literal(echo.change === "create" ? "Create" : "Update");
  return field === undefined ? undefined : echo.values?.get(field);
}

export function mayChange(field: string, { values }: Echo): boolean {
  if (!values || STAMPS.test(field)) return true;
  // Dataverse keeps a state and its status in step.
  if (STATE.includes(field)) return STATE.some((column) => values.has(column));
  const column = columnNamed(field);
  return [...values.keys()].some((path) => path.includes(column) && columnNamed(path) === column);
}

/** What a Compose, a parameter or a variable that never changes stands for. */
export function aliasOf(part: Expression, flow: Flow): Expression | undefined {
  const nameIn = (kind: string) => literalText(argumentsOf(part, kind)?.[0]);
  const [action, variable, parameter] = [nameIn("outputs"), nameIn("variables"), nameIn("parameters")];
  if (parameter) return expressionOf(parameterNamed(flow)(parameter)?.value || undefined);
  if (action) return flow.action(action)?.type === "Compose" ? expressionOf(flow.action(action)?.inputs) : undefined;
  const declared = variable ? variableNamed(flow)(variable) : undefined;
  return declared?.writers.length === 0 ? expressionOf(declared.value) : undefined;
}

function keepsChanging(column: string, { values }: Echo): boolean {
  return (
    !values || [...values].some(([path, value]) => columnNamed(path) === column && constantOf(value) === undefined)
  );
}
