import { createRequire } from "node:module";
import type CliTable from "cli-table3";
import { printable } from "../core/text.ts";

type TableCell = string | number | boolean | null | undefined;

/** For each column's heading, the function that gives a row's cell. */
export type TableColumns<Row> = Record<string, (row: Row) => TableCell>;

const BORDERS = ["top", "bottom", "mid"].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
/** The `chars` option of cli-table3 that draws no borders. */
export const NO_LINES = Object.fromEntries(
  [...BORDERS, "left", "left-mid", "right", "right-mid"].map((name) => [name, ""]),
);

export function table<Row>(rows: Row[], columns: TableColumns<Row>): string {
  const headings = Object.keys(columns).map((heading) => heading.toUpperCase());
  return align([headings, ...rows.map((row) => Object.values(columns).map((column) => column(row)))]);
}

/** One record, a field to a line. Fields with no value are left out. */
export function fields(record: Record<string, TableCell>): string {
  return align(Object.entries(record).filter(([, value]) => value !== null && value !== undefined));
}

function align(rows: TableCell[][]): string {
  // Loaded lazily, since every command loads this file and most print no table.
  const Table: typeof CliTable = createRequire(import.meta.url)("cli-table3");
  const layout = new Table({
    chars: { ...NO_LINES, middle: "  " },
    style: { border: [], "padding-left": 0, "padding-right": 0 },
  });
  layout.push(...rows.map((row) => row.map((cell) => printable(String(cell ?? "-")))));
  return layout.toString().replace(/ +$/gm, "");
}
