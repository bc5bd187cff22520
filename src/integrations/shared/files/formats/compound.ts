// The compound file of .doc, .xls, .msg and of Office files with a password: sectors, and a table of those in use.
import type { Completeness, Content } from "./content.ts";

const HEADER_BYTES = 512;
const FIRST_LISTED_AT = 76;
const END_OF_CHAIN = 0xfffffffe;
const FREE = 0xffffffff;

/** It is whole once it has the last sector that its table says is in use. */
export async function examineCompound(content: Content): Promise<Completeness> {
  const header = await content.at(0, HEADER_BYTES);
  if (header.length < HEADER_BYTES) return "unfinished";
  const sectorBytes = 2 ** header.readUInt16LE(30);
  if (sectorBytes !== 512 && sectorBytes !== 4_096) return "unknown";
  const sector = async (number: number) => numbersIn(await content.at((number + 1) * sectorBytes, sectorBytes));
  const perSector = sectorBytes / 4;

  const tableLength = header.readUInt32LE(44);
  if (tableLength * sectorBytes > content.size) return "unfinished";
  // The header lists the table's first sectors. A chain of sectors lists the rest, each ending with the next's number.
  const tableSectors = numbersIn(header.subarray(FIRST_LISTED_AT));
  for (let next = header.readUInt32LE(68); tableSectors.length < tableLength; ) {
    const more = await sector(next);
    if (more.length < perSector) return "unfinished";
    next = more.pop() ?? FREE;
    tableSectors.push(...more);
  }

  for (let index = tableLength - 1; index >= 0; index--) {
    const entries = await sector(tableSectors[index] ?? FREE);
    // No table is all zeros, so this part of the file is not filled yet.
    if (entries.length < perSector || entries.every((entry) => entry === 0)) return "unfinished";
    // Some programs fill the rest of the table with ends of chains, which hides how many of those are real.
    const filler = entries.at(-1) === END_OF_CHAIN ? END_OF_CHAIN : FREE;
    const used = entries.findLastIndex((entry) => entry !== filler) + 1;
    if (used === 0) continue;
    const size = (1 + index * perSector + used) * sectorBytes;
    if (content.size <= size - sectorBytes) return "unfinished";
    // Some do not pad the last sector.
    return filler === FREE && content.size >= size ? content.sizedAt(size) : "unknown";
  }
  return "unknown";
}

function numbersIn(bytes: Buffer): number[] {
  return Array.from({ length: Math.floor(bytes.length / 4) }, (_, index) => bytes.readUInt32LE(index * 4));
}
