import { posix } from "node:path";
import { sleep } from "../../../core/clock.ts";
import { Doorbell } from "../../../core/doorbell.ts";
import { Problem } from "../../../core/problem.ts";
import { isCurrent } from "./follower.ts";
import type { Entry, Gap } from "./place.ts";
import type { Scene } from "./scene.ts";
import type { Selection } from "./selection.ts";
import { Survey } from "./survey.ts";

export interface Followers {
  /** Has the path followed, unless it is already. `listed` is what a scan has just found there. */
  follow(path: string, listed?: Entry): void;
  has(path: string): boolean;
  /** Resolves once there is room for more. */
  room(): Promise<void>;
  /** Whether each has had its first look. */
  haveLooked(): boolean;
}

const IDENTITY = "place";
const LISTING = "listing";
/** However many are asked for, scans take no more than a fifth of the time. */
const REST_PER_SCAN = 4;
const LEAST_REST_MS = 100;

/** Lists everything now and then, and has each difference followed. It reads no file's content. */
export class Scanner {
  readonly #scene: Scene;
  readonly #selection: Selection;
  readonly #followers: Followers;
  readonly #survey: Survey;
  readonly #doorbell = new Doorbell();
  #lastBeganAt = Number.NEGATIVE_INFINITY;
  #gaps: Gap[] = [];
  #identity: string | undefined;

  constructor(scene: Scene, selection: Selection, followers: Followers) {
    this.#scene = scene;
    this.#selection = selection;
    this.#followers = followers;
    this.#survey = new Survey(scene, selection);
    scene.watch.signal.addEventListener("abort", () => this.hurry());
  }

  hurry(): void {
    this.#doorbell.ring();
  }

  /** Hears of a change at a path that the source may not take; at any, if null. */
  notice(path: string | null): void {
    if (path === null || this.#survey.caresAbout(path)) this.hurry();
  }

  /** Whether a whole scan that could see this path began after that time. If none did, one is brought forward. */
  hasSeenAllSince(time: number, path: string): boolean {
    if (this.#lastBeganAt <= time) {
      if (this.#scene.clock.elapsed() > time) this.hurry();
      return false;
    }
    return !this.#isInGap(path) && this.#followers.haveLooked();
  }

  async run(): Promise<void> {
    const { watch, clock, settings, board, report } = this.#scene;
    this.#identity = await watch.note<string>(IDENTITY, IDENTITY);
    while (!watch.signal.aborted) {
      const beganAt = clock.elapsed();
      await this.#scan();
      this.#lastBeganAt = beganAt;
      board.caughtUpAt = clock.now();
      report(() => board.status());

      const restMs = Math.min(Math.max(REST_PER_SCAN * (clock.elapsed() - beganAt), LEAST_REST_MS), settings.every);
      await sleep(clock, restMs, watch.signal);
      if (!watch.signal.aborted) await this.#doorbell.sleep(clock, settings.every - restMs);
    }
  }

  async #scan(): Promise<void> {
    const { place, known, watch, settings, board, report } = this.#scene;
    // Each file that the last scan met has had its look, so what was displaced before that has not turned up again.
    if (this.#followers.haveLooked()) known.sweep();
    const identity = await place.identity();
    const unseen = new Set(known.paths());
    const gaps: Gap[] = [];
    let isEmpty = true;
    const entered = new Set<string>();
    const enters = (folder: string) => {
      const isEntered = this.#selection.enters(folder) || this.#survey.enters(folder);
      if (isEntered) entered.add(folder);
      return isEntered;
    };
    for await (const found of place.list(enters)) {
      watch.signal.throwIfAborted();
      if (isEmpty && this.#lastBeganAt < 0) report(() => board.status());
      isEmpty = false;
      if ("cause" in found) {
        if (this.#mayMatter(found.path, entered)) gaps.push(found);
      } else if ("kind" in found || !this.#selection.takes(found.path)) {
        this.#survey.add(found);
      } else {
        unseen.delete(found.path);
        const file = known.at(found.path);
        if (!isCurrent(file, found, settings.maxSize)) {
          this.#followers.follow(found.path, found);
          await this.#followers.room();
        } else if (file?.isUnreceived) this.#survey.addUnreceived(found.path);
      }
    }

    if (identity !== this.#identity) {
      if (isEmpty && known.size > 0) throw standIn();
      this.#identity = identity;
      await watch.commit([], [{ kind: IDENTITY, key: IDENTITY, value: identity }]);
    }
    this.#showGaps(gaps);
    // What the settings no longer take is remembered, in case they come to take it again.
    for (const path of unseen) if (this.#selection.takes(path) && !this.#isInGap(path)) this.#followers.follow(path);
    this.#survey.finish();
    board.hideUnconfirmed((path) => this.#followers.has(path));
  }

  /** Whether the source would take a file, or enter a folder, at this path. It may not be known which it is. */
  #mayMatter(path: string, entered: Set<string>): boolean {
    return entered.has(path) ? this.#selection.enters(path) : this.#selection.enters(posix.dirname(path));
  }

  #showGaps(gaps: Gap[]): void {
    const { board } = this.#scene;
    const paths = new Set(gaps.map(({ path }) => path));
    for (const { path } of this.#gaps) if (!paths.has(path)) board.hide(path, LISTING);
    for (const { path, cause } of gaps)
      board.show(path, { reason: "unlisted", detail: `It cannot be read: ${cause}.` }, LISTING);
    this.#gaps = gaps;
  }

  #isInGap(path: string): boolean {
    return this.#gaps.some((gap) => `${path}/`.startsWith(`${gap.path}/`));
  }
}

function standIn(): Problem {
  return new Problem({
    code: "folder-replaced",
    problem: "The folder is empty, and is not the one that held the files before. A share may not be mounted.",
    mend: "Mount it. If the folder was made anew on purpose, this ends with its first file.",
  });
}
