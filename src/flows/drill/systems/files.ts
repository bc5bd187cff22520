// The files of a simulated SharePoint site, and the connector's operations on them. If a flow watches a document
// library, each file in it also has a list item, which is a row that holds the file's columns.
import { posix } from "node:path";
import { type Json, type JsonObject, writeJson } from "../../../core/json.ts";
import { SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import type { ChangeKind } from "../../../wdl/connectors/triggers.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { isChunked } from "../../../wdl/definitions/step-settings.ts";
import { objectAt, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { ActionCall } from "../../../wdl/interpreter/index.ts";
import { madeUpReply } from "../../mock/mock.ts";
import { reply, type SystemResponse, type TriggerEvent, unchanged } from "./calls.ts";
import type { FolderWatcher } from "./facts.ts";
import { isInside, itemColumns, metadataOf, pathInIdentifier, pathOf, triggerHeaders } from "./file-paths.ts";
import { eventsRaisedBy, type RowChange, type SimulatedRow, type TableRows } from "./rows.ts";
import { comparable, merged } from "./values.ts";

interface SimulatedFile {
  path: string;
  /** For a file that no flow wrote, the content is undefined until it is first read. */
  content: Json | undefined;
  /** Whether the file is assumed to have been there before the play, as opposed to having been written by a flow. */
  isMadeUp: boolean;
  version: number;
  item: { library: TableRows; id: Json } | undefined;
}

type FileChange = Pick<SystemResponse, "isChanged" | "events" | "caveat"> & { change: ChangeKind; file: SimulatedFile };

/** Gives the site that a parameter of the call names. */
type SiteAt = (parameter: string) => SimulatedSite;

type FileOperation = (call: ActionCall, siteAt: SiteAt) => SystemResponse;

const NOT_FOUND = unchanged("file", reply(404, { status: 404, message: "File not found" }));
const NAME_TAKEN = unchanged("file", reply(400, { status: 400, message: "A file with this name already exists." }));

const ON_CONFLICT = { replace: "1", rename: "2" };

const OPERATIONS = new Map<string, FileOperation>([
  ["GetFileContent", onFile("id", content)],
  ["GetFileContentByPath", onFile("path", content)],
  ["GetFileMetadata", onFile("id", metadata)],
  ["GetFileMetadataByPath", onFile("path", metadata)],
  ["CreateFile", create],
  [
    "UpdateFile",
    onFile("id", ({ path }, call, siteAt) => responseToChange(siteAt("dataset").write(path, bodyOf(call)), call)),
  ],
  [
    "DeleteFile",
    onFile("id", (file, call, siteAt) => ({
      ...responseToChange(siteAt("dataset").delete(file), call),
      reply: reply(200),
    })),
  ],
  ["CopyFileAsync", onFile("parameters/sourceFileId", transfer)],
  ["MoveFileAsync", onFile("parameters/sourceFileId", transfer)],
]);

export function fileOperationOf({ operation }: Step): FileOperation | undefined {
  return operation?.connector === SHAREPOINT ? OPERATIONS.get(operation.id) : undefined;
}

export class SimulatedSite {
  readonly #watchers: FolderWatcher[];
  /** By path, in lower case. Null for a file that was deleted or moved away. */
  readonly #files = new Map<string, SimulatedFile | null>();
  /** Maps a decoded identifier to its file's path. The two are usually equal, but may differ in a sample event. */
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
    return this.#store({ path, content: undefined, isMadeUp: true, version: 1, item: undefined, ...known });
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
    const file = this.#store({ path, content, isMadeUp: false, version: (before?.version ?? 0) + 1, item });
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

  /** Moves a file within its library. It keeps its list item and its timestamps, so no trigger sees the move. */
  moveInLibrary(file: SimulatedFile, path: string): FileChange {
    const replaced = this.at(path);
    if (replaced && replaced !== file) this.delete(replaced);
    this.#files.set(file.path.toLowerCase(), null);
    file.item?.library.put({ ...itemColumns(path), ID: file.item.id }, "given");
    return { change: "update", file: this.#store({ ...file, path }), isChanged: true, events: [] };
  }

  #store(file: SimulatedFile): SimulatedFile {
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

  #folderEvents({ path, content = null }: SimulatedFile, change: ChangeKind): TriggerEvent[] {
    const parent = posix.dirname(path);
    const outputs: JsonObject = { headers: triggerHeaders(path), body: content };
    const isFiredBy = ({ folder, changes }: FolderWatcher) =>
      changes.includes(change) && isInside(parent, folder) && isInside(folder, parent);
    return this.#watchers.filter(isFiredBy).map(({ flow }) => ({ flow, outputs }));
  }
}

/** Makes an operation that finds a file by `parameter`, and then acts on it. A file that is not known is made up. */
function onFile(
  parameter: string,
  act: (file: SimulatedFile, call: ActionCall, siteAt: SiteAt) => SystemResponse,
): FileOperation {
  return (call, siteAt) => {
    const site = siteAt("dataset");
    const address = valueAt(call.inputs, parameter);
    const path = parameter === "path" ? pathOf(address) : site.pathWithId(address);
    const known = site.at(path);
    if (path === "" || known === null || (!known && looksBeforeCreating(call))) return NOT_FOUND;
    return act(known ?? site.put(path), call, siteAt);
  };
}

/** Whether the flow asks for the file only to learn if it still has to create it. Such a file must not be made up. */
function looksBeforeCreating({ step, flow }: ActionCall): boolean {
  const isCaught = step.successors.some(({ runAfter }) =>
    runAfter.some((one) => one.step === step && one.statuses.includes("Failed")),
  );
  const creates = flow.allActions.some(({ operation }) => operation?.id === "CreateFile");
  return isCaught && creates && step.operation?.id.endsWith("ByPath") === true;
}

function content(file: SimulatedFile, call: ActionCall): SystemResponse {
  return unchanged("file", { ...reply(200, contentOf(file, call)), isMadeUp: file.isMadeUp });
}

/** Missing content is made up once, so that every run reads the same content. */
function contentOf(file: SimulatedFile, call: ActionCall): Json {
  file.content ??= madeUpReply(call).body;
  return file.content;
}

function metadata({ path, version, item, isMadeUp }: SimulatedFile, call: ActionCall): SystemResponse {
  const known = { ...metadataOf(path, version), ...(item && { ItemId: item.id }) };
  return unchanged("file", { ...reply(200, merged(objectAt(madeUpReply(call).body), known)), isMadeUp });
}

/** SharePoint's Create file overwrites an existing file only if the action's "Allow chunking" is off. */
function create(call: ActionCall, siteAt: SiteAt): SystemResponse {
  const site = siteAt("dataset");
  const path = pathOf(valueAt(call.inputs, "folderPath"), valueAt(call.inputs, "name"));
  return isChunked(call.step) && site.at(path) ? NAME_TAKEN : responseToChange(site.write(path, bodyOf(call)), call);
}

function transfer(file: SimulatedFile, call: ActionCall, siteAt: SiteAt): SystemResponse {
  const [source, target] = [siteAt("dataset"), siteAt("parameters/destinationDataset")];
  const wanted = pathOf(valueAt(call.inputs, "parameters/destinationFolderPath"), posix.basename(file.path));
  const onConflict = comparable(valueAt(call.inputs, "parameters/nameConflictBehavior"));
  const path = onConflict === ON_CONFLICT.rename ? freePath(wanted, target) : wanted;
  if (target.at(path) && onConflict !== ON_CONFLICT.replace) return NAME_TAKEN;

  const moves = call.step.operation?.id === "MoveFileAsync";
  if (moves && source === target && libraryOf(path) === libraryOf(file.path))
    return responseToChange(source.moveInLibrary(file, path), call);
  const copy = target.write(path, file.content ?? file.path);
  return responseToChange({ ...copy, events: [...copy.events, ...(moves ? source.delete(file).events : [])] }, call);
}

function freePath(wanted: string, site: SimulatedSite): string {
  const { dir, name, ext } = posix.parse(wanted);
  let path = wanted;
  for (let number = 1; site.at(path); number++) path = pathOf(dir, `${name}${number}${ext}`);
  return path;
}

function responseToChange({ file, ...change }: FileChange, call: ActionCall): SystemResponse {
  return { ...metadata(file, call), ...change };
}

function bodyOf({ inputs }: ActionCall): Json {
  return valueAt(inputs, "body") ?? null;
}

/** The first folder of the path, which is the file's library, in lower case. */
function libraryOf(path: string): string {
  return path.replace(/\/.*/s, "").toLowerCase();
}

function rowOf({ item }: SimulatedFile): SimulatedRow | undefined {
  return item?.library.withId(item.id);
}
