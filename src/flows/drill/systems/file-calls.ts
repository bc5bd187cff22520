// The SharePoint connector's operations on files.

import { posix } from "node:path";
import type { Json } from "../../../core/json.ts";
import { SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import { isChunked } from "../../../wdl/definitions/behaviour.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { objectAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { Call } from "../../../wdl/interpreter/index.ts";
import { madeUpReply } from "../../mock/index.ts";
import { reply, type Served, unchanged } from "./calls.ts";
import { metadataOf, pathOf } from "./file-paths.ts";
import { type FileChange, libraryOf, type SimulatedFile, type SimulatedSite } from "./site.ts";
import { comparable, merged } from "./values.ts";

/** Gives the site that a parameter of the call names. */
type SiteAt = (parameter: string) => SimulatedSite;

type FileOperation = (call: Call, siteAt: SiteAt) => Served;

const NOT_FOUND = unchanged("file", reply(404, { status: 404, message: "File not found" }));
const NAME_TAKEN = unchanged("file", reply(400, { status: 400, message: "A file with this name already exists." }));

const ON_CONFLICT = { replace: "1", rename: "2" };

const OPERATIONS = new Map<string, FileOperation>([
  ["GetFileContent", onFile("id", content)],
  ["GetFileContentByPath", onFile("path", content)],
  ["GetFileMetadata", onFile("id", metadata)],
  ["GetFileMetadataByPath", onFile("path", metadata)],
  ["CreateFile", create],
  ["UpdateFile", onFile("id", ({ path }, call, siteAt) => changed(siteAt("dataset").write(path, bodyOf(call)), call))],
  [
    "DeleteFile",
    onFile("id", (file, call, siteAt) => ({ ...changed(siteAt("dataset").delete(file), call), reply: reply(200) })),
  ],
  ["CopyFileAsync", onFile("parameters/sourceFileId", transfer)],
  ["MoveFileAsync", onFile("parameters/sourceFileId", transfer)],
]);

export function fileOperationOf({ operation }: Step): FileOperation | undefined {
  return operation?.connector === SHAREPOINT ? OPERATIONS.get(operation.id) : undefined;
}

/** Makes an operation that finds a file by `parameter`, and then acts on it. A file that is not known is made up. */
function onFile(parameter: string, act: (file: SimulatedFile, call: Call, siteAt: SiteAt) => Served): FileOperation {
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
function looksBeforeCreating({ step, flow }: Call): boolean {
  const isCaught = step.successors.some(({ runAfter }) =>
    runAfter.some((one) => one.step === step && one.statuses.includes("Failed")),
  );
  const creates = flow.allActions.some(({ operation }) => operation?.id === "CreateFile");
  return isCaught && creates && step.operation?.id.endsWith("ByPath") === true;
}

function content(file: SimulatedFile, call: Call): Served {
  return unchanged("file", { ...reply(200, contentOf(file, call)), isMadeUp: file.isMadeUp });
}

/** Missing content is made up once, so that every run reads the same content. */
function contentOf(file: SimulatedFile, call: Call): Json {
  file.content ??= madeUpReply(call).body;
  return file.content;
}

function metadata({ path, version, item, isMadeUp }: SimulatedFile, call: Call): Served {
  const known = { ...metadataOf(path, version), ...(item && { ItemId: item.id }) };
  return unchanged("file", { ...reply(200, merged(objectAt(madeUpReply(call).body), known)), isMadeUp });
}

/** The connector overwrites a file only where chunking is turned off. */
function create(call: Call, siteAt: SiteAt): Served {
  const site = siteAt("dataset");
  const path = pathOf(valueAt(call.inputs, "folderPath"), valueAt(call.inputs, "name"));
  return isChunked(call.step) && site.at(path) ? NAME_TAKEN : changed(site.write(path, bodyOf(call)), call);
}

function transfer(file: SimulatedFile, call: Call, siteAt: SiteAt): Served {
  const [source, target] = [siteAt("dataset"), siteAt("parameters/destinationDataset")];
  const wanted = pathOf(valueAt(call.inputs, "parameters/destinationFolderPath"), posix.basename(file.path));
  const onConflict = comparable(valueAt(call.inputs, "parameters/nameConflictBehavior"));
  const path = onConflict === ON_CONFLICT.rename ? freePath(wanted, target) : wanted;
  if (target.at(path) && onConflict !== ON_CONFLICT.replace) return NAME_TAKEN;

  const moves = call.step.operation?.id === "MoveFileAsync";
  if (moves && source === target && libraryOf(path) === libraryOf(file.path))
    return changed(source.moveInLibrary(file, path), call);
  const copy = target.write(path, file.content ?? file.path);
  return changed({ ...copy, events: [...copy.events, ...(moves ? source.delete(file).events : [])] }, call);
}

function freePath(wanted: string, site: SimulatedSite): string {
  const { dir, name, ext } = posix.parse(wanted);
  let path = wanted;
  for (let number = 1; site.at(path); number++) path = pathOf(dir, `${name}${number}${ext}`);
  return path;
}

function changed({ file, ...change }: FileChange, call: Call): Served {
  return { ...metadata(file, call), ...change };
}

function bodyOf({ inputs }: Call): Json {
  return valueAt(inputs, "body") ?? null;
}
