// The endpoints that send the stored copy (snapshot) of an event's file, whole or by byte range.

import type { IncomingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { attachmentHeaders, fileHeaders } from "../../clients/http/headers.ts";
import { readSnapshot } from "../../clients/snapshots.ts";
import { type ByteRange, type CopiedFile, isCopied } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { DOWNLOADS_PATH } from "../../engine/worker/downloads.ts";
import { readTrigger } from "../../store/history/index.ts";
import type { App, EndpointContext } from "../app.ts";
import { byId } from "../schemas/requests.ts";
import { findWithTrigger, maskFor, unmaskQuery } from "./history.ts";

const ONE_RANGE = /^bytes=(?=.*\d)(\d*)-(\d*)$/i;

/** Adds the download of a job's file for flows and consumers. It needs no API token, because its URL holds a secret. */
export function addDownloadLinks(app: App, { snapshots, inForce }: EndpointContext): void {
  const params = z.object({ token: z.string() });
  app.get(
    `${DOWNLOADS_PATH}:token`,
    { schema: { summary: "Download a job's file. The URL is the credential", security: [], params } },
    async (request, reply) => {
      const file = await inForce().downloads.find(request.params.token);
      return sendFile(file, snapshots, request, reply).catch(hideStorageLocation);
    },
  );
}

/** Adds the downloads for operators, who name an event or a job by its id. */
export function addStoredFiles(app: App, context: EndpointContext): void {
  for (const kind of ["event", "job"] as const) {
    const records = context.store.history[`${kind}s`];
    const schema = { summary: `Download the ${kind}'s file as it was copied`, params: byId, querystring: unmaskQuery };
    app.get(`/${kind}s/:id/file`, { schema }, async (request, reply) => {
      const { id } = request.params;
      const { found, trigger } = await findWithTrigger<{ source: string }>(records, kind, id);
      const { file } = readTrigger(trigger);
      if (!isCopied(file)) throw file ? notCopied() : noFile(kind);
      if (await maskFor(context, request, found.source, { [kind]: String(id), part: "file" })) throw fileMasked();
      return sendFile(file, context.snapshots, request, reply);
    });
  }
}

/** The file came from outside, so the headers tell a browser to save the file and never to run it. */
async function sendFile(
  file: CopiedFile,
  snapshots: EndpointContext["snapshots"],
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const { snapshot } = file;
  const etag = `"${snapshot.hash}"`;
  const isHead = request.method === "HEAD";
  const range = isHead ? undefined : rangeOf(request.headers, snapshot.size, etag);

  const closer = new AbortController();
  reply.then(
    () => closer.abort(),
    () => closer.abort(),
  );
  const content = range
    ? await snapshots.read(snapshot.id, range)
    : await readSnapshot(snapshots, snapshot, closer.signal);

  if (range) reply.code(206).header("content-range", `bytes ${range.start}-${range.end}/${snapshot.size}`);
  return reply
    .headers({ ...fileHeaders(file), ...attachmentHeaders(file), etag, "accept-ranges": "bytes" })
    .header("content-length", range ? range.end - range.start + 1 : snapshot.size)
    .header("content-security-policy", "sandbox; default-src 'none'")
    .send(Readable.from(isHead ? [] : content, { objectMode: false }));
}

/** The byte range that a request asks for. As HTTP allows, a malformed range or several ranges get the whole file. */
function rangeOf(headers: IncomingHttpHeaders, size: number, etag: string): ByteRange | undefined {
  const [, first, last] = ONE_RANGE.exec(headers.range ?? "") ?? [];
  // An empty file ignores the range: a client that always asks for a first chunk would otherwise get a 416.
  if (first === undefined || size === 0 || (headers["if-range"] ?? etag) !== etag) return undefined;
  if (first && last && Number(last) < Number(first)) return undefined;

  const start = first ? Number(first) : Math.max(0, size - Number(last));
  if (start < size) return { start, end: first && last ? Math.min(Number(last), size - 1) : size - 1 };
  throw new Problem({
    code: "range-not-satisfiable",
    status: 416,
    headers: { "content-range": `bytes */${size}` },
    problem: `The range lies past the end of the file, which has ${size} bytes.`,
    mend: "Count bytes from 0.",
  });
}

/** Rewords a snapshot storage's error, whose folder or account name the holder of a download link should not learn. */
function hideStorageLocation(error: unknown): never {
  if (!(error instanceof Problem && error.code.startsWith("snapshot"))) throw error;
  throw new Problem({ ...error.details, problem: "The file's snapshot cannot be read.", mend: "Tell its operator." });
}

function noFile(kind: string): Problem {
  return new Problem({ code: "no-file", status: 404, problem: `This ${kind} has no file.`, mend: "Ask for its body." });
}

function notCopied(): Problem {
  return new Problem({
    code: "file-not-copied",
    status: 404,
    problem: "This file was never copied.",
    mend: "Its dead letter says why, and its body says where the original was.",
  });
}

function fileMasked(): Problem {
  return new Problem({
    code: "file-masked",
    status: 403,
    problem: "This source has a mask, and a file cannot be masked in part.",
    mend: "With the scope admin, give a reason as unmask. It is kept in the audit log.",
  });
}
