import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../../src/core/virtual-clock.ts";
import { temporaryFolder } from "../../../support/folder.ts";
import { runService } from "../../../support/service.ts";
import { databases } from "../../../support/stores.ts";
import { anInbox, BY_DEFAULT, held } from "./inbox.ts";

const DELETES = { ...BY_DEFAULT, onDone: "delete", onFailed: "delete" };
const ONE_KEY = { key: "@triggerBody()?['extension']" };
const BY_NAME = { key: "@triggerBody()?['name']" };

describe.each(databases)("on $name, a file is not deleted", (database) => {
  const start = (source, options) => anInbox({ ...DELETES, ...source }, { place: database.place(), ...options });

  test("if every route filtered it; it is listed, and is a concern until it is removed", async () => {
    const route = { when: "@equals(triggerBody()?['name'], 'wanted.json')" };
    const inbox = await start({}, { route, before: "echo {} > wanted.json; echo {} > other.json" });
    await inbox.eventually(inbox.counts).toMatchObject({ done: 1, filtered: 1, inProgress: 0 });
    await inbox.start();
    await inbox.eventually(inbox.concerns).toContain('"other.json" is ignored. No target has received it');
    expect([inbox.files(), inbox.changes()]).toEqual([["other.json"], ["created wanted.json"]]);
    expect(await inbox.list()).toContainEqual(
      expect.objectContaining({ state: "filtered", detail: "No target received it. It was not deleted." }),
    );
    inbox.sh("rm other.json");
    await inbox.eventually(inbox.concerns).not.toContain("other.json");
  });

  test("if its source has no route", async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, "a.json"), "{}");
    const sources = { in: { type: "folder", path: folder, onDone: "delete" } };
    const configuration = { sources, routes: {}, snapshots: { type: "folder", path: "./snapshots" } };
    const clock = new VirtualClock(Date.now());
    const service = await runService(configuration, { ...database.place(), clock });
    await expect
      .poll(() => clock.advance(500) ?? service.list("/files"))
      .toMatchObject([{ state: "filtered", detail: expect.any(String) }]);
    expect(readdirSync(folder)).toEqual(["a.json"]);
  });

  test("if all its rows were filtered, or it cannot be split; one row that is received will do", async () => {
    const route = { when: "@equals(triggerBody()?['name'], 'yes')" };
    const before =
      "printf 'name\\nno\\n' > none.csv; printf 'name\\nno\\nyes\\n' > some.csv; printf 'a;b,c\\n' > odd.csv";
    const inbox = await start({ split: "csv" }, { route, before });
    await inbox.eventually(inbox.counts).toMatchObject({ done: 1, filtered: 1, left: 1 });
    expect(inbox.files()).toEqual(["none.csv", "odd.csv"]);
  });

  test("if it only shares its key with a delivered file; a true duplicate is", async () => {
    const inbox = await start({}, { route: BY_NAME, before: "echo [1] > a.json" });
    await inbox.eventually(inbox.counts).toMatchObject({ done: 1 });
    inbox.sh("echo [1] > a.json");
    await inbox.eventually(inbox.counts).toMatchObject({ done: 2 });
    expect(inbox.files()).toEqual([]);
    inbox.sh("echo [2] > a.json");
    await inbox.eventually(inbox.counts).toMatchObject({ done: 2, filtered: 1 });
    expect([inbox.files(), inbox.changes()]).toEqual([["a.json"], ["created a.json"]]);
  });

  test("if its job was superseded", async () => {
    const inbox = await start(
      {},
      { route: { ...ONE_KEY, onDuplicate: "replace", delay: "1h" }, before: "echo [1] > a.json" },
    );
    await inbox.eventually(inbox.counts).toMatchObject({ inProgress: 1 });
    inbox.sh("echo [2] > b.json");
    await inbox.eventually(inbox.counts).toMatchObject({ inProgress: 1, filtered: 1 });
    expect(inbox.files()).toEqual(["a.json", "b.json"]);
  });

  test("while the job that it repeats is under way, nor once that is in doubt", async () => {
    const { promise, release } = held(504);
    const inbox = await start({}, { route: ONE_KEY, before: "echo [1] > a.json", answer: () => promise });
    await inbox.eventually(inbox.changes).toHaveLength(1);
    inbox.sh("echo [1] > b.json");
    await inbox.eventually(inbox.counts).toMatchObject({ inProgress: 2 });
    inbox.sh("echo [1] > c.json");
    await inbox.eventually(inbox.counts).toMatchObject({ inProgress: 3 });
    release();
    // The dead letter keeps the first file's content.
    await inbox.eventually(inbox.counts).toMatchObject({ failed: 1, left: 2 });
    expect(inbox.files()).toEqual(["b.json", "c.json"]);
  });
});
