import { queryOptions } from "@tanstack/react-query";
import { request } from "./client.ts";

/** The most bytes of a payload that a page shows. */
export const MAX_SHOWN_BYTES = 128 * 1_024;

export interface Body {
  /** Null if the bytes are not UTF-8. */
  text: string | null;
  isJson: boolean;
  isCut: boolean;
  isMasked: boolean;
}

/** The body is never refetched automatically: someone may be editing it, and each unmasking is audited. */
export function bodyQuery(path: string) {
  return queryOptions({ queryKey: [path], queryFn: () => readBody(path), staleTime: "static", gcTime: 0 });
}

export async function readBody(path: string, unmask?: string): Promise<Body> {
  const response = await request(path, { unmask });
  const bytes = await readStart(response);
  const isCut = bytes.length > MAX_SHOWN_BYTES;
  return {
    text: decode(bytes.subarray(0, MAX_SHOWN_BYTES), isCut),
    isJson: /json/i.test(response.headers.get("content-type") ?? ""),
    isCut,
    isMasked: response.headers.has("x-onceflow-masked"),
  };
}

async function readStart({ body }: Response): Promise<Uint8Array> {
  const chunks: BlobPart[] = [];
  const reader = body?.getReader();
  for (let size = 0; reader && size <= MAX_SHOWN_BYTES; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    size += value.length;
  }
  await reader?.cancel();
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

function decode(bytes: Uint8Array, isCut: boolean): string | null {
  try {
    // With `stream`, a character that was cut in half at the limit is left out instead of refused.
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes, { stream: isCut });
  } catch {
    return null;
  }
}
