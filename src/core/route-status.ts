// A route's status in one word, for both the console's badge and the command line.
import type { Concern } from "./concern.ts";
import type { PauseCause } from "./job.ts";

/** The kinds of concern that say why a route's jobs make no progress. */
const HOLDUPS = ["failing", "overdue", "stalled"] as const;

const PAUSES = { operator: "paused", target: "target-down", budget: "budget-spent" } as const;

export type RouteStatus =
  | (typeof PAUSES)[PauseCause]
  | (typeof HOLDUPS)[number]
  | "removed"
  | "misconfigured"
  | "needs-attention"
  | "throttled"
  | "running";

interface RouteFacts {
  name: string;
  configured: boolean;
  paused: { by: PauseCause; awaitsMending?: boolean | undefined } | null;
  heldUntil: unknown;
}

export function statusOfRoute(
  { name, configured, paused, heldUntil }: RouteFacts,
  concerns: Pick<Concern, "kind" | "route" | "needsAction">[],
): RouteStatus {
  if (!configured) return "removed";
  if (paused) return paused.awaitsMending ? "misconfigured" : PAUSES[paused.by];
  const urgent = concerns.filter(({ route, needsAction }) => route === name && needsAction);
  if (urgent.length > 0) return HOLDUPS.find((one) => urgent.some(({ kind }) => kind === one)) ?? "needs-attention";
  return heldUntil ? "throttled" : "running";
}
