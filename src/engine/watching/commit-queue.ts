import { setImmediate as nextTurn } from "node:timers/promises";
import { type Clock, sleep } from "../../core/clock.ts";
import { digest } from "../../core/crypto.ts";
import type { IncomingEvent } from "../../core/event.ts";
import { Problem } from "../../core/problem.ts";
import type { Note } from "../../core/watch.ts";
import type { SourceProgress, StoredNote } from "../../store/queue.ts";

const MAX_KEY_LENGTH = 400;
const MAX_RETRY_WAIT_MS = 2_000;
/** Waiting commits are merged up to this many events or notes. A larger commit would delay other senders. */
const EVENTS_PER_COMMIT = 250;
const NOTES_PER_COMMIT = 2_000;

export interface CommitQueueOptions {
  source: string;
  holder: string;
  accept(events: IncomingEvent[], progress: SourceProgress): Promise<unknown>;
  /** Throws a problem if there is no room for more events now. */
  checkRoom(): void;
  clock: Clock;
  /** Aborting this ends the watch turn, which is done when a commit fails. */
  turn: AbortController;
}

interface PendingCommit {
  events: IncomingEvent[];
  notes: Note[];
  done: { resolve(): void; reject(error: unknown): void };
}

/**
 * Writes the commits of one watch turn strictly in order. The stored notes therefore always match some earlier moment
 * of the source's memory, and the source can go on without waiting for the write.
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
      this.#recordRefusal(error);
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
        // Only a commit that was refused before shows that there is room again. A first try proves nothing, since the
        // events of a source with `waitsForRoom` are stored even when there is no room.
        if (wasRefused) this.#refusal = undefined;
        return;
      } catch (error) {
        // Only a refusal that says when to retry is tried again. After any other failure, the commit may have taken
        // place.
        if (!(error instanceof Problem) || error.code === "store-unavailable" || !error.details.retryAfterMs)
          throw error;
        this.#recordRefusal(error);
        await sleep(clock, Math.min(error.details.retryAfterMs, MAX_RETRY_WAIT_MS), turn.signal);
      }
    }
  }

  /** Remembers why commits wait, for the source's status. A wait for the source's own rate limit is not reported. */
  #recordRefusal(problem: Problem): void {
    const since = this.#refusal?.since ?? this.#options.clock.now();
    this.#refusal = problem.code === "rate-exceeded" ? undefined : { problem, since };
  }
}

/**
 * The notes of commits that are merged into one, each with its last value. A note with `awaitsEvents` awaits only the
 * events of its original commit, so it gets their range of indexes among the merged events.
 */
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

/**
 * A note's key as it is stored. A key that a database index cannot hold, or that looks like a digest, is replaced by
 * its digest.
 */
export function storedKey(key: string): string {
  return key.length <= MAX_KEY_LENGTH && !/^#|\0|\p{Surrogate}/u.test(key) ? key : `#${digest(JSON.stringify(key))}`;
}
