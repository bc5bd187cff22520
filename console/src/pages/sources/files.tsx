import { useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { POLL_MS, paged } from "../../api/queries.ts";
import type { ApiFileCounts, ApiIgnoredFile, ApiListedFile, ApiWaitingFile } from "../../api/types.ts";
import { Badge, StateBadge } from "../../components/badge.tsx";
import { Card, Stat } from "../../components/layout.tsx";
import { TraceLink } from "../../components/links.tsx";
import { Empty } from "../../components/states.tsx";
import { type Column, PagedTable } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";
import { counted, formatBytes, formatDuration, formatNumber, titled } from "../../text/format.ts";
import { countIgnored, countWaiting } from "./watch.tsx";

const UNTAKEN_COLUMNS: Column<ApiWaitingFile | ApiIgnoredFile>[] = [
  { name: "File", kind: "main", cell: ({ path }) => <Text>{path}</Text> },
  {
    name: "Reason",
    cell: (file) =>
      "needsAction" in file && file.needsAction ? (
        <Badge tone="warning">{titled(file.reason)}</Badge>
      ) : (
        titled(file.reason)
      ),
  },
  { name: "Why", kind: "wide", cell: ({ detail }) => <Text>{detail}</Text> },
  { name: "Since", cell: ({ since }) => <Age>{since}</Age> },
];

const duration = (ms: number | null) => <Text>{ms === null ? null : formatDuration(ms)}</Text>;

const COLUMNS: Column<ApiListedFile>[] = [
  {
    name: "File",
    kind: "main",
    cell: ({ seq, file: { path, snapshot } }) => (
      <div className="named">
        <TraceLink seq={seq}>
          <Text>{path}</Text>
        </TraceLink>
        <small>{snapshot ? formatBytes(snapshot.size) : "Not copied"}</small>
      </div>
    ),
  },
  { name: "State", cell: ({ state }) => <StateBadge state={state} /> },
  {
    name: "Routes",
    kind: "wide",
    cell: (file) => (
      <div className="named">
        <span>
          <Routes file={file} />
        </span>
        <small>
          <Text>{file.detail ?? ""}</Text>
        </small>
      </div>
    ),
  },
  { name: "To pick up", kind: "number", cell: ({ pickupMs }) => duration(pickupMs) },
  { name: "To finish", kind: "number", cell: ({ finishMs }) => duration(finishMs) },
  { name: "Taken", cell: ({ receivedAt }) => <Age>{receivedAt}</Age> },
];

function Routes({ file: { routes, split, correlationId, file } }: { file: ApiListedFile }) {
  if (!split) return <Text>{describeRoutes(routes)}</Text>;
  const failures = (
    <Link to="/dead-letters" search={{ subject: file.path }}>
      {split.unsplittable ? "It cannot be split" : `${counted(split.failedRows, "row")} failed`}
    </Link>
  );
  if (split.unsplittable) return failures;
  return (
    <>
      <Link to="/search" search={{ q: correlationId }}>
        Split into rows
      </Link>
      {split.failedRows > 0 && <>; {failures}</>}
    </>
  );
}

function describeRoutes(routes: ApiListedFile["routes"]): string {
  return routes
    .map(({ route, state, reason }) => `${route}: ${(state === "dead-lettered" && reason) || state}`)
    .join(", ");
}

function itemised(counts: Record<string, number>): string {
  const some = Object.entries(counts).filter(([, count]) => count > 0);
  return some.map(([word, count]) => `${titled(word)}: ${formatNumber(count)}`).join(" · ");
}

function Untaken({ source, kind, title }: { source: string; kind: "waiting" | "ignored"; title: string }) {
  const parameter = `${kind}After` as const;
  const after = useSearch({ from: "/sources/$name" })[parameter];
  const query = paged<ApiWaitingFile | ApiIgnoredFile>(`/files/${kind}`, { source, after, order: "asc" });
  const files = useQuery({ ...query, refetchInterval: POLL_MS.moving });
  return (
    <Card title={title} flush>
      <PagedTable
        query={files}
        parameter={parameter}
        columns={UNTAKEN_COLUMNS}
        keyOf={({ path, reason, since }) => `${since} ${reason} ${path}`}
      />
    </Card>
  );
}

export function Files({ source, counts }: { source: string; counts: ApiFileCounts }) {
  const { after } = useSearch({ from: "/sources/$name" });
  const { taken, inProgress, done, failed, filtered, left, rules } = counts;
  const waiting = countWaiting(counts);
  const refetchInterval = inProgress + waiting > 0 ? POLL_MS.moving : POLL_MS.usual;
  const files = useQuery({ ...paged<ApiListedFile>("/files", { source, after }), refetchInterval });
  const ignored = countIgnored(counts);
  return (
    <>
      <div className="stats card">
        <Stat label="Waiting" note={itemised(counts.waiting)}>
          {formatNumber(waiting)}
        </Stat>
        <Stat label="In progress">{formatNumber(inProgress)}</Stat>
        <Stat
          label="Done"
          note={[`of ${counted(taken, "file")} taken`, itemised({ filtered, left })].filter(Boolean).join(" · ")}
        >
          {formatNumber(done)}
        </Stat>
        <Stat label="Failed">{formatNumber(failed)}</Stat>
      </div>
      {rules.length > 0 && (
        <Card title="Rules">
          <Text>{rules.join(" ")}</Text>
        </Card>
      )}
      {waiting > 0 && <Untaken source={source} kind="waiting" title="Waiting" />}
      {ignored > 0 && <Untaken source={source} kind="ignored" title={`Ignored (${formatNumber(ignored)})`} />}
      <Card title="Files taken" flush>
        <PagedTable query={files} columns={COLUMNS} keyOf={({ seq }) => seq}>
          <Empty icon="source" title="No file has been taken">
            <p>A file is listed from when it is taken until its payload is removed.</p>
          </Empty>
        </PagedTable>
      </Card>
    </>
  );
}
