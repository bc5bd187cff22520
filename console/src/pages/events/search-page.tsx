import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { polled } from "../../api/queries.ts";
import type { ApiSearchResults } from "../../api/types.ts";
import { Badge, StateBadge } from "../../components/badge.tsx";
import { Card, Notice, Page } from "../../components/layout.tsx";
import { EventName } from "../../components/links.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { Time } from "../../components/text.tsx";
import { EFFECT_COLUMNS, keyOfEffect } from "../ledger/columns.tsx";

type Hit = ApiSearchResults["items"][number];

const MATCHES: Record<Hit["matched"][number], string> = {
  subject: "entity id",
  eventId: "event id",
  correlationId: "correlation id",
  key: "key",
  runId: "run id",
  subjectPart: "part of its name",
};

const COLUMNS: Column<Hit>[] = [
  { name: "Event", kind: "main", cell: ({ event }) => <EventName seq={event.seq} event={event} /> },
  { name: "What became of it", kind: "wide", cell: (hit) => <Endings {...hit} /> },
  { name: "Source", cell: ({ event }) => event.source },
  { name: "Found by", cell: ({ matched }) => matched.map((match) => MATCHES[match]).join(", ") },
  { name: "Received", cell: ({ event }) => <Time>{event.receivedAt}</Time> },
];

export function SearchPage() {
  const q = useSearch({ from: "/search" }).q?.trim();
  return (
    <Page title={q ? `Results for “${q}”` : "Search"}>
      {q ? (
        <Results q={q} />
      ) : (
        <Empty icon="search" title="Type an id into the box above">
          <p>An entity id, file name, event id, key, correlation id or flow run id will do.</p>
        </Empty>
      )}
    </Page>
  );
}

function Results({ q }: { q: string }) {
  return (
    <Loaded query={useQuery(polled<ApiSearchResults>("/search", { q }))}>
      {({ items, more, effects }) => (
        <>
          {more && <Notice tone="info">These are the newest {items.length}. An event id finds an older one.</Notice>}
          {effects.length > 0 && (
            <Card title="In the ledger" flush>
              <Table rows={effects} columns={EFFECT_COLUMNS} keyOf={keyOfEffect} />
            </Card>
          )}
          {(items.length > 0 || effects.length === 0) && (
            <div className="card">
              <Table rows={items} columns={COLUMNS} keyOf={({ event }) => event.seq}>
                <Empty icon="search" title="No event goes by this name">
                  <p>
                    Check that the name is whole and spelt as its sender does, since a part finds only recent events. If
                    it is, the event was never sent, was refused at the door, or is older than the history that is kept:
                    filtered events are found too. The overview counts refused requests.
                  </p>
                </Empty>
              </Table>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}

function Endings({ event, routes }: Hit) {
  if (event.duplicateOf !== null) return <Badge tone="plain">Duplicate of an earlier event</Badge>;
  if (routes.length === 0) return <span className="muted">No route took it</span>;
  return (
    <ul className="endings">
      {routes.map(({ route, state, reason }) => (
        <li key={route}>
          {route} <StateBadge state={state} reason={reason} />
        </li>
      ))}
    </ul>
  );
}
