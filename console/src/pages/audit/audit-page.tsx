import { useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { paged } from "../../api/queries.ts";
import type { ApiAuditEntry } from "../../api/types.ts";
import { Page } from "../../components/layout.tsx";
import { Empty } from "../../components/states.tsx";
import { type Column, PagedTable } from "../../components/table.tsx";
import { Text, Time } from "../../components/text.tsx";
import { Selection, summaryOf } from "./summary.tsx";

const COLUMNS: Column<ApiAuditEntry>[] = [
  {
    name: "What",
    kind: "main",
    cell: (entry) => (
      <div className="named">
        <Link to="/audit/$id" params={{ id: String(entry.id) }}>
          {summaryOf(entry)}
        </Link>
        <small>
          <Selection entry={entry} />
        </small>
      </div>
    ),
  },
  { name: "Who", cell: ({ actor }) => <Text>{actor}</Text> },
  { name: "Why", kind: "wide", cell: ({ reason }) => <Text>{reason}</Text> },
  { name: "When", cell: ({ at }) => <Time>{at}</Time> },
];

export function AuditPage() {
  const entries = useQuery(paged<ApiAuditEntry>("/audit", useSearch({ from: "/audit" })));
  return (
    <Page title="Audit log" lead="Who did what, when and why.">
      <div className="card">
        <PagedTable query={entries} columns={COLUMNS} keyOf={({ id }) => id}>
          <Empty icon="audit" title="Nothing is recorded yet" />
        </PagedTable>
      </div>
    </Page>
  );
}
