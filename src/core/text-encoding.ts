// Turning bytes into text. Encodings have the names that `TextDecoder` gives them, such as "utf-16le".

const BYTE_ORDER_MARKS = [
  { encoding: "utf-8", mark: Buffer.of(0xef, 0xbb, 0xbf) },
  { encoding: "utf-16le", mark: Buffer.of(0xff, 0xfe) },
  { encoding: "utf-16be", mark: Buffer.of(0xfe, 0xff) },
];

/** The encoding that the byte order mark names or, if the bytes start with no mark, the `fallback` encoding. */
export function detectEncoding(start: Uint8Array, fallback = "utf-8"): { encoding: string; markLength: number } {
  const found = BYTE_ORDER_MARKS.find(({ mark }) => mark.equals(start.subarray(0, mark.length)));
  return { encoding: found?.encoding ?? new TextDecoder(fallback).encoding, markLength: found?.mark.length ?? 0 };
}

export function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

/** Gives a function that decodes whole texts. With `fatal`, that function throws on invalid bytes. */
export function decoderOf(
  encoding: string,
  options?: { fatal?: boolean; ignoreBOM?: boolean },
): (bytes: Uint8Array) => string {
  const decoder = new TextDecoder(encoding, options);
  // Streaming works around a bug: without it, Node 20 decodes Windows-1252 as Latin-1, which has no € and no curly
  // quotes.
  const streaming = { stream: decoder.encoding === "windows-1252" };
  return (bytes) => decoder.decode(bytes, streaming);
}

/** Throws on invalid bytes, and drops a byte order mark. */
export const decodeUtf8 = decoderOf("utf-8", { fatal: true });

/** Gives a decoder that refuses invalid bytes, by giving undefined. The caller cuts off any byte order mark first. */
export function strictDecoder(encoding: string): (bytes: Uint8Array) => string | undefined {
  const decode = decoderOf(encoding, { fatal: true, ignoreBOM: true });
  return (bytes) => {
    try {
      return decode(bytes);
    } catch {
      return undefined;
    }
  };
}
