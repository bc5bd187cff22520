import { describe, expect, test } from "vitest";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { oneRoute, runService, writeConfiguration } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";
import { PUBLIC_URL, runScene } from "./fixture.ts";

const PRICE = '{"price": 1.0, "id": 3544790567247868102}';
const priced = { status: 201, headers: { "content-type": "application/json" }, body: PRICE };
const waitingFor = (sink, route) => oneRoute(sink, route, { reply: { route: "out", within: "20s" } });

/** A target that answers when the test says so. */
async function slowSink() {
  let answer;
  const answered = new Promise((resolve) => {
    answer = resolve;
  });
  return Object.assign(await startSink(() => answered), { finish: answer });
}

describe.each(databases)("a sender that waits, on $name", (database) => {
  const run = (sink, route) => runScene({ publicUrl: PUBLIC_URL, ...waitingFor(sink, route) }, database.place());

  test("is told that it is a duplicate when its key has outlived the first job's history", async () => {
    const sink = await startSink(() => priced);
    const configuration = waitingFor(sink, { key: "@triggerBody()?['quote']", keepKeys: "365d" });
    const { send, clock, jobs } = await runScene(configuration, database.place());
    await send("in", { quote: 7 });
    clock.jump(91 * 86_400_000);
    clock.advance(60_000);
    await expect.poll(() => jobs()).toEqual([]);

    expect(await send("in", { quote: 7 })).toMatchObject({ status: 200, body: { state: "duplicate" } });
    expect(sink.calls).toHaveLength(1);
  });

  test("gets the target's bytes, as do repeats of its id or key, during the call and after a restart", async () => {
    const sink = await slowSink();
    const scene = await run(sink, { key: "@triggerBody()?['quote']" });
    const ask = (service, eventId) => service.send("in", { eventId, quote: 7 });
    const waiting = ["a", "a", "b"].map((eventId) => ask(scene, eventId));
    await expect.poll(() => scene.list("/events")).toHaveLength(3);
    sink.finish(priced);
    await scene.inTime(scene.job).toMatchObject({ state: "completed" });
    scene.clock.advance(500);
    const answers = [...(await Promise.all(waiting)), await ask(await scene.restart(), "b")];

    const headers = { "content-type": "application/json", "x-onceflow-state": "completed" };
    expect(answers).toMatchObject(Array(4).fill({ status: 201, text: PRICE, headers }));
    expect(sink.calls).toHaveLength(1);
  });

  test("gets 202 past the limit, and the reply from the status URL", async () => {
    const sink = await slowSink();
    const { send, call, clock, idle } = await run(sink, { timeout: "10m" });
    let answer;
    void send("in", {}).then((reply) => {
      answer = reply;
    });
    await expect.poll(() => sink.calls).toHaveLength(1);
    await expect
      .poll(() => clock.advance(1_000) ?? answer)
      .toMatchObject({ status: 202, body: { state: "processing" } });
    const path = answer.headers.location.replace(PUBLIC_URL, "");
    expect(await call("GET", path)).toMatchObject({ status: 202, headers: { location: PUBLIC_URL + path } });

    sink.finish(priced);
    await idle();
    expect(await call("GET", path)).toMatchObject({ status: 201, text: PRICE });
    expect((await call("GET", `${path}x`)).status).toBe(404);
  });

  test("gets a refusal as it is, and the new answer once the job is reprocessed", async () => {
    const sink = await startSink(() => ({ status: 422, body: "No such product" }));
    const { send, api, idle } = await run(sink);
    const refused = { status: 422, text: "No such product", headers: { "x-onceflow-state": "dead-lettered" } };
    expect(await send("in", { eventId: "a" })).toMatchObject(refused);

    sink.answer = () => priced;
    await api("/dead-letters/reprocess", { filter: {}, reason: "Added" });
    await idle();
    expect(await send("in", { eventId: "a" })).toMatchObject({ status: 201, text: PRICE });
  });
});

test.each([
  ["a bare 202", 202, 200, { state: "completed", result: "accepted" }],
  ["a reply past the limit", { status: 200, body: Buffer.alloc(2 ** 20 + 1) }, 200, { result: "succeeded" }],
  ["an unknown outcome", 504, 502, { state: "dead-lettered", reason: "outcome-unknown" }],
  ["a redirect", { status: 302, headers: { location: "/elsewhere" } }, 502, { reason: "rejected" }],
])("%s is reported, and not handed on", async (_case, reply, status, body) => {
  const { send } = await runScene(waitingFor(await startSink(() => reply)));
  expect(await send("in", {})).toMatchObject({ status, body });
});

test("a reply that repeats the call's credential is not handed on; one that repeats its path is", async () => {
  const sink = await startSink(({ url, text }) => ({ status: 200, body: text === '"all"' ? url : url.split("?")[0] }));
  const target = { type: "http", url: `${sink.url}/workflows/quote?sig=0123456789abcdef` };
  const { send } = await runScene(waitingFor(sink, { target }));

  expect(await send("in", '"all"')).toMatchObject({ status: 200, body: { state: "completed" } });
  expect((await send("in", '"path"')).text).toBe("/workflows/quote");
});

test("senders that wait hold none of their source's memory", async () => {
  const sink = await slowSink();
  const source = { reply: { route: "out" }, maxSize: "16MB" };
  const { send, list } = await runScene(oneRoute(sink, { concurrency: 1 }, source));
  const waiting = [];
  for (let sent = 1; sent <= 5; sent++) {
    waiting.push(send("in", Buffer.alloc(12 * 2 ** 20, String(sent)), { "content-type": "text/plain" }));
    await expect.poll(() => list("/events")).toHaveLength(sent);
  }
  sink.finish(priced);
  expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual(Array(5).fill(201));
});

test("a reply up to the limit comes whole, also after a retry", async () => {
  const sink = await startSink(() => (sink.calls.length === 1 ? 503 : { status: 200, body: "x".repeat(2 ** 20) }));
  const { send } = await runService(waitingFor(sink, { retry: { delay: "1ms" } }));
  expect((await send("in", {})).text).toHaveLength(2 ** 20);
});

test("a filtered event is answered at once, and a batch is refused", async () => {
  const { send, list } = await runScene(waitingFor(await startSink(), { when: "@false" }));
  expect(await send("in", {})).toMatchObject({ status: 200, body: { state: "filtered" } });

  const batch = [{ specversion: "1.0", id: "1", source: "s", type: "t" }];
  const refusal = await send("in", batch, { "content-type": "application/cloudevents-batch+json" });
  expect(refusal.body).toMatchObject({ status: 422, code: "batch-not-supported" });
  expect(await list("/events")).toHaveLength(1);
});

test("a stop gives waiting senders their status URL", async () => {
  const sink = await slowSink();
  const { send, stop } = await runService(waitingFor(sink), { graceMs: 30_000 });
  const waiting = send("in", {});
  await expect.poll(() => sink.calls).toHaveLength(1);
  const stopped = stop();

  expect(await waiting).toMatchObject({ status: 202, headers: { location: expect.stringMatching(/^\/replies\//) } });
  sink.finish(200);
  await stopped;
});

test.runIf(hasPostgres)("a sender gets the reply to a call that another node made", async () => {
  const sink = await slowSink();
  const place = { databaseUrl: newSchemaUrl() };
  const first = await runService(waitingFor(sink), place);
  const asked = first.send("in", { eventId: "a" });
  await expect.poll(() => sink.calls).toHaveLength(1);
  const second = await runService(waitingFor(sink), place);
  const repeated = second.send("in", { eventId: "a" });
  await expect.poll(() => second.list("/events")).toHaveLength(2);
  sink.finish(priced);

  expect(await Promise.all([asked, repeated])).toMatchObject([{ text: PRICE }, { text: PRICE }]);
});

test("a reply from a route that the source does not feed is a mistake in the file", async () => {
  const file = writeConfiguration(
    temporaryFolder(),
    oneRoute({ url: "http://127.0.0.1/" }, {}, { reply: { route: "otu" } }),
  );
  await expect(loadConfiguration(file, {})).rejects.toThrow(
    /sources.in.reply.route: No route of this source.*these: out/s,
  );
});
