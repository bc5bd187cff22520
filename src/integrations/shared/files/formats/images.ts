// Whether an image is complete. Each format is walked from its start, since the bytes of its end mark can also occur in
// a thumbnail or among the pixels.
import type { Completeness, RandomAccessFile } from "./random-access.ts";

const JPEG = { marker: 0xff, firstRestart: 0xd0, start: 0xd8, end: 0xd9, minCode: 0xc0 };
const GIF = { extension: 0x21, image: 0x2c, trailer: 0x3b };

const TIFF_ENTRY_BYTES = 12;
const TIFF_SHORT_TYPE = 3;
/** The tags that say where each of a page's strips or tiles starts, and how long each is. */
const TIFF_OFFSET_TAGS = [273, 324];
const TIFF_LENGTH_TAGS = [279, 325];

export async function examinePng(file: RandomAccessFile): Promise<Completeness> {
  for (let position = 8; ; ) {
    const chunk = await file.at(position, 8);
    const type = chunk.toString("latin1", 4);
    if (!/^[a-z]{4}$/i.test(type)) return "unfinished";
    position += chunk.readUInt32BE(0) + 12;
    if (type === "IEND") return file.judgeByEndMark(position);
  }
}

/** An end mark counts only if no image follows it: a camera may append a preview or a depth map. */
export async function examineJpeg(file: RandomAccessFile): Promise<Completeness> {
  for (let position = await nextJpegMarker(file, 2); position !== undefined; ) {
    const bytes = await file.at(position, 4);
    if (bytes[1] === JPEG.end) {
      if (bytes[2] !== JPEG.marker || bytes[3] !== JPEG.start) return file.judgeByEndMark(position + 2);
      position += 4;
    } else if (bytes.length === 4) position += 2 + bytes.readUInt16BE(2);
    else break;
    position = await nextJpegMarker(file, position);
  }
  return "unfinished";
}

/** Skips compressed data, in which the byte 0xff is followed by zero or by a restart code, and so is no marker. */
async function nextJpegMarker(file: RandomAccessFile, from: number): Promise<number | undefined> {
  for (let start = from; start + 1 < file.size; ) {
    const bytes = await file.at(start, 2 ** 14);
    for (let at = bytes.indexOf(JPEG.marker); at !== -1; at = bytes.indexOf(JPEG.marker, at + 1)) {
      const code = bytes[at + 1] ?? 0;
      const isRestart = code >= JPEG.firstRestart && code <= JPEG.start;
      if (code >= JPEG.minCode && code !== JPEG.marker && !isRestart) return start + at;
    }
    start += bytes.length - 1;
  }
  return undefined;
}

export async function examineGif(file: RandomAccessFile): Promise<Completeness> {
  const byteAt = async (position: number) => (await file.at(position, 1))[0] ?? 0;
  const paletteBytes = (flags: number) => (flags & 0x80 ? 3 * 2 ** ((flags & 7) + 1) : 0);
  for (let position = 13 + paletteBytes(await byteAt(10)); ; position++) {
    const block = await byteAt(position);
    if (block === GIF.trailer) return file.judgeByEndMark(position + 1);
    if (block === GIF.extension) position += 2;
    else if (block === GIF.image) position += 11 + paletteBytes(await byteAt(position + 9));
    else return "unfinished";
    for (let length = await byteAt(position); length > 0; length = await byteAt(position)) position += length + 1;
  }
}

export async function examineWebp(file: RandomAccessFile): Promise<Completeness> {
  return file.judgeByStatedSize((await file.at(4, 4)).readUInt32LE() + 8);
}

export async function examineBmp(file: RandomAccessFile): Promise<Completeness> {
  return file.judgeByStatedSize((await file.at(2, 4)).readUInt32LE());
}

/** HEIC and AVIF are sequences of boxes that state their sizes. `meta` describes the image, and `mdat` holds it. */
export async function examineHeif(file: RandomAccessFile): Promise<Completeness> {
  const missing = new Set(["meta", "mdat"]);
  let position = 0;
  while (position < file.size) {
    const box = await file.at(position, 16);
    if (box.length < 8) return "unfinished";
    const stated = box.readUInt32BE(0);
    const size = stated === 1 && box.length === 16 ? Number(box.readBigUInt64BE(8)) : stated;
    const type = box.toString("latin1", 4, 8);
    // A size of 0 means that the box runs to the end of the file, wherever that will be.
    if (size === 0 && type === "mdat") return "unknown";
    if (size < 8 || !/^[ -~]{4}$/.test(type)) break;
    missing.delete(type);
    position += size;
  }
  return missing.size > 0 ? "unfinished" : file.judgeByStatedSize(position);
}

/** A TIFF shows when a page is cut short, but is never known to be whole: a scanner may still add a page. */
export async function examineTiff(file: RandomAccessFile): Promise<Completeness> {
  const isLittleEndian = (await file.at(0, 2)).toString("latin1") === "II";
  /** Gives infinity for a position past the file's end. */
  async function numberAt(position: number, length: number): Promise<number> {
    const bytes = await file.at(position, length);
    if (bytes.length < length) return Number.POSITIVE_INFINITY;
    return isLittleEndian ? bytes.readUIntLE(0, length) : bytes.readUIntBE(0, length);
  }
  async function lastValueOf(entry: number): Promise<number> {
    const length = (await numberAt(entry + 2, 2)) === TIFF_SHORT_TYPE ? 2 : 4;
    const allBytes = (await numberAt(entry + 4, 4)) * length;
    const start = allBytes <= 4 ? entry + 8 : await numberAt(entry + 8, 4);
    return numberAt(start + allBytes - length, length);
  }

  let page = await numberAt(4, 4);
  if (page === 0) return "unfinished";
  // `bytesLeft` ends the loop if the pages link in a circle: real pages cannot hold more bytes than the file.
  for (let bytesLeft = file.size; page !== 0 && bytesLeft > 0; ) {
    const entries = await numberAt(page, 2);
    const nextPageLinkAt = page + 2 + entries * TIFF_ENTRY_BYTES;
    if (entries === 0 || nextPageLinkAt + 4 > file.size) return "unfinished";
    bytesLeft -= entries * TIFF_ENTRY_BYTES;
    let pixelsEnd = 0;
    for (let entry = page + 2; entry < nextPageLinkAt; entry += TIFF_ENTRY_BYTES) {
      const tag = await numberAt(entry, 2);
      if (TIFF_OFFSET_TAGS.includes(tag) || TIFF_LENGTH_TAGS.includes(tag)) pixelsEnd += await lastValueOf(entry);
    }
    if (pixelsEnd > file.size) return "unfinished";
    page = await numberAt(nextPageLinkAt, 4);
  }
  return "unknown";
}
