import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { CHUNK_BYTES, Disk } from "../../src/clients/disk/disk.ts";
import { coalescedByPath } from "../../src/clients/disk/durable.ts";
import { FolderSnapshots } from "../../src/clients/disk/snapshots.ts";
import { systemCause } from "../../src/core/system-error.ts";
import { DiskFolder } from "../../src/integrations/folder/source.ts";
import { sha256 } from "../integrations/shared/files/inbox.ts";
import { temporaryFolder } from "../support/folder.ts";

test("a call that fails gives the system's error, and spoils no other call of its batch", async () => {
  const [disk, folder] = [new Disk(), temporaryFolder()];
  const create = (name) => disk.call("create", join(folder, name), Buffer.from(name), true);
  const [, failed] = await Promise.allSettled(["a", "missing/b", "c"].map(create));
  expect([failed.reason.code, systemCause(failed.reason)]).toEqual(["ENOENT", "no such file or directory"]);
  expect(["a", "c"].map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["a", "c"]);
});

test("a disk that has stopped answering holds up no other", async () => {
  const [stuck, folder] = [new Disk(), temporaryFolder()];
  const pipe = join(folder, "pipe");
  execFileSync("mkfifo", [pipe]);
  // Opening a pipe for writing blocks until the pipe has a reader.
  const blocked = [];
  for (let turn = 0; turn < 8; turn++) {
    blocked.push(stuck.call("create", pipe, Buffer.alloc(0), false));
    await nextTurn();
  }
  expect(await new Disk().call("lstat", pipe)).toEqual({ kind: "special" });

  const reader = await open(pipe, "r+");
  await Promise.all(blocked).finally(() => reader.close());
});

test("those who ask in one turn share a call, and nobody joins one that has begun", async () => {
  let calls = 0;
  const ask = coalescedByPath(async () => {
    const number = ++calls;
    await nextTurn();
    return number;
  });
  const early = [ask("a"), ask("a"), ask("b")];
  await nextTurn();
  expect(await Promise.all([...early, ask("a")])).toEqual([1, 1, 2, 3]);
});

test.each([0, 1, CHUNK_BYTES, 2 * CHUNK_BYTES + 7])(
  "a snapshot of %i bytes reads back whole and in part",
  async (size) => {
    const [storage, bytes] = [new FolderSnapshots(temporaryFolder(), 0), randomBytes(size)];
    await storage.write("snap", [bytes.subarray(0, 100), bytes.subarray(100)], size);
    const read = async (range) => sha256(await buffer(await storage.read("snap", range)));
    expect(await read()).toBe(sha256(bytes));
    expect(await read({ start: 3, end: CHUNK_BYTES + 5 })).toBe(sha256(bytes.subarray(3, CHUNK_BYTES + 6)));
    expect(statSync(join(storage.location, "sn", "snap")).mode & 0o777).toBe(0o600);
  },
);

test("a snapshot that is removed while it is written is not finished without its start", async () => {
  const storage = new FolderSnapshots(temporaryFolder(), 0);
  async function* content() {
    yield Buffer.alloc(CHUNK_BYTES);
    await storage.remove("snap");
    yield Buffer.alloc(1);
  }
  await expect(storage.write("snap", content(), CHUNK_BYTES + 1)).rejects.toMatchObject({ code: "snapshots-unusable" });
});

test.each([
  ["another file", (path) => writeFileSync(path, Buffer.alloc(2 * CHUNK_BYTES + 1))],
  ["a pipe", (path) => execFileSync("mkfifo", [path])],
  ["nothing", () => {}],
])("a file in whose place %s is found between two chunks counts as changed", async (_, replace) => {
  const folder = temporaryFolder();
  const [diskFolder, path] = [new DiskFolder(folder, folder), join(folder, "a")];
  writeFileSync(path, Buffer.alloc(2 * CHUNK_BYTES));
  const chunks = diskFolder.read(await diskFolder.stat("a"));
  await chunks.next();
  rmSync(path);
  replace(path);
  await expect(chunks.next()).rejects.toMatchObject({ code: "file-changed" });
});
