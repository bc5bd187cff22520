import { SAME_CONTENT_MS } from "../../../../core/identity.ts";
import type { Note, Watch } from "../../../../core/watch.ts";
import { singleNote } from "../../notes.ts";
import type { KnownFile } from "../known-files.ts";

const HISTORY_NOTE = "split-history";
const CONTENTS_KEY = "contents";
const MAX_FILES = 200;
/** Comparing a new file with an earlier one costs a read of the earlier file's rows. */
const MAX_UNDER_OTHER_NAMES = 5;

/** A file that was split, and whose rows may come again in a later file. */
export interface EarlierFile {
  path: string;
  size: number;
  /** The event ids of the files whose rows this file repeated, and last its own. */
  eventIds: string[];
}

interface RecentFile extends EarlierFile {
  hash: string;
  takenAt: number;
}

/** Remembers the split files that a new file may be a correction or a copy of. Changes give the notes to commit. */
export class SplitHistory {
  readonly #isEnabled: boolean;
  /** The files that failed, grew or were replaced while under way, oldest first. */
  #failed: EarlierFile[];
  /** The last files that were split, however they ended, oldest first. */
  #recent: RecentFile[];

  private constructor(isEnabled: boolean, failed: EarlierFile[], recent: RecentFile[]) {
    this.#isEnabled = isEnabled;
    this.#failed = failed;
    this.#recent = recent;
  }

  /** For a source that splits no files, nothing is ever added to the history. */
  static async load(watch: Watch, splitsFiles: boolean): Promise<SplitHistory> {
    const read = async <File>(key: string) => (await watch.note<File[]>(HISTORY_NOTE, key)) ?? [];
    return new SplitHistory(splitsFiles, await read<EarlierFile>(HISTORY_NOTE), await read<RecentFile>(CONTENTS_KEY));
  }

  failedAt(path: string): EarlierFile | undefined {
    return this.#failed.find((file) => file.path === path);
  }

  /** The last few files that failed under other names, and have between half and twice this size. */
  failedOfSimilarSize(path: string, size: number): EarlierFile[] {
    const isSimilar = (file: EarlierFile) => file.path !== path && file.size <= 2 * size && size <= 2 * file.size;
    return this.#failed.filter(isSimilar).slice(-MAX_UNDER_OTHER_NAMES);
  }

  /** The files that had this path within the last hour, or this content at any time. */
  withSamePathOrContent(path: string, hash: string, now: number): EarlierFile[] {
    return this.#recent.filter(
      (file) => file.hash === hash || (file.path === path && file.takenAt > now - SAME_CONTENT_MS),
    );
  }

  rememberFailed({
    path,
    size,
    eventId,
    corrects = [],
  }: Pick<KnownFile, "path" | "size" | "eventId" | "corrects">): Note[] {
    // The file may be in the history already as part of its correction, which can end before it.
    if (!this.#isEnabled || this.#failed.some(({ eventIds }) => eventIds.includes(eventId))) return [];
    const file = { path, size, eventIds: [...corrects, eventId] };
    return this.#setFailed([...this.#failed.filter((other) => other.path !== path), file].slice(-MAX_FILES));
  }

  /** Forgets files that have ended well after all, or whose correction has. */
  forgetFailed(eventIds: string[]): Note[] {
    const others = this.#failed.filter((file) => !eventIds.includes(file.eventIds.at(-1) ?? ""));
    return others.length === this.#failed.length ? [] : this.#setFailed(others);
  }

  /** A copy is remembered together with its original's event id, since the original's rows are the delivered ones. */
  rememberContent({ path, size, hash, eventId, corrects = [] }: KnownFile, takenAt: number): Note[] {
    if (!this.#isEnabled || hash === null) return [];
    const file = { path, size, hash, takenAt, eventIds: [...corrects, eventId] };
    const others = this.#recent.filter((other) => other.hash !== hash || other.path !== path);
    this.#recent = [...others, file].slice(-MAX_FILES);
    return [{ kind: HISTORY_NOTE, key: CONTENTS_KEY, value: this.#recent }];
  }

  #setFailed(files: EarlierFile[]): Note[] {
    this.#failed = files;
    return [singleNote(HISTORY_NOTE, files)];
  }
}
