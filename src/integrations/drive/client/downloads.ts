// biome-ignore lint/style/noRestrictedImports: this api folder is undici's, and none of our layers.
import request from "undici/lib/api/api-request.js";
import Pool from "undici/lib/dispatcher/pool.js";
import { causeOf } from "../../../clients/http/cause.ts";
import { matchesOrigin } from "../../../clients/http/origins.ts";
import { readRetryAfter } from "../../../clients/http/retry-after.ts";
import { readUrl } from "../../../clients/http/url.ts";
import type { Allowance } from "../../../core/allowance.ts";
import type { Clock } from "../../../core/clock.ts";
import { Problem } from "../../../core/problem.ts";

/** A download may take any time, as long as it is never silent for this long. */
const LONGEST_SILENCE_MS = 60_000;

export interface DownloadOptions {
  allowOrigins: string[];
  /** Is paused when the host asks for that. */
  allowance: Allowance;
  clock: Clock;
  /** Cuts short the downloads under way. */
  signal: AbortSignal;
}

/** Fetches pre-authenticated links. Such a link is a secret, and is sent no token. */
export class Downloads {
  readonly #options: DownloadOptions;
  readonly #pools = new Map<string, Pool>();

  constructor(options: DownloadOptions) {
    this.#options = options;
    options.signal.addEventListener("abort", () => {
      for (const pool of this.#pools.values()) void pool.destroy();
    });
  }

  /** No more is fetched than the reader has room for. It ends only after the last byte. */
  async *read(link: string): AsyncGenerator<Uint8Array> {
    const { allowOrigins, allowance, clock, signal } = this.#options;
    signal.throwIfAborted();
    const { origin, path } = readUrl(link);
    if (!allowOrigins.some((pattern) => matchesOrigin(pattern, origin))) throw notAllowed(origin);
    try {
      const options = { method: "GET", path, headers: { "user-agent": "onceflow" } };
      const { statusCode, headers, body } = await request.call(this.#poolFor(origin), options);
      if (statusCode === 200) return yield* body;
      await body.dump();
      allowance.pause(readRetryAfter(String(headers["retry-after"]), clock.now()) ?? 0);
      throw failed(`${origin} answered ${statusCode}`);
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof Problem ? error : failed(causeOf(error));
    }
  }

  #poolFor(origin: string): Pool {
    const pool =
      this.#pools.get(origin) ??
      new Pool(origin, { headersTimeout: LONGEST_SILENCE_MS, bodyTimeout: LONGEST_SILENCE_MS });
    this.#pools.set(origin, pool);
    return pool;
  }
}

function notAllowed(origin: string): Problem {
  return new Problem({
    code: "origin-not-allowed",
    problem: `A download is at ${origin}, which is not among the source's allowOrigins.`,
    mend: "Add it there if it can be trusted.",
  });
}

function failed(cause: string): Problem {
  return new Problem({ code: "download-failed", problem: `A download failed: ${cause}.`, mend: "It is tried again." });
}
