import { type Completeness, type Content, WINDOW_BYTES } from "./content.ts";

const END_RECORD = { signature: "PK\x05\x06", length: 22 };
const ZIP64_LOCATOR = { signature: "PK\x06\x07", length: 20 };
const ZIP64_RECORD_SIGNATURE = "PK\x06\x06";

/** A zip ends with a record that points to its directory. An archive that is stored inside it has such a record too. */
export async function examineZip(content: Content): Promise<Completeness> {
  const start = Math.max(0, (await content.unpaddedSize()) - WINDOW_BYTES);
  const tail = await content.at(start, WINDOW_BYTES + END_RECORD.length);
  for (let at = tail.lastIndexOf(END_RECORD.signature); at > 0; at = tail.lastIndexOf(END_RECORD.signature, at - 1)) {
    const record = tail.subarray(at, at + END_RECORD.length);
    if (record.length === END_RECORD.length && (await isOwnRecord(record, start + at, content))) {
      const commentLength = record.readUInt16LE(20);
      return content.endedAt(start + at + END_RECORD.length + commentLength);
    }
  }
  return "unfinished";
}

/** The offsets in an inner archive's record count from its own start, so they do not fit the file. */
async function isOwnRecord(record: Buffer, position: number, content: Content): Promise<boolean> {
  const directoryEnd = record.readUInt32LE(16) + record.readUInt32LE(12);
  if (directoryEnd === position) return true;
  const locator = await content.at(Math.max(0, position - ZIP64_LOCATOR.length), ZIP64_LOCATOR.length);
  if (locator.toString("latin1", 0, 4) !== ZIP64_LOCATOR.signature) return false;
  return (await content.at(Number(locator.readBigUInt64LE(8)), 4)).toString("latin1") === ZIP64_RECORD_SIGNATURE;
}
