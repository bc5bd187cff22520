import { useUrgentConcerns } from "../../api/queries.ts";
import type { ApiFileCounts, ApiSource } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { sum } from "../../text/format.ts";

export function SourceBadge({ source: { name, watch } }: { source: ApiSource }) {
  const needsAction = useUrgentConcerns().some(({ source }) => source === name);
  if (watch?.watched === false) return <Badge tone="bad">Not watched</Badge>;
  if (needsAction) return <Badge tone="warning">Needs attention</Badge>;
  return <Badge tone="good">{watch ? "Watched" : "Receiving"}</Badge>;
}

export const countWaiting = ({ waiting }: ApiFileCounts) => sum(Object.values(waiting), (count) => count);

export const countIgnored = ({ ignored }: ApiFileCounts) => sum(Object.values(ignored), (count) => count);

export const TIMES = [
  { name: "Caught up", of: ({ watch }: ApiSource) => watch?.caughtUpAt },
  { name: "Last notice", of: ({ watch }: ApiSource) => watch?.noticedAt },
  { name: "Subscription ends", of: ({ watch }: ApiSource) => watch?.expiresAt },
];
