import { nameBeside } from "../../core/file-names.ts";
import { Problem } from "../../core/problem.ts";
import type { Disposal, Place } from "../shared/files/place.ts";
import type { Drive, WriteResult } from "./client/drive.ts";
import { namesOf } from "./client/settings.ts";
import { stillThere } from "./reach.ts";
import type { DriveFile } from "./tree.ts";

/** One call moves or deletes the file, on condition of its eTag, so a crash leaves nothing half done. */
export async function dispose(item: DriveFile, disposal: Disposal, drive: Drive): ReturnType<Place["dispose"]> {
  const { entry, moveTo } = disposal;
  if (!(await stillThere(item, drive))) return "absent";
  const result = await (moveTo === undefined ? drive.remove(item.id, entry.stamp) : move(item, disposal, drive));
  return result === "done" ? "disposed" : result;
}

async function move({ id, name }: DriveFile, { entry, moveTo, token }: Disposal, drive: Drive): Promise<WriteResult> {
  const folder = await drive.makeFolder(namesOf(`${moveTo}/${entry.path}`).slice(0, -1));
  if (folder.file) throw nameTaken("a file has the name of the folder that it is to go to");
  for (const newName of [name, nameBeside(name, token)]) {
    const result = await drive.move(id, entry.stamp, { folderId: folder.id, name: newName });
    if (result !== "name-taken") return result;
  }
  throw nameTaken("another file has taken the new name");
}

function nameTaken(why: string): Problem {
  return new Problem({ code: "name-taken", problem: `It cannot be moved: ${why}.`, mend: "Rename that file." });
}
