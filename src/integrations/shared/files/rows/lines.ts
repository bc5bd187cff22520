// A file is cut into lines before it is decoded, so that invalid bytes spoil only their own line.
import { setImmediate as nextTurn } from "node:timers/promises";
import { writeSize } from "../../../../core/settings.ts";
import { detectEncoding, MAX_MARK_BYTES, strictDecoder } from "../text-encoding.ts";
import { MAX_ROW_BYTES } from "./row.ts";

/** After each piece of this size, other work gets a turn of the event loop. */
const PIECE_BYTES = 8 * 1_024;
/** How many characters are kept of a line that is too large: few enough for the console to edit. */
const KEPT_CHARACTERS = 16 * 1_024;
const CR = 0x0d;
const LF = 0x0a;
const TOO_LARGE = `It is larger than ${writeSize(MAX_ROW_BYTES)}, and only its start is kept. Make it smaller.`;

export interface TextLine {
  /** Counted from 1. */
  number: number;
  /** Without the line break. If the line has a flaw, the text is good only for finding quotes and delimiters. */
  text: string;
  /** How many bytes the line has in the file. */
  size: number;
  /** Set if the line is too large, or not valid in its encoding. `bytes` is what its dead letter is to hold. */
  flaw?: { defect: string; bytes: Buffer };
}

/** Reads a file's lines, with a look ahead. It holds only the lines that have been peeked at and not yet skipped. */
export class LineReader {
  readonly #batches: AsyncGenerator<TextLine[]>;
  #held: TextLine[] = [];
  #position = 0;

  /** A byte order mark in the content overrides `encoding`. */
  constructor(content: AsyncIterable<Uint8Array>, encoding: string | undefined) {
    this.#batches = lineBatches(content, encoding);
  }

  async peek(ahead = 0): Promise<TextLine | undefined> {
    while (this.#position + ahead >= this.#held.length) {
      const { done, value } = await this.#batches.next();
      if (done) return undefined;
      this.#held = this.#held.slice(this.#position).concat(value);
      this.#position = 0;
    }
    return this.#held[this.#position + ahead];
  }

  skip(count = 1): void {
    this.#position += count;
  }

  /** Gives the first line that is not skipped. */
  async skipWhile(isSkipped: (line: TextLine) => boolean): Promise<TextLine | undefined> {
    for (; ; this.skip()) {
      const line = await this.peek();
      if (!line || !isSkipped(line)) return line;
    }
  }

  async close(): Promise<void> {
    await this.#batches.return(undefined);
  }
}

/** What a dead letter holds of a line. */
export function bytesOfLine({ text, flaw }: TextLine): Buffer {
  return flaw?.bytes ?? Buffer.from(text);
}

async function* lineBatches(
  content: AsyncIterable<Uint8Array>,
  setting: string | undefined,
): AsyncGenerator<TextLine[]> {
  let cutter: LineCutter | undefined;
  let uncut = Buffer.alloc(0);
  async function* cutPieces(): AsyncGenerator<TextLine[], LineCutter> {
    if (!cutter) {
      const { encoding, markLength } = detectEncoding(uncut, setting);
      cutter = new LineCutter(encoding);
      uncut = uncut.subarray(markLength);
    }
    while (uncut.length >= cutter.unitBytes) {
      const length = Math.min(PIECE_BYTES, uncut.length - (uncut.length % cutter.unitBytes));
      yield cutter.cut(uncut.subarray(0, length));
      uncut = uncut.subarray(length);
      await nextTurn();
    }
    return cutter;
  }

  for await (const chunk of content) {
    uncut = Buffer.concat([uncut, chunk]);
    if (cutter || uncut.length >= MAX_MARK_BYTES) yield* cutPieces();
  }
  cutter = yield* cutPieces();
  yield cutter.end(uncut);
}

/** Cuts bytes into lines at each CR, LF or CRLF, and decodes the lines. */
class LineCutter {
  /** The size of a code unit: 2 in UTF-16, and otherwise 1. */
  readonly unitBytes: number;
  readonly #encoding: string;
  readonly #decode: (bytes: Uint8Array) => string | undefined;
  #lineCount = 0;
  #previousUnit = 0;
  /** The start of a line whose break has not come yet. It stops growing once it is too large for a row. */
  #unfinished: Buffer[] = [];
  #unfinishedBytes = 0;

  constructor(encoding: string) {
    this.unitBytes = encoding.startsWith("utf-16") ? 2 : 1;
    this.#encoding = encoding;
    this.#decode = strictDecoder(encoding);
  }

  /** Gives the lines that end in this piece, which must consist of whole code units. */
  cut(piece: Buffer): TextLine[] {
    const { unitBytes } = this;
    const isBigEndian = this.#encoding === "utf-16be";
    const lines: TextLine[] = [];
    let start = 0;
    for (let at = 0; at < piece.length; at += unitBytes) {
      const unit = unitBytes === 1 ? (piece[at] ?? 0) : isBigEndian ? piece.readUInt16BE(at) : piece.readUInt16LE(at);
      if (unit === CR || (unit === LF && this.#previousUnit !== CR))
        lines.push(this.#endLine(piece.subarray(start, at)));
      if (unit === CR || unit === LF) start = at + unitBytes;
      this.#previousUnit = unit;
    }
    if (this.#unfinishedBytes <= MAX_ROW_BYTES) {
      this.#unfinished.push(piece.subarray(start));
      this.#unfinishedBytes += piece.length - start;
    }
    return lines;
  }

  /** Gives the file's last line, if that has no line break. `rest` is half a code unit, if the file was cut short in one. */
  end(rest: Buffer): TextLine[] {
    return this.#unfinishedBytes + rest.length > 0 ? [this.#endLine(rest)] : [];
  }

  #endLine(tail: Buffer): TextLine {
    const bytes = this.#unfinished.length > 0 ? Buffer.concat([...this.#unfinished.splice(0), tail]) : tail;
    this.#unfinishedBytes = 0;
    const [number, size] = [++this.#lineCount, bytes.length];
    if (size > MAX_ROW_BYTES) {
      return { number, size, ...this.#flawed(bytes.subarray(0, KEPT_CHARACTERS * this.unitBytes), TOO_LARGE) };
    }
    const text = this.#decode(bytes);
    if (text !== undefined) return { number, size, text };
    const defect = `It is not valid ${this.#encoding.toUpperCase()}. Save the file as UTF-8, or set split.encoding to the one that it has, such as windows-1252.`;
    return { number, size, ...this.#flawed(bytes, defect) };
  }

  /** A flawed line keeps its bytes, except in UTF-16, which an operator could not edit. That is converted to UTF-8. */
  #flawed(bytes: Buffer, defect: string): Pick<TextLine, "text" | "flaw"> {
    if (this.unitBytes === 1) return { text: bytes.toString("latin1"), flaw: { defect, bytes: Buffer.from(bytes) } };
    const text = new TextDecoder(this.#encoding, { ignoreBOM: true }).decode(bytes);
    return { text, flaw: { defect, bytes: Buffer.from(text) } };
  }
}
