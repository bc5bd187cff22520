import { randomUUID } from "node:crypto";
import { attachmentHeaders, mediaTypeOf, nameToSave } from "../../../clients/http/file-headers.ts";
import type { CopiedFile } from "../../../core/file.ts";

type Chunks = AsyncIterable<Buffer>;

/** How a file becomes a request's body. `encode` gives the same bytes each time, so that they can be signed first. */
export interface FileEncoding {
  headers: Record<string, string>;
  length: number;
  encode(content: Chunks): Chunks;
}

export function asBytes(file: CopiedFile): FileEncoding {
  return { headers: attachmentHeaders(file), length: file.snapshot.size, encode: (content) => content };
}

/** As a browser sends a form: the name in UTF-8, with its quotes escaped. */
export function asMultipart(file: CopiedFile, field = "file"): FileEncoding {
  const boundary = `onceflow-${randomUUID()}`;
  const disposition = `form-data; name="${field}"; filename="${nameToSave(file).replaceAll('"', "%22")}"`;
  const head = `--${boundary}\r\nContent-Disposition: ${disposition}\r\nContent-Type: ${mediaTypeOf(file)}\r\n\r\n`;
  const headers = { "content-type": `multipart/form-data; boundary=${boundary}` };
  return wrap(head, `\r\n--${boundary}--\r\n`, { ...asBytes(file), headers });
}

export function asEnvelope(file: CopiedFile): FileEncoding {
  return wrap(`{"$content-type":${JSON.stringify(mediaTypeOf(file))},"$content":"`, '"}', {
    headers: { "content-type": "application/json" },
    length: Math.ceil(file.snapshot.size / 3) * 4,
    encode: inBase64,
  });
}

function wrap(head: string, tail: string, inner: FileEncoding): FileEncoding {
  return {
    headers: inner.headers,
    length: Buffer.byteLength(head) + inner.length + Buffer.byteLength(tail),
    async *encode(content) {
      yield Buffer.from(head);
      yield* inner.encode(content);
      yield Buffer.from(tail);
    },
  };
}

async function* inBase64(content: Chunks): Chunks {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of content) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.length - (bytes.length % 3);
    yield Buffer.from(bytes.toString("base64", 0, end), "latin1");
    rest = bytes.subarray(end);
  }
  yield Buffer.from(rest.toString("base64"), "latin1");
}
