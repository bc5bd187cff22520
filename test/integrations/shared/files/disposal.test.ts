import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runService } from "../../../support/service.ts";
import { databases } from "../../../support/stores.ts";
import { anInbox, held, inboxConfiguration } from "./inbox.ts";

const MOVES = { onDone: { moveTo: "./done" }, onFailed: { moveTo: "inbox\\failed" }, subfolders: true };
const refusingBad = ({ text }) => (text.includes("bad") ? 400 : 200);

/** A target that holds the first call until the test lets it go. */
function holding() {
  const { promise, release } = held();
  let calls = 0;
  return { answer: () => (calls++ === 0 ? promise : 200), release };
}

describe.each(databases)("on $name", (database) => {
  test("originals go to the done or the failed folder, and overwrite nothing there", async () => {
    const before = "mkdir sub; printf 1 > sub/a.pdf; printf 2 > bad.pdf";
    const inbox = await anInbox(MOVES, { place: database.place(), before, answer: refusingBad });
    await inbox.eventually(inbox.files).toEqual(["failed/bad.pdf"]);
    inbox.sh("printf 1 > sub/a.pdf");
    await inbox
      .eventually(() => inbox.files("done"))
      .toEqual([expect.stringMatching(/^sub\/a \(\w+\).pdf$/), "sub/a.pdf"]);
    await inbox.drain();
    expect(inbox.changes().sort()).toEqual(["created bad.pdf", "created sub/a.pdf", "created sub/a.pdf"]);
  });

  test("a file that repeats a rejected one's key is delivered, and one that repeats a delivery is done", async () => {
    const route = { key: "@triggerBody()?['hash']" };
    const before = "printf 1 > good.pdf; printf 2 > bad.pdf";
    const inbox = await anInbox(MOVES, { place: database.place(), before, route, answer: refusingBad });
    await inbox.eventually(inbox.files).toEqual(["failed/bad.pdf"]);
    inbox.sh("printf 1 > first.pdf; printf 2 > second.pdf");
    await inbox.eventually(() => inbox.files("done")).toEqual(["first.pdf", "good.pdf", "second.pdf"]);
    expect(inbox.changes().sort()).toEqual(["created bad.pdf", "created good.pdf", "created second.pdf"]);
  });
});

test("an original stays until its last route has ended, and its marker goes with it", async () => {
  const { answer, release } = holding();
  const source = { onDone: "delete", marker: "{stem}.ok", deletes: true };
  const inbox = await anInbox(source, { before: "echo a > a.csv; touch a.ok", answer });
  await inbox.eventually(inbox.changes).toEqual(["created a.csv"]);
  inbox.sh("echo b > b.csv; touch b.ok");
  await inbox.eventually(inbox.changes).toHaveLength(2);
  await inbox.eventually(inbox.files).toEqual(["a.csv", "a.ok"]);
  release();
  await inbox.eventually(inbox.files).toEqual([]);
  await inbox.drain((name) => `echo x > ${name}.csv; touch ${name}.ok`);
  expect(inbox.changes()).toEqual(["created a.csv", "created b.csv"]);
});

test.each([
  ["overwritten", "printf new > a.csv", ["created a.csv", "updated a.csv"], { "a.csv": "new" }],
  ["touched", "touch a.csv", ["created a.csv"], { "a.csv": "old" }],
  ["renamed", "mv a.csv b.csv", ["created a.csv"], { "b.csv": "old" }],
])(
  "a file that is %s while it is processed is moved only as a version that was processed",
  async (_, change, changes, done) => {
    const { answer, release } = holding();
    const inbox = await anInbox(MOVES, { before: "printf old > a.csv; mkdir ../done", answer });
    await inbox.eventually(inbox.changes).toHaveLength(1);
    inbox.sh(change);
    release();
    await inbox.eventually(() => inbox.files("done")).toEqual(Object.keys(done));
    await inbox.drain();

    const contents = inbox.files("done").map((name) => [name, readFileSync(join(inbox.folder, "done", name), "utf8")]);
    expect([inbox.changes(), Object.fromEntries(contents), inbox.files()]).toEqual([changes, done, []]);
  },
);

test("a move that fails is reported and tried again, and the file is not processed again", async () => {
  const inbox = await anInbox({ ...MOVES, reportAfter: "5s" }, { before: "echo a > a.csv; touch ../done" });
  await inbox.eventually(inbox.concerns).toMatch(/"a.csv" cannot go on. It cannot be moved to .\/done/);
  await inbox.start();
  inbox.sh("rm ../done");
  await inbox.eventually(inbox.files).toEqual([]);
  await inbox.drain();
  expect([inbox.changes(), inbox.files("done")]).toEqual([["created a.csv"], ["a.csv"]]);
});

test("a file past maxSize is parked and left, cannot be reprocessed, and is taken once the limit allows", async () => {
  const inbox = await anInbox({ ...MOVES, maxSize: "1KB" }, { before: "head -c 2000 /dev/zero > big.bin" });
  await inbox.drain();
  const [parked] = await inbox.service.jobs({ state: "dead-lettered" });
  expect(parked).toMatchObject({ reason: "invalid", detail: expect.stringMatching(/2,000 bytes.*maxSize is 1KB/) });
  const reprocessed = await inbox.service.api("/dead-letters/reprocess", { filter: {}, reason: "Try" });
  expect([reprocessed.body.count, inbox.changes(), inbox.files()]).toEqual([0, [], ["big.bin"]]);

  await inbox.start({ maxSize: "1MB" });
  await inbox.eventually(() => inbox.files("done")).toContain("big.bin");
  expect(inbox.bodies()).toMatchObject([{ size: 2_000 }]);
});

test("with no room for snapshots, a file waits and is reported", async () => {
  const inbox = await anInbox({ maxSize: "100000GB" }, { before: "truncate -s 8T huge.bin" });
  await inbox.eventually(inbox.concerns).toMatch(/huge.bin.*would leave less than 256MB free/);
  await inbox.drain();
  expect([inbox.changes(), inbox.files()]).toEqual([[], ["huge.bin"]]);
});

test.each([
  [{ onDone: { moveTo: "inbox/" } }, /take them up without end/],
  [{ path: "C:\\inbox" }, /Windows path/],
  [{ path: "\\\\server\\share" }, /Mount the drive or the share/],
  [{ onDone: "move" }, /Write leave, delete, or/],
  [{ marker: ".done" }, /as in "\{name\}.done"/],
])("%o is refused at the start", async (source, message) => {
  await expect(runService(inboxConfiguration("http://127.0.0.1:1", source))).rejects.toThrow(message);
});
