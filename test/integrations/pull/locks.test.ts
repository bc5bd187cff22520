import { describe, expect, test } from "vitest";
import { runScene } from "../../e2e/flow-calls/fixture.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { oneRoute } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";
import { runPulled, withConsumer } from "./consumer.ts";

describe.each(databases)("a pulled route, on $name", (database) => {
  async function queued(count, route = {}) {
    const service = await runPulled(route, database.place());
    for (let n = 1; n <= count; n++) await service.send("in", { eventId: `e${n}`, entityId: "row" });
    return service;
  }

  test("keeps a job until a consumer comes, and hands it over with every digit", async () => {
    const { send, api, job, clock } = await queued(0);
    await send("in", '{"eventId": "e1", "eventType": "scan", "n": 3544790567247868102}');
    expect(await job()).toMatchObject({ state: "queued", attempts: 0 });

    const { text, body } = await api("/pull/receive", { route: "out" });
    const lockedUntil = new Date(clock.now() + 5_000).toISOString();
    expect(body.items).toMatchObject([
      { jobId: 1, attempt: 1, source: "in", eventId: "e1", type: "scan", lockedUntil },
    ]);
    expect(text).toContain('"n":3544790567247868102');
    expect(await job()).toMatchObject({ state: "waiting", dueAt: lockedUntil });
  });

  test("takes a settlement twice, but not a different one", async () => {
    const { receive, tell, job, logs } = await queued(1);
    const [held] = await receive();
    const outcome = "Filed as 17";

    expect((await tell("complete", held, { outcome })).body).toEqual({ jobId: 1, state: "completed", repeated: false });
    expect((await tell("complete", held)).body).toMatchObject({ repeated: true });
    expect((await tell("abandon", held)).body).toMatchObject({ status: 409, code: "lock-used" });
    expect((await tell("extend", held)).status).toBe(409);
    expect(await job()).toMatchObject({ result: "succeeded", history: [{ outcome: "done", excerpt: outcome }] });
    expect(JSON.stringify(logs)).not.toMatch(new RegExp(`${held.lockToken}|${outcome}`));
  });

  test("offers an abandoned job again after its delay, until its attempts are used up", async () => {
    const { receive, tell, job, clock } = await queued(1, { retry: { attempts: 2 } });
    await tell("abandon", (await receive())[0], { delay: "1h" });
    expect(await receive()).toEqual([]);

    clock.advance(3_600_000);
    const [again] = await receive();
    expect(again).toMatchObject({ attempt: 2 });
    await tell("abandon", again);
    expect(await job()).toMatchObject({ state: "dead-lettered", reason: "attempts-exhausted" });
  });

  test("lets a consumer extend and settle its locks after the route has changed type", async () => {
    const place = database.place();
    const { send, receive, stop, clock, folder } = await runPulled({}, place);
    for (const eventId of ["e1", "e2"]) await send("in", { eventId });
    const [done, abandoned] = await receive({ limit: 2 });
    await stop();
    const sink = await startSink();
    const { tell, job, inTime } = withConsumer(await runScene(oneRoute(sink), { ...place, clock, folder }));

    expect((await tell("extend", done)).status).toBe(200);
    expect((await tell("complete", done)).body).toMatchObject({ state: "completed" });
    expect((await tell("abandon", abandoned)).body).toMatchObject({ state: "queued" });
    await inTime(() => job(2)).toMatchObject({ state: "completed", attempts: 2 });
    expect(sink.calls).toHaveLength(1);
  });

  test("dead-letters a job on the consumer's word", async () => {
    const { receive, tell, job } = await queued(1);
    await tell("dead-letter", (await receive())[0], { reason: "Not a PDF" });
    expect(await job()).toMatchObject({ reason: "rejected", history: [{ excerpt: "Not a PDF" }] });
  });

  test("leaves a job whose lock has run out in doubt, until its consumer settles it after all", async () => {
    const { receive, tell, job, inTime } = await queued(2);
    const [done, givenBack] = await receive({ limit: 2 });
    for (const id of [1, 2]) await inTime(() => job(id)).toMatchObject({ reason: "outcome-unknown" });
    expect(await receive()).toEqual([]);
    expect((await tell("extend", done)).body).toMatchObject({ status: 410, code: "lock-expired" });

    expect((await tell("complete", done)).body).toMatchObject({ state: "completed", repeated: false });
    await tell("abandon", givenBack);
    expect(await job(2)).toMatchObject({ state: "dead-lettered", reason: "attempts-exhausted" });
  });

  test("asks the lookup about a job whose lock has run out", async () => {
    const lookup = await startSink(() => 200);
    const { receive, job, inTime } = await queued(1, { lookup: { url: lookup.url } });
    await receive();
    await inTime(job).toMatchObject({ state: "completed", attempts: 1 });
  });

  test("if idempotent, offers the late part of a batch again, and then refuses its first consumer", async () => {
    const { receive, tell, jobs, clock, inTime } = await queued(20, { target: { idempotent: true } });
    const batch = await receive({ limit: 20 });
    for (const held of batch.slice(0, 4)) {
      clock.advance(1_000);
      expect((await tell("complete", held)).status).toBe(200);
    }

    await inTime(() => jobs({ state: "queued" })).toHaveLength(16);
    clock.advance(1_000);
    const second = await receive({ limit: 20 });
    expect(second.map(({ jobId }) => jobId)).toEqual(batch.slice(4).map(({ jobId }) => jobId));
    expect((await tell("complete", batch[10])).body).toMatchObject({ status: 410, code: "lock-expired" });
    expect((await tell("complete", second[6])).status).toBe(200);
  });

  test("extends a lock, but never shortens it or takes it past the deadline", async () => {
    const { receive, tell, clock } = await queued(1, { deadline: "1m" });
    const start = clock.now();
    const [held] = await receive();
    const extend = async (lock) => Date.parse((await tell("extend", held, { lock })).body.lockedUntil) - start;

    expect([await extend("1s"), await extend("30s"), await extend("1h")]).toEqual([5_000, 30_000, 60_000]);
    expect(await tell("extend", held, { lock: "2h" })).toMatchObject({
      status: 409,
      body: { code: "lock-at-deadline" },
    });
    clock.advance(59_000);
    expect(await receive()).toEqual([]);
    expect((await tell("complete", held)).status).toBe(200);
  });

  test("keeps its locks over a restart", async () => {
    const first = await queued(1, { target: { lock: "1h" } });
    const [held] = await first.receive();
    const { receive, tell, clock } = withConsumer(await first.restart());
    clock.advance(60_000);

    expect(await receive()).toEqual([]);
    expect((await tell("complete", held)).status).toBe(200);
  });

  test("obeys concurrency and order", async () => {
    expect(await (await queued(5, { concurrency: 3 })).receive({ limit: 5 })).toHaveLength(3);

    const { receive, tell } = await queued(2, { ordered: true });
    const batch = await receive({ limit: 2 });
    expect(batch).toMatchObject([{ eventId: "e1" }]);
    await tell("complete", batch[0]);
    expect(await receive({ limit: 2 })).toMatchObject([{ eventId: "e2" }]);
  });

  test("gives nothing while it is paused or its budget is used up", async () => {
    const { receive, tell, api, route, clock } = await queued(4, { budget: 2 });
    await api("/routes/out/pause", { reason: "Upgrade" });
    expect(await receive()).toEqual([]);
    await api("/routes/out/resume", { reason: "Done" });
    for (const held of await receive({ limit: 4 })) await tell("complete", held);
    expect(await receive()).toEqual([]);

    clock.advance(86_400_000);
    expect([...(await receive({ limit: 4 })), ...(await receive({ limit: 4 }))]).toHaveLength(2);
    expect((await route()).jobs).toEqual({ completed: 2, waiting: 2 });
  });
});

test("a lock token is no callback token, and a route that is called cannot be pulled", async () => {
  const { send, receive, tell, api, call, job } = await runPulled();
  await send("in", {});
  const [held] = await receive();

  expect((await call("POST", `/callbacks/${held.lockToken}`, { status: "succeeded" })).status).toBe(404);
  expect((await tell("complete", { lockToken: "forged" })).body).toMatchObject({ code: "lock-unknown" });
  expect((await api("/pull/receive", { route: "other" })).body.detail).toContain("Those that have it are: out.");
  expect((await api("/pull/receive", { route: "out", limit: 101 })).status).toBe(400);
  expect(await job()).toMatchObject({ state: "waiting" });
});

test.runIf(hasPostgres)("consumers that race over two nodes get each job once", async () => {
  const databaseUrl = newSchemaUrl();
  const nodes = [
    await runPulled({ concurrency: 100 }, { databaseUrl }),
    await runPulled({ concurrency: 100 }, { databaseUrl }),
  ];
  await Promise.all(Array.from({ length: 60 }, (_, n) => nodes[0].send("in", { n })));

  const held = (await Promise.all(Array.from({ length: 30 }, (_, n) => nodes[n % 2].receive({ limit: 3 })))).flat();
  expect(held.map(({ jobId }) => jobId).sort((a, b) => a - b)).toEqual(Array.from({ length: 60 }, (_, n) => n + 1));
  await Promise.all(held.map((job, n) => nodes[n % 2].tell("complete", job)));
  expect((await nodes[0].route()).jobs).toEqual({ completed: 60 });
});
