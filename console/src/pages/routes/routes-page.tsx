import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { overviewQuery } from "../../api/queries.ts";
import type { ApiRoute } from "../../api/types.ts";
import { RouteBadge } from "../../components/badge.tsx";
import { Page } from "../../components/layout.tsx";
import { RouteLink } from "../../components/links.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";
import { formatNumber } from "../../text/format.ts";
import { Budget } from "./budget.tsx";
import { PauseAction } from "./pause-action.tsx";

const COLUMNS: Column<ApiRoute>[] = [
  {
    name: "Route",
    kind: "main",
    cell: ({ name, settings }) => (
      <div className="named">
        <RouteLink name={name} />
        <small>{settings && `${settings.sources.join(", ")} → ${settings.target.type}`}</small>
      </div>
    ),
  },
  { name: "State", cell: (route) => <RouteBadge route={route} /> },
  { name: "Queued", kind: "number", cell: ({ jobs }) => formatNumber(jobs.queued ?? 0) },
  { name: "Under way", kind: "number", cell: ({ jobs }) => formatNumber((jobs.processing ?? 0) + (jobs.waiting ?? 0)) },
  {
    name: "Dead letters",
    kind: "number",
    cell: ({ name, jobs: { "dead-lettered": count = 0 } }) =>
      count && (
        <Link className="alarming" to="/dead-letters" search={{ route: name }}>
          {formatNumber(count)}
        </Link>
      ),
  },
  { name: "Last success", cell: ({ lastSuccessAt }) => <Age>{lastSuccessAt}</Age> },
  { name: "Budget today", cell: ({ budget }) => <Budget budget={budget} /> },
  { name: "Owner", cell: ({ settings }) => <Text>{settings?.owner}</Text> },
  { name: "Pause or resume", kind: "control", cell: (route) => <PauseAction route={route} /> },
];

export function RoutesPage() {
  const overview = useQuery(overviewQuery);
  return (
    <Page title="Routes" lead="Each has its own gates, queue, limits and target.">
      <div className="card">
        <Loaded query={overview}>
          {({ routes }) => (
            <Table rows={routes} columns={COLUMNS} keyOf={({ name }) => name}>
              <Empty icon="route" title="No routes">
                <p>Add one to the configuration.</p>
              </Empty>
            </Table>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
