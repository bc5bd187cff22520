import { posix } from "node:path";
import type { IgnoredFile } from "../../../core/watch.ts";
import type { FileSourceContext } from "./context.ts";
import type { IgnoreCause } from "./selection.ts";
import type { FileEntry, SpecialFile } from "./watched-folder.ts";

/** A scan enters ignored subfolders only to show their files to an operator. These limits bound that work. */
const MAX_FOLDERS = 200;
const MAX_FILES_PER_FOLDER = 1_000;
const SKIP_CROWDED_MS = 600_000;
/** Files such as `a.done` and `README`, which people and programs leave beside the files that matter. */
const COMPANION_NAME = /\.(?:done|ok|ready|rdy|trg|md5|sha\d*)$|(?:^|\/)readme(?:\.\w+)?$/i;

const LINK: IgnoreCause = {
  reason: "kind",
  detail: "It is a link, and no link is followed. Put the file itself here, or add it to exclude.",
  mayBeWork: true,
};

const SPECIAL: IgnoreCause = { reason: "kind", detail: "It is a pipe, a socket or a device.", mayBeWork: false };

const UNRECEIVED: IgnoreCause = {
  reason: "unreceived",
  detail: "No target has received it, so it is not deleted. Remove it, or take it out and put it in again to try anew.",
  mayBeWork: true,
};

/** Keeps the list of ignored files that an operator is shown, from what each scan finds. */
export class IgnoredFiles {
  readonly #context: FileSourceContext;
  /** The paths that the present scan has put on the list of ignored files. */
  readonly #seen = new Set<string>();
  /** The subfolders that this scan enters only to list their files as ignored, with the count of files in each. */
  readonly #entered = new Map<string, number>();
  /** The ignored subfolders with too many files to show one by one. Scans stay out of each until the time `until`. */
  readonly #crowded = new Map<string, { until: number; needsAction: boolean }>();

  constructor(context: FileSourceContext) {
    this.#context = context;
  }

  /** Whether a scan should enter an ignored subfolder. If not, the subfolder goes on the ignored list as one entry. */
  enters(folder: string): boolean {
    if (this.#entered.has(folder)) return true;
    const cause = this.#context.selection.whyFolderIgnored(folder);
    if (!cause || this.#seen.has(`${folder}/`)) return false;

    const crowded = this.#crowded.get(folder);
    const isSkipped = crowded !== undefined && this.#context.clock.elapsed() < crowded.until;
    if (cause.mayBeWork && !isSkipped && this.#entered.size < MAX_FOLDERS) {
      this.#crowded.delete(folder);
      this.#entered.set(folder, 0);
      return true;
    }
    this.#addToList(`${folder}/`, cause, crowded?.needsAction ?? true);
    return false;
  }

  /** Puts a file on the ignored list or, if its subfolder has too many files, one entry for that subfolder. */
  add(found: FileEntry | SpecialFile): void {
    const { selection, clock, belongsToOtherSource } = this.#context;
    const { path } = found;
    const byName = selection.whyIgnored(path);
    const cause = "kind" in found && (byName?.mayBeWork ?? true) ? (found.kind === "link" ? LINK : SPECIAL) : byName;
    if (!cause) return;

    const folder = posix.dirname(path);
    const count = this.#entered.get(folder);
    if (count !== undefined) this.#entered.set(folder, count + 1);
    const looksLikeWork = !COMPANION_NAME.test(path) && ("kind" in found || found.size > 0);
    if (count === undefined || count < MAX_FILES_PER_FOLDER) this.#addToList(path, cause, looksLikeWork);
    else if (!this.#crowded.get(folder)?.needsAction) {
      const needsAction = this.#addToList(`${folder}/`, cause, looksLikeWork && !belongsToOtherSource(path));
      this.#crowded.set(folder, { until: clock.elapsed() + SKIP_CROWDED_MS, needsAction });
    }
  }

  /** Puts a file on the ignored list that was to be deleted, and is kept because no target received it. */
  addUnreceived(path: string): void {
    this.#addToList(path, UNRECEIVED, true);
  }

  /** Whether a change at this path could raise or end the concern about ignored files. */
  mayAffectConcern(path: string): boolean {
    const { status, selection } = this.#context;
    const listed = status.ignored.files.get(path);
    return listed ? listed.needsAction === true : selection.whyIgnored(path)?.mayBeWork === true;
  }

  /** Takes the paths that the scan did not find off the ignored list. Call this only after a complete scan. */
  endScan(): void {
    const { ignored } = this.#context.status;
    for (const path of ignored.files.keys()) if (!this.#seen.has(path)) ignored.delete(path);
    for (const folder of this.#crowded.keys()) if (!this.#seen.has(`${folder}/`)) this.#crowded.delete(folder);
    this.#seen.clear();
    this.#entered.clear();
  }

  /** Puts the path on the ignored list, and says whether it needs an operator's action. */
  #addToList(path: string, { reason, detail, mayBeWork }: IgnoreCause, looksLikeWork: boolean): boolean {
    const { status, clock, belongsToOtherSource } = this.#context;
    const file: IgnoredFile = { path, reason, detail, since: clock.now(), needsAction: mayBeWork && looksLikeWork };
    if (mayBeWork && reason !== "kind" && belongsToOtherSource(path)) {
      Object.assign(file, { reason: "other-source", detail: "Another source sees to it.", needsAction: false });
    }
    this.#seen.add(path);
    status.ignored.set(path, file);
    return file.needsAction === true;
  }
}
