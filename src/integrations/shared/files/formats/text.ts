import { encodingOf } from "../rows/encodings.ts";
import type { Completeness, Content } from "./content.ts";

/** For a file with this start. Marks and brackets are ASCII, so UTF-8 does for any encoding but UTF-16. */
export function decoderFor(head: Buffer): InstanceType<typeof TextDecoder> {
  const [first, second] = head;
  const unmarked = first && second === 0 ? "utf-16le" : first === 0 && second ? "utf-16be" : "utf-8";
  return new TextDecoder(encodingOf(head, unmarked).encoding.name);
}

export async function* textOf(content: Content): AsyncGenerator<string> {
  const decoder = decoderFor(await content.at(0, 4));
  for await (const chunk of content.chunks()) yield decoder.decode(chunk, { stream: true });
}

/** Text has no end of its own, but it never ends in zeros. */
export async function examineText(content: Content): Promise<Completeness> {
  return (await content.endsInZeros(16)) ? "unfinished" : "unknown";
}
