// Writes exports for the tests to read.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { onTestFinished } from "vitest";
import { importFlows } from "../../../src/wdl/import/index.ts";

export function aDefinition(actions = { Note: { type: "Compose", inputs: 1 } }, rest = {}) {
  return { triggers: { manual: { type: "Request" } }, actions, ...rest };
}

function bytesOf(content) {
  return Buffer.from(
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
}

/** Imports the named paths, or the whole folder if none is named. */
export async function imported(files, ...paths) {
  const folder = mkdtempSync(join(tmpdir(), "onceflow-import-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytesOf(content));
  }
  return importFlows(paths.length > 0 ? paths.map((path) => join(folder, path)) : [folder]);
}

/** `claims` falsifies the zip's headers: each entry's size or checksum, or the number of entries. */
export function aZip(files, claims = {}) {
  const entries = [];
  const directory = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, bytes] = [Buffer.from(path), bytesOf(content)];
    const packed = deflateRawSync(bytes);
    const sizes = numbers(4, 0, claims.checksum ?? crc32(bytes), packed.length, claims.size ?? bytes.length);
    const header = Buffer.concat([numbers(2, 20, 0x800, 8), sizes, numbers(2, name.length, 0)]);
    entries.push(Buffer.concat([numbers(4, 0x04034b50), header, name, packed]));
    directory.push(numbers(4, 0x02014b50), numbers(2, 20), header, numbers(2, 0, 0, 0), numbers(4, 0, offset), name);
    offset += entries.at(-1).length;
  }
  const count = claims.count ?? entries.length;
  const listing = Buffer.concat(directory);
  const end = [numbers(4, 0x06054b50, 0), numbers(2, count, count), numbers(4, listing.length, offset), numbers(2, 0)];
  return Buffer.concat([...entries, listing, ...end]);
}

function numbers(width, ...values) {
  const bytes = Buffer.alloc(width * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, index * width, width);
  return bytes;
}
