// Puts a recorded store in a place of its own.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { FolderSnapshots } from "../../src/clients/disk/snapshots.ts";
import { VirtualClock } from "../../src/core/virtual-clock.ts";
import { restore } from "../../src/store/backup/restore.ts";
import { readSeal, sealed } from "../../src/store/backup/seal.ts";
import { databaseFile } from "../../src/store/sqlite/data-folder.ts";
import { startSink } from "../stand-ins/sink.ts";
import { hasPostgres, newSchemaUrl } from "../support/postgres.ts";
import { changeSqlite, loadPostgres } from "./dumps.ts";
import { install, runInstalled, STORES } from "./installation.ts";

export const KINDS = ["SQLite", "backup", ...(hasPostgres ? ["PostgreSQL", "backup, on PostgreSQL"] : [])];

const keptOf = (format, kind) => join(STORES, format, kind === "PostgreSQL" ? "postgres" : "sqlite");

export const factsOf = (format, kind) => JSON.parse(readFileSync(join(keptOf(format, kind), "facts.json"), "utf8"));

/** `more` is SQL that changes the store while it still has its own format. Only a backup is migrated by this. */
export async function load(format, kind, more = "") {
  const [kept, folder, clock] = [keptOf(format, kind), install(format), new VirtualClock(factsOf(format, kind).now)];
  const place = kind.endsWith("PostgreSQL") ? { databaseUrl: newSchemaUrl() } : { dataFolder: join(folder, "data") };
  if (kind.startsWith("backup")) {
    const storage = async () => new FolderSnapshots(join(folder, "snapshots"), 0);
    await restore(await backupIn(folder, format, more), { ...place, clock, storage, actor: "ann" });
  } else {
    const dump = readFileSync(join(kept, "dump.sql"), "utf8");
    if (place.databaseUrl) await loadPostgres(dump, place.databaseUrl, more);
    else changeSqlite(databaseFile(place.dataFolder), dump + more);
    cpSync(join(kept, "snapshots"), join(folder, "snapshots"), { recursive: true });
  }
  return { place, folder, clock };
}

/** Writes the format's backup into the folder, and gives its path. Without `more`, it is the recorded one to the byte. */
export async function backupIn(folder, format, more = "") {
  const [file, inner] = [join(folder, "backup"), join(folder, "backup.db")];
  const bytes = gunzipSync(readFileSync(join(keptOf(format, "backup"), "backup.gz")));
  writeFileSync(file, bytes);
  if (more === "") return file;

  const { contents } = await readSeal(file);
  const snapshots = bytes.subarray(contents.databaseBytes, contents.databaseBytes + contents.snapshotBytes);
  writeFileSync(inner, bytes.subarray(0, contents.databaseBytes));
  changeSqlite(inner, more);
  const changed = readFileSync(inner);
  await writeFile(file, sealed([changed, snapshots], { ...contents, databaseBytes: changed.length }));
  return file;
}

/** Runs the service on a recorded store. `edit` changes the text of its configuration. */
export async function runRecorded(format, kind, { more, edit } = {}) {
  const [{ place, folder, clock }, sink] = [await load(format, kind, more), await startSink()];
  return { ...(await runInstalled(format, { folder, clock, sink, edit, ...place })), clock, sink };
}
