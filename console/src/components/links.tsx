import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { ApiEvent } from "../api/types.ts";
import { Text } from "./text.tsx";

export function SourceLink({ name }: { name: string }) {
  return (
    <Link to="/sources/$name" params={{ name }}>
      <Text>{name}</Text>
    </Link>
  );
}

export function RouteLink({ name }: { name: string }) {
  return (
    <Link to="/routes/$name" params={{ name }}>
      <Text>{name}</Text>
    </Link>
  );
}

export function TraceLink({ seq, children }: { seq: number; children: ReactNode }) {
  return (
    <Link to="/events/$seq" params={{ seq: String(seq) }}>
      {children}
    </Link>
  );
}

/** A link to an event, labelled with its subject and type, which people know better than its id. */
export function EventName({ seq, event }: { seq: number; event: Pick<ApiEvent, "subject" | "eventId" | "type"> }) {
  return (
    <div className="named">
      <TraceLink seq={seq}>
        <Text>{event.subject ?? event.eventId}</Text>
      </TraceLink>
      {event.type && (
        <small>
          <Text>{event.type}</Text>
        </small>
      )}
    </div>
  );
}
