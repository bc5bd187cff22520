import { readdir, readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { requireAtMost } from "./limits.ts";
import { type ExportFile, type ExportFolder, type ExportItem, sortedByName } from "./tree.ts";

export async function openPath(path: string): Promise<ExportItem> {
  return (await stat(path)).isDirectory() ? folderAt(path) : fileAt(path, folderAt(dirname(path)));
}

function folderAt(path: string, knownParent?: ExportFolder): ExportFolder {
  const id = resolve(path);
  let parent = knownParent;
  let items: Promise<ExportItem[]> | undefined;
  const folder: ExportFolder = {
    kind: "folder",
    id,
    name: basename(id),
    at: { file: path },
    parent: () => (parent ??= dirname(id) === id ? undefined : folderAt(join(path, ".."))),
    list: () => (items ??= itemsIn(folder)),
  };
  return folder;
}

/** A link counts as a file, so that one which leads to a folder above cannot make the walk endless. */
async function itemsIn(folder: ExportFolder): Promise<ExportItem[]> {
  const entries = await readdir(folder.at.file, { withFileTypes: true });
  const items = entries
    .filter((entry) => entry.isDirectory() || entry.isFile() || entry.isSymbolicLink())
    .map((entry) => (entry.isDirectory() ? folderAt : fileAt)(join(folder.at.file, entry.name), folder));
  return sortedByName(items);
}

function fileAt(path: string, folder: ExportFolder): ExportFile {
  return {
    kind: "file",
    folder,
    name: basename(path),
    at: { file: path },
    async read(maxBytes) {
      requireAtMost(maxBytes, (await stat(path)).size, "The file");
      return readFile(path);
    },
  };
}
