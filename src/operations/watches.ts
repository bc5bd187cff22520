import { type Concern, ofSource } from "../core/concern.ts";
import type { Question } from "../core/question.ts";
import { type FileCounts, NO_FILE_TOTALS, type SourceStatus } from "../core/watch.ts";
import type { Store } from "../store/store.ts";

/** What this node knows of a source that watches. */
export interface LocalWatch {
  /** Whether it is this node's turn. */
  isWatching: boolean;
  hasFiles: boolean;
}

/** How a source that watches stands. While no node watches it, this is what was last reported. */
export interface WatchStats extends SourceStatus {
  watched: boolean;
  expiresAt: number | null;
  noticedAt: number | null;
  question: Question | null;
}

const NO_FILES: FileCounts = {
  ...NO_FILE_TOTALS,
  inProgress: 0,
  waiting: {},
  longestWaiting: [],
  ignored: {},
  rules: [],
};

export async function readWatchStats(
  store: Pick<Store, "watching" | "isShared">,
  source: string,
  local: LocalWatch,
  now: number,
): Promise<WatchStats> {
  const { status = { caughtUpAt: null, concerns: [] }, heldUntil } = await store.watching.sources.status(source);
  const watched = store.isShared ? heldUntil > now : local.isWatching;
  // This node tells of its own turn at first hand, and the concerns of a turn that is over are stale.
  const concerns = watched && !local.isWatching ? status.concerns : [];
  const question = await store.watching.sources.question(source);
  const { caughtUpAt, expiresAt = null, noticedAt = null, files } = status;
  return {
    watched,
    caughtUpAt,
    expiresAt,
    noticedAt,
    question,
    concerns: [...questionConcerns(question), ...concerns],
    files: local.hasFiles ? { ...NO_FILES, ...files } : undefined,
  };
}

/** It is read from the store, so it stands while no node watches, and ends with the answer on every node. */
function questionConcerns(question: Question | null): SourceStatus["concerns"] {
  if (!question || question.answer) return [];
  const found = `It found ${question.count.toLocaleString("en")} items that were already there`;
  const text = `${found}, and delivers nothing until you say whether to deliver or skip them. Answer on its page, or with onceflow sources deliver or skip.`;
  return [{ id: "first-listing", needsAction: true, text, since: question.since }];
}

export function aboutWatch(source: string, watch: WatchStats | null): Concern[] {
  return (watch?.concerns ?? []).map((one) => ofSource(source, one));
}
