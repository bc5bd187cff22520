import { Link } from "@tanstack/react-router";
import { post } from "../../api/client.ts";
import type { ApiAlert } from "../../api/types.ts";
import { Action } from "../../components/action.tsx";
import { Badge, type Tone } from "../../components/badge.tsx";
import { OrderDialog } from "../../components/dialog.tsx";
import { Facts } from "../../components/layout.tsx";
import { TraceLink } from "../../components/links.tsx";
import { Age, Copyable, Text } from "../../components/text.tsx";
import { formatNumber, titled } from "../../text/format.ts";

const NOTICE_TONES: Record<ApiAlert["notices"][number]["state"], Tone> = {
  pending: "busy",
  delivered: "good",
  abandoned: "bad",
};

const ENDINGS = { recovered: "Cleared", superseded: "Replaced by another", "rule-removed": "Rule removed" };

export function AlertItem({ alert }: { alert: ApiAlert }) {
  const { rule, state, needsAction, summary, facts, owner, firedAt, respondWithinMs, acknowledgedBy } = alert;
  const isOpen = state === "firing" && acknowledgedBy === null;
  const { queued, underWay, deadLetters } = facts.queue;
  return (
    <article className="alert stack" aria-label={rule}>
      <header className="row">
        <h3>{rule}</h3>
        {state === "cleared" && <Badge tone="good">Cleared</Badge>}
        {state === "firing" && (
          <Badge tone={needsAction ? "bad" : "info"}>{needsAction ? "Needs action" : "For information"}</Badge>
        )}
        <div className="row">
          {isOpen && <Acknowledge {...alert} />}
          <Link className="button" to={alert.path}>
            Look into it
          </Link>
        </div>
      </header>
      <p className="summary">
        <Text>{summary}</Text>
      </p>
      <Facts across>
        {{
          Began: <Age>{facts.since}</Age>,
          Fired: <Age>{firedAt}</Age>,
          [ENDINGS[alert.clearedBecause ?? "recovered"]]: alert.clearedAt && <Age>{alert.clearedAt}</Age>,
          "Response due": isOpen && respondWithinMs !== null && (
            <Age>{new Date(Date.parse(firedAt) + respondWithinMs).toISOString()}</Age>
          ),
          Owner: owner && <Text>{owner}</Text>,
          "Acknowledged by": acknowledgedBy && <Text>{acknowledgedBy}</Text>,
          Stage: titled(facts.stage),
          Jobs: `${formatNumber(queued)} queued, ${formatNumber(underWay)} under way, ${formatNumber(deadLetters)} dead`,
          Example: facts.eventSeq && <TraceLink seq={facts.eventSeq}>Job {facts.jobId}</TraceLink>,
          Retries: facts.retries,
          Error: facts.error && <Text>{facts.error}</Text>,
          "Flow run": facts.runId && <Copyable what="run id">{facts.runId}</Copyable>,
        }}
      </Facts>
      {alert.notices.length > 0 && (
        <div className="row">
          {alert.notices.map(({ id, channel, kind, state }) => (
            <Badge key={id} tone={NOTICE_TONES[state]}>
              {channel}: {kind === "fired" ? "alert" : "all-clear"} {state}
            </Badge>
          ))}
        </div>
      )}
    </article>
  );
}

function Acknowledge({ id, rule }: ApiAlert) {
  return (
    <Action label="Acknowledge" icon="check" needs="operate">
      {(close) => (
        <OrderDialog
          title={`Acknowledge ${rule}`}
          verb="Acknowledge"
          isReasonOptional
          carryOut={(reason) => post(`/alerts/${id}/acknowledge`, { reason: reason || undefined })}
          onClose={close}
        >
          <p>This shows others that you have taken it on. It fires until its cause is gone.</p>
        </OrderDialog>
      )}
    </Action>
  );
}
