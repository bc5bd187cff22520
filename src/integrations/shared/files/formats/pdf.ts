import { type Completeness, type Content, WINDOW_BYTES } from "./content.ts";

const END = "%%EOF";
/** How a further revision begins, or how the outer file goes on after one that is attached to it. */
const GOES_ON = /^[\s\0]*(?:%[^\r\n]*[\r\n]+)*(?:\d|xref|endstream)/;

/** A PDF has an end mark after each saved revision, and a linearized one has another before its first page. */
export async function examinePdf(content: Content): Promise<Completeness> {
  const head = (await content.at(0, 2_048)).toString("latin1");
  const linearization = /<<[^>]*\/Linearized[^>]*>>/.exec(head)?.[0];
  if (Number(linearization?.match(/\/L\s+(\d+)/)?.[1]) > content.size) return "unfinished";

  const end = await content.unpaddedSize();
  const start = Math.max(0, end - WINDOW_BYTES);
  const tail = (await content.at(start, end - start)).toString("latin1");
  const mark = tail.lastIndexOf(END);
  if (mark === -1) return "unfinished";
  if (linearization && /startxref\s+0\s*$/.test(tail.slice(0, mark))) return "unfinished";
  const rest = tail.slice(mark + END.length);
  if (rest === "") return "whole";
  return GOES_ON.test(rest.slice(0, 256)) ? "unfinished" : "unknown";
}
