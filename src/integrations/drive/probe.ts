import { type ProbeResult, resultOf } from "../../core/probe.ts";
import { fileChanged } from "../shared/files/place.ts";
import type { DriveItem } from "./client/items.ts";
import { namesOf } from "./client/settings.ts";
import type { DriveConnection, Reach } from "./reach.ts";
import type { DriveSettings } from "./settings.ts";
import { folderMissing } from "./tree.ts";

const NO_FILE: ProbeResult = { status: "untried", text: "There is no file yet on which to try a download." };
const NO_WRITE: ProbeResult = {
  status: "untried",
  text: "Moving or deleting a file cannot be tried without an effect. It takes the permission Files.ReadWrite.All.",
};

export async function probeDrive(connection: DriveConnection, settings: DriveSettings): Promise<ProbeResult[]> {
  let file: DriveItem | undefined;
  const reading = await resultOf(async () => {
    file = await firstFile(await connection.reach());
    return "The drive and its folder are there, and their changes can be read.";
  });
  if (reading.status === "failed") return [reading];

  const downloading = file ? await tryDownload(file, await connection.reach()) : NO_FILE;
  const writes = settings.onDone !== "leave" || settings.onFailed !== "leave";
  return [reading, downloading, ...(writes ? [NO_WRITE] : [])];
}

/** Of the first page of a listing, which is all that is read. */
async function firstFile({ drive, settings }: Reach): Promise<DriveItem | undefined> {
  const folder = await drive.itemAt(namesOf(settings.folder));
  if (!folder || folder.file) throw folderMissing(settings.folder);
  for await (const { changes } of drive.changes(undefined)) {
    return changes.find((change): change is DriveItem => "file" in change);
  }
  return undefined;
}

async function tryDownload({ id }: DriveItem, { drive, downloads }: Reach): Promise<ProbeResult> {
  return resultOf(async () => {
    const link = await drive.downloadLink(id);
    if (link === undefined) throw fileChanged();
    for await (const _chunk of downloads.read(link)) break;
    return "A file can be downloaded.";
  });
}
