import type { Engine } from "../engine.ts";

/** For this long, a link that has expired is told from one that never was. */
const KEPT_EXPIRED_MS = 86_400_000;

export interface DownloadTables {
  downloads: {
    /** Of the link's token, so that a copy of the database opens no file. */
    hash: string;
    /** The job may be gone: retention does not wait for links. */
    job_id: number;
    snapshot_id: string;
    expires_at: number;
  };
}

export interface DownloadRecord {
  jobId: number;
  snapshotId: string;
  expiresAt: number;
}

export class DownloadRecords {
  readonly #engine: Engine;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Also clears out old ones: only this makes the table grow, so no timer is needed. */
  add(hash: string, { jobId, snapshotId, expiresAt }: DownloadRecord): Promise<void> {
    return this.#engine.transact([], async (sql, now) => {
      await sql
        .deleteFrom("downloads")
        .where("expires_at", "<", now - KEPT_EXPIRED_MS)
        .execute();
      await sql
        .insertInto("downloads")
        .values({ hash, job_id: jobId, snapshot_id: snapshotId, expires_at: expiresAt })
        .execute();
    });
  }

  find(hash: string): Promise<DownloadRecord | undefined> {
    return this.#engine.sql
      .selectFrom("downloads")
      .select(["job_id as jobId", "snapshot_id as snapshotId", "expires_at as expiresAt"])
      .where("hash", "=", hash)
      .executeTakeFirst();
  }
}
