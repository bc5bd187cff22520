import { useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { Fragment } from "react";
import { overviewQuery, POLL_MS } from "../../api/queries.ts";
import type { ApiOverview, ApiSource } from "../../api/types.ts";
import { Icon } from "../../components/icon.tsx";
import { Card, Facts, Notice, Page } from "../../components/layout.tsx";
import { RouteLink } from "../../components/links.tsx";
import { Empty, Loaded } from "../../components/states.tsx";
import { Age } from "../../components/text.tsx";
import { ConcernNotices } from "../overview/concerns.tsx";
import { Files } from "./files.tsx";
import { QuestionCard } from "./question.tsx";
import { SourceBadge } from "./watch.tsx";

export function SourcePage() {
  const { name } = useParams({ from: "/sources/$name" });
  return (
    <Loaded query={useQuery({ ...overviewQuery, refetchInterval: POLL_MS.moving })}>
      {(overview) => {
        const source = overview.sources.find((one) => one.name === name);
        if (!source) return <Empty icon="search" title="No source has this name" />;
        return <Details key={name} source={source} overview={overview} />;
      }}
    </Loaded>
  );
}

function Details({ source, overview }: { source: ApiSource; overview: ApiOverview }) {
  const { name, type, lastEventAt, watch } = source;
  const concerns = overview.concerns.filter((concern) => concern.source === name);
  const routes = overview.routes.filter(({ settings }) => settings?.sources.includes(name));
  // A folder that could never be read is not an empty one, and has no figures.
  const files = watch && (watch.watched || watch.caughtUpAt || lastEventAt) ? watch.files : undefined;
  const links = routes.map((route, place) => (
    <Fragment key={route.name}>
      {place > 0 && ", "}
      <RouteLink name={route.name} />
    </Fragment>
  ));
  return (
    <Page
      title={name}
      parent={<Link to="/sources">Sources</Link>}
      lead={<SourceBadge source={source} />}
      actions={
        <Link className="button" to="/events" search={{ source: name }}>
          <Icon name="event" /> Its events
        </Link>
      }
    >
      <ConcernNotices concerns={concerns} />
      {watch?.watched === false && (
        <Notice tone="warning">
          No node is watching this source now.{files && " Its figures are the last that one reported."}
        </Notice>
      )}
      {watch?.question?.answer === null && (
        <QuestionCard key={watch.question.since} source={name} question={watch.question} />
      )}
      <Card title="Source">
        <Facts across>
          {{
            Type: type,
            Routes: links.length > 0 ? links : "None",
            "Last event": lastEventAt ? <Age>{lastEventAt}</Age> : "None yet",
            "Caught up": watch && (watch.caughtUpAt ? <Age>{watch.caughtUpAt}</Age> : "Not yet"),
            "Last notice": watch?.noticedAt ? <Age>{watch.noticedAt}</Age> : watch?.expiresAt && "None yet",
            "Subscription ends": watch?.expiresAt && <Age>{watch.expiresAt}</Age>,
          }}
        </Facts>
      </Card>
      {files && <Files source={name} counts={files} />}
    </Page>
  );
}
