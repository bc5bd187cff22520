import fc from "fast-check";
import { expect, test } from "vitest";
import { ADA } from "../../stand-ins/microsoft-365/drive-server.ts";
import { json, PUBLIC_URL, refusal } from "../../stand-ins/microsoft-365/graph-server.ts";
import { sha256 } from "../shared/files/inbox.ts";
import { aDrive } from "./scene.ts";

test("a file of the folder is an event with its bytes, its path, its version and who wrote it", async () => {
  const scene = await aDrive({ folder: "\\inbox\\" });
  const { id } = scene.drive.write("Inbox/2026/Ä #1 100%.PDF", "one");
  for (const path of ["Inbox/~$lock.docx", "Inboxes/a.pdf", "a.pdf"]) scene.drive.write(path, "other");
  await scene.start();
  await scene.inTime(scene.received).toEqual(["one"]);
  await scene.calm();

  const path = "2026/Ä #1 100%.PDF";
  const facts = { path, hash: sha256("one"), contentType: "application/pdf", driveId: "b!docs", itemId: id };
  expect(scene.bodies()).toMatchObject([facts]);
  expect(await scene.service.list("/events")).toMatchObject([
    { type: "file.created", subject: path, version: "2026-01-01T00:00:00.000Z", actor: ADA },
  ]);
});

test("new content is an event, and a new name or column is none, also across a restart", async () => {
  const scene = await aDrive({ folder: "in" });
  const { drive } = scene;
  for (const path of ["in/a.txt", "in/old/b.txt", "in/leaving/c.txt", "elsewhere/d.txt"]) drive.write(path, path);
  await scene.start();
  await scene.expectChanges("created a.txt", "created old/b.txt", "created leaving/c.txt");

  drive.move("in/a.txt", "in/renamed.txt");
  drive.move("in/old", "in/new");
  await scene.expectChanges();
  await scene.start();
  drive.move("in/renamed.txt", "in/renamed.txt");
  drive.write("in/new/b.txt", "second");
  drive.move("in/leaving", "leaving");
  drive.move("elsewhere", "in/arrived");
  await scene.expectChanges("updated new/b.txt", "deleted leaving/c.txt", "created arrived/d.txt");
  expect(drive.delta.listings).toBe(1);
});

test("new content is an event even if the drive's weak hash stays the same", async () => {
  const scene = await aDrive();
  const rows = ["a", "b"].map((letter) => letter.repeat(160));
  const { file } = scene.drive.write("rows.txt", rows.join(""));
  await scene.start();
  await scene.expectChanges("created rows.txt");
  expect(scene.drive.write("rows.txt", rows.toReversed().join("")).file).toEqual(file);
  await scene.expectChanges("updated rows.txt");
});

test("from now, the files that are there are never copied until their content changes", async () => {
  const scene = await aDrive({ start: "now", onDone: "delete" });
  const { drive, graph } = scene;
  for (const name of ["kept", "renamed", "edited", "removed"]) drive.write(name, name);
  scene.clock.advance(1_000);
  const mend = graph.fail(/delta/, refusal(403, "accessDenied"), Infinity);
  await scene.start();
  await scene.inTime(scene.concerns).toContain("403");
  scene.clock.advance(1_000);
  drive.write("meanwhile", "new");
  await scene.start();
  mend();
  await scene.expectChanges("created meanwhile");

  drive.move("renamed", "other");
  drive.write("edited", "new");
  drive.remove("removed");
  await scene.expectChanges("updated edited", "deleted removed");
  expect(scene.host.calls).toHaveLength(2);
  expect(drive.paths()).toEqual(["kept", "other"]);
});

test("after a cursor has expired, real differences alone are events, and nothing else is downloaded", async () => {
  const scene = await aDrive({ start: "now" });
  const { drive } = scene;
  for (let index = 0; index < 1_000; index++) drive.write(`${index}.txt`, `file ${index}`);
  scene.clock.advance(1_000);
  await scene.start();
  await scene.inTime(async () => (await scene.overview()).sources[0].watch.caughtUpAt).not.toBeNull();

  drive.write("1.txt", "changed");
  drive.write("999.txt", "changed");
  drive.remove("500.txt");
  drive.delta.expire();
  await scene.expectChanges("updated 1.txt", "updated 999.txt", "deleted 500.txt");
  expect(scene.host.calls).toHaveLength(2);
});

const page = (call, rest) =>
  json({ value: [], "@odata.nextLink": `${call.origin}/v1.0${call.rawPath}?${call.query}`, ...rest });

test.each([
  ["a refusal", () => refusal(403, "accessDenied"), "Files.Read.All"],
  ["a web page", () => ({ status: 200, body: "<html>" }), "HTML"],
  ["a circle of links", (_, call) => page(call), "circle"],
  ["a link to another origin", (_, call) => page(call, { "@odata.nextLink": "http://127.0.0.1:1/" }), "another origin"],
  [
    "a file without its folder",
    (_, call) => page(call, { value: [{ id: "1", name: "a", file: {} }] }),
    "an item lacks",
  ],
])("a listing that ends in %s deletes nothing, and is made again", async (_, reply, words) => {
  const scene = await aDrive();
  const { drive, graph } = scene;
  for (const name of ["a", "b", "c"]) drive.write(name, name);
  await scene.start();
  await scene.expectChanges("created a", "created b", "created c");

  Object.assign(drive.delta, { pageSize: 2 }).expire();
  let isListing = false;
  const mend = graph.fail(
    /delta/,
    (proceed, call) => {
      const isLaterPage = isListing && call.query.has("token");
      isListing ||= !call.query.has("token");
      return isLaterPage ? reply(proceed, call) : proceed();
    },
    Infinity,
  );
  drive.write("c", "new");
  await scene.inTime(scene.concerns).toContain(words);
  await scene.expectChanges();
  mend();
  await scene.expectChanges("updated c");
  expect(await scene.concerns()).toBe("");
});

test("an empty listing and a missing folder are errors, and no deletions", async () => {
  const scene = await aDrive({ folder: "in" });
  const { drive, graph } = scene;
  drive.write("in/a", "a");
  await scene.start();
  await scene.expectChanges("created a");

  drive.move("in", "away");
  await scene.inTime(scene.concerns).toContain('The drive has no folder "in"');
  await scene.expectChanges();
  expect(await scene.concerns()).toContain("no folder");
  drive.move("away", "in");

  drive.delta.expire();
  const empty = json({ value: [], "@odata.deltaLink": `${graph.url}/v1.0/drives/b!docs/root/delta?token=1` });
  const mend = graph.fail(/delta/, (proceed, call) => (call.query.has("token") ? proceed() : empty), Infinity);
  await scene.inTime(scene.concerns).toContain("lacks the drive's root");
  mend();
  await scene.expectChanges();
});

test("a source that is pointed at another drive starts afresh, and deletes nothing", async () => {
  const scene = await aDrive();
  scene.drive.write("a", "a");
  scene.oneDrive.write("b", "b");
  await scene.start();
  await scene.expectChanges("created a");
  await scene.start({ site: undefined, user: "ada@contoso.test" });
  await scene.expectChanges("created b");
});

test("a notice wakes a read, the overview shows it, and an idle source makes only its timed reads", async () => {
  const scene = await aDrive({ every: "1h", marker: "{name}.done" }, { top: { publicUrl: PUBLIC_URL } });
  const { drive, graph, clock } = scene;
  const watch = async () => (await scene.overview()).sources[0].watch;
  await scene.start();
  await scene.inTime(graph.subscriptions).toMatchObject([{ resource: "/drives/b!docs/root" }]);
  await scene.inTime(watch).toMatchObject({ expiresAt: graph.subscriptions()[0].expirationDateTime, noticedAt: null });

  drive.write("a.csv", "a");
  expect(await graph.notify()).toEqual([202]);
  await scene.inTime(watch).toMatchObject({ noticedAt: expect.any(String), files: { waiting: { marker: 1 } } });
  drive.write("a.csv.done", "");
  await graph.notify();
  await scene.inTime(watch).toMatchObject({ files: { done: 1 } });
  expect(scene.changes()).toEqual(["created a.csv"]);

  const { caughtUpAt } = await watch();
  graph.calls.length = 0;
  clock.advance(3_600_000);
  await scene.inTime(async () => (await watch()).caughtUpAt).not.toBe(caughtUpAt);
  expect(graph.calls.map(({ path }) => path)).toEqual(["/drives/b!docs/root/delta"]);
});

test("whatever befalls notices, cursors and the process, each file's last content arrives, and none twice", async () => {
  const path = fc.constantFrom("a", "b", "c", "sub/a", "sub/b");
  const kind = fc.constantFrom(
    "write",
    "write",
    "write",
    "move",
    "remove",
    "notify",
    "expire",
    "restart",
    "wait",
    "wait",
  );
  const steps = fc.array(fc.record({ kind, path, to: path }), { minLength: 25, maxLength: 40 });
  const property = fc.asyncProperty(steps, async (steps) => {
    const scene = await aDrive({ deletes: false }, { top: { publicUrl: PUBLIC_URL } });
    const { drive, graph } = scene;
    Object.assign(drive.delta, { pageSize: 3, hasRepeats: true });
    await scene.start();
    for (const [index, { kind, path, to }] of steps.entries()) {
      if (kind === "write") drive.write(path, `content ${index}`);
      if (kind === "move" && drive.at(path) && !drive.at(to)) drive.move(path, to);
      if (kind === "remove" && drive.at(path)) drive.remove(path);
      if (kind === "notify") await graph.notify();
      if (kind === "expire") drive.delta.expire();
      if (kind === "restart") await scene.start();
      if (kind === "wait") await scene.inTime(() => scene.clock.now()).toBeGreaterThan(scene.clock.now() + 4_000);
    }
    const last = [...drive.contents.values()].map(sha256);
    await scene.inTime(() => scene.bodies().map(({ hash }) => hash)).toEqual(expect.arrayContaining(last));
    await scene.calm();
    // A call that a stop has cut short is made again, under the same key.
    const byKey = new Map(scene.contents.calls.map(({ headers, text }) => [headers["idempotency-key"], text]));
    expect([...byKey.values()]).toEqual([...new Set(scene.received())]);
    await scene.service.stop();
  });
  await fc.assert(property, { numRuns: 2, endOnFailure: true });
});
