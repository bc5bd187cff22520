// Each format is walked from its start, since its end mark can also occur in a thumbnail or among its pixels.
import type { Completeness, Content } from "./content.ts";

export async function examinePng(content: Content): Promise<Completeness> {
  for (let position = 8; ; ) {
    const chunk = await content.at(position, 8);
    const type = chunk.toString("latin1", 4);
    if (!/^[a-z]{4}$/i.test(type)) return "unfinished";
    position += chunk.readUInt32BE(0) + 12;
    if (type === "IEND") return content.endedAt(position);
  }
}

const JPEG = { marker: 0xff, firstRestart: 0xd0, start: 0xd8, end: 0xd9, leastCode: 0xc0 };

/** A camera may put further images after the first, such as a preview or a depth map. */
export async function examineJpeg(content: Content): Promise<Completeness> {
  for (let position = await nextJpegMarker(content, 2); position !== undefined; ) {
    const bytes = await content.at(position, 4);
    if (bytes[1] === JPEG.end) {
      if (bytes[2] !== JPEG.marker || bytes[3] !== JPEG.start) return content.endedAt(position + 2);
      position += 4;
    } else if (bytes.length === 4) position += 2 + bytes.readUInt16BE(2);
    else break;
    position = await nextJpegMarker(content, position);
  }
  return "unfinished";
}

/** Passes over compressed data, in which a marker's first byte is followed by zero or by a restart code. */
async function nextJpegMarker(content: Content, from: number): Promise<number | undefined> {
  for (let start = from; start + 1 < content.size; ) {
    const bytes = await content.at(start, 2 ** 14);
    for (let at = bytes.indexOf(JPEG.marker); at !== -1; at = bytes.indexOf(JPEG.marker, at + 1)) {
      const code = bytes[at + 1] ?? 0;
      const isRestart = code >= JPEG.firstRestart && code <= JPEG.start;
      if (code >= JPEG.leastCode && code !== JPEG.marker && !isRestart) return start + at;
    }
    start += bytes.length - 1;
  }
  return undefined;
}

const GIF = { extension: 0x21, image: 0x2c, trailer: 0x3b };

export async function examineGif(content: Content): Promise<Completeness> {
  const byteAt = async (position: number) => (await content.at(position, 1))[0] ?? 0;
  const paletteBytes = (flags: number) => (flags & 0x80 ? 3 * 2 ** ((flags & 7) + 1) : 0);
  for (let position = 13 + paletteBytes(await byteAt(10)); ; position++) {
    const block = await byteAt(position);
    if (block === GIF.trailer) return content.endedAt(position + 1);
    if (block === GIF.extension) position += 2;
    else if (block === GIF.image) position += 11 + paletteBytes(await byteAt(position + 9));
    else return "unfinished";
    for (let length = await byteAt(position); length > 0; length = await byteAt(position)) position += length + 1;
  }
}

export async function examineWebp(content: Content): Promise<Completeness> {
  return content.sizedAt((await content.at(4, 4)).readUInt32LE() + 8);
}

export async function examineBmp(content: Content): Promise<Completeness> {
  return content.sizedAt((await content.at(2, 4)).readUInt32LE());
}

/** HEIC and AVIF are rows of boxes that state their sizes. One has the description, and one the pixels. */
export async function examineHeif(content: Content): Promise<Completeness> {
  const missing = new Set(["meta", "mdat"]);
  let position = 0;
  while (position < content.size) {
    const box = await content.at(position, 16);
    if (box.length < 8) return "unfinished";
    const stated = box.readUInt32BE(0);
    const size = stated === 1 && box.length === 16 ? Number(box.readBigUInt64BE(8)) : stated;
    const type = box.toString("latin1", 4, 8);
    // The last box may leave its size open.
    if (size === 0 && type === "mdat") return "unknown";
    if (size < 8 || !/^[ -~]{4}$/.test(type)) break;
    missing.delete(type);
    position += size;
  }
  return missing.size > 0 ? "unfinished" : content.sizedAt(position);
}
