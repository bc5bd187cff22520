import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { request } from "undici";
import { describe, expect, test } from "vitest";
import { backUp } from "../../../src/cli/backup.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { markRestored, restore } from "../../../src/store/backup/restore.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { allJobs, anEvent, claim, databases, openTestStore, retried } from "../../support/stores.ts";
import { DAY, flagsOf, onceflow } from "./support.ts";

const order = { reason: "A test" };
const pausesOf = async (service) => (await service.list("/routes")).map(({ name, paused }) => [name, paused?.by]);
const everythingIn = (service) =>
  Promise.all([
    ...["/jobs", "/events", "/ledger", "/tokens"].map((path) => service.list(path)),
    ...["/jobs/2", "/events/1/body"].map(async (path) => (await service.api(path)).text),
  ]);

async function download({ url }) {
  return (await request(`${url}/api/v1/backup`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } })).body;
}

async function backUpStore(store, { dataFolder }) {
  const { content } = await store.upkeep.backups.make({ actor: "ann", reason: "", dataFolder, minFreeBytes: 0 });
  const file = join(temporaryFolder(), "onceflow.backup");
  writeFileSync(file, Buffer.concat(await content.toArray()));
  return file;
}

const pairs = databases.flatMap((from) => databases.map((to) => ({ from, to })));

test.each(pairs)("a backup of $from.name restores into $to.name, whole and paused", async ({ from, to }) => {
  const sink = await startSink(({ text }) => (text.includes("bad") ? 400 : 200));
  const configuration = oneRoute(sink, { key: "@triggerBody()['k']", ordered: true });
  const original = await runService(configuration, from.place());
  await original.send("in", '{"eventId":1,"entityId":"a","k":"Zoë","n":9007199254740993}');
  await original.send("in", { eventId: 2, entityId: "a", k: "bad" });
  await original.api("/ledger/claim", { scope: "mail", key: "1", owner: "run-1" });
  await original.idle();
  await original.api("/routes/out/pause", order);
  for (const eventId of [3, 4]) await original.send("in", { eventId, entityId: "a", k: eventId });
  const [file, before] = [join(temporaryFolder(), "monday.backup"), await everythingIn(original)];
  await writeFile(file, await download(original));
  await original.stop();

  const place = to.place();
  await restore(file, { ...place, actor: "ann" });
  configuration.routes.added = { source: "in", when: "@false", target: configuration.routes.out.target };
  const restored = await runService(configuration, { ...place, adminToken: undefined });
  expect(await everythingIn(restored)).toEqual(before);
  expect(Object.fromEntries(await pausesOf(restored))).toEqual({ out: "operator", added: "operator" });
  expect((await restored.list("/audit")).slice(-2)).toMatchObject([{ action: "back-up" }, { action: "restore" }]);

  await restored.send("in", { eventId: 1, entityId: "a", k: "a repeated id" });
  await restored.send("in", { eventId: 5, entityId: "a", k: "Zoë" });
  await restored.send("in", { eventId: 6, entityId: "a", k: "new" });
  expect(sink.calls).toHaveLength(2);
  await restored.api("/routes/out/resume", order);
  await restored.idle();
  expect(sink.calls.map(({ text }) => JSON.parse(text).eventId)).toEqual([1, 2, 3, 4, 6]);
});

describe.each(databases)("backups on $name", ({ place }) => {
  test("one that is made under load holds a single moment, with all that was acknowledged before it", async () => {
    const where = place();
    const { store, queue } = await openTestStore(where);
    await queue.accept(Array.from({ length: 600 }, () => anEvent({ body: Buffer.alloc(8_000, "x") })));
    let [isBackingUp, acknowledged] = [true, 600];
    const load = (async () => {
      for (; isBackingUp; acknowledged++) await queue.accept([anEvent()]);
    })();
    const file = await backUpStore(store, where);
    isBackingUp = false;
    await load;

    const target = { dataFolder: temporaryFolder() };
    await restore(file, { ...target, actor: "ann" });
    const { store: copy } = await openTestStore(target);
    const { items: events } = await copy.history.events.list({}, { limit: 10_000, order: "asc" });
    expect(acknowledged).toBeGreaterThan(601);
    expect(events.length).toBeGreaterThanOrEqual(600);
    expect((await allJobs(copy)).map(({ eventSeq }) => eventSeq)).toEqual(events.map(({ seq }) => seq));
  });

  test("a route that was running is paused, and its deadlines did not run while the backup lay on a shelf", async () => {
    const [where, target] = [place(), place()];
    const { store, queue, clock } = await openTestStore(where);
    await queue.accept([anEvent()]);
    await queue.settle(retried((await claim(queue)).jobs[0], 1_000));
    const file = await backUpStore(store, where);

    clock.advance(7 * DAY);
    await restore(file, { ...target, actor: "ann", clock });
    const copy = await openTestStore(target, clock);
    expect((await claim(copy.queue)).jobs).toEqual([]);
    await copy.store.control.pauses.resume("erp", { actor: "ann", ...order });
    expect((await claim(copy.queue)).jobs).toHaveLength(1);
  });

  test("a restore never goes over data, and a damaged or foreign file changes nothing", async () => {
    const [where, target] = [place(), place()];
    const { store, queue } = await openTestStore(where);
    await queue.accept([anEvent({ body: Buffer.from("amount: 100") })]);
    const file = await backUpStore(store, where);
    await expect(restore(file, { ...where, actor: "ann" })).rejects.toThrow("Nothing was changed");
    expect((await claim(queue)).jobs).toHaveLength(1);

    const bytes = readFileSync(file);
    const altered = Buffer.from(bytes.toString("latin1").replace("amount: 100", "amount: 900"), "latin1");
    for (const [content, code] of [
      [altered, "backup-damaged"],
      [bytes.subarray(0, -4_096), "not-a-backup"],
      ["", "not-a-backup"],
    ]) {
      writeFileSync(file, content);
      await expect(restore(file, { ...target, actor: "ann" })).rejects.toMatchObject({ code });
    }
    writeFileSync(file, bytes);
    await expect(restore(file, { ...target, actor: "ann" })).resolves.toMatchObject({
      takenAt: new VirtualClock().now(),
    });
  });

  test("data that was put back by other means can be marked, and a resumed route then stays resumed", async () => {
    const [where, configuration] = [place(), oneRoute(await startSink())];
    await expect(markRestored({ ...where, actor: "ann" })).rejects.toMatchObject({ code: "nothing-restored" });
    await (await runService(configuration, where)).stop();
    expect(await onceflow(["mark-restored", ...flagsOf(where)])).toMatchObject({ status: 0 });

    const service = await runService(configuration, where);
    expect(await pausesOf(service)).toEqual([["out", "operator"]]);
    await service.api("/routes/out/resume", order);
    await service.stop();
    expect(await pausesOf(await runService(configuration, where))).toEqual([["out", undefined]]);
  });
});

test("the commands write a private file, overwrite nothing, and say what went wrong", async () => {
  const service = await runService(oneRoute(await startSink()));
  const folder = temporaryFolder();
  const [file, data] = [join(folder, "monday.backup"), join(folder, "data")];
  const refused = await onceflow(["backup", file, "--token", "wrong"], service);
  expect([refused.status, readdirSync(folder)]).toEqual([1, []]);
  expect(await onceflow(["restore", file, "--data", data])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("monday.backup"),
  });

  expect(await onceflow(["backup", file], service)).toMatchObject({ status: 0 });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await expect(backUp(file, { url: service.url })).rejects.toMatchObject({ code: "file-exists" });
  const both = await onceflow(["restore", file, "--data", data, "--database", "postgres://127.0.0.1:1/none"]);
  expect(both).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot be used with") });
  expect(await onceflow(["restore", file, "--data", data])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Every route starts paused"),
  });
});

test("a download that is given up leaves no copy behind, and makes way for the next", async () => {
  const dataFolder = temporaryFolder();
  const service = await runService(oneRoute(await startSink(), { when: "@false" }), { dataFolder });
  for (let sent = 0; sent < 30; sent++) await service.send("in", { text: "x".repeat(900_000) });
  const body = await download(service);
  expect(await service.api("/backup")).toMatchObject({ status: 409, body: { code: "backup-under-way" } });

  body.on("error", () => {}).destroy();
  await expect.poll(async () => (await service.api("/backup")).status).toBe(200);
  expect(existsSync(join(dataFolder, "backup-under-way"))).toBe(false);
});

test("a backup is refused if its copy would fill the disk", async () => {
  const dataFolder = temporaryFolder();
  const { store } = await openTestStore({ dataFolder });
  const backup = store.upkeep.backups.make({
    actor: "ann",
    reason: "",
    dataFolder,
    minFreeBytes: Number.MAX_SAFE_INTEGER,
  });
  await expect(backup).rejects.toMatchObject({ code: "no-room-for-backup" });
});
