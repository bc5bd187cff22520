// The HTTP client for outgoing calls. When a call fails, it knows whether the request may have gone out.

import type { Socket } from "node:net";
import type { Dispatcher } from "undici";
import buildConnector from "undici/lib/core/connect.js";
import Pool from "undici/lib/dispatcher/pool.js";
import type { Clock } from "../../core/clock.ts";
import { Bag } from "../../core/collections.ts";
import { type HttpReply, type HttpResult, networkErrorCause, timeoutCause } from "./result.ts";

/** Unless a request allows more, a longer reply is cut here, and its connection closed. */
export const MAX_REPLY_BYTES = 64 * 1024;
const CONNECT_TIMEOUT_MS = 10_000;
/** A socket buffers this much at once, so holding back the last byte of a shorter `StreamedBody` would show nothing. */
const SOCKET_BUFFER_BYTES = 8 * 2 ** 10;
const CLOSED_CAUSE = "Onceflow was stopping";
const ABORTED_CAUSE = "the call was given up";

export interface HttpRequest {
  origin: string;
  /** The path and the query, which are sent exactly as written. */
  path: string;
  method: string;
  headers: Record<string, string>;
  body: Uint8Array | StreamedBody | null;
  maxReplyBytes?: number | undefined;
}

export interface ClientCertificate {
  pfx: Buffer;
  passphrase: string;
}

/**
 * Sends each request at most once and follows no redirect. It keeps a pool for every origin and opens as many
 * connections as there are calls under way, so the caller must limit both the origins and the calls.
 */
export class HttpClient {
  readonly #clock: Clock;
  readonly #pools = new Map<string, Pool>();
  readonly #underWay = new Bag<Exchange>();
  readonly #connect: ReturnType<typeof buildConnector>;
  /** Destroying a pool misses the sockets that are still connecting, and they would keep the process alive. */
  readonly #connecting = new Set<Socket>();
  #isClosed = false;

  /** `certificate` is shown to every server that asks for a client certificate. */
  constructor(clock: Clock, certificate?: ClientCertificate) {
    this.#clock = clock;
    this.#connect = buildConnector({ timeout: CONNECT_TIMEOUT_MS, ...certificate });
  }

  /** `timeoutMs` covers connecting, sending and the whole reply. Never rejects. */
  send(request: HttpRequest, timeoutMs: number, signal?: AbortSignal): Promise<HttpResult> {
    if (this.#isClosed) return Promise.resolve({ kind: "unsent", cause: CLOSED_CAUSE });
    if (signal?.aborted) return Promise.resolve({ kind: "unsent", cause: ABORTED_CAUSE });

    return new Promise((resolve) => {
      const cancelTimeout = this.#clock.after(timeoutMs, () => exchange.abort(timeoutCause(timeoutMs)));
      const onAbort = () => exchange.abort(ABORTED_CAUSE);
      signal?.addEventListener("abort", onAbort);
      const exchange = new Exchange((result) => {
        cancelTimeout();
        signal?.removeEventListener("abort", onAbort);
        untrack();
        resolve(result);
      }, request.maxReplyBytes);
      const untrack = this.#underWay.add(exchange);
      // undici takes any async iterable as a body, though its types do not say so.
      this.#poolFor(request.origin).dispatch(request as Dispatcher.DispatchOptions, exchange);
    });
  }

  /** Aborts the calls under way. */
  async close(): Promise<void> {
    this.#isClosed = true;
    for (const exchange of this.#underWay.items) exchange.abort(CLOSED_CAUSE);
    for (const socket of this.#connecting) socket.destroy(new Error(CLOSED_CAUSE));
    await Promise.all(Array.from(this.#pools.values(), (pool) => pool.destroy()));
  }

  #poolFor(origin: string): Pool {
    let pool = this.#pools.get(origin);
    if (!pool) {
      // Connections are not limited. With a limit, calls that had timed out would stay queued ahead of live ones.
      pool = new Pool(origin, {
        // With more than one request on a connection, undici sends the later ones again when the first fails.
        pipelining: 1,
        // undici's default limits of five minutes would cut a longer timeout short.
        headersTimeout: 0,
        bodyTimeout: 0,
        connect: (options, callback) => {
          const socket = this.#connect(options, (...result) => {
            this.#connecting.delete(socket);
            callback(...result);
          });
          this.#connecting.add(socket);
        },
      });
      this.#pools.set(origin, pool);
    }
    return pool;
  }
}

/** Follows one request through undici, and reports its result exactly once. */
class Exchange implements Dispatcher.DispatchHandler {
  readonly #report: (result: HttpResult) => void;
  readonly #maxBytes: number;
  readonly #chunks: Buffer[] = [];
  /** Set from the moment that the request may have gone out. */
  #controller: Dispatcher.DispatchController | undefined;
  #head: Pick<HttpReply, "status" | "headers"> | undefined;
  #bodyBytes = 0;
  #hasEnded = false;

  constructor(report: (result: HttpResult) => void, maxBytes = MAX_REPLY_BYTES) {
    this.#report = report;
    this.#maxBytes = maxBytes;
  }

  abort(cause: string): void {
    this.#end(cause);
    this.#controller?.abort(new Error(cause));
  }

  /** undici calls this once it has a connection, just before it writes the first byte. */
  onRequestStart(controller: Dispatcher.DispatchController): void {
    // undici cannot cancel a request that waits for a connection. So one that has meanwhile been reported as unsent is
    // aborted here, before any of it is written.
    if (this.#hasEnded) controller.abort(new Error("The call has already ended."));
    else this.#controller = controller;
  }

  onResponseStart(_controller: Dispatcher.DispatchController, status: number, headers: HttpReply["headers"]): void {
    if (status >= 200) this.#head = { status, headers };
  }

  onResponseData(_controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bodyBytes += chunk.length;
    if (this.#bodyBytes > this.#maxBytes) this.abort("the reply was too long");
  }

  onResponseEnd(): void {
    this.#end("the reply had no status", true);
  }

  onResponseError(_controller: Dispatcher.DispatchController, error: Error): void {
    this.#end(networkErrorCause(error));
  }

  /** Reports the result. If a status has arrived, that is a reply, and otherwise a failure with this `cause`. */
  #end(cause: string, isWhole = false): void {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    if (this.#head) {
      const body = Buffer.concat(this.#chunks, Math.min(this.#bodyBytes, this.#maxBytes));
      this.#report({ kind: "reply", status: this.#head.status, headers: this.#head.headers, body, isWhole });
    } else {
      this.#report({ kind: this.#controller ? "unanswered" : "unsent", cause });
    }
  }
}

/** A request's body that is read only as fast as the connection takes it. The request must set `Content-Length`. */
export class StreamedBody {
  readonly length: number;
  /** The bytes handed to the connection. While this is below `length`, the server cannot have the whole body. */
  sent = 0;
  /** The error that reading the chunks threw, if that ended the request. */
  failure: unknown;
  readonly #chunks: AsyncIterable<Uint8Array>;

  constructor(chunks: AsyncIterable<Uint8Array>, length: number) {
    this.#chunks = chunks;
    this.length = length;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    try {
      for await (const chunk of this.#chunks) {
        // The last byte is sent alone, once the rest has drained. If the server replies before that, undici drops the
        // byte, and `sent` shows that the body did not arrive whole.
        const isLast = this.length > SOCKET_BUFFER_BYTES && this.sent + chunk.length === this.length;
        for (const part of isLast ? [chunk.subarray(0, -1), chunk.subarray(-1)] : [chunk]) {
          this.sent += part.length;
          yield part;
        }
      }
    } catch (error) {
      this.failure = error;
      throw error;
    }
  }
}
