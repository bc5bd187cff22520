// Whether a source of files takes the file that a target writes.
import { realpathSync } from "node:fs";
import { posix, resolve, sep } from "node:path";
import type { Json } from "../../../core/json.ts";
import { accountSettings } from "../../../integrations/blob/client/account.ts";
import { Selection } from "../../../integrations/shared/files/selection.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { isSet, textsAt } from "../written.ts";
import { type Feedback, type LoopSearch, sameAddress, type WriteAndSource } from "./write.ts";

const FILE_FIX = {
  mend: "Write to a folder that the source does not watch, or list what is written under the source's exclude.",
};

const EXPRESSION = /^@[^{@].*|@\{[^}]*\}/gs;
const OWN_NAME = /@\{triggerBody\(\)\??\['(?:name|path)'\]\}/i;

export function folderFeedback(pair: WriteAndSource, { folder }: LoopSearch): Feedback | undefined {
  if (textAt(pair.source, "type") !== "folder") return undefined;
  return fileFeedback(pair, "path", (path) => realPath(resolve(folder, path.replaceAll("\\", "/"))));
}

export function blobFeedback(pair: WriteAndSource): Feedback | undefined {
  const { source, target } = pair;
  const isSameContainer =
    textAt(source, "type") === "blob" &&
    textAt(source, "container") === textAt(target, "container") &&
    sameAddress([source, target], "account", accountSettings, ({ url }) => url);
  return isSameContainer ? fileFeedback(pair, "prefix", (prefix) => posix.resolve("/", prefix)) : undefined;
}

/** `key` is the setting that names the folder, and `locate` gives a folder's whole path. */
function fileFeedback(
  { target, origin, source }: WriteAndSource,
  key: string,
  locate: (path: string) => string,
): Feedback | undefined {
  const root = locate(textAt(source, key) ?? "");
  const within = (path: string) => posix.relative(root, locate(path));
  const template = textAt(target, "name");
  const given = sampleName(origin);
  const path = posix.join(within(textAt(target, key) ?? ""), template?.replace(EXPRESSION, () => given) ?? given);
  if (path.startsWith("../") || !selectionOf(source, within).takes(path)) return undefined;

  const isCopy = template === undefined && path === given && givesFiles(origin) && leavesFiles(origin);
  // The same bytes under the same name are not written again, so an echo lasts only while the name keeps changing.
  const keepsChanging = template === undefined || (OWN_NAME.test(template) && growsBy(template));
  return { isSure: keepsChanging && !isSet(source, "marker", "checksum", "split"), isCopy, fix: FILE_FIX };
}

/** Whether the name is longer than the one that it is made from. A subfolder adds nothing to a bare name. */
function growsBy(template: string): boolean {
  const kept = /'path'/i.test(template) ? template : posix.basename(template);
  return kept.replace(OWN_NAME, "") !== "";
}

/** The name that a target gives to an event of this source, unless it is told another. */
function sampleName(origin: Json): string {
  if (!givesFiles(origin)) return "event.json";
  const [pattern = "file.*"] = textsAt(origin, "include");
  return pattern.replace(/\{([^,}]*)[^}]*\}/g, "$1").replace(/[*?]+/g, "x");
}

function selectionOf(source: Json, within: (path: string) => string): Selection {
  const include = textsAt(source, "include");
  const choices = {
    include: include.length > 0 ? include : undefined,
    exclude: textsAt(source, "exclude"),
    subfolders: valueAt(source, "subfolders") === true,
    temporary: valueAt(source, "temporary") === true,
  };
  const destinations = ["onDone", "onFailed"].flatMap((end) => textsAt(source, end, "moveTo"));
  return new Selection(choices, destinations.map(within));
}

function givesFiles(source: Json): boolean {
  return ["folder", "blob", "drive"].includes(textAt(source, "type") ?? "") && !isSet(source, "split");
}

function leavesFiles(source: Json): boolean {
  return (valueAt(source, "onDone") ?? "leave") === "leave";
}

/** With its links followed if it exists, and with forward slashes. */
function realPath(path: string): string {
  try {
    return realpathSync(path).replaceAll(sep, "/");
  } catch {
    const [parent, name] = [resolve(path, ".."), posix.basename(path.replaceAll(sep, "/"))];
    return parent === path ? path : posix.join(realPath(parent), name);
  }
}
