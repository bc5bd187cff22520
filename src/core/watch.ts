// For sources that look for their events, where others are sent theirs.
import type { SourceConcern } from "./concern.ts";
import type { IncomingEvent } from "./event.ts";
import type { ByteRange, Snapshot } from "./file.ts";
import type { Choice } from "./question.ts";

/** A change to what a source remembers, such as a cursor or a file that it knows. */
export interface Note {
  kind: string;
  key: string;
  /** Stored as `JSON.stringify` writes it. Null removes the note. */
  value: unknown;
  /** Has `ended` tell when the events of this commit have ended. */
  awaitsEvents?: boolean | undefined;
}

/** What has come of some events. One that repeats another's id or key counts with the jobs of that one. */
export interface Results {
  /** Whether a job is a dead letter, or was one and was not done after all. */
  hasFailed: boolean;
  /** Whether a target has taken one of them, or the same content before. */
  isReceived: boolean;
  /** Whether one of them is a dead letter that keeps its content. */
  isInDeadLetter: boolean;
}

export interface EndedNote<Value> {
  value: Value;
  results: Results;
}

/** A row of a file that was split. */
export interface StoredRow {
  seq: number;
  eventId: string;
  line: number;
  body: Uint8Array;
  mayHaveEffect: boolean;
  /** Whether it is or was a dead letter, other than as a possible repeat. */
  hasFailed: boolean;
  /** Whether it was parked as a possible repeat, and has not run since. */
  isHeld: boolean;
  /** Whether each of its jobs has a key. */
  isGuardedByKey: boolean;
}

/** The kinds of a file source's notes that any node reads. */
export const FILE_NOTES = {
  /** A file that is taken and has not ended, by its event's id. */
  work: "work",
  /** A `FileEnding`, by the id of the file's snapshot, or else of its event. It is removed with the event's payload. */
  ending: "ending",
  waiting: "waiting",
  ignored: "ignored",
} as const;

export const WAIT_REASONS = [
  "settling",
  "unfinished",
  "too-small",
  "marker",
  "checksum",
  "unreadable",
  "unlisted",
  "storage",
  "copying",
  "splitting",
  "disposal",
] as const;
export type WaitReason = (typeof WAIT_REASONS)[number];

export const IGNORE_REASONS = [
  "pattern",
  "excluded",
  "subfolder",
  "kind",
  "temporary",
  "marker",
  "other-source",
  "unreceived",
] as const;
export type IgnoreReason = (typeof IGNORE_REASONS)[number];

export interface UntakenFile<Reason extends string> {
  /** It ends with a slash if it stands for all the files of a folder. */
  path: string;
  reason: Reason;
  /** In whole sentences. */
  detail: string;
  since: number;
  /** Whether an ignored file looks like work. */
  needsAction?: boolean | undefined;
}
export type WaitingFile = UntakenFile<WaitReason>;
export type IgnoredFile = UntakenFile<IgnoreReason>;

/**
 * - `done`, `failed`: `onDone` or `onFailed` was applied to it.
 * - `filtered`: no target received it, and it is still in its place.
 * - `left`: it was to be moved or deleted, and was not.
 */
export const FILE_ENDS = ["done", "failed", "filtered", "left"] as const;

export interface FileEnding {
  state: (typeof FILE_ENDS)[number];
  /** What became of the original, in whole sentences. */
  detail: string;
}

/** They count from the source's first start. */
export type FileTotals = Record<"taken" | FileEnding["state"], number>;
export const NO_FILE_TOTALS: FileTotals = { taken: 0, done: 0, failed: 0, filtered: 0, left: 0 };

export interface FileCounts extends FileTotals {
  inProgress: number;
  waiting: Partial<Record<WaitReason, number>>;
  /** Those that have waited longest. */
  longestWaiting: WaitingFile[];
  ignored: Partial<Record<IgnoreReason, number>>;
  /** Which files the source takes, when, and what becomes of them, in whole sentences. */
  rules: string[];
}

/** How a source stands, for the console on any node. */
export interface SourceStatus {
  /** When it last looked at everything, and found all that there was. */
  caughtUpAt: number | null;
  concerns: SourceConcern[];
  /** When its subscription ends, if it has one. */
  expiresAt?: number | null | undefined;
  /** When a notice last came. */
  noticedAt?: number | null | undefined;
  files?: FileCounts | undefined;
}

export type FileStage = "taken" | "ended";

/** One turn at watching. Only one node has a turn at a time, and what an earlier turn commits late is refused. */
export interface Watch {
  /** Aborted when the turn is over. */
  signal: AbortSignal;
  /** Makes a task part of the turn, which waits for it at its end, and ends if it fails. */
  spawn(task: Promise<void>): void;
  /**
   * Stores the events and the notes together. Commits take effect in the order of their calls, and none does after
   * one has failed, which ends the turn. While the store asks for patience, they wait.
   */
  commit(events: IncomingEvent[], notes: Note[]): Promise<void>;
  /** Whether events are wanted now: no backlog or disk is full, and the rate is not used up. If not, that is shown. */
  hasRoom(): boolean;
  /** Answers the source's own question on behalf of the configuration, unless someone has answered it. */
  answer(choice: Choice, reason: string): Promise<void>;
  note<Value>(kind: string, key: string): Promise<Value | undefined>;
  /** Those of the keys that have a note. Give a few hundred at most. */
  notesAt<Value>(kind: string, keys: string[]): Promise<Map<string, Value>>;
  notes<Value>(kind: string): AsyncIterable<Value>;
  /** The notes that await events none of whose jobs is live any more. */
  ended<Value>(kind: string): AsyncIterable<EndedNote<Value>>;
  /** The rows that were split from the file with this event, and that have not lost their payloads. */
  rowsOf(fileEventId: string): AsyncIterable<StoredRow>;
  /**
   * Closes the dead letters of these rows that surely had no effect, and gives the rows that may have one all the same.
   * Give a few hundred at most.
   */
  supersede(seqs: number[]): Promise<number[]>;
  /** A snapshot is collected after this turn, unless an event that names it is committed. */
  takeSnapshot(content: AsyncIterable<Uint8Array>, size: number): Promise<Snapshot>;
  readSnapshot(snapshot: Snapshot, range?: ByteRange): Promise<AsyncIterable<Uint8Array>>;
  dropSnapshot(snapshot: Snapshot): Promise<void>;
  /** Hears what the source's hook has passed to `hint`, on any node. */
  onHint(listener: (hint: string) => void): void;
  /** What an earlier turn last reported. */
  lastStatus(): Promise<SourceStatus | undefined>;
  /** `status` is asked about once a second. Give it once the source has shown that it works. */
  report(status: () => SourceStatus): void;
  /** `afterMs` counts from when the file was first seen. */
  fileReached(stage: FileStage, afterMs: number): void;
}
