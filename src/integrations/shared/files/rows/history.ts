import { SAME_CONTENT_MS } from "../../../../core/identity.ts";
import type { Note, Watch } from "../../../../core/watch.ts";
import { singleNote } from "../../notes.ts";
import type { KnownFile } from "../known-files.ts";

const HISTORY_NOTE = "split-history";
const CONTENTS_KEY = "contents";
const MAX_FILES = 200;
/** How many failed files with other names a new file is compared with. Each costs a read of that file's rows. */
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
  /** The files that failed, grew after they were taken, or were replaced while their rows ran. Oldest first. */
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
    // The file may be here already, among the `eventIds` of a correction of it that failed first.
    if (!this.#isEnabled || this.#failed.some(({ eventIds }) => eventIds.includes(eventId))) return [];
    const file = { path, size, eventIds: [...corrects, eventId] };
    return this.#setFailed([...this.#failed.filter((other) => other.path !== path), file].slice(-MAX_FILES));
  }

  /** Forgets the failed files with these event ids, because they or their corrections have now succeeded. */
  forgetFailed(eventIds: string[]): Note[] {
    const others = this.#failed.filter((file) => !eventIds.includes(file.eventIds.at(-1) ?? ""));
    return others.length === this.#failed.length ? [] : this.#setFailed(others);
  }

  /**
   * Remembers a file that was split, and the event ids of the files that it repeats, since those delivered its rows.
   */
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
