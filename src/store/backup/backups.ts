import { mkdir, mkdtemp, open, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import type { SnapshotStorage } from "../../core/file.ts";
import { Problem } from "../../core/problem.ts";
import { StoreRecords } from "../backend.ts";
import { writeAuditEntry } from "../history/audit.ts";
import { backupFolder, databaseFile, freeBytesIn } from "../sqlite/data-folder.ts";
import { sealed } from "./seal.ts";
import { packSnapshots, readSnapshotList, writeSnapshotList } from "./snapshots.ts";

interface BackupRequest {
  actor: string;
  reason: string;
  dataFolder: string;
  /** How much of the data folder's disk must stay free once the database has been copied there. */
  minFreeBytes: number;
  /**
   * Without this, file snapshots are left out of the backup. `check` rejects unless `storage` is where this
   * installation's snapshots are.
   */
  snapshots?: { storage: SnapshotStorage; check(): Promise<void> } | undefined;
}

/** Makes backups. A backup holds a SQLite file, whichever database the store is in. */
export class Backups extends StoreRecords {
  #isUnderWay = false;

  /**
   * Gives the backup's bytes. The caller must read the stream to its end or destroy it: until then, this node makes no
   * other backup.
   */
  async make(request: BackupRequest): Promise<{ content: Readable }> {
    if (this.#isUnderWay) throw backupUnderWay();
    this.#isUnderWay = true;
    try {
      const { copy, size, list, snapshotCount } = await this.#copy(request);
      const storage = request.snapshots?.storage;
      const contents = {
        databaseBytes: size,
        snapshotBytes: 0,
        snapshots: 0,
        lost: 0,
        leftOut: storage ? 0 : snapshotCount,
      };
      async function* parts(): AsyncGenerator<Uint8Array> {
        yield* copy.createReadStream();
        if (storage) yield* packSnapshots(readSnapshotList(list), storage, contents);
      }
      const content = Readable.from(sealed(parts(), contents), { objectMode: false }).on("close", () => {
        void Promise.allSettled([copy.close(), list.close()]);
        this.#isUnderWay = false;
      });
      return { content };
    } catch (error) {
      this.#isUnderWay = false;
      throw error;
    }
  }

  /**
   * Copies the database and the list of its snapshots to two files, opens both and deletes their folder. The disk space
   * is then freed when the files are closed, however the download ends.
   */
  async #copy({ actor, reason, snapshots, ...disk }: BackupRequest) {
    const folder = this.backend.isShared ? await mkdtemp(join(tmpdir(), "onceflow-")) : await makeBackupFolder(disk);
    try {
      // Audited before the copy, so that the backup holds its own audit entry, from which a restore learns the backup's
      // age.
      await this.backend.transact((sql, now) =>
        writeAuditEntry(sql, now, { actor, action: "back-up", reason, selection: {} }),
      );
      const file = databaseFile(folder);
      await this.backend.copyTo(file);
      const list = join(folder, "snapshots.jsonl");
      const snapshotCount = await writeSnapshotList(file, list);
      // The snapshots' storage is checked before any byte is sent, while the caller can still be given an error.
      if (snapshotCount > 0) await snapshots?.check();
      return { snapshotCount, size: (await stat(file)).size, copy: await open(file), list: await open(list) };
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}

async function makeBackupFolder({
  dataFolder,
  minFreeBytes,
}: Omit<BackupRequest, "actor" | "reason">): Promise<string> {
  const { size } = await stat(databaseFile(dataFolder));
  if (freeBytesIn(dataFolder) - size < minFreeBytes) {
    throw new Problem({
      code: "no-room-for-backup",
      status: 507,
      problem: `A backup needs ${Math.ceil(size / 2 ** 20)}MB on the data folder's disk, which would leave less than limits.minFreeDisk.`,
      mend: "Make room, or stop the service and copy the folder.",
    });
  }
  await mkdir(backupFolder(dataFolder), { recursive: true, mode: 0o700 });
  return backupFolder(dataFolder);
}

function backupUnderWay(): Problem {
  return new Problem({
    code: "backup-under-way",
    status: 409,
    problem: "This node is making or sending another backup.",
    mend: "Try again when that has ended.",
  });
}
