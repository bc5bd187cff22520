import { useQuery } from "@tanstack/react-query";
import { overviewQuery } from "../../api/queries.ts";
import type { ApiFileCounts, ApiOverview, ApiSource } from "../../api/types.ts";
import { Page } from "../../components/layout.tsx";
import { SourceLink } from "../../components/links.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { type Column, Table } from "../../components/table.tsx";
import { Age, Text } from "../../components/text.tsx";
import { formatNumber } from "../../text/format.ts";
import { countIgnored, countWaiting, SourceBadge, TIMES } from "./watch.tsx";

/** The figures of a source that nobody watches are stale, or were never taken. */
const filesOf = ({ watch }: ApiSource) => (watch?.watched ? watch.files : undefined);

function describeFiles(files: ApiFileCounts): string {
  const { inProgress, done, failed, filtered, left } = files;
  const counts = Object.entries({
    waiting: countWaiting(files),
    "in progress": inProgress,
    done,
    failed,
    filtered,
    left,
    ignored: countIgnored(files),
  });
  const parts = counts.filter(([, count]) => count > 0).map(([state, count]) => `${formatNumber(count)} ${state}`);
  return parts.join(" · ") || "None yet";
}

const FILES: Column<ApiSource> = {
  name: "Files",
  cell(source) {
    const files = filesOf(source);
    return <Text>{files && describeFiles(files)}</Text>;
  },
};

const timeColumn = ({ name, of }: (typeof TIMES)[number]): Column<ApiSource> => ({
  name,
  cell: (source) => <Age>{of(source) ?? null}</Age>,
});

function columnsFor({ sources }: ApiOverview): Column<ApiSource>[] {
  return [
    {
      name: "Source",
      kind: "main",
      cell: ({ name, type }) => (
        <div className="named">
          <SourceLink name={name} />
          <small>{type}</small>
        </div>
      ),
    },
    { name: "State", cell: (source) => <SourceBadge source={source} /> },
    { name: "Last event", cell: ({ lastEventAt }) => <Age>{lastEventAt}</Age> },
    ...TIMES.filter(({ of }) => sources.some(of)).map(timeColumn),
    ...(sources.some(filesOf) ? [FILES] : []),
  ];
}

export function SourcesPage() {
  return (
    <Page title="Sources" lead="Where events come from. Some are sent theirs, and others watch for them.">
      <div className="card">
        <Loaded query={useQuery(overviewQuery)}>
          {(overview) => (
            <Table rows={overview.sources} columns={columnsFor(overview)} keyOf={({ name }) => name}>
              <Empty icon="source" title="No sources">
                <p>Add one to the configuration.</p>
              </Empty>
            </Table>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
