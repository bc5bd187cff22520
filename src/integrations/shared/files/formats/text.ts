// Whether plain text, JSON or XML is complete.
import { detectEncoding } from "../../../../core/text-encoding.ts";
import type { Completeness, RandomAccessFile } from "./random-access.ts";

/**
 * The XML parser holds a whole attribute or comment in memory, and reports an error for each chunk of a long one.
 * Giving up after this many errors with no new element in between bounds that memory to about 16 MB.
 */
const MAX_XML_ERRORS = 64;
/** Bounds the memory in which the XML parser keeps the open elements. */
const MAX_XML_DEPTH = 100_000;

/** The state of a scan through JSON. Brackets count only in `plain`. Comments are not JSON, but do occur. */
type JsonState = "plain" | "string" | "escape" | "slash" | "line-comment" | "comment" | "star";

/** Text has no end mark. But if it ends in zero bytes, its writer has reserved space and not yet filled it. */
export async function examineText(file: RandomAccessFile): Promise<Completeness> {
  return (await file.endsInZeros(16)) ? "unfinished" : "unknown";
}

/**
 * JSON has ended when its first bracket is closed. Nothing is parsed, so a value of any size takes no memory, and a
 * document with a syntax error still reaches a target that can report the error.
 */
export async function examineJson(file: RandomAccessFile): Promise<Completeness> {
  let values = 0;
  let depth = 0;
  let state: JsonState = "plain";
  for await (const text of decodedChunks(file)) {
    for (let index = 0; index < text.length; index++) {
      const character = text.charAt(index);
      if (state !== "plain") state = nextJsonState(state, character);
      else if (character === "{" || character === "[") {
        if (depth++ === 0) values++;
      } else if (character === "/") state = "slash";
      else if (depth === 0) {
        // Text outside all brackets means that this is not JSON. It may be a log whose lines start with `[time]`.
        if (character > " " && character !== "\ufffd") return examineText(file);
      } else if (character === "}" || character === "]") depth--;
      else if (character === '"') state = "string";
    }
  }
  if (depth > 0 || values === 0) return "unfinished";
  // Several values are JSON Lines, whatever the file is called, and another line may follow.
  return values === 1 ? "whole" : examineText(file);
}

/** XML has ended when its first element is closed. The parser is lenient, and expands no declared entities. */
export async function examineXml(file: RandomAccessFile): Promise<Completeness> {
  const { default: sax } = await import("sax");
  const parser = sax.parser(false, { lowercase: true, noscript: true });
  let roots = 0;
  let depth = 0;
  let errors = 0;
  parser.onopentag = () => {
    errors = 0;
    if (depth++ === 0) roots++;
  };
  parser.onclosetag = () => depth--;
  parser.onerror = () => {
    errors++;
    parser.resume();
  };
  for await (const text of decodedChunks(file)) {
    parser.write(text);
    if (errors > MAX_XML_ERRORS || depth > MAX_XML_DEPTH) return "unknown";
  }
  if (depth > 0 || roots === 0) return "unfinished";
  // Several elements with no root around them are a log, to which another element may be added.
  return roots === 1 ? "whole" : "unknown";
}

/**
 * A lenient decoder for a file that starts with `head`. Only ASCII characters such as brackets matter here, so any
 * encoding but UTF-16 can be read as UTF-8.
 */
export function decoderFor(head: Buffer): InstanceType<typeof TextDecoder> {
  const [first, second] = head;
  const unmarked = first && second === 0 ? "utf-16le" : first === 0 && second ? "utf-16be" : "utf-8";
  return new TextDecoder(detectEncoding(head, unmarked).encoding);
}

async function* decodedChunks(file: RandomAccessFile): AsyncGenerator<string> {
  const decoder = decoderFor(await file.at(0, 4));
  for await (const chunk of file.chunks()) yield decoder.decode(chunk, { stream: true });
}

function nextJsonState(state: Exclude<JsonState, "plain">, character: string): JsonState {
  switch (state) {
    case "string":
      if (character === "\\") return "escape";
      return character === '"' ? "plain" : state;
    case "escape":
      return "string";
    case "slash":
      if (character === "/") return "line-comment";
      return character === "*" ? "comment" : "plain";
    case "line-comment":
      return character === "\n" || character === "\r" ? "plain" : state;
    case "comment":
    case "star":
      if (state === "star" && character === "/") return "plain";
      return character === "*" ? "star" : "comment";
  }
}
