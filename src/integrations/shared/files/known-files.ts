import type { Note, Watch } from "../../../core/watch.ts";
import type { GrownFile, Growth } from "./growth.ts";

/** The last version at a path that became an event. */
export interface KnownFile {
  path: string;
  id: string | null;
  stamp: string;
  size: number;
  modifiedAt?: number | undefined;
  /** Null for a file that was too large to copy, or was passed over. */
  hash: string | null;
  eventId: string;
  /** Set if it made no event after all, since it was there before a source that starts from now. */
  passedOver?: { fingerprint: string | undefined };
  /** Set if it, or an earlier version that it continues, grew after it was taken. */
  grown?: Growth | undefined;
  /** Set if it was to be deleted, and is kept because no target received it. */
  isUnreceived?: boolean;
  /** The events of the earlier files whose rows it repeats. */
  corrects?: string[] | undefined;
}

const KIND = "file";

/** Each change takes effect here at once, and gives the note that must be committed next. */
export class KnownFiles {
  readonly #byPath = new Map<string, KnownFile>();
  readonly #byEvent = new Map<string, KnownFile>();
  readonly #byId = new Map<string, KnownFile>();
  readonly #grown = new Map<string, GrownFile>();
  /** Files whose path another has taken. They may yet turn up under a new name, so they are kept for a whole scan. */
  #displaced: Record<"earlier" | "lately", KnownFile[]> = { earlier: [], lately: [] };

  static async load(watch: Watch): Promise<KnownFiles> {
    const known = new KnownFiles();
    for await (const file of watch.notes<KnownFile>(KIND)) known.set(file);
    return known;
  }

  get size(): number {
    return this.#byPath.size;
  }

  paths(): Iterable<string> {
    return this.#byPath.keys();
  }

  grown(): Iterable<GrownFile> {
    return this.#grown.values();
  }

  at(path: string): KnownFile | undefined {
    return this.#byPath.get(path);
  }

  ofEvent(eventId: string): KnownFile | undefined {
    return this.#byEvent.get(eventId);
  }

  withId(id: string | null): KnownFile | undefined {
    return id === null ? undefined : this.#byId.get(id);
  }

  set(given: KnownFile): Note {
    const file = inOneShape(given);
    const old = this.#byPath.get(file.path);
    if (old?.id === file.id || old?.eventId === file.eventId) this.#unindex(old);
    else if (old) this.#displaced.lately.push(old);
    this.#byPath.set(file.path, file);
    this.#byEvent.set(file.eventId, file);
    if (file.grown) this.#grown.set(file.path, { ...file.grown, path: file.path });
    else this.#grown.delete(file.path);
    if (file.id !== null) this.#byId.set(file.id, file);
    return noteOf(file);
  }

  forget(file: KnownFile): Note[] {
    this.#unindex(file);
    if (this.#byPath.get(file.path) !== file) return [];
    this.#byPath.delete(file.path);
    this.#grown.delete(file.path);
    return [{ kind: KIND, key: file.path, value: null }];
  }

  /** Lets go of the files that were displaced before the last call. */
  sweep(): void {
    for (const file of this.#displaced.earlier) this.#unindex(file);
    this.#displaced = { earlier: this.#displaced.lately, lately: [] };
  }

  #unindex(file: KnownFile): void {
    if (this.#byEvent.get(file.eventId) === file) this.#byEvent.delete(file.eventId);
    if (file.id !== null && this.#byId.get(file.id) === file) this.#byId.delete(file.id);
  }
}

/** V8 gives each object that is spread and then added to a description of its own, which is larger than the object. */
function inOneShape({ path, id, stamp, size, modifiedAt, hash, eventId, ...rare }: KnownFile): KnownFile {
  const file = { path, id, stamp, size, modifiedAt, hash, eventId };
  return Object.values(rare).some((value) => value !== undefined) ? Object.assign(file, rare) : file;
}

export function noteOf(file: KnownFile): Note {
  return { kind: KIND, key: file.path, value: file };
}
