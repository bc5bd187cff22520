import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { onceflow } from "../../cli/run.ts";
import { KEYS, pollerOf, rowsOf, startApi } from "../../stand-ins/polled-api.ts";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";

/** Runs a poll source with default settings, against an API that gives `count` rows in pages of 40. */
async function aPoll(place, count) {
  const [clock, api, folder] = [new VirtualClock(), await startApi(rowsOf(count), 40), temporaryFolder()];
  const inTime = (read) => expect.poll(() => clock.advance(1_000) ?? read(), { interval: 5 });
  const run = (keys) => {
    const sources = { in: { ...KEYS, url: `${api.url}/rows`, ...keys } };
    const routes = { out: { source: "in", target: { type: "pull" } } };
    return runService({ sources, routes }, { folder, ...place, clock });
  };
  const poll = {
    ...{ api, run, inTime, service: await run() },
    async restart(keys) {
      await poll.service.stop();
      poll.service = await run(keys);
    },
    overview: async () => (await poll.service.api("/overview")).body,
    questions: async () => (await poll.overview()).concerns.filter(({ text }) => text.includes("deliver or skip")),
    asked: (items) =>
      inTime(poll.questions).toMatchObject([
        { source: "in", needsAction: true, text: expect.stringContaining(`${items} items`) },
      ]),
    answer: (choice, more) => poll.service.api(`/sources/in/${choice}`, { reason: "Decided", ...more }),
    events: async () =>
      (await poll.service.api("/events?limit=1000")).body.items.map((one) => `${one.type} ${one.subject}`),
    /** Every event, once two more reads have begun. */
    async eventsAfterReads() {
      const reads = () => api.calls.filter(({ url }) => !url.includes("skip")).length;
      const wanted = reads() + 2;
      await expect.poll(() => clock.advance(4_000) ?? reads(), { interval: 20 }).toBeGreaterThanOrEqual(wanted);
      return poll.events();
    },
  };
  return poll;
}

describe.each(databases)("a first listing, on $name", (database) => {
  test("of 100 is delivered unasked", async () => {
    const { events, inTime, questions } = await aPoll(database.place(), 100);
    await inTime(events).toHaveLength(100);
    expect(await questions()).toEqual([]);
  });

  test("of 101 waits through a restart, and is delivered once after the answer", async () => {
    const poll = await aPoll(database.place(), 101);
    await poll.asked(101);
    await poll.restart();
    expect([await poll.questions(), await poll.events()]).toMatchObject([[{}], []]);

    expect(await poll.answer("deliver")).toMatchObject({ status: 200, body: { count: 101 } });
    expect(await poll.questions()).toEqual([]);
    expect(await poll.eventsAfterReads()).toHaveLength(101);
  });

  test("that is skipped loses nothing that was made or changed while it waited", async () => {
    const poll = await aPoll(database.place(), 600);
    await poll.asked(600);
    poll.api.rows[6].version++;
    poll.api.rows.push({ id: 601, version: 1 });
    await poll.answer("skip");
    expect((await poll.eventsAfterReads()).sort()).toEqual(["created 601", "updated 7"]);
  });

  test("takes one answer, from someone who may operate, and tells a contrary one who gave it", async () => {
    const poll = await aPoll(database.place(), 150);
    await poll.asked(150);
    const { service, answer } = poll;
    const { token } = (await service.api("/tokens", { name: "viewer", scopes: ["read"] })).body;
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const asViewer = { method: "POST", headers, body: '{"reason":"Why not"}' };
    expect((await fetch(`${service.url}/api/v1/sources/in/skip`, asViewer)).status).toBe(403);
    expect(await answer("deliver", { since: "2020-01-01T00:00:00.000Z" })).toMatchObject({ status: 409 });

    const [first, second] = (await Promise.all([answer("skip"), answer("deliver")])).sort(
      (a, b) => a.status - b.status,
    );
    const { choice, actor } = first.body.answer;
    expect(second).toMatchObject({ status: 409, text: expect.stringContaining(`${actor} answered`) });
    expect(await answer(choice)).toMatchObject({ status: 200 });
    expect((await service.list("/audit")).filter(({ action }) => action.endsWith("listing"))).toMatchObject([
      { action: `${choice}-listing`, actor, reason: "Decided", selection: { source: "in", items: "150" } },
    ]);
  });

  test.each([
    ["beginning", 151],
    ["now", 1],
  ])("is answered by writing start: %s", async (start, events) => {
    const poll = await aPoll(database.place(), 150);
    await poll.asked(150);
    poll.api.rows.push({ id: 151, version: 1 });
    await poll.restart({ start });
    expect(await poll.eventsAfterReads()).toHaveLength(events);
    expect(await poll.questions()).toEqual([]);
  });

  test("is asked about again if a new query finds more than 100 unknown items, and not for a few", async () => {
    const poll = await aPoll(database.place(), 90);
    await poll.inTime(poll.events).toHaveLength(90);
    await poll.service.stop();
    poll.api.rows = rowsOf(120);
    await poll.restart({ url: `${poll.api.url}/rows?key=new` });
    await poll.inTime(poll.events).toHaveLength(120);

    await poll.service.stop();
    poll.api.rows = rowsOf(250);
    await poll.restart({ url: `${poll.api.url}/rows?status=all` });
    await poll.asked(130);
    expect(await poll.events()).toHaveLength(120);
  });

  test("is no longer asked about once a new query finds few", async () => {
    const poll = await aPoll(database.place(), 150);
    await poll.asked(150);
    poll.api.rows = rowsOf(20);
    await poll.restart({ url: `${poll.api.url}/rows?status=open` });
    await poll.inTime(poll.events).toHaveLength(20);
    expect([await poll.questions(), (await poll.answer("skip")).status]).toEqual([[], 404]);
  });
});

test.skipIf(!hasPostgres)("any node shows the question, and takes its answer", async () => {
  const poll = await aPoll({ databaseUrl: newSchemaUrl() }, 150);
  await poll.asked(150);
  poll.service = await poll.run();
  await poll.asked(150);
  await poll.answer("deliver");
  await poll.inTime(poll.events).toHaveLength(150);
});

test("a first listing that breaks off delivers nothing, since its size is not known", async () => {
  const api = await startApi(rowsOf(150), 40);
  const [poller, list] = [pollerOf(api), api.list];
  api.list = (call) => (call.url.includes("skip=80") ? 400 : list(call));
  await expect(poller.read()).rejects.toThrow("400");
  expect(poller.events).toEqual([]);
});

test("a source that has run on format 1 of the store does not ask", async () => {
  const api = await startApi([]);
  const { read, notes } = pollerOf(api);
  await read();
  expect(notes.delete("first-listing/first-listing")).toBe(true);
  api.rows = rowsOf(150);
  expect(await read()).toHaveLength(150);
});

test("the command answers, and refuses a contrary answer", async () => {
  const poll = await aPoll({}, 150);
  await poll.asked(150);
  const env = { ONCEFLOW_URL: poll.service.url, ONCEFLOW_TOKEN: ADMIN_TOKEN };
  const answer = (choice) => onceflow(["sources", choice, "in", "--reason", "History"], { env });
  expect(await answer("skip")).toMatchObject({ code: 0, stdout: expect.stringMatching(/150\n.*skip/) });
  expect(await answer("deliver")).toMatchObject({ code: 1, stderr: expect.stringContaining('answered "skip"') });
});
