import { useQuery } from "@tanstack/react-query";
import { overviewQuery } from "../../api/queries.ts";
import type { ApiActivity, ApiRoute } from "../../api/types.ts";
import { ActivityCharts, meanDelay, RangeChoice, repeatsOf, useActivity, usePeriod } from "../../charts/activity.tsx";
import { Card, Page, Stat } from "../../components/layout.tsx";
import { Loaded } from "../../components/states.tsx";
import { counted, formatDuration, formatNumber, sum } from "../../text/format.ts";
import { Concerns } from "./concerns.tsx";
import { FlowMap } from "./flow-map.tsx";

export function OverviewPage() {
  const overview = useQuery(overviewQuery);
  const activity = useActivity();
  return (
    <Page title="Overview" actions={<RangeChoice />}>
      <Loaded query={overview}>
        {({ concerns, ...parts }) => (
          <>
            <Concerns concerns={concerns} />
            <Loaded query={activity}>
              {(data) => (
                <>
                  <Figures points={data.points} routes={parts.routes} />
                  <Card title="Sources, routes and targets">
                    <FlowMap {...parts} activity={data} />
                  </Card>
                  <ActivityCharts points={data.points} queuedNow={sum(parts.routes, ({ jobs }) => jobs.queued)} />
                </>
              )}
            </Loaded>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Figures({ points, routes }: Pick<ApiActivity, "points"> & { routes: ApiRoute[] }) {
  const total = (name: "accepted" | "completed" | "deadLettered") => sum(points, (point) => point[name]);
  const queued = sum(routes, ({ jobs }) => jobs.queued);
  const underWay = sum(routes, ({ jobs }) => (jobs.processing ?? 0) + (jobs.waiting ?? 0));
  const delayMs = meanDelay(points);
  const period = usePeriod();
  return (
    <div className="stats card">
      <Stat label={`Events accepted, ${period}`} note={`${counted(sum(points, repeatsOf), "repeat")} stopped`}>
        {formatNumber(total("accepted"))}
      </Stat>
      <Stat label={`Jobs completed, ${period}`} note={`${formatNumber(total("deadLettered"))} dead-lettered`}>
        {formatNumber(total("completed"))}
      </Stat>
      <Stat label="Mean delay" note="to the first attempt">
        {delayMs === null ? "—" : formatDuration(delayMs)}
      </Stat>
      <Stat label="Queued now" note={`${formatNumber(underWay)} under way`}>
        {formatNumber(queued)}
      </Stat>
    </div>
  );
}
