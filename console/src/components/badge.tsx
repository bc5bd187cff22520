import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { type RouteStatus, statusOfRoute } from "../../../src/core/concern.ts";
import { overviewQuery } from "../api/queries.ts";
import type { ApiEffect, ApiListedFile, ApiRoute, ApiTrace, DeadLetterReason } from "../api/types.ts";
import { titled } from "../text/format.ts";
import { Icon, type IconName } from "./icon.tsx";

/** Each tone has its own icon, so that no status is shown by colour alone. */
export type Tone = "good" | "bad" | "warning" | "doubt" | "busy" | "info" | "plain";

export function Badge({ tone, icon = tone, children }: { tone: Tone; icon?: IconName; children: ReactNode }) {
  return (
    <span className="badge" data-tone={tone}>
      <Icon name={icon} />
      {children}
    </span>
  );
}

type State = ApiTrace["routes"][number]["state"] | ApiEffect["status"] | ApiListedFile["state"];

const TONE_OF_STATE: Record<State, Tone> = {
  queued: "busy",
  processing: "busy",
  waiting: "busy",
  "in-progress": "busy",
  completed: "good",
  done: "good",
  "dead-lettered": "bad",
  failed: "bad",
  "outcome-unknown": "doubt",
  superseded: "plain",
  requeued: "plain",
  discarded: "plain",
  filtered: "plain",
  duplicate: "plain",
  left: "warning",
};

/** Whether a job in this state moves on by itself. */
export const isLive = (state: State) => TONE_OF_STATE[state] === "busy";

/** The badge for the state of a job or an effect. For a dead letter it shows the reason, which says more. */
export function StateBadge({ state, reason }: { state: State; reason?: DeadLetterReason | null }) {
  const word = state === "dead-lettered" && reason ? reason : state;
  return <Badge tone={TONE_OF_STATE[word === "outcome-unknown" ? word : state]}>{titled(word)}</Badge>;
}

const ROUTE_BADGES: Record<RouteStatus, { text: string; tone: Tone; icon?: IconName }> = {
  removed: { text: "Removed", tone: "plain" },
  "target-down": { text: "Target down", tone: "bad" },
  misconfigured: { text: "Misconfigured", tone: "bad", icon: "pause" },
  "budget-spent": { text: "Budget spent", tone: "warning", icon: "pause" },
  paused: { text: "Paused", tone: "warning", icon: "pause" },
  failing: { text: "Failing", tone: "bad" },
  overdue: { text: "Overdue", tone: "bad" },
  stalled: { text: "No consumer", tone: "bad" },
  "needs-attention": { text: "Needs attention", tone: "warning" },
  throttled: { text: "Throttled", tone: "warning" },
  running: { text: "Running", tone: "good" },
};

export function RouteBadge({ route }: { route: ApiRoute }) {
  const { concerns = [] } = useQuery(overviewQuery).data ?? {};
  const { text, ...look } = ROUTE_BADGES[statusOfRoute(route, concerns)];
  return <Badge {...look}>{text}</Badge>;
}
