import { Link } from "@tanstack/react-router";
import type { ApiActivity, ApiOverview, ApiRoute, ApiSource } from "../../api/types.ts";
import { usePeriod } from "../../charts/activity.tsx";
import { RouteBadge } from "../../components/badge.tsx";
import { Age, Text } from "../../components/text.tsx";
import { counted, formatNumber } from "../../text/format.ts";
import { SourceBadge } from "../sources/watch.tsx";

/** A line of the map is animated for this long after an event went along it. */
const BUSY_MS = 60_000;

interface Wire {
  /** The heights of the line's two ends, as shares of the map's height. */
  from: number;
  to: number;
  state: "busy" | "idle" | "cut";
}

/** The boxes of a column share its height evenly, so the wires can be drawn without measuring them. */
const placeOf = (index: number, column: unknown[]) => (index + 0.5) / column.length;

export function FlowMap({ at, sources, routes, activity }: Omit<ApiOverview, "concerns"> & { activity: ApiActivity }) {
  const stateBy = (time: string | null) => (time && Date.parse(at) - Date.parse(time) < BUSY_MS ? "busy" : "idle");
  const feeds = sources.flatMap(({ name, lastEventAt }, from) =>
    routes.flatMap(({ settings }, to): Wire[] =>
      settings?.sources.includes(name)
        ? [{ from: placeOf(from, sources), to: placeOf(to, routes), state: stateBy(lastEventAt) }]
        : [],
    ),
  );
  const calls = routes.map(({ paused, configured, lastSuccessAt }, index): Wire => {
    const place = placeOf(index, routes);
    return { from: place, to: place, state: paused || !configured ? "cut" : stateBy(lastSuccessAt) };
  });

  return (
    <div className="flow-map">
      <ul aria-label="Sources">
        {sources.map((source) => (
          <li key={source.name}>
            <SourceNode
              source={source}
              accepted={activity.sources.find(({ name }) => name === source.name)?.accepted}
            />
          </li>
        ))}
      </ul>
      <Wires wires={feeds} />
      <ul aria-label="Routes">
        {routes.map((route) => (
          <li key={route.name}>
            <RouteNode route={route} completed={activity.routes.find(({ name }) => name === route.name)?.completed} />
          </li>
        ))}
      </ul>
      <Wires wires={calls} />
      <ul aria-label="Targets">
        {routes.map(({ name, settings, lastSuccessAt }) => (
          <li key={name}>
            <div className="node">
              <strong title={settings?.target.origin ?? undefined}>
                <Text>{settings?.target.origin?.replace(/^https?:\/\//, "") ?? `Target of ${name}`}</Text>
              </strong>
              {settings && <span className="tag">{settings.target.type}</span>}
              <small>
                <span className="unwired">For {name} · </span>
                {lastSuccessAt ? <Age prefix="Last success ">{lastSuccessAt}</Age> : "No success yet"}
              </small>
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

function SourceNode({ source, accepted = 0 }: { source: ApiSource; accepted: number | undefined }) {
  const { name, type, lastEventAt } = source;
  return (
    <Link className="node" to="/sources/$name" params={{ name }}>
      <strong>{name}</strong>
      <SourceBadge source={source} />
      <small>
        {type} · {counted(accepted, "event")}
        {lastEventAt && <Age prefix=" · latest ">{lastEventAt}</Age>}
      </small>
    </Link>
  );
}

function RouteNode({ route, completed = 0 }: { route: ApiRoute; completed: number | undefined }) {
  const { queued = 0, "dead-lettered": deadLetters } = route.jobs;
  return (
    <Link className="node" to="/routes/$name" params={{ name: route.name }}>
      <strong>{route.name}</strong>
      <RouteBadge route={route} />
      <small>
        {formatNumber(completed)} completed, {usePeriod()} · {formatNumber(queued)} queued
        {deadLetters ? <span className="alarming"> · {counted(deadLetters, "dead letter")}</span> : null}
      </small>
    </Link>
  );
}

function Wires({ wires }: { wires: Wire[] }) {
  return (
    <div className="wires">
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        {wires.map(({ from, to, state }) => (
          <path key={`${from} ${to}`} data-state={state} d={`M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`} />
        ))}
      </svg>
    </div>
  );
}
