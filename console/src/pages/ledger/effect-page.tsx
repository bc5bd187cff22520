import { useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { type Query, request } from "../../api/client.ts";
import { POLL_MS } from "../../api/queries.ts";
import type { ApiEffect, ApiEffectHistoryEntry } from "../../api/types.ts";
import { StateBadge, type Tone } from "../../components/badge.tsx";
import { Code } from "../../components/code.tsx";
import { Card, Facts, Notice, Page } from "../../components/layout.tsx";
import { Loaded } from "../../components/states.tsx";
import { Copyable, Text, Time } from "../../components/text.tsx";
import { Moment, Timeline } from "../../components/timeline.tsx";
import { memberText } from "../../text/json.ts";
import { SettleAction } from "./settle-action.tsx";

type Detail = ApiEffect & { history: ApiEffectHistoryEntry[]; result: string };

const ACTIONS: Record<ApiEffectHistoryEntry["action"], { text: string; tone: Tone }> = {
  claimed: { text: "It was reserved.", tone: "busy" },
  extended: { text: "It was reserved for longer.", tone: "busy" },
  completed: { text: "It took place.", tone: "good" },
  failed: { text: "It did not take place, and its key was freed.", tone: "bad" },
  "settled-done": { text: "An operator found that it took place.", tone: "good" },
  "settled-failed": { text: "An operator found that it did not take place.", tone: "plain" },
};

export function EffectPage() {
  const name = useSearch({ from: "/ledger/effect" });
  const query = useQuery({ queryKey: ["effect", name], queryFn: () => read(name), refetchInterval: POLL_MS.usual });
  return <Loaded query={query}>{(effect) => <Details effect={effect} />}</Loaded>;
}

/** The result is cut out of the answer's text, so that its numbers keep their digits. */
async function read(name: Query): Promise<Detail> {
  const text = await (await request("/ledger/effect", name)).text();
  return { ...JSON.parse(text), result: memberText(text, "result") ?? "null" };
}

function Details({ effect }: { effect: Detail }) {
  const { scope, key, status, owner, claimedAt, expiresAt, history, result } = effect;
  const isOpen = status === "in-progress" || status === "outcome-unknown";
  return (
    <Page
      title={key}
      parent={<Link to="/ledger">Ledger</Link>}
      lead={<StateBadge state={status} />}
      actions={isOpen && <SettleAction effect={effect} />}
    >
      {status === "outcome-unknown" && (
        <Notice tone="doubt">
          Its run never said how it ended, so no other run may go ahead. Look in the target, then settle it.
        </Notice>
      )}
      <div className="with-aside">
        <Card title="History">
          <Timeline>
            {history.map(({ at, action, owner, actor, reason }) => (
              <Moment key={at + action + owner} at={at} tone={ACTIONS[action].tone}>
                <p>
                  {ACTIONS[action].text} {reason && <Text>{reason}</Text>}
                </p>
                <small>
                  <Text>{actor}</Text> · <Text mono>{owner}</Text>
                </small>
              </Moment>
            ))}
          </Timeline>
        </Card>
        <Card title="Effect">
          <Facts>
            {{
              Scope: <Text>{scope}</Text>,
              "Claimed by": <Copyable what="owner">{owner}</Copyable>,
              Claimed: <Time>{claimedAt}</Time>,
              "Claim ends": isOpen && <Time>{expiresAt}</Time>,
              Result: result !== "null" && <Code isJson>{result}</Code>,
            }}
          </Facts>
        </Card>
      </div>
    </Page>
  );
}
