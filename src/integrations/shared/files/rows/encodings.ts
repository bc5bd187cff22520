// A file is cut into lines before it is decoded, so that bad bytes spoil only their own line. Until then it is held
// as "units": a string with one character for each byte, or for each pair of bytes in UTF-16.
import { isUtf8 } from "node:buffer";

export interface Encoding {
  name: string;
  bytesPerUnit: 1 | 2;
  toUnits(bytes: Buffer): string;
  /** Undefined if the units are not valid. */
  toText(units: string): string | undefined;
  /** What an operator is given of units that are not valid. */
  toBytes(units: string): Buffer;
}

const MARKS = [
  { label: "utf-8", mark: Buffer.of(0xef, 0xbb, 0xbf) },
  { label: "utf-16le", mark: Buffer.of(0xff, 0xfe) },
  { label: "utf-16be", mark: Buffer.of(0xfe, 0xff) },
];
export const LONGEST_MARK = 3;
const PLAIN = /^[\t -~]*$/;

/** A byte order mark at the file's `start` comes before the setting. */
export function encodingOf(start: Buffer, setting = "utf-8"): { encoding: Encoding; markLength: number } {
  const marked = MARKS.find(({ mark }) => mark.equals(start.subarray(0, mark.length)));
  const name = new TextDecoder(marked?.label ?? setting).encoding;
  return { encoding: name.startsWith("utf-16") ? wide(name) : narrow(name), markLength: marked?.mark.length ?? 0 };
}

function wide(name: string): Encoding {
  return {
    name,
    bytesPerUnit: 2,
    toUnits(bytes) {
      // Half a unit, at the end of a file that was cut short, is as invalid as a lone surrogate.
      if (bytes.length === 1) return "\ud800";
      return (name === "utf-16be" ? Buffer.from(bytes).swap16() : bytes).toString("utf16le");
    },
    toText: (units) => (units.isWellFormed() ? units : undefined),
    toBytes: (units) => Buffer.from(units),
  };
}

function narrow(name: string): Encoding {
  const toBytes = (units: string) => Buffer.from(units, "latin1");
  return {
    name,
    bytesPerUnit: 1,
    toUnits: (bytes) => bytes.toString("latin1"),
    toText: (units) => (PLAIN.test(units) ? units : decode(toBytes(units), name)),
    toBytes,
  };
}

function decode(bytes: Buffer, name: string): string | undefined {
  if (name === "utf-8") return isUtf8(bytes) ? bytes.toString() : undefined;
  const decoder = new TextDecoder(name, { fatal: true });
  try {
    // Unless it streams, Node 20 reads Windows-1252 as Latin-1, which has no € and no curly quotes.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}
