import type { UseQueryResult } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import type { Key, ReactNode } from "react";
import type { ApiPage } from "../api/types.ts";
import { Icon } from "./icon.tsx";
import { Loaded } from "./states.tsx";

export interface Column<Row> {
  name: string;
  /** Shown in the column's header in place of its name. */
  header?: ReactNode;
  /** A `main` cell heads its row on a phone, and a `wide` one takes the room that is left. */
  kind?: "main" | "wide" | "number" | "tick" | "control";
  cell(row: Row): ReactNode;
}

interface TableProps<Row> {
  rows: Row[];
  columns: Column<Row>[];
  keyOf(row: Row): Key;
  /** Shown in place of a table without rows. */
  children?: ReactNode;
}

export function Table<Row>({ rows, columns, keyOf, children }: TableProps<Row>) {
  if (rows.length === 0) return children;
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {columns.map(({ name, header, kind }) => (
              <th key={name} scope="col" data-kind={kind}>
                {header ?? <span className={kind === "control" ? "unseen" : undefined}>{name}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(({ name, kind, cell }) => (
                <td key={name} data-name={name} data-kind={kind}>
                  <div>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** The URL parameter for the cursor. A page with several lists gives each list its own. */
type PageParameter = "after" | "waitingAfter" | "ignoredAfter";

export function PagedTable<Row>({
  query,
  parameter,
  ...table
}: Omit<TableProps<Row>, "rows"> & { query: UseQueryResult<ApiPage<Row>>; parameter?: PageParameter }) {
  return (
    <Loaded query={query}>
      {({ items, next }) => (
        <>
          <Table rows={items} {...table} />
          <Pager next={next} parameter={parameter} />
        </>
      )}
    </Loaded>
  );
}

/** The position in a list is part of the URL, so that it can be shared and gone back to. */
export function Pager({ next, parameter = "after" }: { next: number | null; parameter?: PageParameter | undefined }) {
  const after = useSearch({ strict: false })[parameter];
  if (!after && next === null) return null;
  return (
    <nav className="pager" aria-label="Pages">
      {after && (
        <Link className="button" to="." search={(search) => ({ ...search, [parameter]: undefined })}>
          First page
        </Link>
      )}
      {next !== null && (
        <Link className="button" to="." search={(search) => ({ ...search, [parameter]: String(next) })}>
          Next page <Icon name="next" />
        </Link>
      )}
    </nav>
  );
}
