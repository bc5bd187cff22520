import type { Clock } from "../../core/clock.ts";
import { digest, randomSecret } from "../../core/crypto.ts";
import { type CopiedFile, type Download, isCopied } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { readTrigger } from "../../store/history/index.ts";
import type { Store } from "../../store/store.ts";

export const DOWNLOADS_PATH = "/downloads/";

const REFUSALS = {
  unknown: {
    code: "download-unknown",
    status: 404,
    problem: "No file has this download link.",
    mend: "Use it exactly as it was given.",
  },
  expired: {
    code: "download-expired",
    status: 410,
    problem: "This download link has expired.",
    mend: "Fetch the file sooner, or give the target a longer linkFor. Each attempt has a new link.",
  },
};

interface DownloadLinksOptions {
  store: Pick<Store, "access" | "history">;
  /** If this is not set, a link is only a path. */
  publicUrl: string | undefined;
  clock: Clock;
}

/** Gives out links to jobs' files, and finds the file for a link. */
export class DownloadLinks {
  readonly #options: DownloadLinksOptions;

  constructor(options: DownloadLinksOptions) {
    this.#options = options;
  }

  /** The link's token is stored before it is given out, so the link works on any node, even if this one dies. */
  async issue(jobId: number, file: CopiedFile, lifetimeMs: number): Promise<Download> {
    const { store, publicUrl = "", clock } = this.#options;
    const token = randomSecret();
    const expiresAt = clock.now() + lifetimeMs;
    await store.access.downloads.add(digest(token), { jobId, snapshotId: file.snapshot.id, expiresAt });
    return { file, url: publicUrl + DOWNLOADS_PATH + token, token, expiresAt };
  }

  /**
   * A link still works after its job has ended, since a flow may answer 202 and download later. It stops working when
   * the event's payload is removed.
   */
  async find(token: string): Promise<CopiedFile> {
    const { store, clock } = this.#options;
    const link = await store.access.downloads.find(digest(token));
    if (!link) throw new Problem(REFUSALS.unknown);
    const stored = link.expiresAt > clock.now() && (await store.history.jobs.trigger(link.jobId));
    const file = stored ? readTrigger(stored).file : undefined;
    if (!isCopied(file) || file.snapshot.id !== link.snapshotId) throw new Problem(REFUSALS.expired);
    return file;
  }
}
