import { stringify } from "csv-stringify/sync";
import { type Json, member } from "../../../core/json.ts";
import { listAt, textAt, valueAt } from "../../definitions/values.ts";
import { stepsIn } from "../../expressions/budget.ts";
import { toText } from "../../expressions/index.ts";
import type { Execution } from "../execution.ts";
import type { Work } from "../pace.ts";
import { ActionFailure, type ActionOutcome } from "../result.ts";
import { boundedTexts, STEPS_PER_ELEMENT, takeFrom } from "./data.ts";
import { asObject } from "./inputs.ts";

interface Grid {
  headers: string[];
  rows: string[][];
}

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** The CSV library takes long to set up, so it is given rows of about this many steps at a time. */
const STEPS_PER_BATCH = 10_000;

export function* table(execution: Execution): Work<ActionOutcome> {
  const format = textAt(execution.step.inputs, "format")?.toUpperCase();
  if (format !== "CSV" && format !== "HTML") throw new ActionFailure("BadRequest", '"format" must be CSV or HTML.');
  const grid = yield* gridOf(execution);
  return { outputs: { body: yield* format === "CSV" ? csv(grid) : html(grid) } };
}

function* gridOf(execution: Execution): Work<Grid> {
  const from = takeFrom(execution);
  const columns = listAt(execution.step.inputs, "columns");
  const headers =
    columns.length > 0
      ? columns.map((column) => toText(execution.evaluate(valueAt(column, "header"))))
      : yield* keysOfAll(from);
  const textOf = boundedTexts(1);
  const rows: string[][] = [];
  for (const row of from) {
    const cells: string[] = [];
    for (const [index, header] of headers.entries()) {
      const column = columns[index];
      const value = column === undefined ? member(row, header) : execution.evaluate(valueAt(column, "value"), row);
      cells.push(textOf(value ?? null));
      yield STEPS_PER_ELEMENT + stepsIn(value ?? null);
    }
    rows.push(cells);
  }
  return { headers, rows };
}

function* keysOfAll(rows: Json[]): Work<string[]> {
  const all = new Set<string>();
  for (const row of rows) {
    const keys = Object.keys(asObject(row, "an item of from"));
    for (const key of keys) all.add(key);
    yield STEPS_PER_ELEMENT + keys.length;
  }
  return [...all];
}

function* csv({ headers, rows }: Grid): Work<string> {
  if (headers.length === 0) return "";
  const written = (batch: string[][]) => stringify(batch, { record_delimiter: "windows", quoted_match: /[\r\n]/ });
  let [text, batch, steps] = ["", [headers], 0];
  for (const row of rows) {
    batch.push(row);
    steps += stepsToWrite(row);
    if (steps < STEPS_PER_BATCH) continue;
    text += written(batch);
    yield steps;
    [batch, steps] = [[], 0];
  }
  return text + written(batch);
}

function* html({ headers, rows }: Grid): Work<string> {
  const head = headers.length === 0 ? "" : `<thead>${htmlRow("th", headers)}</thead>`;
  const lines: string[] = [];
  for (const row of rows) {
    lines.push(htmlRow("td", row));
    yield stepsToWrite(row);
  }
  return `<table>${head}<tbody>${lines.join("")}</tbody></table>`;
}

function stepsToWrite(cells: string[]): number {
  return cells.reduce((steps, cell) => steps + STEPS_PER_ELEMENT + cell.length / 4, STEPS_PER_ELEMENT);
}

function htmlRow(tag: string, cells: string[]): string {
  const escaped = cells.map((cell) => cell.replace(/[&<>"']/g, (character) => ENTITIES[character] ?? character));
  return `<tr>${escaped.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>`;
}
