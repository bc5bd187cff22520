import { useQuery } from "@tanstack/react-query";
import { Link, useParams, useSearch } from "@tanstack/react-router";
import { overviewQuery, paged } from "../../api/queries.ts";
import type { ApiActivity, ApiJob, ApiOverview, ApiRoute } from "../../api/types.ts";
import { ActivityCharts, RangeChoice, useActivity, usePeriod } from "../../charts/activity.tsx";
import { RouteBadge, StateBadge } from "../../components/badge.tsx";
import { Segments } from "../../components/fields.tsx";
import { Card, Facts, Notice, Page, Stat } from "../../components/layout.tsx";
import { EventName } from "../../components/links.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { type Column, PagedTable } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";
import { counted, formatDuration, formatNumber, sum, titled } from "../../text/format.ts";
import { ConcernNotices } from "../overview/concerns.tsx";
import { Budget } from "./budget.tsx";
import { PauseAction } from "./pause-action.tsx";

export function RoutePage() {
  const { name } = useParams({ from: "/routes/$name" });
  return (
    <Loaded query={useQuery(overviewQuery)}>
      {({ routes, concerns }) => {
        const route = routes.find((one) => one.name === name);
        return route ? (
          <Details key={name} route={route} concerns={concerns.filter((one) => one.route === name)} />
        ) : (
          <Empty icon="search" title="No route has this name" />
        );
      }}
    </Loaded>
  );
}

function Details({ route, concerns }: { route: ApiRoute; concerns: ApiOverview["concerns"] }) {
  const { name, paused, heldUntil, settings, budget } = route;
  const activity = useActivity(name);
  return (
    <Page
      title={name}
      parent={<Link to="/routes">Routes</Link>}
      lead={<RouteBadge route={route} />}
      actions={
        <>
          <RangeChoice />
          <PauseAction route={route} />
        </>
      }
    >
      {paused && (
        <Notice tone={paused.by === "target" ? "bad" : "warning"}>
          Paused <Age>{paused.since}</Age>: <Text>{paused.reason}</Text>
        </Notice>
      )}
      {heldUntil && (
        <Notice tone="warning">
          Its target answered 429. Calls go on <Age>{heldUntil}</Age>.
        </Notice>
      )}
      <ConcernNotices concerns={concerns.filter(({ kind }) => kind !== "paused" && kind !== "throttled")} />
      <Figures route={route} points={activity.data?.points} />
      {settings && <Settings settings={settings} budget={budget} />}
      <Loaded query={activity}>
        {({ points }) => <ActivityCharts points={points} queuedNow={route.jobs.queued ?? 0} />}
      </Loaded>
      <Jobs route={name} />
    </Page>
  );
}

function Figures({ route, points }: { route: ApiRoute; points: ApiActivity["points"] | undefined }) {
  const { name, jobs, oldestQueuedAt } = route;
  const { queued = 0, processing = 0, waiting = 0, completed = 0, "dead-lettered": deadLetters = 0 } = jobs;
  const review = (
    <Link to="/dead-letters" search={{ route: name }}>
      Review them
    </Link>
  );
  return (
    <div className="stats card">
      <Stat label="Queued" note={oldestQueuedAt && <Age prefix="oldest made ">{oldestQueuedAt}</Age>}>
        {formatNumber(queued)}
      </Stat>
      <Stat label="Under way" note={waiting > 0 && `${formatNumber(waiting)} waiting for an outcome`}>
        {formatNumber(processing + waiting)}
      </Stat>
      <Stat label={`Jobs completed, ${usePeriod()}`} note={`${formatNumber(completed)} in all of history`}>
        {points ? formatNumber(sum(points, (point) => point.completed)) : "—"}
      </Stat>
      <Stat label="Dead letters" note={deadLetters > 0 && review}>
        {formatNumber(deadLetters)}
      </Stat>
    </div>
  );
}

function Settings({ settings, budget }: Pick<ApiRoute, "budget"> & { settings: NonNullable<ApiRoute["settings"]> }) {
  const { sources, gates, target, owner, reviewMs, limits } = settings;
  return (
    <div className="halves">
      <Card title="Settings">
        <Facts>
          {{
            Sources: sources.join(", "),
            Gates: gates.join(", ") || "None",
            Target: <Text>{[target.type, target.origin].filter(Boolean).join(" · ")}</Text>,
            Owner: <Text>{owner}</Text>,
            "Review within": formatDuration(reviewMs),
          }}
        </Facts>
      </Card>
      <Card title="Limits">
        <Facts>
          {{
            "At once": counted(limits.concurrency, "job"),
            Rate: limits.rate && `${counted(limits.rate.limit, "call")} in ${formatDuration(limits.rate.perMs)}`,
            Attempts: `${limits.attempts}, of up to ${formatDuration(limits.timeoutMs)} each`,
            Deadline: formatDuration(limits.deadlineMs),
            "Longest queue": counted(limits.maxBacklog, "job"),
            "Budget today": <Budget budget={budget} />,
          }}
        </Facts>
      </Card>
    </div>
  );
}

const STATES = ["", "queued", "processing", "waiting", "completed", "dead-lettered"] satisfies (ApiJob["state"] | "")[];

const COLUMNS: Column<ApiJob>[] = [
  { name: "Event", kind: "main", cell: (job) => <EventName seq={job.eventSeq} event={job} /> },
  { name: "State", cell: ({ state, reason }) => <StateBadge state={state} reason={reason} /> },
  { name: "What last happened", kind: "wide", cell: ({ detail }) => <Text>{detail}</Text> },
  { name: "Attempts", kind: "number", cell: ({ attempts }) => attempts },
  { name: "Changed", cell: ({ updatedAt }) => <Age>{updatedAt}</Age> },
];

function Jobs({ route }: { route: string }) {
  const { state, after } = useSearch({ from: "/routes/$name" });
  const jobs = useQuery(paged<ApiJob>("/jobs", { route, state, after }));
  const states = <Segments name="state" label="State" options={STATES.map((one) => [one, titled(one || "all")])} />;
  return (
    <Card title="Jobs" actions={states} flush>
      <PagedTable query={jobs} columns={COLUMNS} keyOf={({ id }) => id}>
        <Empty icon="route" title={state ? "No job is in this state" : "No jobs yet"} />
      </PagedTable>
    </Card>
  );
}
