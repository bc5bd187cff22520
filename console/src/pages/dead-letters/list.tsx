import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { paged } from "../../api/queries.ts";
import type { ApiJob } from "../../api/types.ts";
import { StateBadge } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { EventName } from "../../components/links.tsx";
import { Empty } from "../../components/states.tsx";
import { type Column, PagedTable } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";
import { formatNumber } from "../../text/format.ts";
import { visible } from "../../text/visible.ts";
import type { Filter } from "./decisions.tsx";
import { JobActions, SelectionActions } from "./job-actions.tsx";

const COLUMNS: Column<ApiJob>[] = [
  { name: "Event", kind: "main", cell: (job) => <EventName seq={job.eventSeq} event={job} /> },
  { name: "Route", cell: ({ route }) => route },
  { name: "Reason", cell: ({ state, reason }) => <StateBadge state={state} reason={reason} /> },
  { name: "What happened", kind: "wide", cell: ({ detail }) => <Text>{detail}</Text> },
  { name: "Attempts", kind: "number", cell: ({ attempts }) => attempts },
  { name: "Stopped", cell: ({ updatedAt }) => <Age>{updatedAt}</Age> },
];

interface DeadLetterListProps {
  filter: Omit<Filter, "ids">;
  after: string | undefined;
  /** How many dead letters match, if that is known without a request. */
  total: number | undefined;
}

/** The dead letters that match, oldest first, to select and decide on. */
export function DeadLetterList({ filter, after, total }: DeadLetterListProps) {
  const query = useQuery(paged<ApiJob>("/dead-letters", { ...filter, after, order: "asc" }));
  const [selection, select] = useState<number[] | "all">([]);
  const jobs = query.data?.items ?? [];
  const chosen = jobs.filter(({ id }) => selection === "all" || selection.includes(id));
  const ids = chosen.map(({ id }) => id);
  const only = selection !== "all" && chosen.length === 1 ? chosen[0] : undefined;
  const goesBeyondPage = selection === "all" && Boolean(after ?? query.data?.next);
  const all = total === undefined ? "all that match" : `all ${formatNumber(total)} that match`;

  const ticks: Column<ApiJob> = {
    name: "Select",
    kind: "tick",
    header: (
      <input
        type="checkbox"
        aria-label="Select this page"
        checked={chosen.length === jobs.length}
        onChange={({ target }) => select(target.checked ? jobs.map(({ id }) => id) : [])}
      />
    ),
    cell: ({ id, subject, eventId }) => (
      <input
        type="checkbox"
        aria-label={`Select ${visible(subject ?? eventId)}`}
        checked={ids.includes(id)}
        onChange={({ target }) => select(target.checked ? [...ids, id] : ids.filter((other) => other !== id))}
      />
    ),
  };

  return (
    <>
      {jobs.length > 0 && (
        <div className="selection" data-active={chosen.length > 0}>
          <span role="status">Selected: {selection === "all" ? all : chosen.length || "none"}</span>
          <Button look="quiet" onClick={() => select(selection === "all" ? [] : "all")}>
            {selection === "all" ? "Select none" : `Select ${all}`}
          </Button>
          <div className="row">
            {only && <JobActions key={only.id} job={only} />}
            {!only && chosen.length > 0 && (
              <SelectionActions
                filter={goesBeyondPage ? filter : { ...filter, ids }}
                hasConflicts={chosen.some(({ reason }) => reason === "conflict")}
              />
            )}
          </div>
        </div>
      )}
      <PagedTable query={query} columns={[ticks, ...COLUMNS]} keyOf={({ id }) => id}>
        <Empty icon="filter" title="No dead letter matches" />
      </PagedTable>
    </>
  );
}
