import { useQuery } from "@tanstack/react-query";
import { Link, useParams, useSearch } from "@tanstack/react-router";
import { POLL_MS, paged, polled } from "../../api/queries.ts";
import type { ApiAuditDetail, ApiAuditJob, ApiJob } from "../../api/types.ts";
import { Badge, isLive, StateBadge } from "../../components/badge.tsx";
import { Card, Facts, Page } from "../../components/layout.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { type Column, PagedTable } from "../../components/table.tsx";
import { Text, Time } from "../../components/text.tsx";
import { formatNumber, sum, titled } from "../../text/format.ts";
import { isDecision, Selection, summaryOf } from "./summary.tsx";

const countsOf = ({ newJobs }: ApiAuditDetail) => Object.entries(newJobs) as [ApiJob["state"], number][];
const liveOf = (entry: ApiAuditDetail) => sum(countsOf(entry), ([state, count]) => (isLive(state) ? count : 0));

export function EntryPage() {
  const { id } = useParams({ from: "/audit/$id" });
  const query = useQuery({
    ...polled<ApiAuditDetail>(`/audit/${encodeURIComponent(id)}`),
    refetchInterval: ({ state }) => (state.data && liveOf(state.data) > 0 ? POLL_MS.moving : POLL_MS.slow),
  });
  return (
    <Loaded query={query}>
      {(entry) => (
        <Page title={summaryOf(entry)} parent={<Link to="/audit">Audit log</Link>}>
          <div className="halves">
            <Card title="Record">
              <Facts>
                {{
                  Who: <Text>{entry.actor}</Text>,
                  When: <Time>{entry.at}</Time>,
                  Why: <Text>{entry.reason}</Text>,
                  Selection: <Selection entry={entry} />,
                  Skipped: entry.skipped > 0 && formatNumber(entry.skipped),
                  "Carried out by": entry.repeatOf && (
                    <Link to="/audit/$id" params={{ id: String(entry.repeatOf) }}>
                      Record {entry.repeatOf}
                    </Link>
                  ),
                }}
              </Facts>
            </Card>
            {countsOf(entry).length > 0 && <Progress entry={entry} />}
          </div>
          {isDecision(entry.action) && entry.repeatOf === null && <Outcomes entry={entry} />}
        </Page>
      )}
    </Loaded>
  );
}

function Progress({ entry }: { entry: ApiAuditDetail }) {
  const ended = entry.count - liveOf(entry);
  return (
    <Card title="Progress">
      <p className="summary" role="status">
        {formatNumber(ended)} of {formatNumber(entry.count)} ended
      </p>
      <progress aria-label="Jobs that have ended" value={ended} max={entry.count} />
      <ul className="endings">
        {countsOf(entry).map(([state, count]) => (
          <li key={state}>
            <StateBadge state={state} /> {formatNumber(count)}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Outcomes({ entry }: { entry: ApiAuditDetail }) {
  const { after } = useSearch({ from: "/audit/$id" });
  const jobs = useQuery({
    ...paged<ApiAuditJob>(`/audit/${entry.id}/jobs`, { after, order: "asc" }),
    refetchInterval: ({ state }) =>
      state.data?.items.some(({ newJobState }) => newJobState && isLive(newJobState)) ? POLL_MS.moving : POLL_MS.slow,
  });
  const columns: Column<ApiAuditJob>[] = [
    { name: "Dead letter", kind: "main", cell: ({ jobId }) => `Job ${jobId}` },
    {
      name: "Correlation id",
      cell: ({ correlationId }) => (
        <Link to="/search" search={{ q: correlationId }}>
          <Text mono>{correlationId}</Text>
        </Link>
      ),
    },
    { name: "Outcome", kind: "wide", cell: (job) => <Outcome {...job} action={entry.action} /> },
  ];
  return (
    <Card title="What became of each" flush>
      <PagedTable query={jobs} columns={columns} keyOf={({ jobId }) => jobId}>
        <Empty icon="filter" title="Nothing matched" />
      </PagedTable>
    </Card>
  );
}

function Outcome({ action, skippedBecause, newJobId, newJobState }: ApiAuditJob & Pick<ApiAuditDetail, "action">) {
  if (skippedBecause) {
    return (
      <div className="row">
        <Badge tone="warning">Skipped</Badge> <Text>{skippedBecause}</Text>
      </div>
    );
  }
  if (newJobId === null) return <Badge tone="plain">{titled(`${action}ed`)}</Badge>;
  return (
    <div className="row">
      {newJobState && <StateBadge state={newJobState} />} <span className="muted">as job {newJobId}</span>
    </div>
  );
}
