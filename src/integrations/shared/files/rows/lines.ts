import { setImmediate } from "node:timers/promises";
import { type Encoding, encodingOf, LONGEST_MARK } from "./encodings.ts";
import { MOST_ROW_BYTES, TOO_LARGE } from "./row.ts";

/** Other work gets a turn after each piece of this size. */
const PIECE_BYTES = 8 * 1_024;
/** Little enough for the console to edit. */
const KEPT_OF_TOO_LARGE = 16 * 1_024;
const LINE_BREAK = /\r\n?|\n/;

export interface Line {
  /** From 1. */
  number: number;
  /** Without its line break. That of a line with a flaw is good only for finding quotes and delimiters. */
  text: string;
  /** In the file, in bytes. */
  size: number;
  flaw?: { defect: string; bytes: Buffer };
}

/** A file's lines, with a look ahead. Only those that have been looked at and not yet skipped are held. */
export class Lines {
  readonly #batches: AsyncGenerator<Line[]>;
  #held: Line[] = [];
  #at = 0;

  constructor(content: AsyncIterable<Uint8Array>, encoding: string | undefined) {
    this.#batches = batchesOf(content, encoding);
  }

  async peek(ahead = 0): Promise<Line | undefined> {
    while (this.#at + ahead >= this.#held.length) {
      const { done, value } = await this.#batches.next();
      if (done) return undefined;
      this.#held = this.#held.slice(this.#at).concat(value);
      this.#at = 0;
    }
    return this.#held[this.#at + ahead];
  }

  skip(count = 1): void {
    this.#at += count;
  }

  /** Gives the first line that stays. */
  async skipWhile(isSkipped: (line: Line) => boolean): Promise<Line | undefined> {
    for (; ; this.skip()) {
      const line = await this.peek();
      if (!line || !isSkipped(line)) return line;
    }
  }

  async close(): Promise<void> {
    await this.#batches.return(undefined);
  }
}

export function bytesOf({ text, flaw }: Line): Buffer {
  return flaw?.bytes ?? Buffer.from(text);
}

async function* batchesOf(content: AsyncIterable<Uint8Array>, setting: string | undefined): AsyncGenerator<Line[]> {
  let number = 0;
  let open = "";
  let endedInReturn = false;
  let lastEncoding: Encoding | undefined;
  for await (const { units, encoding } of piecesOf(content, setting)) {
    const parts = units.slice(endedInReturn && units.startsWith("\n") ? 1 : 0).split(LINE_BREAK);
    endedInReturn = units.endsWith("\r");
    lastEncoding = encoding;
    parts[0] = open.length > MOST_ROW_BYTES ? open : open + parts[0];
    open = parts.pop() ?? "";
    yield parts.map((part) => toLine(++number, part, encoding));
    await setImmediate();
  }
  if (lastEncoding && open !== "") yield [toLine(++number, open, lastEncoding)];
}

/** No piece is empty. */
async function* piecesOf(
  content: AsyncIterable<Uint8Array>,
  setting: string | undefined,
): AsyncGenerator<{ units: string; encoding: Encoding }> {
  let encoding: Encoding | undefined;
  let rest = Buffer.alloc(0);
  function* cut(): Generator<{ units: string; encoding: Encoding }> {
    if (!encoding) {
      const found = encodingOf(rest, setting);
      encoding = found.encoding;
      rest = rest.subarray(found.markLength);
    }
    while (rest.length >= encoding.bytesPerUnit) {
      const length = Math.min(PIECE_BYTES, rest.length - (rest.length % encoding.bytesPerUnit));
      yield { units: encoding.toUnits(rest.subarray(0, length)), encoding };
      rest = rest.subarray(length);
    }
  }
  for await (const chunk of content) {
    rest = Buffer.concat([rest, chunk]);
    if (encoding || rest.length >= LONGEST_MARK) yield* cut();
  }
  yield* cut();
  if (encoding && rest.length > 0) yield { units: encoding.toUnits(rest), encoding };
}

function toLine(number: number, units: string, encoding: Encoding): Line {
  const size = units.length * encoding.bytesPerUnit;
  if (size > MOST_ROW_BYTES) {
    const text = units.slice(0, KEPT_OF_TOO_LARGE);
    return { number, text, size, flaw: { defect: TOO_LARGE, bytes: encoding.toBytes(text) } };
  }
  const text = encoding.toText(units);
  if (text !== undefined) return { number, text, size };
  const defect = `It is not valid ${encoding.name.toUpperCase()}. Save the file as UTF-8, or set split.encoding to the one that it has, such as windows-1252.`;
  return { number, text: units, size, flaw: { defect, bytes: encoding.toBytes(units) } };
}
