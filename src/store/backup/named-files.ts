// The list of the snapshots that a copy of the database names. It can be long, so it is kept in a file.
import { hash } from "node:crypto";
import { appendFile, type FileHandle } from "node:fs/promises";
import Database from "better-sqlite3";
import type { EventFile, Snapshot } from "../../core/file.ts";
import { PROBE, PROBE_MARK } from "../watching/loose-snapshots.ts";

const EVENTS_PER_READ = 500;

/** Says how many there are. The probe is not counted, and comes last, so that half a restore does not have it. */
export async function writeSnapshotList(copy: string, list: string): Promise<number> {
  const add = (snapshots: Snapshot[]) =>
    appendFile(list, snapshots.map((snapshot) => `${JSON.stringify(snapshot)}\n`).join(""));
  const db = new Database(copy, { readonly: true });
  try {
    const after = db.prepare<[number], { seq: number; file: string }>(
      `select seq, file from events indexed by events_with_file where file is not null and seq > ? order by seq limit ${EVENTS_PER_READ}`,
    );
    let count = 0;
    for (let rows = after.all(0); rows.length > 0; rows = after.all(rows.at(-1)?.seq ?? 0)) {
      const snapshots = rows.flatMap(({ file }) => (JSON.parse(file) as EventFile).snapshot ?? []);
      await add(snapshots);
      count += snapshots.length;
    }
    const isProbed = db.prepare("select 1 from marks where name = ?").get(PROBE_MARK) !== undefined;
    await add(isProbed ? [{ id: PROBE, size: 0, hash: hash("sha256", "") }] : []);
    return count;
  } finally {
    db.close();
  }
}

export async function* readSnapshotList(list: FileHandle): AsyncGenerator<Snapshot> {
  let rest = "";
  for await (const text of list.createReadStream({ encoding: "utf8" })) {
    const lines = (rest + text).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
