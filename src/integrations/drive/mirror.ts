import { unreadable } from "../../clients/rest/replies.ts";
import { Problem } from "../../core/problem.ts";
import type { Note, Watch } from "../../core/watch.ts";
import { GRAPH } from "../shared/graph/client.ts";
import { commitNotes } from "../shared/notes.ts";
import type { Drive } from "./client/drive.ts";
import type { DriveItem } from "./client/items.ts";

const ITEM = "drive-item";
const CURSOR = "drive-cursor";

interface Cursor {
  driveId: string;
  link: string | undefined;
}

/** What one whole read has shown. An item that is gone is null. */
interface Round {
  items: Map<string, DriveItem | null>;
  link: string | undefined;
}

/**
 * Every item of a drive, as of the last whole read. Those outside the source's folder are kept too: when a folder is
 * moved in, Graph tells of that folder alone.
 */
export class Mirror {
  readonly #drive: Drive;
  readonly #watch: Watch;
  readonly #items = new Map<string, DriveItem>();
  #link: string | undefined;

  private constructor(drive: Drive, watch: Watch) {
    this.#drive = drive;
    this.#watch = watch;
  }

  /** A crash may have left a round half stored, so the items count only after `catchUp` has succeeded. */
  static async load(drive: Drive, watch: Watch): Promise<Mirror> {
    const mirror = new Mirror(drive, watch);
    for await (const item of watch.notes<DriveItem>(ITEM)) mirror.#items.set(item.id, item);
    const cursor = await watch.note<Cursor>(CURSOR, CURSOR);
    if (cursor?.driveId === drive.id) mirror.#link = cursor.link;
    else if (cursor) await watch.commit([], [{ kind: CURSOR, key: CURSOR, value: null }]);
    return mirror;
  }

  items(): Iterable<DriveItem> {
    return this.#items.values();
  }

  /**
   * Says whether anything differs. A round counts whole or not at all, since a part of one can show a file in a folder
   * that is not yet known, which would look like its deletion.
   */
  async catchUp(): Promise<boolean> {
    const { items, link } = await this.#read();
    const differences = [...items].filter(([id, item]) => !isSame(item, this.#items.get(id) ?? null));
    const notes: Note[] = differences.map(([key, value]) => ({ kind: ITEM, key, value }));
    const cursor: Cursor = { driveId: this.#drive.id, link };
    // Last, so that it never passes an item that is not stored.
    if (link !== this.#link) notes.push({ kind: CURSOR, key: CURSOR, value: cursor });
    await commitNotes(this.#watch, notes);

    this.#link = link;
    for (const [id, item] of differences) {
      if (item) this.#items.set(id, item);
      else this.#items.delete(id);
    }
    return differences.length > 0;
  }

  async #read(): Promise<Round> {
    try {
      if (this.#link !== undefined) return await this.#readSince(this.#link);
    } catch (error) {
      if (!(error instanceof Problem && error.code === "cursor-expired")) throw error;
    }
    return this.#list();
  }

  async #list(): Promise<Round> {
    const { items, link } = await this.#readSince(undefined);
    if (![...items.values()].some((item) => item?.parentId === null)) {
      throw unreadable(GRAPH, "its listing lacks the drive's root", "Nothing is taken for deleted.");
    }
    for (const id of this.#items.keys()) if (!items.has(id)) items.set(id, null);
    return { items, link };
  }

  /** Of an item that is given twice, the last copy counts. */
  async #readSince(since: string | undefined): Promise<Round> {
    const round: Round = { items: new Map(), link: undefined };
    for await (const { changes, link } of this.#drive.changes(since)) {
      for (const change of changes) round.items.set(change.id, "isDeleted" in change ? null : change);
      round.link = link;
    }
    return round;
  }
}

/** As stored, where a key that is undefined is left out. */
function isSame(one: DriveItem | null, other: DriveItem | null): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}
