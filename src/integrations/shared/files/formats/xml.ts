import type { Completeness, Content } from "./content.ts";
import { textOf } from "./text.ts";

/** The parser holds an attribute or a comment whole, and complains at each chunk. After 16 MB of one, it is stopped. */
const MOST_COMPLAINTS = 64;
/** The parser also holds each element that is open. */
const MOST_LEVELS = 100_000;

/** XML has ended when its first element is closed. The parser is lenient, and expands no entity that a file declares. */
export async function examineXml(content: Content): Promise<Completeness> {
  const { default: sax } = await import("sax");
  const parser = sax.parser(false, { lowercase: true, noscript: true });
  let roots = 0;
  let depth = 0;
  let complaints = 0;
  parser.onopentag = () => {
    complaints = 0;
    if (depth++ === 0) roots++;
  };
  parser.onclosetag = () => depth--;
  parser.onerror = () => {
    complaints++;
    parser.resume();
  };
  for await (const text of textOf(content)) {
    parser.write(text);
    if (complaints > MOST_COMPLAINTS || depth > MOST_LEVELS) return "unknown";
  }
  if (depth > 0 || roots === 0) return "unfinished";
  // Several elements with no root around them are a log, and another may follow.
  return roots === 1 ? "whole" : "unknown";
}
