import { appendFileSync, closeSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { DiskFolder } from "../../../../src/integrations/folder/source.ts";
import { databases } from "../../../support/stores.ts";
import { SAMPLES } from "./formats/samples.ts";
import { anInbox, BY_DEFAULT, held, sha256 } from "./inbox.ts";

const PDF = SAMPLES["linearized.pdf"];
const GROWN = /"a.csv" has grown since it was taken with 5 bytes/;
const reasonsIn = (inbox) => async () => (await inbox.counts()).waiting;

/** A program that keeps its file open while it stalls. */
function aWriter(inbox, name) {
  const descriptor = openSync(join(inbox.path, name), "w");
  onTestFinished(() => closeSync(descriptor));
  return (text) => writeSync(descriptor, text);
}

test("files that show their end wait for it however long, are not read meanwhile, and are then taken promptly", async () => {
  const files = {
    "a.PDF": PDF,
    "b.docx": SAMPLES["nested.zip"],
    "c.dat": SAMPLES["image.jpg"],
    "d.json": Buffer.from('{"a":{"b":1},"c":{"d":2}}'),
    "e.xml": Buffer.from("<a><b>1</b><b>2</b></a>"),
  };
  const inbox = await anInbox(BY_DEFAULT);
  const read = vi.spyOn(DiskFolder.prototype, "read");
  const half = (bytes) => Math.floor(bytes.length / 2);
  for (const [name, bytes] of Object.entries(files))
    writeFileSync(join(inbox.path, name), bytes.subarray(0, half(bytes)));
  await inbox.eventually(reasonsIn(inbox)).toEqual({ unfinished: 5 });
  const reads = read.mock.calls.length;
  inbox.clock.advance(3_600_000);
  await inbox.eventually(inbox.concerns).toMatch(/content stops before its end.* 4 other files cannot go on/);
  expect([inbox.bodies(), read.mock.calls.length]).toEqual([[], reads]);

  for (const [name, bytes] of Object.entries(files))
    appendFileSync(join(inbox.path, name), bytes.subarray(half(bytes)));
  const endedAt = inbox.clock.now();
  await inbox.eventually(async () => (await inbox.list()).length).toBe(5);
  const takenAt = (await inbox.list()).map(({ receivedAt }) => Date.parse(receivedAt));
  expect(Math.max(...takenAt) - endedAt).toBeLessThan(25_000);
  await inbox
    .eventually(() =>
      inbox
        .bodies()
        .map(({ hash }) => hash)
        .sort(),
    )
    .toEqual(Object.values(files).map(sha256).sort());
  expect(await inbox.concerns()).not.toContain("cannot go on");
});

test.each([
  ["a.csv", "id\n1\n"],
  ["a.bin", "bytes"],
  ["lines.json", '{"a":1}\n{"a":2}\n'],
])("%s shows no end, and waits for 30 seconds", async (name, content) => {
  const inbox = await anInbox(BY_DEFAULT);
  const writtenAt = inbox.clock.now();
  writeFileSync(join(inbox.path, name), content);
  await inbox.eventually(inbox.bodies).toMatchObject([{ hash: sha256(content) }]);
  expect(Date.parse((await inbox.list())[0].receivedAt) - writtenAt).toBeGreaterThanOrEqual(30_000);
});

test("a written settle does not let half of a PDF through", async () => {
  const inbox = await anInbox(
    { ...BY_DEFAULT, settle: "1s" },
    { before: "printf %s %PDF-1.7-cut > a.pdf; echo 1 > b.csv" },
  );
  await inbox.eventually(inbox.changes).toEqual(["created b.csv"]);
  await inbox.eventually(() => inbox.list("waiting")).toMatchObject([{ path: "a.pdf", reason: "unfinished" }]);
});

test.each([
  [{ marker: "{name}.done" }, "touch a.pdf.done"],
  [{ checksum: "{name}.md5" }, "md5sum a.pdf > a.pdf.md5"],
])("with %o, the content has no say", async (source, vouch) => {
  const inbox = await anInbox({ ...BY_DEFAULT, ...source }, { before: `printf %s %PDF-1.7-cut > a.pdf; ${vouch}` });
  await inbox.eventually(inbox.changes).toEqual(["created a.pdf"]);
});

describe.each(databases)("on $name", (database) => {
  test("the concern for a file that never gets its end outlasts a restart", async () => {
    const inbox = await anInbox(BY_DEFAULT, { place: database.place(), before: "printf '{' > a.json" });
    await inbox.eventually(() => inbox.list("waiting")).toMatchObject([{ path: "a.json", reason: "unfinished" }]);
    const [{ since }] = await inbox.list("waiting");
    await inbox.service.stop();
    inbox.clock.advance(600_000);
    await inbox.start();
    await expect.poll(inbox.concerns).toContain('"a.json" cannot go on');
    expect(await inbox.list("waiting")).toMatchObject([{ since }]);
    inbox.sh("rm a.json");
    await inbox.eventually(() => inbox.list("waiting")).toEqual([]);
  });

  test("a file that grows while it is delivered is not deleted, and is a concern until someone removes it", async () => {
    const { promise, release } = held();
    const options = { place: database.place(), before: "printf 'id\\n1\\n' > a.csv", answer: () => promise };
    const inbox = await anInbox({ ...BY_DEFAULT, onDone: "delete" }, options);
    await inbox.eventually(inbox.changes).toEqual(["created a.csv"]);
    inbox.sh("echo 2 >> a.csv");
    release();
    await inbox.eventually(inbox.concerns).toMatch(GROWN);
    await inbox.eventually(inbox.counts).toMatchObject({ taken: 2, done: 0, left: 2 });
    expect([inbox.changes(), inbox.files()]).toEqual([["created a.csv", "updated a.csv"], ["a.csv"]]);

    await inbox.start();
    await inbox.eventually(inbox.concerns).toMatch(GROWN);
    inbox.sh("rm a.csv");
    await inbox.eventually(inbox.concerns).not.toMatch(GROWN);
  });

  test("a file that grows after it was moved is a concern, also after a restart, until it leaves there", async () => {
    const inbox = await anInbox({ ...BY_DEFAULT, onDone: { moveTo: "./done" } }, { place: database.place() });
    const write = aWriter(inbox, "a.csv");
    write("id\n1\n");
    await inbox.eventually(inbox.counts).toMatchObject({ done: 1 });
    await inbox.start();
    write("2\n");
    await inbox.eventually(inbox.concerns).toMatch(GROWN);
    inbox.clock.advance(2 * 3_600_000);
    await inbox.start();
    await inbox.eventually(inbox.concerns).toContain("It is in ./done by now");
    inbox.sh("rm ../done/a.csv");
    await inbox.eventually(inbox.concerns).not.toMatch(GROWN);
  });
});

test("a file that grows after it was deleted is put back whole", async () => {
  const inbox = await anInbox({ ...BY_DEFAULT, onDone: "delete" });
  const write = aWriter(inbox, "a.csv");
  write("id\n1\n");
  await inbox.eventually(inbox.files).toEqual([]);
  write("2\n");
  await inbox.eventually(inbox.concerns).toMatch(GROWN);
  write("3\n");
  await inbox
    .eventually(() => inbox.bodies().at(-1))
    .toMatchObject({ change: "updated", hash: sha256("id\n1\n2\n3\n") });
  expect(readFileSync(join(inbox.path, "a.csv"), "utf8")).toBe("id\n1\n2\n3\n");
});

test("a file that was settling when the service stopped is not stuck, however long that was", async () => {
  const inbox = await anInbox(BY_DEFAULT, { before: "echo 1 > a.csv" });
  await inbox.eventually(() => inbox.list("waiting")).toMatchObject([{ reason: "settling" }]);
  await inbox.service.stop();
  inbox.clock.advance(3_600_000);
  const restartedAt = inbox.clock.now();
  await inbox.start();
  await inbox
    .eventually(async () => Date.parse((await inbox.list("waiting"))[0]?.since))
    .toBeGreaterThanOrEqual(restartedAt);
  expect(await inbox.concerns()).toBe("");
});

test("a longer file that is written over a taken one has not grown", async () => {
  const inbox = await anInbox(BY_DEFAULT, { before: `echo '{"a":1}' > a.json` });
  await inbox.eventually(inbox.changes).toHaveLength(1);
  inbox.sh(`echo '{"a":1,"b":2}' > a.json`);
  await inbox.eventually(inbox.changes).toHaveLength(2);
  expect(await inbox.concerns()).not.toContain("grown");
});
