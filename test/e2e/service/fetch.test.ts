import { expect, onTestFinished, test } from "vitest";
import { Payload } from "../../../src/core/payload.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { LEASE_MS } from "../../../src/engine/worker/attempts.ts";
import { createFetcher, fetchSettings } from "../../../src/integrations/http/fetch.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

const JSON_TYPE = { "content-type": "application/json" };
const HTML_TYPE = { "content-type": "text/html" };
const RECORD = { status: 200, headers: JSON_TYPE, body: '{ "no": 9007199254740993 }' };

/** Sends one notice. The API gives the answers in turn, and then the last one again. */
async function notify(answers, { fetch, route, notice = { id: "a/7" }, answer, ...options } = {}) {
  const api = await startSink((call, response) => {
    const next = answers[api.calls.length - 1] ?? answers.at(-1);
    return typeof next === "function" ? next(call, response) : next;
  });
  const sink = await startSink(answer);
  const configuration = oneRoute(sink, {
    fetch: { url: `${api.url}/orders/@{triggerBody()?['id']}`, ...fetch },
    retry: { attempts: 2, delay: "1ms" },
    target: { headers: { "x-no": "@{triggerBody()?['no']}" } },
    ...route,
  });
  const service = await runService(configuration, options);
  await service.send("in", notice);
  const job = async () => (await service.jobs())[0];
  return { api, sink, service, job };
}

test("the target gets the record's bytes as they are at each attempt", async () => {
  const later = { ...RECORD, body: '{"no":2}' };
  const answer = ({ text }) => (text === later.body ? 200 : 503);
  const { api, sink, service } = await notify([RECORD, later], { answer });
  await service.idle();
  expect(api.calls[0]).toMatchObject({ method: "GET", url: "/orders/a%2F7" });
  expect(sink.calls).toMatchObject([
    { text: RECORD.body, headers: { ...JSON_TYPE, "x-no": "9007199254740993" } },
    { text: later.body },
  ]);
});

test.each([
  [undefined, { state: "completed", result: "succeeded", attempts: 2 }, "is not there yet", 1],
  ["gone", { state: "completed", result: "gone", attempts: 1 }, "nothing was delivered", 0],
  ["failed", { state: "dead-lettered", reason: "rejected", attempts: 1 }, "counts as failed", 0],
])("a 404 that means %s shows in the trace", async (notFound, ending, words, calls) => {
  const { sink, service, job } = await notify([404, RECORD], { fetch: { notFound } });
  await service.idle();
  expect(await job()).toMatchObject(ending);
  expect((await service.api("/events/1/trace")).text).toContain(words);
  expect(sink.calls).toHaveLength(calls);
});

test.each([
  ["a 504", 504, "transient"],
  ["a 202", 202, "transient"],
  ["a sign-in page", { status: 200, headers: HTML_TYPE, body: "<html>" }, "transient"],
  ["a proxy's 404", { status: 404, headers: HTML_TYPE, body: "<html>" }, "transient"],
  ["broken JSON", { ...RECORD, body: "{" }, "transient"],
  ["a 403", 403, "permanent"],
  ["a redirect", { status: 302, headers: { location: "/login" } }, "permanent"],
  ["a record that is too large", { ...RECORD, body: JSON.stringify("x".repeat(2_000)) }, "permanent"],
])("%s is no record", async (_, answer, kind) => {
  const { url } = await startSink(() => answer);
  const fetcher = createFetcher(fetchSettings.parse({ url, notFound: "gone", maxSize: "1KB" }), new VirtualClock());
  onTestFinished(fetcher.close);
  const delivery = {
    trigger: { payload: new Payload(Buffer.alloc(0), null) },
    idempotencyKey: "key",
    correlationId: "id",
    timeoutMs: 1_000,
  };
  expect(await fetcher.read(delivery)).toMatchObject({ kind });
});

test("a fetch whose connection is reset calls no target, and is never in doubt", async () => {
  const { sink, job } = await notify([(_, response) => void response.destroy()]);
  await expect.poll(job).toMatchObject({ state: "dead-lettered", reason: "attempts-exhausted" });
  expect(sink.calls).toEqual([]);
});

test("a notice with no id is parked, and does not fetch the whole list", async () => {
  const { api, job } = await notify([RECORD], { notice: {} });
  await expect.poll(job).toMatchObject({ reason: "invalid" });
  expect(api.calls).toEqual([]);
});

test("a fetch that is refused does not pause the target", async () => {
  const { job } = await notify([401], { route: { retry: { attempts: 5, delay: "1ms" } } });
  await expect.poll(job).toMatchObject({ reason: "attempts-exhausted", attempts: 5 });
});

test("a slow fetch keeps its lease, and its time counts toward the timeout", async () => {
  const clock = new VirtualClock();
  let release;
  const held = () => new Promise((resolve) => (release = resolve));
  const { api, sink, service, job } = await notify([held], { clock, route: { timeout: "10s" }, answer: () => {} });
  await expect.poll(() => api.calls).toHaveLength(1);
  for (let step = 0; step < 3; step++) {
    clock.advance(LEASE_MS / 4);
    // A commit that follows the renewal shows that it was stored.
    await service.send("in", {});
  }
  release(RECORD);
  await expect.poll(() => sink.calls).toHaveLength(1);
  clock.advance(10_000 - clock.elapsed());
  await expect.poll(job).toMatchObject({ detail: expect.stringContaining("the timeout of 6250ms") });
});

test("a fetch that outlasts the certainty of its lease starts no call, and spends no attempt", async () => {
  const clock = new VirtualClock();
  const stalling = () => {
    clock.advance(LEASE_MS);
    return RECORD;
  };
  const { sink, job } = await notify([stalling], { clock, route: { retry: { attempts: 1 } } });
  await expect.poll(job).toMatchObject({ state: "queued", attempts: 0, detail: expect.stringContaining("its lease") });
  expect(sink.calls).toEqual([]);
});

test.each([
  ["A pulled job", { type: "api" }, { target: { type: "pull" } }],
  ["gives files", { type: "folder", path: "./inbox" }, {}],
  ["only reads", { type: "api" }, {}, { method: "DELETE" }],
])("a fetch that cannot work is refused: %s", async (message, source, route, fetch = {}) => {
  const { url } = await startSink();
  const out = { source: "in", fetch: { url, ...fetch }, target: { type: "http", url }, ...route };
  await expect(runService({ sources: { in: source }, routes: { out } })).rejects.toThrow(message);
});
