// The files of one simulated SharePoint site. A file in a library that a flow watches also has an item in that library.

import { posix } from "node:path";
import { type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import type { Change } from "../../../wdl/connectors/triggers.ts";
import { textAt } from "../../../wdl/definitions/values.ts";
import type { Served, TriggerEvent } from "./calls.ts";
import type { FolderWatcher } from "./facts.ts";
import { isInside, itemColumns, pathInIdentifier, pathOf, triggerHeaders } from "./file-paths.ts";
import { eventsRaisedBy, type RowChange, type SimulatedRow, type TableRows } from "./rows.ts";

export interface SimulatedFile {
  path: string;
  /** For a file that no flow wrote, the content is undefined until it is first read. */
  content: Json | undefined;
  isMadeUp: boolean;
  version: number;
  item: { library: TableRows; id: Json } | undefined;
}

export type FileChange = Pick<Served, "isChanged" | "events" | "caveat"> & { change: Change; file: SimulatedFile };

export class SimulatedSite {
  readonly #watchers: FolderWatcher[];
  /** By path, in lower case. Null for a file that was deleted or moved away. */
  readonly #files = new Map<string, SimulatedFile | null>();
  /** The identifier in a sample event need not be the encoded path of its file. */
  readonly #pathsById = new Map<string, string>();
  readonly #librariesByRoot = new Map<string, TableRows>();

  constructor(watchers: FolderWatcher[], libraries: TableRows[]) {
    this.#watchers = watchers;
    for (const library of libraries) {
      const { table, watchers: ofItems } = library.facts;
      for (const path of [table.name, ...ofItems.map(({ folder }) => folder)])
        this.#librariesByRoot.set(libraryOf(path), library);
    }
  }

  pathWithId(id: Json | undefined): string {
    const path = pathInIdentifier(id);
    return this.#pathsById.get(path) ?? path;
  }

  /** Null if the file was deleted or moved away, and undefined if nothing is known of the path. */
  at(path: string): SimulatedFile | null | undefined {
    const file = this.#files.get(path.toLowerCase());
    return file?.item && !rowOf(file) ? null : file;
  }

  /** Adds a file that was there before the flows ran, so no trigger fires. */
  put(path: string, known: Partial<SimulatedFile> = {}): SimulatedFile {
    return this.#keep({ path, content: undefined, isMadeUp: true, version: 1, item: undefined, ...known });
  }

  putItem(library: TableRows, { id, values }: SimulatedRow): void {
    const text = (column: string) => textAt(values, column);
    const identified = pathInIdentifier(text("{Identifier}"));
    const named = text("{FilenameWithExtension}") && pathOf(text("{Path}"), text("{FilenameWithExtension}"));
    const path = pathOf(text("{FullPath}")) || named || identified;
    if (path === "") return;
    this.#pathsById.set(identified, path);
    this.#librariesByRoot.set(libraryOf(path), library);
    this.put(path, { item: { library, id } });
  }

  write(path: string, content: Json): FileChange {
    const before = this.at(path);
    const change = before ? "update" : "create";
    const written = this.#writeItem(path, before);
    const item = written && { library: written.library, id: written.write.row.id };
    const file = this.#keep({ path, content, isMadeUp: false, version: (before?.version ?? 0) + 1, item });
    const raised = written && eventsRaisedBy(written.write, written.library.facts);
    const isChanged = before?.content === undefined || writeJson(before.content) !== writeJson(content);
    return {
      ...raised,
      change,
      file,
      isChanged,
      events: [...(raised?.events ?? []), ...this.#folderEvents(file, change)],
    };
  }

  delete(file: SimulatedFile): FileChange {
    this.#files.set(file.path.toLowerCase(), null);
    const row = rowOf(file);
    const raised = file.item && row && eventsRaisedBy(file.item.library.delete(row), file.item.library.facts);
    return { change: "delete", file, isChanged: true, events: [], ...raised };
  }

  /** Inside a library a file keeps its item and its times, so no trigger sees the move. */
  moveInLibrary(file: SimulatedFile, path: string): FileChange {
    const replaced = this.at(path);
    if (replaced && replaced !== file) this.delete(replaced);
    this.#files.set(file.path.toLowerCase(), null);
    file.item?.library.put({ ...itemColumns(path), ID: file.item.id }, "given");
    return { change: "update", file: this.#keep({ ...file, path }), isChanged: true, events: [] };
  }

  #keep(file: SimulatedFile): SimulatedFile {
    this.#files.set(file.path.toLowerCase(), file);
    return file;
  }

  #writeItem(
    path: string,
    before: SimulatedFile | null | undefined,
  ): { library: TableRows; write: RowChange } | undefined {
    const library = this.#librariesByRoot.get(libraryOf(path));
    const row = before && rowOf(before);
    const write = row ? library?.update(row, {}) : library?.create(itemColumns(path));
    return library && typeof write === "object" ? { library, write } : undefined;
  }

  #folderEvents({ path, content = null }: SimulatedFile, change: Change): TriggerEvent[] {
    const parent = posix.dirname(path);
    const outputs: JsonObject = { headers: triggerHeaders(path), body: content };
    const sees = ({ folder, changes }: FolderWatcher) =>
      changes.includes(change) && isInside(parent, folder) && isInside(folder, parent);
    return this.#watchers.filter(sees).map(({ flow }) => ({ flow, outputs }));
  }
}

/** The first folder of the path, which is the file's library, in lower case. */
export function libraryOf(path: string): string {
  return path.replace(/\/.*/s, "").toLowerCase();
}

function rowOf({ item }: SimulatedFile): SimulatedRow | undefined {
  return item?.library.withId(item.id);
}
