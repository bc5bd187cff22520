// The endpoints that send stored bytes: the body or the file of an event or a job.

import type { IncomingHttpHeaders } from "node:http";
import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { attachmentHeaders, fileHeaders } from "../../clients/http/file-headers.ts";
import { readSnapshot } from "../../clients/snapshots/read.ts";
import { type ByteRange, type CopiedFile, isCopied, type SnapshotStorage } from "../../core/file.ts";
import { Payload } from "../../core/payload.ts";
import { Problem } from "../../core/problem.ts";
import { permits } from "../../core/token.ts";
import { DOWNLOADS_PATH } from "../../engine/worker/downloads.ts";
import type { Mask } from "../../operations/masks.ts";
import { type HistoryStore, readTrigger } from "../../store/history/index.ts";
import type { StoredTrigger } from "../../store/queue.ts";
import type { Store } from "../../store/store.ts";
import type { App, InForce } from "../app.ts";
import { notFound } from "../problems.ts";
import { byId, reason } from "../schemas/requests.ts";

export interface DownloadEndpointOptions {
  store: Pick<Store, "history">;
  snapshots: Pick<SnapshotStorage, "read">;
  inForce: InForce;
}

/** For flows and consumers. */
export function addDownloadLinks(app: App, { snapshots, inForce }: DownloadEndpointOptions): void {
  const params = z.object({ token: z.string() });
  app.get(
    `${DOWNLOADS_PATH}:token`,
    { schema: { summary: "Download a job's file. The URL is the credential", security: [], params } },
    async (request, reply) => {
      const file = await inForce().downloads.find(request.params.token);
      return sendFile(file, snapshots, request, reply).catch(withoutPlace);
    },
  );
}

/** For operators. */
export function addStoredFiles(api: App, { store, snapshots, inForce }: DownloadEndpointOptions): void {
  for (const [kind, records] of Object.entries({ event: store.history.events, job: store.history.jobs })) {
    api.get(
      `/${kind}s/:id/file`,
      { schema: { summary: `Download the ${kind}'s file as it was copied`, params: byId, querystring: bodyQuery } },
      async (request, reply) => {
        const { id } = request.params;
        const [found, stored] = await Promise.all([records.find(id), records.trigger(id)]);
        if (!found || !stored) throw notFound(`${kind} ${id}`);
        const { file } = readTrigger(stored);
        if (!isCopied(file)) throw file ? notCopied() : noFile(kind);
        if (inForce().masks.of(found.source)) {
          if (request.query.unmask === undefined) throw masked();
          await unmask(store.history, request, { [kind]: String(id), part: "file" });
        }
        return sendFile(file, snapshots, request, reply);
      },
    );
  }
}

/** The bytes are a stranger's, so a browser is told to save them and never to run them. */
async function sendFile(
  file: CopiedFile,
  snapshots: DownloadEndpointOptions["snapshots"],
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

/** A storage's problems name its folder or its account, which an outsider has no need to know. */
function withoutPlace(error: unknown): never {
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

function masked(): Problem {
  return new Problem({
    code: "file-masked",
    status: 403,
    problem: "This source has a mask, and a file cannot be masked in part.",
    mend: "With the scope admin, give a reason as unmask. It is kept in the audit log.",
  });
}

export const bodyQuery = z.strictObject({
  unmask: reason.optional().describe("Why the masked fields are needed, for the audit log. It takes the scope admin."),
});

interface StoredBody {
  trigger: StoredTrigger;
  mask: Mask | undefined;
  /** Which one it is, for the audit log. */
  selection: Record<string, string>;
}

type Request = FastifyRequest & { query: z.output<typeof bodyQuery> };

/** The bytes are a stranger's, so a browser is told to save them and never to run them. */
export async function sendStoredBody(history: HistoryStore, request: Request, reply: FastifyReply, stored: StoredBody) {
  const { trigger, mask, selection } = stored;
  let payload = new Payload(trigger.body, trigger.contentType);
  if (mask && request.query.unmask === undefined) {
    await payload.decodeAhead();
    payload = mask.payload(payload);
    reply.header("x-onceflow-masked", "true");
  } else if (mask) {
    await unmask(history, request, selection);
  }
  const { bytes, contentType } = payload;
  return reply
    .header("content-type", contentType && /^[ -~]+$/.test(contentType) ? contentType : "application/octet-stream")
    .header("content-disposition", "attachment")
    .header("content-security-policy", "sandbox")
    .header("x-content-type-options", "nosniff")
    .send(Buffer.from(bytes));
}

/** Rejects unless the caller may see behind a mask, and records that they did. */
export async function unmask(
  history: HistoryStore,
  request: Request,
  selection: Record<string, string>,
): Promise<void> {
  if (!permits(request.scopes, "admin")) throw onlyForAdmins();
  await history.audit.record({
    actor: request.actor,
    action: "unmask",
    reason: request.query.unmask ?? "",
    selection,
  });
}

function onlyForAdmins(): Problem {
  return new Problem({
    code: "forbidden",
    status: 403,
    problem: "Masked fields are shown only with the scope admin.",
    mend: "Leave unmask out.",
  });
}

const ONE_RANGE = /^bytes=(?=.*\d)(\d*)-(\d*)$/i;

/** The part that a request asks for. As HTTP allows, several ranges or a malformed one get the whole. */
export function rangeOf(headers: IncomingHttpHeaders, size: number, etag: string): ByteRange | undefined {
  const [, first, last] = ONE_RANGE.exec(headers.range ?? "") ?? [];
  // A client that always asks for a first chunk must be able to fetch an empty file.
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
