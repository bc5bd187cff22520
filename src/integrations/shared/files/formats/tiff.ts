import type { Completeness, Content } from "./content.ts";

const ENTRY_BYTES = 12;
const SHORT = 3;
/** The tags of a page's strips or tiles: where each starts, and how long it is. */
const OFFSETS = [273, 324];
const LENGTHS = [279, 325];

/** It shows when a page is cut short, but never that no page will follow: a scanner adds them one by one. */
export async function examineTiff(content: Content): Promise<Completeness> {
  const isLittleEndian = (await content.at(0, 2)).toString("latin1") === "II";
  /** Infinite past the file's end. */
  async function numberAt(position: number, length: number): Promise<number> {
    const bytes = await content.at(position, length);
    if (bytes.length < length) return Number.POSITIVE_INFINITY;
    return isLittleEndian ? bytes.readUIntLE(0, length) : bytes.readUIntBE(0, length);
  }
  async function lastValueOf(entry: number): Promise<number> {
    const length = (await numberAt(entry + 2, 2)) === SHORT ? 2 : 4;
    const allBytes = (await numberAt(entry + 4, 4)) * length;
    const start = allBytes <= 4 ? entry + 8 : await numberAt(entry + 8, 4);
    return numberAt(start + allBytes - length, length);
  }

  let page = await numberAt(4, 4);
  if (page === 0) return "unfinished";
  // Pages with more entries than the file has room for overlap, or their chain runs in a circle.
  for (let room = content.size; page !== 0 && room > 0; ) {
    const entries = await numberAt(page, 2);
    const linkAt = page + 2 + entries * ENTRY_BYTES;
    if (entries === 0 || linkAt + 4 > content.size) return "unfinished";
    room -= entries * ENTRY_BYTES;
    let pixelsEnd = 0;
    for (let entry = page + 2; entry < linkAt; entry += ENTRY_BYTES) {
      const tag = await numberAt(entry, 2);
      if (OFFSETS.includes(tag) || LENGTHS.includes(tag)) pixelsEnd += await lastValueOf(entry);
    }
    if (pixelsEnd > content.size) return "unfinished";
    page = await numberAt(linkAt, 4);
  }
  return "unknown";
}
