import type { Engine } from "../engine.ts";
import type { RunCommand } from "../rules/index.ts";

/** For this long, a link that has expired is told from one that never was. */
const KEEP_EXPIRED_LINKS_MS = 86_400_000;
const CLEAR_LINKS_EVERY_MS = 10_000;

export interface DownloadRecord {
  jobId: number;
  snapshotId: string;
  expiresAt: number;
}

export class DownloadRecords {
  readonly #engine: Engine;
  readonly #run: RunCommand;
  #clearedAt = 0;

  constructor(engine: Engine, run: RunCommand) {
    this.#engine = engine;
    this.#run = run;
  }

  /** Now and then it also clears out old ones: only this makes the table grow, so no timer is needed. */
  async add(hash: string, { jobId, snapshotId, expiresAt }: DownloadRecord): Promise<void> {
    const now = await this.#run("addDownload", { hash, job_id: jobId, snapshot_id: snapshotId, expires_at: expiresAt });
    if (Math.abs(now - this.#clearedAt) < CLEAR_LINKS_EVERY_MS) return;
    this.#clearedAt = now;
    await this.#engine.transact((sql) =>
      sql
        .deleteFrom("downloads")
        .where("expires_at", "<", now - KEEP_EXPIRED_LINKS_MS)
        .execute(),
    );
  }

  find(hash: string): Promise<DownloadRecord | undefined> {
    return this.#engine.sql
      .selectFrom("downloads")
      .select(["job_id as jobId", "snapshot_id as snapshotId", "expires_at as expiresAt"])
      .where("hash", "=", hash)
      .executeTakeFirst();
  }
}
