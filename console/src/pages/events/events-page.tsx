import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { overviewQuery, paged } from "../../api/queries.ts";
import type { ApiEvent } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { SelectFilter } from "../../components/fields.tsx";
import { Page } from "../../components/layout.tsx";
import { EventName } from "../../components/links.tsx";
import { Empty } from "../../components/states.tsx";
import { type Column, PagedTable } from "../../components/table.tsx";
import { Text, Time } from "../../components/text.tsx";
import { formatBytes } from "../../text/format.ts";

const COLUMNS: Column<ApiEvent>[] = [
  { name: "Event", kind: "main", cell: (event) => <EventName seq={event.seq} event={event} /> },
  { name: "Source", cell: ({ source }) => source },
  {
    name: "Event id",
    kind: "wide",
    cell: ({ eventId, duplicateOf }) => (
      <div className="row">
        <Text mono>{eventId}</Text>
        {duplicateOf !== null && <Badge tone="plain">Duplicate</Badge>}
      </div>
    ),
  },
  { name: "Size", kind: "number", cell: ({ size, payloadGone }) => payloadGone ?? formatBytes(size) },
  { name: "Received", cell: ({ receivedAt }) => <Time>{receivedAt}</Time> },
];

export function EventsPage() {
  const events = useQuery(paged<ApiEvent>("/events", useSearch({ from: "/events" })));
  const sources = useQuery(overviewQuery).data?.sources ?? [];
  return (
    <Page title="Events" lead="All that was accepted, newest first, whether or not it started a job.">
      <div className="card">
        <div className="filters">
          <SelectFilter name="source" label="Source" options={sources.map(({ name }) => [name, name])} />
        </div>
        <PagedTable query={events} columns={COLUMNS} keyOf={({ seq }) => seq}>
          <Empty icon="event" title="No events yet">
            <p>
              A sender posts to <code>/hooks/</code> and the name of its source.
            </p>
          </Empty>
        </PagedTable>
      </div>
    </Page>
  );
}
