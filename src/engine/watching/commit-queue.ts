import { setImmediate as nextTurn } from "node:timers/promises";
import { type Clock, sleep } from "../../core/clock.ts";
import { digest } from "../../core/digest.ts";
import type { IncomingEvent } from "../../core/event.ts";
import { Problem } from "../../core/problem.ts";
import type { Note } from "../../core/watch.ts";
import type { Progress, StoredNote } from "../../store/queue.ts";

const MAX_KEY_LENGTH = 400;
const MAX_RETRY_WAIT_MS = 2_000;
/** Calls are merged up to this many events or notes, so that one source's commit keeps no sender waiting for long. */
const EVENTS_PER_COMMIT = 250;
const NOTES_PER_COMMIT = 2_000;

export interface CommitQueueOptions {
  source: string;
  holder: string;
  accept(events: IncomingEvent[], progress: Progress): Promise<unknown>;
  /** Throws the problem that asks senders to wait, if there is one. */
  checkRoom(): void;
  clock: Clock;
  /** A commit that fails aborts it. */
  turn: AbortController;
}

interface PendingCommit {
  events: IncomingEvent[];
  notes: Note[];
  done: { resolve(): void; reject(error: unknown): void };
}

/**
 * The commits of one turn, strictly in order. What is stored is therefore always a state that the source has been in,
 * and the source can change its own copy of that state without waiting.
 */
export class CommitQueue {
  readonly #options: CommitQueueOptions;
  readonly #waiting: PendingCommit[] = [];
  #writing: Promise<void> | undefined;
  #refusal: { problem: Problem; since: number } | undefined;

  constructor(options: CommitQueueOptions) {
    this.#options = options;
  }

  /** Why commits are waiting, if they are. */
  get refusal(): { problem: Problem; since: number } | undefined {
    return this.#refusal;
  }

  hasRoom(): boolean {
    try {
      this.#options.checkRoom();
      this.#refusal = undefined;
      return true;
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.#noteRefusal(error);
      return false;
    }
  }

  commit(events: IncomingEvent[], notes: Note[]): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ events, notes, done: { resolve, reject } });
      this.#writing ??= nextTurn().then(() => this.#writeAll());
    });
  }

  async drained(): Promise<void> {
    await this.#writing;
  }

  async #writeAll(): Promise<void> {
    while (this.#waiting.length > 0) {
      const commits = this.#takeBatch();
      try {
        await this.#write(commits);
        for (const { done } of commits) done.resolve();
      } catch (error) {
        this.#options.turn.abort(error);
        for (const { done } of commits) done.reject(error);
      }
    }
    this.#writing = undefined;
  }

  #takeBatch(): PendingCommit[] {
    let taken = 0;
    let [events, notes] = [0, 0];
    for (const commit of this.#waiting) {
      taken++;
      events += commit.events.length;
      notes += commit.notes.length;
      if (events >= EVENTS_PER_COMMIT || notes >= NOTES_PER_COMMIT) break;
    }
    return this.#waiting.splice(0, taken);
  }

  async #write(commits: PendingCommit[]): Promise<void> {
    const { source, holder, accept, clock, turn } = this.#options;
    const events = commits.flatMap((commit) => commit.events);
    const snapshots = events.flatMap(({ file }) => file?.snapshot?.id ?? []);
    const progress = { source, holder, notes: storedNotes(commits), snapshots };
    for (let wasRefused = false; ; wasRefused = true) {
      turn.signal.throwIfAborted();
      try {
        await accept(events, progress);
        // A source that waits for room stores what it holds without any, and only `hasRoom` knows when there is some.
        if (wasRefused) this.#refusal = undefined;
        return;
      } catch (error) {
        // Any other failure leaves it open whether the commit took place.
        if (!(error instanceof Problem) || error.code === "store-unavailable" || !error.details.retryAfterMs)
          throw error;
        this.#noteRefusal(error);
        await sleep(clock, Math.min(error.details.retryAfterMs, MAX_RETRY_WAIT_MS), turn.signal);
      }
    }
  }

  /** A source that keeps to its own rate needs no attention. */
  #noteRefusal(problem: Problem): void {
    const since = this.#refusal?.since ?? this.#options.clock.now();
    this.#refusal = problem.code === "rate-exceeded" ? undefined : { problem, since };
  }
}

function storedNotes(commits: PendingCommit[]): StoredNote[] {
  const latest = new Map<string, { note: Note; first: number; last: number }>();
  let first = 0;
  for (const { events, notes } of commits) {
    for (const note of notes) latest.set(`${note.kind}/${note.key}`, { note, first, last: first + events.length - 1 });
    first += events.length;
  }
  return Array.from(latest.values(), ({ note: { kind, key, value, awaitsEvents }, first, last }) => ({
    kind,
    key: storedKey(key),
    value: value === null ? null : JSON.stringify(value),
    awaits: awaitsEvents ? [first, last] : null,
  }));
}

/** A key may be any text, and an index holds only some. */
export function storedKey(key: string): string {
  return key.length <= MAX_KEY_LENGTH && !/^#|\0|\p{Surrogate}/u.test(key) ? key : `#${digest(JSON.stringify(key))}`;
}
