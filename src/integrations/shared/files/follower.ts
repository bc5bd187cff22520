import type { LimitFunction } from "p-limit";
import { Doorbell } from "../../../core/doorbell.ts";
import { Problem } from "../../../core/problem.ts";
import type { Disposer } from "./disposer.ts";
import { deletionEvent } from "./events.ts";
import type { KnownFile } from "./known-files.ts";
import type { Pickup, Tries } from "./pickup.ts";
import type { Entry } from "./place.ts";
import { QUIET_MS, quietMs, readiness, type Wait } from "./readiness.ts";
import type { Scanner } from "./scanner.ts";
import type { Scene } from "./scene.ts";

export interface FollowerParts extends Scene {
  pickup: Pickup;
  disposer: Disposer;
  scanner: Pick<Scanner, "hasSeenAllSince">;
  /** Bounds the looks of all followers together. */
  looking: LimitFunction;
  /** Those that have not had their first look, by which a rename is known. */
  unlooked: Set<Follower>;
  /** Those that only wait for time to pass. */
  settling: Record<"briefly" | "long", Set<Follower>>;
}

/** A file that is being written rings all the time. */
const LEAST_GAP_MS = 50;
const SHORTEST_WAIT_MS = 200;

const REASONS: Record<string, Wait["reason"]> = {
  "file-changed": "settling",
  "file-unusable": "unreadable",
  "snapshots-unusable": "storage",
};

/** Follows one path from a sign of change until what is there is known. */
export class Follower {
  readonly #path: string;
  readonly #parts: FollowerParts;
  readonly #doorbell = new Doorbell();
  /** Rung when the turn ends. Thousands of listeners on its signal would each cost as much as all before them. */
  readonly #stopBell = new Doorbell();
  readonly #tries: Tries;
  /** Null while nothing is at the path. */
  #stamp: string | null | undefined;
  #sameSince = 0;
  /** Stands for the first look, which would cost a request. */
  #listed: Entry | undefined;

  constructor(path: string, parts: FollowerParts, listed: Entry | undefined) {
    this.#path = path;
    this.#parts = parts;
    // A listing may be old by now, and whether a file with an id was renamed must be judged by what is there.
    this.#listed = listed?.id === null ? listed : undefined;
    this.#tries = { firstSeenAt: parts.clock.now(), unchangedMs: () => parts.clock.elapsed() - this.#sameSince };
    parts.unlooked.add(this);
  }

  ring(): void {
    this.#doorbell.ring();
  }

  stop(): void {
    this.#stopBell.ring();
    this.ring();
  }

  async run(): Promise<void> {
    const { watch, clock, board, settings, settling } = this.#parts;
    try {
      while (!watch.signal.aborted) {
        const wait = await this.#step().catch(asWait);
        if (!wait && !this.#doorbell.hasRung) return;
        if (typeof wait === "object") board.show(this.#path, wait);
        // What has waited long will hardly come in the next moment.
        const patienceMs = Math.min(Math.max(this.#tries.unchangedMs() / 4, SHORTEST_WAIT_MS), settings.every);
        const waitMs = (typeof wait === "object" ? wait.forMs : undefined) ?? patienceMs;
        const others = settling[waitMs > QUIET_MS ? "long" : "briefly"];
        if (typeof wait === "object" && wait.forMs !== undefined) others.add(this);
        if (await this.#doorbell.sleep(clock, waitMs)) await this.#stopBell.sleep(clock, LEAST_GAP_MS);
        others.delete(this);
      }
    } finally {
      board.hide(this.#path);
    }
  }

  async #step(): Promise<Wait | "absent" | undefined> {
    const { settings, place, known, board, pickup, looking, unlooked } = this.#parts;
    const entry = await looking(() => this.#look()).finally(() => unlooked.delete(this));
    const file = known.at(this.#path);
    if (!entry) return file && this.#absent(file);
    if (isCurrent(file, entry, settings.maxSize)) return undefined;
    if (file) await pickup.noteGrowth(entry, file, this.#tries);

    const state = await looking(() => readiness(entry, this.#tries.unchangedMs(), settings, place));
    if ("reason" in state) return state;
    const wait = pickup.knownWait(entry, state.checksum, this.#tries);
    if (wait) return wait;
    board.show(this.#path, { reason: "copying", detail: "It is being copied." });
    return pickup.take(entry, state.checksum, this.#tries);
  }

  async #look(): Promise<Entry | undefined> {
    const { place, clock, watch, pickup } = this.#parts;
    watch.signal.throwIfAborted();
    const entry = this.#listed ?? (await place.look(this.#path));
    this.#listed = undefined;
    if (this.#stamp === (entry?.stamp ?? null)) return entry;
    this.#stamp = entry?.stamp ?? null;
    this.#sameSince = clock.elapsed();
    if (entry) await pickup.followRename(entry);
    return entry;
  }

  /**
   * A program that saves a file may take it away for a moment, it may have been renamed, or its whole folder may be
   * out of reach. Only a later scan can tell that it was deleted.
   */
  async #absent(file: KnownFile): Promise<"absent" | undefined> {
    const { settings, known, watch, board, scanner, disposer } = this.#parts;
    board.hide(this.#path);
    if (disposer.isLeaving(file.eventId)) return "absent";
    if (!scanner.hasSeenAllSince(this.#sameSince + quietMs(settings), this.#path)) return "absent";
    await watch.commit(settings.deletes ? [deletionEvent(file)] : [], known.forget(file));
    return undefined;
  }
}

/** A file that was too large is taken up again once the limit allows. */
export function isCurrent(file: KnownFile | undefined, entry: Entry, maxSize: number): boolean {
  return file?.stamp === entry.stamp && (file.hash !== null || !!file.passedOver || entry.size > maxSize);
}

function asWait(error: unknown): Wait {
  const reason = error instanceof Problem && REASONS[error.code];
  if (!reason) throw error;
  return { reason, detail: error.message };
}
