import { useQuery } from "@tanstack/react-query";
import { polled } from "../../api/queries.ts";
import type { ApiAlertRule, ApiPage } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { Card } from "../../components/layout.tsx";
import { Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { Text } from "../../components/text.tsx";
import { formatDuration } from "../../text/format.ts";

const COLUMNS: Column<ApiAlertRule>[] = [
  {
    name: "Rule",
    kind: "main",
    cell: ({ name, needsAction }) => (
      <div className="named">
        {name} <small>{name.includes(":") ? "Built in" : needsAction ? "Needs action" : "For information"}</small>
      </div>
    ),
  },
  {
    name: "State",
    cell: ({ firing }) => (firing > 0 ? <Badge tone="bad">{firing} firing</Badge> : <Badge tone="good">Quiet</Badge>),
  },
  { name: "Fires when", kind: "wide", cell: ({ condition }) => condition },
  { name: "Watches", cell: ({ source, route }) => route ?? source ?? "All" },
  { name: "Owner", cell: ({ owner }) => <Text>{owner}</Text> },
  { name: "Respond within", cell: ({ respondWithinMs: ms }) => <Text>{ms === null ? null : formatDuration(ms)}</Text> },
  { name: "Tells", cell: ({ notify }) => notify.join(", ") || "Nobody" },
];

export function Rules() {
  return (
    <Card title="Rules" flush>
      <Loaded query={useQuery(polled<ApiPage<ApiAlertRule>>("/alerts/rules"))}>
        {({ items }) => <Table rows={items} columns={COLUMNS} keyOf={({ name }) => name} />}
      </Loaded>
    </Card>
  );
}
