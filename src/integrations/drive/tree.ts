import { Problem } from "../../core/problem.ts";
import type { DriveItem, FileVersion } from "./client/items.ts";
import { isSameName, namesOf } from "./client/settings.ts";

export type DriveFile = DriveItem & { file: FileVersion };

/** By their paths from the source's folder. */
export type Files = ReadonlyMap<string, DriveFile>;

/** The files at any depth below a folder. Throws a problem if that is missing, which is not the same as empty. */
export function filesBelow(folder: string, items: Iterable<DriveItem>): Files {
  const children = byParent(items);
  let top = children.get(null)?.[0];
  for (const name of namesOf(folder)) top = top && children.get(top.id)?.find((item) => isSameName(item.name, name));
  if (!top || top.file) throw folderMissing(folder);

  const files = new Map<string, DriveFile>();
  const folders = [{ id: top.id, prefix: "" }];
  for (const { id, prefix } of folders) {
    for (const item of children.get(id) ?? []) {
      if (isFile(item)) files.set(prefix + item.name, item);
      else folders.push({ id: item.id, prefix: `${prefix}${item.name}/` });
    }
  }
  return files;
}

export function folderMissing(folder: string): Problem {
  return new Problem({
    code: "folder-missing",
    problem: `The drive has no folder ${JSON.stringify(folder)}.`,
    mend: "Make it, or set folder to its path from the top of the library, without the library's own name.",
  });
}

function isFile(item: DriveItem): item is DriveFile {
  return item.file !== undefined;
}

function byParent(items: Iterable<DriveItem>): Map<string | null, DriveItem[]> {
  const children = new Map<string | null, DriveItem[]>();
  for (const item of items) {
    const siblings = children.get(item.parentId);
    if (siblings) siblings.push(item);
    else children.set(item.parentId, [item]);
  }
  return children;
}
