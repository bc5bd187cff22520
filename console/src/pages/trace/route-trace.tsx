import { Link } from "@tanstack/react-router";
import type { ApiEvent, ApiTrace } from "../../api/types.ts";
import { isLive, StateBadge } from "../../components/badge.tsx";
import { Code } from "../../components/code.tsx";
import type { IconName } from "../../components/icon.tsx";
import { Card, Disclosure, Notice } from "../../components/layout.tsx";
import { RouteLink, TraceLink } from "../../components/links.tsx";
import { Copyable, Text } from "../../components/text.tsx";
import { Moment, Timeline } from "../../components/timeline.tsx";
import { formatDuration } from "../../text/format.ts";
import { JobActions, WithdrawAction } from "../dead-letters/job-actions.tsx";
import { FlowRuns } from "./flow-runs.tsx";
import { Gates } from "./gates.tsx";
import { MASKED } from "./unmask-replies.tsx";

type Traced = ApiTrace["routes"][number];
type Step = Traced["steps"][number];

const ICONS: Partial<Record<Step["kind"], IconName>> = {
  gate: "filter",
  queued: "next",
  effect: "ledger",
  ended: "tray",
  decision: "person",
  due: "busy",
};

export function RouteTrace({ event, trace }: { event: ApiEvent; trace: Traced }) {
  const { route, state, reason, jobId, summary, remedy, steps } = trace;
  const resembled = steps.find((step) => step.kind === "ended" && step.jobId === jobId)?.eventSeq;
  return (
    <Card title={<RouteLink name={route} />} actions={<StateBadge state={state} reason={reason} />}>
      {state === "dead-lettered" && jobId !== null ? (
        <Notice tone={reason === "outcome-unknown" ? "doubt" : "bad"}>
          <strong>
            <Text>{summary}</Text>
          </strong>
          <p>
            {remedy} {resembled !== undefined && <TraceLink seq={resembled}>See the earlier event</TraceLink>}
          </p>
          <div className="row">
            <JobActions job={{ id: jobId, route, reason }} />
          </div>
        </Notice>
      ) : (
        summary !== steps[0]?.text && (
          <p className="summary">
            <Text>{summary}</Text>
          </p>
        )
      )}
      {state === "queued" && jobId !== null && (
        <div className="row">
          <WithdrawAction filter={{ ids: [jobId], route }} />
        </div>
      )}
      {jobId !== null && <FlowRuns seq={event.seq} route={route} isMoving={isLive(state)} />}
      <Timeline>
        {steps.map((step, place) => (
          <Moment key={place} at={step.at} tone={step.tone} icon={ICONS[step.kind]}>
            <StepText {...step} />
          </Moment>
        ))}
      </Timeline>
      {!event.payloadGone && (
        <Disclosure label="Each gate's verdict">
          <Gates seq={event.seq} route={route} />
        </Disclosure>
      )}
    </Card>
  );
}

function StepText({ text, attempt, effect, eventSeq }: Step) {
  return (
    <>
      <p>
        <Text>{text}</Text> {eventSeq !== undefined && <TraceLink seq={eventSeq}>See that event</TraceLink>}
        {effect && (
          <Link to="/ledger/effect" search={effect}>
            See the effect
          </Link>
        )}
      </p>
      {attempt && (
        <small className="row">
          <span>Took {formatDuration(Date.parse(attempt.endedAt) - Date.parse(attempt.startedAt))}</span>
          {attempt.runId && (
            <span>
              Run <Copyable what="run id">{attempt.runId}</Copyable>
            </span>
          )}
        </small>
      )}
      {attempt?.excerpt === MASKED ? (
        <small>The reply is hidden, as it may quote this source's masked fields.</small>
      ) : (
        attempt?.excerpt && <Code>{attempt.excerpt}</Code>
      )}
    </>
  );
}
