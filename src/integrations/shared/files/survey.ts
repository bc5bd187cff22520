import { posix } from "node:path";
import type { IgnoredFile } from "../../../core/watch.ts";
import type { Entry, Oddity } from "./place.ts";
import type { Scene } from "./scene.ts";
import type { Refusal, Selection } from "./selection.ts";

/** An archive may lie below the folder. These bound what it costs a scan to say what is ignored there. */
const MOST_FOLDERS = 200;
const MOST_FILES_PER_FOLDER = 1_000;
const CROWDED_REST_MS = 600_000;

/** People and programs leave these beside the files that matter. */
const LIKE_A_NOTE = /\.(?:done|ok|ready|rdy|trg|md5|sha\d*)$|(?:^|\/)readme(?:\.\w+)?$/i;

const LINK: Refusal = {
  reason: "kind",
  detail: "It is a link, and no link is followed. Put the file itself here, or add it to exclude.",
  mayBeWork: true,
};
const SPECIAL: Refusal = { reason: "kind", detail: "It is a pipe, a socket or a device.", mayBeWork: false };
const UNRECEIVED: Refusal = {
  reason: "unreceived",
  detail: "No target has received it, so it is not deleted. Remove it, or take it out and put it in again to try anew.",
  mayBeWork: true,
};

/** Lists what a source does not take, as each scan comes across it. */
export class Survey {
  readonly #scene: Scene;
  readonly #selection: Selection;
  /** The paths that this scan has listed. */
  #seen = new Set<string>();
  /** The folders that this scan looks into only to list their files, with how many it has found there. */
  #entered = new Map<string, number>();
  /** The folders that had too many files to list, with the time until which they are not looked into again. */
  readonly #crowded = new Map<string, { until: number; hasWork: boolean }>();

  constructor(scene: Scene, selection: Selection) {
    this.#scene = scene;
    this.#selection = selection;
  }

  /** Whether to look into a folder whose files the source does not take. If not, the folder is listed for them. */
  enters(folder: string): boolean {
    if (this.#entered.has(folder)) return true;
    const refusal = this.#selection.refusalOfFolder(folder);
    if (!refusal || this.#seen.has(`${folder}/`)) return false;
    const crowded = this.#crowded.get(folder);
    const isResting = crowded !== undefined && this.#scene.clock.elapsed() < crowded.until;
    if (refusal.mayBeWork && !isResting && this.#entered.size < MOST_FOLDERS) {
      this.#crowded.delete(folder);
      this.#entered.set(folder, 0);
      return true;
    }
    this.#list(`${folder}/`, refusal, crowded?.hasWork ?? true);
    return false;
  }

  /** For what the source does not take. */
  add(found: Entry | Oddity): void {
    const { path } = found;
    const folder = posix.dirname(path);
    const byName = this.#selection.refusalOf(path);
    const refusal = "kind" in found && (byName?.mayBeWork ?? true) ? (found.kind === "link" ? LINK : SPECIAL) : byName;
    if (!refusal) return;
    const count = this.#entered.get(folder);
    if (count !== undefined) this.#entered.set(folder, count + 1);
    const isWork = !LIKE_A_NOTE.test(path) && ("kind" in found || found.size > 0);
    if (count === undefined || count < MOST_FILES_PER_FOLDER) this.#list(path, refusal, isWork);
    else if (!this.#crowded.get(folder)?.hasWork) {
      const hasWork = this.#list(`${folder}/`, refusal, isWork && !this.#scene.isAnothers(path));
      this.#crowded.set(folder, { until: this.#scene.clock.elapsed() + CROWDED_REST_MS, hasWork });
    }
  }

  /** For a file that was taken, and is still there only because nobody received it. */
  addUnreceived(path: string): void {
    this.#list(path, UNRECEIVED, true);
  }

  /** Whether a change at this path could begin or end a concern. */
  caresAbout(path: string): boolean {
    const listed = this.#scene.board.ignored.files.get(path);
    return listed ? listed.needsAction === true : this.#selection.refusalOf(path)?.mayBeWork === true;
  }

  /** Call it after a whole scan. */
  finish(): void {
    const { ignored } = this.#scene.board;
    for (const path of ignored.files.keys()) if (!this.#seen.has(path)) ignored.delete(path);
    for (const folder of this.#crowded.keys()) if (!this.#seen.has(`${folder}/`)) this.#crowded.delete(folder);
    this.#seen = new Set();
    this.#entered = new Map();
  }

  /** Says whether it needs action. */
  #list(path: string, { reason, detail, mayBeWork }: Refusal, isWork: boolean): boolean {
    const { board, clock, isAnothers } = this.#scene;
    const file: IgnoredFile = { path, reason, detail, since: clock.now(), needsAction: mayBeWork && isWork };
    if (mayBeWork && reason !== "kind" && isAnothers(path)) {
      Object.assign(file, { reason: "other-source", detail: "Another source sees to it.", needsAction: false });
    }
    this.#seen.add(path);
    board.ignored.set(path, file);
    return file.needsAction === true;
  }
}
