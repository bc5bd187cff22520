import { SAME_CONTENT_MS } from "../../../core/identity.ts";
import type { Note, Watch } from "../../../core/watch.ts";
import type { KnownFile } from "./known-files.ts";

/** A file that was split, and whose rows may come again. */
export interface EarlierFile {
  path: string;
  size: number;
  /** Its own, after those of the files whose rows it had again. */
  eventIds: string[];
}

interface Content extends EarlierFile {
  hash: string;
  takenAt: number;
}

const HISTORY = "split-history";
const CONTENTS = "contents";
const MOST_KEPT = 200;
/** Each file that is compared costs a read of its rows. */
const MOST_UNDER_OTHER_NAMES = 5;

/** Remembers which files a new one may be a correction or a copy of. */
export class History {
  readonly #isKept: boolean;
  /** Those that did not end well, oldest first. */
  #files: EarlierFile[];
  /** The latest contents that were split, oldest first. */
  #contents: Content[];

  private constructor(isKept: boolean, files: EarlierFile[], contents: Content[]) {
    this.#isKept = isKept;
    this.#files = files;
    this.#contents = contents;
  }

  /** It stays empty for a source that splits no files. */
  static async load(watch: Watch, splits: boolean): Promise<History> {
    const read = async <File>(key: string) => (await watch.note<File[]>(HISTORY, key)) ?? [];
    return new History(splits, await read<EarlierFile>(HISTORY), await read<Content>(CONTENTS));
  }

  failedAt(path: string): EarlierFile | undefined {
    return this.#files.find((file) => file.path === path);
  }

  /** The latest of about this size that failed under other names. */
  failedAlike(path: string, size: number): EarlierFile[] {
    const isAlike = (file: EarlierFile) => file.path !== path && file.size <= 2 * size && size <= 2 * file.size;
    return this.#files.filter(isAlike).slice(-MOST_UNDER_OTHER_NAMES);
  }

  /** Those that had this path within the hour, or this content at any time. */
  latelyAtOrEqual(path: string, hash: string | undefined, now: number): EarlierFile[] {
    const isLatelyAt = (file: Content) => file.path === path && file.takenAt > now - SAME_CONTENT_MS;
    return this.#contents.filter((file) => file.hash === hash || isLatelyAt(file));
  }

  /** `corrects` are the events of the files whose rows this one had again. Gives the notes to commit. */
  remember({ path, size, eventId, corrects = [] }: Pick<KnownFile, "path" | "size" | "eventId" | "corrects">): Note[] {
    // A correction may end before the file that it corrects.
    if (!this.#isKept || this.#files.some(({ eventIds }) => eventIds.includes(eventId))) return [];
    const file = { path, size, eventIds: [...corrects, eventId] };
    return this.#keep([...this.#files.filter((other) => other.path !== path), file].slice(-MOST_KEPT));
  }

  /** A copy is remembered with the events of its original, whose rows are the ones that were delivered. */
  rememberContent({ path, size, hash, eventId, corrects = [] }: KnownFile, takenAt: number): Note[] {
    if (!this.#isKept || hash === null) return [];
    const file = { path, size, hash, takenAt, eventIds: [...corrects, eventId] };
    const others = this.#contents.filter((other) => other.hash !== hash || other.path !== path);
    this.#contents = [...others, file].slice(-MOST_KEPT);
    return [{ kind: HISTORY, key: CONTENTS, value: this.#contents }];
  }

  /** For files that have ended well after all, or whose correction has. */
  forget(eventIds: string[]): Note[] {
    const others = this.#files.filter((file) => !eventIds.includes(file.eventIds.at(-1) ?? ""));
    return others.length === this.#files.length ? [] : this.#keep(others);
  }

  #keep(files: EarlierFile[]): Note[] {
    this.#files = files;
    return [{ kind: HISTORY, key: HISTORY, value: files }];
  }
}
