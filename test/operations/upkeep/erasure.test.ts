import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";
import { onceflow } from "./support.ts";

const erase = (service, subject, more) => service.api("/erase", { subject, reason: "Request 31", ...more });
const statusOf = async (service, path) => (await service.api(path)).status;
const bytesIn = (folder) => Buffer.concat(readdirSync(folder).map((name) => readFileSync(join(folder, name))));

/** A service whose target echoes what it is sent, and refuses a body that contains "bad". */
async function echoService(place) {
  const headers = { "content-type": "application/json" };
  const sink = await startSink(({ text }) => ({ status: text.includes("bad") ? 400 : 200, headers, body: text }));
  const route = { key: "@triggerBody()['eventId']", changed: ["name"] };
  const configuration = oneRoute(sink, route, { id: "@triggerBody()['eventId']", reply: { route: "out" } });
  configuration.sources.other = { type: "webhook", auth: { type: "none" } };
  configuration.routes.second = { source: "other", target: { type: "http", url: sink.url } };
  return { sink, ...(await runService(configuration, place)) };
}

describe.each(databases)("erasure on $name", ({ name, place }) => {
  test("nothing that a subject's events held is left, and nobody else's is touched", async () => {
    const where = place();
    const service = await echoService(where);
    const first = { eventId: "e1", entityId: "ann", name: "PLANTED body" };
    await service.call("POST", "/hooks/in?who=PLANTED", first, { "x-who": "PLANTED header" });
    await service.send("in", { ...first, entityId: "Ann, respelt" });
    await service.send("in", { eventId: "e2", entityId: "ann", name: "PLANTED bad", long: "PLANTED ".repeat(9_000) });
    await service.send("in", { eventId: "e3", entityId: "bob", name: "KEPT" });
    const correction = {
      filter: { ids: [2] },
      reason: "Fixed",
      body: { eventId: "e2", entityId: "ann", name: "PLANTED correction" },
    };
    expect((await service.api("/dead-letters/reprocess", correction)).body).toMatchObject({ count: 1 });
    const effect = { scope: "mail", key: "e1", owner: "run-1" };
    await service.api("/ledger/claim", effect);
    await service.api("/ledger/complete", { ...effect, result: { to: "PLANTED result" } });
    await service.idle();
    expect((await service.api("/backup")).text).toContain("PLANTED");

    const erased = { payloads: 3, lastValues: 1, results: 1 };
    expect((await erase(service, "ann", { dryRun: true })).body).toMatchObject({ erased, auditId: null });
    expect(await statusOf(service, "/events/1/body")).toBe(200);
    expect((await erase(service, "ann")).body).toMatchObject({ erased, left: { payloads: 0, jobs: [] } });

    // A backup holds every row there is.
    const { text: everything } = await service.api("/backup");
    expect([everything.includes("PLANTED"), everything.includes("KEPT")]).toEqual([false, true]);
    if (name === "SQLite") expect(bytesIn(where.dataFolder).includes("PLANTED")).toBe(false);
    expect(await service.list("/audit")).toContainEqual(
      expect.objectContaining({ action: "erase", actor: "admin", reason: "Request 31", count: 3 }),
    );
  });

  test("an erased payload answers 410, while its trace stays and its repeats are still known", async () => {
    const service = await echoService(place());
    const event = { eventId: "e1", entityId: "ann", name: "Ann" };
    await service.send("in", event);
    await erase(service, "ann");

    const asked = [
      service.api("/events/1/body"),
      service.api("/jobs/1/body"),
      service.api("/explain", { seq: 1 }),
      service.api("/evaluate", { seq: 1, expression: "@triggerBody()" }),
    ];
    for (const answer of await Promise.all(asked)) {
      expect(answer).toMatchObject({ status: 410, body: { detail: expect.stringContaining("erased on request") } });
    }
    expect((await service.api("/events/1")).body).toMatchObject({ payloadGone: "erased", subject: "ann" });
    expect(await statusOf(service, "/events/1/trace")).toBe(200);
    expect(await service.send("in", event)).toMatchObject({ status: 200, body: { state: "completed" } });
    expect(service.sink.calls).toHaveLength(1);
  });

  test("a payload that an unresolved job needs is left and named, until the job is decided on", async () => {
    const service = await echoService(place());
    await service.send("in", { eventId: "e1", entityId: "ann", name: "bad" });
    const left = { payloads: 1, jobs: [{ id: 1, route: "out", state: "dead-lettered" }] };
    expect((await erase(service, "ann")).body).toMatchObject({ erased: { payloads: 0 }, left });
    expect(await statusOf(service, "/jobs/1/body")).toBe(200);

    await service.api("/dead-letters/discard", { filter: { ids: [1] }, reason: "To be erased" });
    expect((await erase(service, "ann")).body).toMatchObject({ erased: { payloads: 1 }, left: { payloads: 0 } });
  });

  test("a source narrows it, and a misspelt one is refused", async () => {
    const service = await echoService(place());
    for (const source of ["in", "other"]) await service.send(source, { eventId: "e1", entityId: 17, name: "Ann" });
    await service.idle();
    expect(await erase(service, "17", { source: "othre" })).toMatchObject({ status: 404 });
    expect((await erase(service, "17", { source: "other" })).body.erased).toMatchObject({ payloads: 1, lastValues: 0 });
    expect([await statusOf(service, "/events/1/body"), await statusOf(service, "/events/2/body")]).toEqual([200, 410]);
  });
});

test("SQLite's files keep no stray copy of an erased payload, however its pages were rearranged", async () => {
  const dataFolder = temporaryFolder();
  const configuration = oneRoute(await startSink(), { when: "@false" }, { splitOn: "@triggerBody()" });
  const service = await runService(configuration, { dataFolder });
  const subjects = Array.from({ length: 12 }, (_, n) => `subject-${n}`);
  const events = Array.from({ length: 900 }, (_, n) => {
    const entityId = subjects[(n * n + (n >> 2)) % subjects.length];
    return { entityId, text: `<${entityId}>`.repeat(1 + ((n * 37) % 90)) };
  });
  expect((await service.send("in", events)).status).toBe(202);
  const remains = [];
  for (const subject of subjects) {
    await erase(service, subject);
    if (bytesIn(dataFolder).includes(`<${subject}>`)) remains.push(subject);
  }
  expect(remains).toEqual([]);
});

test("the command fails while a payload is left, so that a script cannot take that for done", async () => {
  const service = await echoService({});
  await service.send("in", { eventId: "e1", entityId: "ann", name: "Ann" });
  await service.send("in", { eventId: "e2", entityId: "ann", name: "bad" });
  const command = ["erase", "ann", "--reason", "Request 31"];
  expect(await onceflow(command, service)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Erased 1 payload.*Left 1 payload.*dead-lettered/s),
  });
  await service.api("/dead-letters/discard", { filter: { ids: [2] }, reason: "To be erased" });
  expect(await onceflow(command, service)).toMatchObject({ status: 0 });
});
