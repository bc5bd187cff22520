import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { VirtualClock } from "../../../../../src/core/virtual-clock.ts";
import { inFrontOf } from "../../../../e2e/flow-calls/fixture.ts";
import { scrape } from "../../../../operations/metrics/scrape.ts";
import { onceflow } from "../../../../operations/upkeep/support.ts";
import { startSink } from "../../../../stand-ins/sink.ts";
import { runService } from "../../../../support/service.ts";
import { databases } from "../../../../support/stores.ts";
import { eventually, runInbox } from "./run-inbox.ts";

const overviewOf = async (service) => (await service.api("/overview")).body;

test.each(databases)("on $name, every node shows what became of files and what they wait for", async ({ place }) => {
  const where = place();
  const fixture = await runInbox(where, { reportAfter: "1ms", every: "100ms" });
  const { service, configuration, inbox, files, drop } = fixture;
  writeFileSync(join(inbox, "empty.txt"), "");
  await drop("first.txt", "good");
  await drop("second.txt", "bad");
  const times = { pickupMs: expect.any(Number), finishMs: expect.any(Number) };
  expect(await files()).toMatchObject([
    { file: { path: "second.txt" }, state: "failed", routes: [{ route: "out", reason: "rejected" }], ...times },
    { file: { path: "first.txt", snapshot: { size: 4 } }, state: "done", ...times },
  ]);
  expect(await service.list("/files", { source: "other" })).toEqual([]);

  const nodes = where.databaseUrl ? [service, await runService(configuration, where)] : [service];
  for (const node of nodes) {
    await eventually(async () => (await overviewOf(node)).sources[0].watch).toMatchObject({
      watched: true,
      files: { taken: 2, done: 1, failed: 1, waiting: { "too-small": 1 }, longestWaiting: [{ path: "empty.txt" }] },
    });
    expect((await overviewOf(node)).concerns.filter(({ kind }) => kind === "source")).toMatchObject([
      { source: "inbox", text: expect.stringContaining('inbox: "empty.txt" cannot go on') },
    ]);
    expect((await scrape(node)).samples).toMatchObject({
      "onceflow_files_waiting reason=too-small source=inbox": 1,
      "onceflow_source_watched source=inbox": 1,
      "onceflow_files_failed_total source=inbox": 1,
      "onceflow_file_duration_seconds_count source=inbox": node === service ? 2 : 0,
    });
  }

  rmSync(inbox, { recursive: true });
  await eventually(async () => (await overviewOf(service)).sources[0].watch.watched).toBe(false);
});

test.each(databases)("on $name, a file that is split is listed once, and stands as its rows do", async ({ place }) => {
  const { service, files, drop } = await runInbox(place(), { split: "csv", id: "@triggerBody()?['id']" });
  await drop("good.csv", "id,note\n1,fine\n");
  await drop("mixed.csv", "id,note\n2,fine\n3,bad\n");
  await drop("headless.csv", "4,fine\n");
  expect(await files()).toMatchObject([
    { state: "failed", split: { failedRows: 0, unsplittable: true } },
    { state: "failed", split: { failedRows: 1, unsplittable: false } },
    { state: "done", split: { failedRows: 0 } },
  ]);
  await service.api("/dead-letters/confirm", { filter: {}, reason: "Entered by hand" });
  expect(await files()).toMatchObject([
    { state: "failed", split: { unsplittable: false } },
    { state: "failed", split: { failedRows: 0 } },
    { state: "done" },
  ]);
});

test("the command lists sources and files, and knows a misspelt source from an empty one", async () => {
  const { service, drop } = await runInbox();
  await drop("first.txt", "good");
  const commands = [[], ["show", "inbox"], ["files", "inbox"], ["files", "inbx"]];
  const [all, one, files, misspelt] = await Promise.all(
    commands.map((words) => onceflow(["sources", ...words], service)),
  );
  expect(all.stdout).toMatch(/inbox +folder +watched/);
  expect(one.stdout).toMatch(/status +watched/);
  expect(files.stdout).toMatch(/first.txt +4 +done/);
  expect(misspelt).toMatchObject({ status: 1, stderr: expect.stringContaining("one of these: inbox") });
});

test("only an admin reads a reply on a masked source, and that is audited", async () => {
  const { service, drop } = await runInbox({}, { mask: ["centre"] });
  await drop("first.txt", "bad");
  const { token } = (await service.api("/tokens", { name: "rita", scopes: ["read"] })).body;
  const path = "/events/1/trace?unmask=A+complaint";
  expect((await service.api("/events/1/trace")).text).not.toContain("No such centre");
  expect((await service.api(path, undefined, { authorization: `Bearer ${token}` })).status).toBe(403);
  expect((await service.api(path)).text).toContain("No such centre");
  expect((await service.list("/audit")).filter(({ action }) => action === "unmask")).toMatchObject([
    { reason: "A complaint" },
  ]);
});

test("the backlog of a paused route is in the steps in which nothing happened on it", async () => {
  const clock = new VirtualClock();
  const service = await inFrontOf(await startSink(), {}, { clock });
  await service.api("/routes/out/pause", { reason: "Month end" });
  for (const eventId of [1, 2]) await service.send("in", { eventId });
  for (let minute = 0; minute < 3; minute++) {
    clock.advance(60_000);
    await eventually(async () => (await service.api("/activity")).body.points.at(-1).backlog).toBe(2);
  }
});
