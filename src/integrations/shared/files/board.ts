import { type Clock, sleep } from "../../../core/clock.ts";
import type { SourceConcern } from "../../../core/concern.ts";
import {
  FILE_NOTES,
  type FileCounts,
  type FileTotals,
  type IgnoredFile,
  NO_FILE_TOTALS,
  type Note,
  type SourceStatus,
  type UntakenFile,
  type WaitingFile,
  type Watch,
} from "../../../core/watch.ts";
import { count } from "../../../core/words.ts";
import { commitNotes } from "../notes.ts";
import { aboutGrown, type GrownFile } from "./growth.ts";
import type { KnownFiles } from "./known-files.ts";
import type { Wait } from "./readiness.ts";
import { Register } from "./register.ts";
import { rulesOf } from "./rules.ts";
import type { FileSettings } from "./settings.ts";

interface BoardOptions {
  watch: Watch;
  clock: Clock;
  settings: FileSettings;
  known: KnownFiles;
}

const TOTALS = "totals";
const STUCK = "stuck-files";
const MOST_SHOWN = 50;
const STORE_EVERY_MS = 1_000;
/** A program may give a file any name while it writes it. */
const IGNORED_GRACE_MS = 15_000;

/** What an operator is shown of a source's files. */
export class Board {
  readonly #options: BoardOptions;
  readonly #totals: FileTotals;
  readonly #waiting: Register<WaitingFile>;
  /** The keys of those that waited in an earlier turn, and that nothing has shown in this one. */
  readonly #unconfirmed: Set<string>;
  readonly ignored: Register<IgnoredFile>;
  /** By event. */
  readonly grownAfterMove = new Map<string, GrownFile>();
  caughtUpAt: number | null = null;

  private constructor(
    options: BoardOptions,
    totals: FileTotals,
    waiting: Register<WaitingFile>,
    ignored: Register<IgnoredFile>,
  ) {
    this.#options = options;
    this.#totals = totals;
    this.#waiting = waiting;
    this.#unconfirmed = new Set(waiting.files.keys());
    this.ignored = ignored;
  }

  static async load(options: BoardOptions): Promise<Board> {
    const { watch } = options;
    const totals = { ...NO_FILE_TOTALS, ...(await watch.note<FileTotals>(TOTALS, TOTALS)) };
    const waiting = await Register.load<WaitingFile>(FILE_NOTES.waiting, watch);
    // The time that no turn was running must not make a file look stuck that was only on its way.
    const wasStuck = (await watch.lastStatus())?.concerns.some(({ id }) => id === STUCK);
    for (const [key, { reason }] of wasStuck ? [] : waiting.files) {
      if (reason === "settling" || reason === "copying") waiting.delete(key);
    }
    return new Board(options, totals, waiting, await Register.load(FILE_NOTES.ignored, watch));
  }

  count(stage: keyof FileTotals): Note {
    this.#totals[stage]++;
    return { kind: TOTALS, key: TOTALS, value: { ...this.#totals } };
  }

  /** A path can wait for several things at once. `waiter` tells them apart, and is left out by its follower. */
  show(path: string, { reason, detail }: Wait, waiter?: string): void {
    const key = keyOf(path, waiter);
    this.#unconfirmed.delete(key);
    this.#waiting.set(key, { path, reason, detail, since: this.#options.clock.now() });
  }

  hide(path: string, waiter?: string): void {
    // What waits when a turn ends still waits when the next begins.
    if (!this.#options.watch.signal.aborted) this.#waiting.delete(keyOf(path, waiter));
  }

  /** Call it after a whole scan. */
  hideUnconfirmed(isFollowed: (path: string) => boolean): void {
    for (const key of this.#unconfirmed) if (!isFollowed(key)) this.#waiting.delete(key);
    this.#unconfirmed.clear();
  }

  /** Keeps the stored lists up to date. */
  async run(): Promise<void> {
    const { watch, clock } = this.#options;
    while (!watch.signal.aborted) {
      await commitNotes(watch, [...this.#waiting.takeChanges(), ...this.ignored.takeChanges()]);
      await sleep(clock, STORE_EVERY_MS, watch.signal);
    }
  }

  status(): SourceStatus {
    const { clock, settings, known } = this.#options;
    const { taken, done, failed, filtered, left } = this.#totals;
    const waiting = [...this.#waiting.files.values()];
    const ignored = [...this.ignored.files.values()];
    const files: FileCounts = {
      ...this.#totals,
      inProgress: taken - done - failed - filtered - left,
      waiting: countReasons(waiting),
      longestWaiting: waiting.slice(0, MOST_SHOWN),
      ignored: countReasons(ignored),
      rules: rulesOf(settings),
    };
    const now = clock.now();
    const stuck = waiting.filter((file) => isStuck(file, now - settings.reportAfter));
    const overlooked = ignored.filter(({ needsAction, since }) => needsAction && since <= now - IGNORED_GRACE_MS);
    const concerns = [
      ...about(stuck, STUCK, () => "cannot go on"),
      ...about(overlooked, "ignored-files", (areSeveral) => (areSeveral ? "are ignored" : "is ignored")),
      ...aboutGrown([...known.grown(), ...this.grownAfterMove.values()]),
    ];
    return { caughtUpAt: this.caughtUpAt, files, concerns };
  }
}

/** No path has two slashes in a row. */
function keyOf(path: string, waiter: string | undefined): string {
  return waiter === undefined ? path : `${path}//${waiter}`;
}

function countReasons<Reason extends string>(files: UntakenFile<Reason>[]): Partial<Record<Reason, number>> {
  const counts: Partial<Record<Reason, number>> = {};
  for (const { reason } of files) counts[reason] = (counts[reason] ?? 0) + 1;
  return counts;
}

function isStuck({ reason, since }: WaitingFile, dueBefore: number): boolean {
  if (reason === "storage" || reason === "unlisted") return true;
  return reason !== "copying" && reason !== "splitting" && since <= dueBefore;
}

function about(files: UntakenFile<string>[], id: string, predicate: (areSeveral: boolean) => string): SourceConcern[] {
  const [first] = files;
  if (!first) return [];
  const others = files.length - 1;
  const named = `${JSON.stringify(first.path)} ${predicate(false)}. ${first.detail}`;
  const text = others === 0 ? named : `${named} ${count(others, "other file")} ${predicate(others > 1)}.`;
  return [{ id, needsAction: true, text, since: first.since }];
}
