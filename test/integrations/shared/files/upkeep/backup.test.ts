import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FolderSnapshots } from "../../../../../src/clients/disk/snapshots.ts";
import { restore } from "../../../../../src/store/backup/restore.ts";
import { flagsOf, onceflow } from "../../../../operations/upkeep/support.ts";
import { temporaryFolder } from "../../../../support/folder.ts";
import { runService, writeConfiguration } from "../../../../support/service.ts";
import { databases } from "../../../../support/stores.ts";
import { eventually, runInbox, snapshotsIn } from "./run-inbox.ts";

const pathOf = (storage, id) => join(storage, id.slice(0, 2), id);

test.each(databases)("on $name, a file that failed is delivered from a restored backup", async ({ place }) => {
  const { service, configuration, sink, drop } = await runInbox(place(), { minSize: "0B", onFailed: "delete" });
  const content = Buffer.concat([Buffer.from("bad"), randomBytes(700_000)]);
  await drop("scan.bin", content);
  await drop("empty.txt", "");
  const [folder, target] = [temporaryFolder(), place()];
  const file = join(folder, "monday.backup");
  expect((await onceflow(["backup", file], service)).stderr).toContain("holds the snapshots of 2 files");
  await service.stop();

  const { snapshots, ...plain } = configuration;
  const anew = target.databaseUrl ? { ...plain, snapshots: { ...snapshots, path: "./shared" } } : plain;
  const command = ["restore", file, ...flagsOf(target), "--config", writeConfiguration(folder, anew)];
  expect(await onceflow(command)).toMatchObject({ status: 0, stdout: expect.stringContaining("2 files are in") });
  const restored = await runService(anew, { ...target, folder });
  sink.answer = () => 200;
  await restored.api("/routes/out/resume", { reason: "Checked" });
  await restored.api("/dead-letters/reprocess", { filter: {}, reason: "Fixed" });
  await eventually(() => sink.calls.length).toBe(3);
  expect(sink.calls[2].body.equals(content)).toBe(true);

  const storage = join(temporaryFolder(), "untouched");
  const again = restore(file, { ...target, actor: "ann", storage: async () => new FolderSnapshots(storage, 0) });
  await expect(again).rejects.toThrow("Nothing was changed");
  expect(existsSync(storage)).toBe(false);
});

test("a backup says what it lacks, and a restore writes nothing from one that is damaged", async () => {
  const { service, storage, drop } = await runInbox();
  for (const name of ["a", "b", "c"]) await drop(name, "amount: 100");
  const [missing, cut, whole] = snapshotsIn(storage);
  rmSync(pathOf(storage, missing));
  truncateSync(pathOf(storage, cut), 3);
  const folder = temporaryFolder();
  const [file, bare, data] = ["full.backup", "bare.backup", "data"].map((name) => join(folder, name));
  const made = await onceflow(["backup", file, "--json"], service);
  expect([made.status, JSON.parse(made.stdout)]).toMatchObject([1, { snapshots: 1, lost: 2 }]);

  renameSync(storage, `${storage}-away`);
  expect((await service.api("/backup")).body.code).toBe("snapshots-elsewhere");
  expect((await onceflow(["backup", bare, "--no-snapshots"], service)).stderr).toContain(
    "leaves out the snapshots of 3",
  );
  expect(readFileSync(bare).includes("amount: 100")).toBe(false);

  const unplaced = await onceflow(["restore", file, "--data", data, "--config", join(folder, "none.yaml")]);
  expect(unplaced).toMatchObject({ status: 1, stderr: expect.stringContaining("--no-snapshots") });
  const options = { dataFolder: data, actor: "ann", storage: async () => new FolderSnapshots(storage, 0) };
  const bytes = readFileSync(file, "latin1");
  writeFileSync(file, bytes.replace("amount: 100", "amount: 900"), "latin1");
  await expect(restore(file, options)).rejects.toMatchObject({ code: "backup-damaged" });
  expect(existsSync(storage)).toBe(false);
  writeFileSync(file, bytes, "latin1");
  await restore(file, options);
  expect(snapshotsIn(storage)).toEqual([whole]);
});
