import { readFileSync, writeFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { databaseFile } from "../../../src/store/sqlite/data-folder.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { anEvent, claim, openTestStore } from "../../support/stores.ts";

async function usedFolder() {
  const dataFolder = temporaryFolder();
  const { store, queue } = await openTestStore({ dataFolder });
  await queue.accept([anEvent()]);
  await claim(queue);
  await store.close();
  return dataFolder;
}

function change(dataFolder, sql) {
  new Database(databaseFile(dataFolder)).exec(sql).close();
}

async function expectRefusal(dataFolder, code) {
  const before = readFileSync(databaseFile(dataFolder));
  await expect(openTestStore({ dataFolder })).rejects.toMatchObject({ code });
  expect(readFileSync(databaseFile(dataFolder)).equals(before)).toBe(true);
}

test("the leases of the last process are not waited out", async () => {
  const { queue } = await openTestStore({ dataFolder: await usedFolder() });
  expect((await claim(queue)).jobs).toMatchObject([{ task: "recover" }]);
});

test("a newer format is refused and left as it is", async () => {
  const dataFolder = await usedFolder();
  change(dataFolder, "pragma user_version = 999");
  await expectRefusal(dataFolder, "newer-format");
});

test("another program's database is refused and left as it is", async () => {
  const dataFolder = temporaryFolder();
  change(dataFolder, "create table theirs (x)");
  await expectRefusal(dataFolder, "foreign-database");
});

test.each([
  ["is not a database", () => Buffer.alloc(8192, "text ")],
  ["was cut short", (bytes) => bytes.subarray(0, bytes.length / 2)],
  ["has lost its tables' pages", (bytes) => bytes.fill(0xff, 4096)],
])("a file that %s is refused and left as it is", async (_, damage) => {
  const dataFolder = await usedFolder();
  writeFileSync(databaseFile(dataFolder), damage(readFileSync(databaseFile(dataFolder))));
  await expectRefusal(dataFolder, "database-damaged");
});

test("a data folder that cannot be made is named", async () => {
  const dataFolder = `${databaseFile(await usedFolder())}/inside`;
  await expect(openTestStore({ dataFolder })).rejects.toThrow(dataFolder);
});
