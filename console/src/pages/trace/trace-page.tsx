import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { useState } from "react";
import { POLL_MS, polled } from "../../api/queries.ts";
import type { ApiTrace } from "../../api/types.ts";
import { isLive } from "../../components/badge.tsx";
import { Icon } from "../../components/icon.tsx";
import { Card, Facts, Notice, Page } from "../../components/layout.tsx";
import { TraceLink } from "../../components/links.tsx";
import { PayloadCard } from "../../components/payload.tsx";
import { Loaded } from "../../components/states.tsx";
import { Age, Copyable, Text, Time } from "../../components/text.tsx";
import { counted, formatBytes } from "../../text/format.ts";
import { FileCard } from "./file-card.tsx";
import { RouteTrace } from "./route-trace.tsx";
import { UnmaskReplies, withReplies } from "./unmask-replies.tsx";

export function TracePage() {
  const { seq } = useParams({ from: "/events/$seq" });
  const query = useQuery({
    ...polled<ApiTrace>(`/events/${encodeURIComponent(seq)}/trace`),
    refetchInterval: ({ state }) =>
      state.data?.routes.some((route) => isLive(route.state)) ? POLL_MS.moving : POLL_MS.usual,
  });
  return <Loaded query={query}>{(trace) => <EventTrace key={seq} {...trace} />}</Loaded>;
}

function EventTrace({ event, file, duplicates, routes: traced }: ApiTrace) {
  const [unmasked, setUnmasked] = useState<ApiTrace>();
  const routes = withReplies(traced, unmasked);
  const isStopped = ({ state }: ApiTrace["routes"][number]) => Number(state === "dead-lettered");
  return (
    <Page
      title={event.subject ?? event.eventId}
      parent={<Link to="/events">Events</Link>}
      lead={
        <>
          <Text>{event.type ?? "An event"}</Text> from {event.source}, received <Age>{event.receivedAt}</Age>
        </>
      }
      actions={
        !event.payloadGone && (
          <>
            <UnmaskReplies seq={event.seq} routes={routes} onDone={setUnmasked} />
            <Link className="button" to="/playground" search={{ seq: String(event.seq) }}>
              <Icon name="code" /> Try an expression
            </Link>
          </>
        )
      }
    >
      <div className="with-aside">
        <div className="stack">
          {event.duplicateOf !== null && (
            <Notice tone="info">
              This repeats <TraceLink seq={event.duplicateOf}>an earlier event</TraceLink> with the same id, so no route
              saw it.
            </Notice>
          )}
          {event.duplicateOf === null && routes.length === 0 && (
            <Notice tone="warning">No route subscribed to {event.source} when this arrived.</Notice>
          )}
          {duplicates.count > 0 && (
            <Notice tone="info">
              The sender repeated this event {duplicates.count === 1 ? "once" : counted(duplicates.count, "time")}, last{" "}
              <Age>{duplicates.lastAt}</Age>. No repeat started anything.
            </Notice>
          )}
          {routes
            .toSorted((a, b) => isStopped(b) - isStopped(a))
            .map((route) => (
              <RouteTrace key={route.route} event={event} trace={route} />
            ))}
        </div>
        <div className="stack">
          {file && <FileCard seq={event.seq} file={file} />}
          <Card title="Event">
            <Facts>
              {{
                Received: <Time>{event.receivedAt}</Time>,
                Occurred: event.occurredAt && <Text>{event.occurredAt}</Text>,
                "Event id": <Copyable what="event id">{event.eventId}</Copyable>,
                "Correlation id": <Copyable what="correlation id">{event.correlationId}</Copyable>,
                Version: event.version && <Text>{event.version}</Text>,
                Actor: event.actor && <Text>{event.actor}</Text>,
                Size: !event.payloadGone && !file && formatBytes(event.size),
              }}
            </Facts>
          </Card>
          {event.payloadGone ? (
            <Notice tone="plain">
              The payload {event.payloadGone === "erased" ? "was erased on request" : "passed its retention"}{" "}
              <Age>{event.payloadGoneAt}</Age>.
            </Notice>
          ) : (
            <PayloadCard seq={event.seq} />
          )}
        </div>
      </div>
    </Page>
  );
}
