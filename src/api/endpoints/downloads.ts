import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { attachmentHeaders, fileHeaders } from "../../clients/http/file-headers.ts";
import { readSnapshot } from "../../clients/snapshots/read.ts";
import { type CopiedFile, isCopied, type SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { DOWNLOADS_PATH } from "../../engine/worker/downloads.ts";
import { readTrigger } from "../../store/history/index.ts";
import type { Store } from "../../store/store.ts";
import type { App } from "../app.ts";
import type { InForce } from "../configured.ts";
import { notFound } from "../problems.ts";
import { byId } from "../schemas/requests.ts";
import { rangeOf } from "./byte-range.ts";
import { bodyQuery, unmask } from "./stored-body.ts";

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
