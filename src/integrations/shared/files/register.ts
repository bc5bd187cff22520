import type { Note, UntakenFile, Watch } from "../../../core/watch.ts";

type Listed<File> = { key: string; file: File };

/**
 * A list of files that any node can page through. It is stored as notes, a little behind, so that a file which is on
 * it for only a moment costs no write.
 */
export class Register<File extends UntakenFile<string>> {
  readonly #kind: string;
  readonly #files = new Map<string, File>();
  readonly #stored = new Set<string>();
  readonly #changed = new Set<string>();

  private constructor(kind: string, stored: Listed<File>[]) {
    this.#kind = kind;
    for (const { key, file } of stored.sort((a, b) => a.file.since - b.file.since)) {
      this.#files.set(key, file);
      this.#stored.add(key);
    }
  }

  /** What an earlier turn left stands until this one knows better, so a restart ends no concern. */
  static async load<File extends UntakenFile<string>>(kind: string, watch: Watch): Promise<Register<File>> {
    const stored: Listed<File>[] = [];
    for await (const listed of watch.notes<Listed<File>>(kind)) stored.push(listed);
    return new Register(kind, stored);
  }

  /** Those that have been on it longest come first. */
  get files(): ReadonlyMap<string, File> {
    return this.#files;
  }

  /** A file that is on the list already keeps its `since`. Pages are in the order of the keys. */
  set(key: string, file: File): void {
    const old = this.#files.get(key);
    if (old?.reason === file.reason && old.detail === file.detail && old.needsAction === file.needsAction) return;
    this.#files.set(key, { ...file, since: old?.since ?? file.since });
    this.#changed.add(key);
  }

  delete(key: string): void {
    this.#files.delete(key);
    if (this.#stored.has(key)) this.#changed.add(key);
    else this.#changed.delete(key);
  }

  /** The notes that bring the store up to date. */
  takeChanges(): Note[] {
    const notes = Array.from(this.#changed, (key) => {
      const file = this.#files.get(key);
      if (file) this.#stored.add(key);
      else this.#stored.delete(key);
      return { kind: this.#kind, key, value: file ? { key, file } : null };
    });
    this.#changed.clear();
    return notes;
  }
}
