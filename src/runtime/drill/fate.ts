import type { HistoryStore } from "../../store/history/index.ts";

/**
 * What became of one delivery of an event.
 * - `completed`: its job ended well, as far as Onceflow knows.
 * - `same-id`, `same-key`: it was taken for a repeat.
 * - `held`: a gate held it back on purpose.
 * - `kept`: somebody knows that it has not run: its sender was refused, or it is a dead letter.
 * - `waiting`: its job had not ended when the play did.
 */
export interface Fate {
  kind: "completed" | "same-id" | "same-key" | "held" | "kept" | "waiting";
  /** Follows "it", as in "it is filtered". */
  words: string;
  /** Whole sentences. */
  why?: string | null | undefined;
}

export const SAME_ID: Fate = { kind: "same-id", words: "is dropped, since its id is known" };

/** Undefined unless the event was stopped before it had a job. */
export async function fateAtGates({ events }: HistoryStore, seq: number): Promise<Fate | undefined> {
  const [stop] = await events.verdicts(seq);
  if (!stop) return undefined;
  if (stop.verdict === "duplicate") return { kind: "same-key", words: "is dropped, since its key is known" };
  return { kind: "held", words: "is filtered", why: stop.detail };
}

export async function fateOfJob({ jobs }: HistoryStore, seq: number): Promise<Fate & { at?: number | undefined }> {
  const { items } = await jobs.list({ eventSeq: seq }, { limit: 1, order: "asc" });
  const { state, reason, detail, updatedAt: at } = items[0] ?? {};
  switch (state) {
    case "completed":
      return { kind: "completed", words: "is recorded as completed", at };
    case "superseded":
      return { kind: "held", words: "gives way to a later event", at };
    case "dead-lettered":
      return { kind: "kept", words: `is kept as a dead letter (${reason})`, why: detail, at };
    default:
      return { kind: "waiting", words: "is still waiting when the play ends" };
  }
}
