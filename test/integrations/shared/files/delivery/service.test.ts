import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { systemClock } from "../../../../../src/core/clock.ts";
import { onceflow } from "../../../../cli/run.ts";
import { startSink } from "../../../../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../../../../support/client.ts";
import { hasPostgres, newSchemaUrl } from "../../../../support/postgres.ts";
import { runService } from "../../../../support/service.ts";
import { databases } from "../../../../support/stores.ts";
import { download, sha256, withInbox } from "./set-up.ts";

const BYTES = randomBytes(600_000);
const PULLED = { out: { target: { type: "pull" } } };
const receive = async (service) => (await service.api("/pull/receive", { route: "out" })).body.items;

describe.each(databases)("on $name", ({ place }) => {
  test("423 three times, then 200: one write of the same bytes, though the original has gone", async () => {
    const sink = await startSink(() => (sink.calls.length <= 3 ? 423 : 200));
    const route = { retry: { delay: "10ms" }, target: { type: "http", url: sink.url } };
    const service = await withInbox({ out: route }, place());
    await service.drop("a.pdf", BYTES);
    rmSync(join(service.folder, "inbox", "a.pdf"));
    await expect.poll(() => service.jobs()).toMatchObject([{ state: "completed", attempts: 4 }]);
    expect(sink.calls.map(({ body }) => sha256(body))).toEqual(Array(4).fill(sha256(BYTES)));
  });

  test("a file past linkAbove goes as a link, which is kept nowhere, outlasts its job and expires", async () => {
    let aheadMs = 0;
    const clock = { ...systemClock, now: () => systemClock.now() + aheadMs, advance() {} };
    const sink = await startSink(({ text }) => ({ status: 200, body: text }));
    const target = { type: "http", url: sink.url, file: { linkAbove: "5B", linkFor: "10m" } };
    const service = await withInbox({ out: { target } }, { ...place(), clock });
    await service.drop("small.txt", "small");
    await service.idle();
    await service.drop("große.html", BYTES);
    await service.idle();

    expect(sink.calls.map(({ headers }) => headers["x-onceflow-file-as"])).toEqual(["bytes", "link"]);
    const { url, token, ...facts } = JSON.parse(sink.calls[1].text);
    expect(facts).toMatchObject({ name: "große.html", size: BYTES.length, hash: sha256(BYTES) });
    const { bytes, headers } = await download(service.url, url);
    expect(sha256(bytes)).toBe(sha256(BYTES));
    expect(headers).toMatchObject({
      "content-disposition": `attachment; filename="gro_e.html"; filename*=UTF-8''gro%C3%9Fe.html`,
      "content-security-policy": expect.stringContaining("sandbox"),
      "x-content-type-options": "nosniff",
      "cache-control": "no-store",
    });
    const { text } = await service.api("/jobs/2");
    expect(text).toContain("/downloads/***");
    expect(text + JSON.stringify(service.logs)).not.toContain(token);

    expect((await download(service.url, `${url}x`)).status).toBe(404);
    aheadMs = 600_000;
    expect(await download(service.url, url)).toMatchObject({ status: 410, text: expect.stringContaining("linkFor") });
  });

  test("a file that was never copied reaches no target and no consumer, even when reprocessed", async () => {
    const sink = await startSink();
    const routes = { ...PULLED, pushed: { target: { type: "http", url: sink.url } } };
    const service = await withInbox(routes, { ...place(), source: { maxSize: "1KB" } });
    await service.drop("a.pdf", BYTES);
    const decision = await service.api("/dead-letters/reprocess", { filter: { source: "in" }, reason: "Try" });
    expect(decision.body).toMatchObject({ count: 0, skipped: 2 });
    expect(await receive(service)).toEqual([]);
    const parked = { reason: "invalid", detail: expect.stringContaining("maxSize is 1KB") };
    expect(await service.jobs()).toMatchObject([parked, parked]);
    expect(sink.calls).toEqual([]);
    expect((await service.api("/events/1/file")).body.code).toBe("file-not-copied");
  });
});

test.skipIf(!hasPostgres)("a link works on another node, after the one that gave it has stopped", async () => {
  const databaseUrl = newSchemaUrl();
  const first = await withInbox(PULLED, { databaseUrl });
  await first.drop("a.pdf", BYTES);
  const [{ file }] = await receive(first);
  await first.stop();
  const second = await runService(first.configuration, { databaseUrl });
  expect(sha256((await download(second.url, file.url)).bytes)).toBe(sha256(BYTES));
});

test("a consumer downloads in ranges on the hooks port, until the payload is erased", async () => {
  const service = await withInbox(PULLED, { settings: { server: { hooks: { port: 0 } } } });
  await service.drop("a.txt", "0123456789");
  const [{ file, lockToken }] = await receive(service);
  const get = (headers, method) => download(service.hooksUrl, file.url, { headers, method });

  expect((await get({}, "HEAD")).headers).toMatchObject({ "accept-ranges": "bytes", "content-length": "10" });
  for (const [range, text, span] of [
    ["0-3", "0123", "0-3"],
    ["8-52428799", "89", "8-9"],
    ["7-", "789", "7-9"],
    ["-2", "89", "8-9"],
    ["-99", "0123456789", "0-9"],
  ]) {
    const headers = { "content-range": `bytes ${span}/10` };
    expect(await get({ range: `bytes=${range}` })).toMatchObject({ status: 206, text, headers });
  }
  for (const headers of [
    { range: "bytes=0-1,4-5" },
    { range: "bytes=5-1" },
    { range: "bytes=1-", "if-range": '"x"' },
  ]) {
    expect(await get(headers)).toMatchObject({ status: 200, text: "0123456789" });
  }
  expect(await get({ range: "bytes=10-" })).toMatchObject({ status: 416, headers: { "content-range": "bytes */10" } });

  await service.api("/pull/complete", { lockToken });
  expect((await service.api("/erase", { source: "in", subject: "a.txt", reason: "Asked" })).status).toBe(200);
  expect(await get()).toMatchObject({ status: 410, text: expect.stringContaining("payload-gone") });
  expect((await service.api("/events/1/file")).body.code).toBe("payload-gone");
});

test("an operator saves a file with a token, and overwrites nothing", async () => {
  const service = await withInbox(PULLED);
  await service.drop("a.pdf", BYTES);
  expect((await service.call("GET", "/api/v1/events/1/file")).status).toBe(401);
  const saved = join(service.folder, "saved");
  const save = (kind) =>
    onceflow([kind, "show", "1", "--save-file", saved, "--url", service.url, "--token", ADMIN_TOKEN]);
  expect((await save("events")).code).toBe(0);
  expect((await save("jobs")).stderr).toContain("exists already");
  expect(sha256(readFileSync(saved))).toBe(sha256(BYTES));

  const [{ file }] = await receive(service);
  for (const path of [saved, join(service.folder, "snapshots")]) rmSync(path, { recursive: true });
  expect((await save("jobs")).stderr).toContain("snapshot is not in");
  expect(existsSync(saved)).toBe(false);
  const refusal = await download(service.url, file.url);
  expect(refusal.status).toBe(410);
  expect(refusal.text).not.toContain(service.folder);
});

test("a masked source's file takes an admin and a reason, which is audited", async () => {
  const service = await withInbox(PULLED, { source: { mask: ["iban"] } });
  await service.drop("a.txt", "secret");
  const { token } = (await service.api("/tokens", { name: "reader", scopes: ["read"] })).body;
  expect((await service.api("/events/1/file")).body.code).toBe("file-masked");
  expect((await service.api("/jobs/1/file?unmask=Why", undefined, { authorization: `Bearer ${token}` })).status).toBe(
    403,
  );
  expect((await service.api("/jobs/1/file?unmask=Audit")).text).toBe("secret");
  expect((await service.list("/audit")).at(-1)).toMatchObject({ action: "unmask", reason: "Audit" });
});

test("links are refused at the start if there is no address for them", async () => {
  const routes = { out: { target: { type: "http", url: "http://127.0.0.1", file: { linkAbove: "1MB" } } } };
  await expect(withInbox(routes, { settings: { publicUrl: undefined } })).rejects.toThrow("Add publicUrl");
});
