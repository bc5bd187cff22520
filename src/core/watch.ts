// The interface for sources that have to look for their events, such as a folder or a polled API.
// A source that finds many items at its first start cannot know whether they are new work or history, so it asks an
// operator.
import type { SourceConcern } from "./concern.ts";
import type { IncomingEvent } from "./event.ts";
import type { ByteRange, Snapshot } from "./file.ts";

/** A change to what a source remembers, such as a cursor or a file that it knows. */
export interface Note {
  kind: string;
  key: string;
  /** Stored as `JSON.stringify` writes it. Null removes the note. */
  value: unknown;
  /** If set, `Watch.ended` lists this note once all the jobs of this commit's events have ended. */
  awaitsEvents?: boolean | undefined;
}

/**
 * How the jobs of some events ended. An event that repeats another's id or key counts with the jobs of that other
 * event.
 */
export interface EventResults {
  /** Whether any job is a dead letter, or was a dead letter and was never completed. */
  hasFailed: boolean;
  /** Whether a target has taken any of the events, or the same content before. */
  isReceived: boolean;
  /** Whether any of the events is in a dead letter, which keeps its content. */
  isInDeadLetter: boolean;
}

export interface EndedNote<Value> {
  value: Value;
  results: EventResults;
}

/** A row of a file that was split. */
export interface StoredRow {
  seq: number;
  eventId: string;
  line: number;
  body: Uint8Array;
  mayHaveEffect: boolean;
  /** Whether the row is or was a dead letter, other than as a possible repeat. */
  hasFailed: boolean;
  /** Whether the row was dead-lettered as a possible repeat, and has not run since. */
  isHeld: boolean;
  /** Whether each of the row's jobs has a key. */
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
  /** The path ends with a slash if the entry stands for all the files of a folder. */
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

/** The numbers of files since the source's first start. */
export type FileTotals = Record<"taken" | FileEnding["state"], number>;
export const NO_FILE_TOTALS: FileTotals = { taken: 0, done: 0, failed: 0, filtered: 0, left: 0 };

export interface FileCounts extends FileTotals {
  inProgress: number;
  waiting: Partial<Record<WaitReason, number>>;
  /** The files that have waited longest. */
  longestWaiting: WaitingFile[];
  ignored: Partial<Record<IgnoreReason, number>>;
  /** Which files the source takes, when, and what becomes of them, in whole sentences. */
  rules: string[];
}

/** A source's status, which is stored so that the console can show it on any node. */
export interface SourceStatus {
  /** When the source last finished a complete read. */
  caughtUpAt: number | null;
  concerns: SourceConcern[];
  /** When the source's subscription ends, if it has one. */
  expiresAt?: number | null | undefined;
  /** When a change notification last came. */
  noticedAt?: number | null | undefined;
  files?: FileCounts | undefined;
}

export type FileStage = "taken" | "ended";

/**
 * What a source is given for one turn at watching. A turn lasts until an error, a stop or a lost lease. Only one node
 * has the turn at a time, and the store refuses a late commit from an earlier turn.
 */
export interface Watch {
  /** Aborted when the turn is over. */
  signal: AbortSignal;
  /** Makes a task part of the turn. The turn waits for the task before it ends, and ends if the task fails. */
  spawn(task: Promise<void>): void;
  /**
   * Stores the events and the notes together. Commits take effect in the order of their calls. A failed commit ends the
   * turn, and no later commit takes effect. While the store is busy or a limit is reached, commits wait.
   */
  commit(events: IncomingEvent[], notes: Note[]): Promise<void>;
  /**
   * Whether events are wanted now: no backlog or disk is full, and the source's rate is not used up. If not, the
   * overview says why.
   */
  hasRoom(): boolean;
  /**
   * Answers the question about the source's first listing with the choice in the configuration, unless an operator has
   * answered it.
   */
  answer(choice: ListingChoice, reason: string): Promise<void>;
  note<Value>(kind: string, key: string): Promise<Value | undefined>;
  /** The notes under these keys, where there are any. Give a few hundred keys at most. */
  notesAt<Value>(kind: string, keys: string[]): Promise<Map<string, Value>>;
  notes<Value>(kind: string): AsyncIterable<Value>;
  /** The notes with `awaitsEvents` whose events have no live job left. */
  ended<Value>(kind: string): AsyncIterable<EndedNote<Value>>;
  /** The rows that were split from the file with this event, and that have not lost their payloads. */
  rowsOf(fileEventId: string): AsyncIterable<StoredRow>;
  /**
   * Closes the dead letters of these rows that surely had no effect, and gives the rows that may have had an effect.
   * Give a few hundred rows at most.
   */
  supersede(seqs: number[]): Promise<number[]>;
  /** Copies a file's content. The snapshot is deleted after this turn, unless an event that names it is committed. */
  takeSnapshot(content: AsyncIterable<Uint8Array>, size: number): Promise<Snapshot>;
  readSnapshot(snapshot: Snapshot, range?: ByteRange): Promise<AsyncIterable<Uint8Array>>;
  dropSnapshot(snapshot: Snapshot): Promise<void>;
  /** Hears what the source's hook has passed to `hint`, on any node. */
  onHint(listener: (hint: string) => void): void;
  /** What an earlier turn last reported. */
  lastStatus(): Promise<SourceStatus | undefined>;
  /**
   * Registers the function that gives the source's status, which is called about once a second. Register it once the
   * source has shown that it works.
   */
  report(status: () => SourceStatus): void;
  /** `afterMs` counts from when the file was first seen. */
  fileReached(stage: FileStage, afterMs: number): void;
}

export const LISTING_CHOICES = ["deliver", "skip"] as const;
export type ListingChoice = (typeof LISTING_CHOICES)[number];

/** The kind and the key of the note that holds a source's `ListingQuestion`. */
export const QUESTION_NOTE = "question";

export interface ListingQuestion {
  /** How many items the listing found. */
  count: number;
  /** When the listing was first tried. This time tells the question from an earlier question of the same source. */
  since: number;
  answer: ListingAnswer | null;
}

interface ListingAnswer {
  choice: ListingChoice;
  actor: string;
  at: number;
}
