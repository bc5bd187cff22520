import { Problem } from "../../core/problem.ts";
import { fileChanged } from "../shared/files/place.ts";
import { QuickXor } from "./client/quick-xor.ts";
import { type Reach, stillThere } from "./reach.ts";
import type { DriveFile } from "./tree.ts";

/**
 * Exactly this version. A download cannot name one, so the eTag is checked on both sides of it: no eTag comes back
 * once it has been replaced.
 */
export async function* contentOf(item: DriveFile, { drive, downloads, settings }: Reach): AsyncGenerator<Uint8Array> {
  const { eTag, size, quickXorHash } = item.file;
  const { checkDownloads, maxSize } = settings;
  async function checkVersion(): Promise<void> {
    if ((await stillThere(item, drive))?.file?.eTag !== eTag) throw fileChanged();
  }

  await checkVersion();
  const link = await drive.downloadLink(item.id);
  if (link === undefined) throw fileChanged();
  const hash = checkDownloads && quickXorHash !== undefined ? new QuickXor() : undefined;
  let length = 0;
  for await (const chunk of downloads.read(link)) {
    length += chunk.length;
    if (length > (checkDownloads ? size : maxSize)) break;
    hash?.update(chunk);
    yield chunk;
  }
  await checkVersion();
  if (checkDownloads && (length !== size || (hash && hash.digest() !== quickXorHash))) throw notAsListed();
  if (length > maxSize) throw tooLarge();
}

function notAsListed(): Problem {
  return new Problem({
    code: "download-differs",
    problem: "Its download does not have the size and the hash that the drive lists.",
    mend: "It is tried again. If the library alters files on their way out, as rights management does, set checkDownloads: false.",
  });
}

function tooLarge(): Problem {
  return new Problem({
    code: "download-differs",
    problem: "Its download is larger than the drive lists, and than the source's maxSize.",
    mend: "Raise maxSize.",
  });
}
