import { Link } from "@tanstack/react-router";
import type { ApiDeadLetterGroup } from "../../api/types.ts";
import { Badge, StateBadge } from "../../components/badge.tsx";
import { Icon } from "../../components/icon.tsx";
import { Card } from "../../components/layout.tsx";
import { RouteLink } from "../../components/links.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";
import { formatNumber } from "../../text/format.ts";

const COLUMNS: Column<ApiDeadLetterGroup>[] = [
  { name: "Reason", kind: "main", cell: ({ reason }) => <StateBadge state="dead-lettered" reason={reason} /> },
  {
    name: "Cause",
    kind: "wide",
    cell: ({ cause, remedy, details }) => (
      <div className="named">
        {(details.length > 0 ? details : [cause]).map((detail) => (
          <p key={detail}>
            <Text>{detail}</Text>
          </p>
        ))}
        <small>{remedy}</small>
      </div>
    ),
  },
  { name: "Route", cell: ({ route }) => <RouteLink name={route} /> },
  { name: "Count", kind: "number", cell: ({ count }) => <strong>{formatNumber(count)}</strong> },
  { name: "Owner", cell: ({ owner }) => <Text>{owner}</Text> },
  { name: "Oldest", cell: ({ oldestAt }) => <Age>{oldestAt}</Age> },
  {
    name: "Review due",
    cell: ({ reviewBy }) =>
      Date.parse(reviewBy) <= Date.now() ? <Badge tone="warning">Overdue</Badge> : <Age>{reviewBy}</Age>,
  },
  {
    name: "Show",
    kind: "control",
    cell: ({ route, reason }) => (
      <Link className="button" to="/dead-letters" search={{ route, reason }} aria-label={`Show ${reason} of ${route}`}>
        <Icon name="filter" /> Show
      </Link>
    ),
  },
];

/** The group whose review is due first comes first. */
export function Causes({ groups }: { groups: ApiDeadLetterGroup[] }) {
  if (groups.length === 0) return null;
  const rows = groups.toSorted((a, b) => a.reviewBy.localeCompare(b.reviewBy));
  return (
    <Card title="By cause" flush>
      <Table rows={rows} columns={COLUMNS} keyOf={({ route, reason }) => `${route} ${reason}`} />
    </Card>
  );
}
