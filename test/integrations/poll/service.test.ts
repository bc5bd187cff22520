import { expect, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { RateLimiters } from "../../../src/core/rate-limiter.ts";
import { poll } from "../../../src/integrations/poll/index.ts";
import { startEntra } from "../../stand-ins/entra.ts";
import { json, KEYS, queryOf, rowsOf, startApi, testSignal, WATERMARK } from "../../stand-ins/polled-api.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { runService } from "../../support/service.ts";

const configurationOf = (api, sink, keys) => ({
  sources: { in: { ...KEYS, url: api.url, every: "20ms", ...keys } },
  routes: { out: { source: "in", target: { type: "http", url: sink.url } } },
});

async function threeReads(api) {
  const count = api.calls.length;
  await expect.poll(() => api.calls.length).toBeGreaterThan(count + 3);
}

test.each([
  ["beginning", 110],
  ["now", 0],
])("with start %s, 110 rows polled again and again across a restart make %i events", async (start, count) => {
  const [api, sink] = [await startApi(rowsOf(110)), await startSink()];
  const configuration = configurationOf(api, sink, { start });
  const first = await runService(configuration);
  await threeReads(api);
  await first.idle();
  await first.stop();
  expect(sink.calls).toHaveLength(count);

  api.rows[6].version++;
  const second = await runService(configuration, { folder: first.folder });
  await threeReads(api);
  await second.idle();
  expect(sink.calls.slice(count).map(({ text }) => text)).toEqual(['{"id":7,"version":2}']);
});

test("events have their type, subject and version, also for a delete, and an item without a subject is one dead letter", async () => {
  const [api, sink] = [await startApi([]), await startSink()];
  api.answer = () => ({ status: 200, body: '{"value":[{"no":9007199254740993,"version":1},{"name":"x"}]}' });
  const service = await runService(configurationOf(api, sink, { subject: "@triggerBody()['no']", deletes: true }));
  await threeReads(api);
  api.answer = api.list;
  await threeReads(api);
  await service.idle();

  expect(await service.list("/events")).toMatchObject([
    { type: "created", subject: "9007199254740993", version: "1" },
    { subject: null },
    { type: "deleted", subject: "9007199254740993", version: null },
  ]);
  expect(await service.jobs({ state: "dead-lettered" })).toMatchObject([{ reason: "invalid" }]);
  expect(sink.calls.map(({ text }) => text)).toEqual([
    '{"no":9007199254740993,"version":1}',
    '{"id":"9007199254740993","deleted":true}',
  ]);
});

test("an expired secret degrades the source until it is fixed, and loses nothing", async () => {
  const [api, sink, entra] = [await startApi(rowsOf(2)), await startSink(), await startEntra(systemClock)];
  api.answer = (call) => (entra.admits(call.headers.authorization?.slice(7), "api://rows") ? api.list(call) : 401);
  entra.secret = "another";
  const service = await runService(configurationOf(api, sink, { auth: { ...entra.auth, audience: "api://rows" } }));
  const concerns = async () => JSON.stringify((await service.api("/overview")).body.concerns);
  await expect.poll(concerns).toContain("Entra ID gave no token");

  entra.secret = entra.auth.secret;
  await expect.poll(() => sink.calls).toHaveLength(2);
  await expect.poll(concerns).not.toContain("Entra ID");
  expect(JSON.stringify(service.logs)).not.toContain(entra.secret);
});

test("a list that has not changed is not sent again, nor taken for empty", async () => {
  const [api, sink] = [await startApi([]), await startSink()];
  api.answer = ({ headers }) =>
    headers["if-none-match"] === '"1"' ? 304 : json({ value: rowsOf(1) }, { etag: '"1"' });
  const service = await runService(configurationOf(api, sink, { paging: { type: "none" }, deletes: true }));
  await threeReads(api);
  expect(api.calls.filter(({ headers }) => !headers["if-none-match"])).toHaveLength(1);
  expect(await service.list("/events")).toHaveLength(1);
  expect(service.logs.filter(({ msg }) => msg === "source degraded")).toEqual([]);
});

test("sources on one origin share their budget of calls", async () => {
  const [api, sink] = [await startApi(rowsOf(1)), await startSink()];
  const configuration = configurationOf(api, sink, { every: "1ms", calls: { limit: 4, per: "1h" } });
  configuration.sources.other = { ...KEYS, url: `${api.url}/other`, every: "1ms" };
  const service = await runService(configuration);
  await expect.poll(() => api.calls.length).toBeGreaterThanOrEqual(4);
  await service.idle();
  await service.stop();
  expect(api.calls).toHaveLength(4);
});

test.each([
  [{ subject: "@item()?['id']" }, "triggerBody()"],
  [{ items: "@body('HTTP')?['value']" }, "triggerBody()"],
  [{ subject: undefined }, "subject"],
  [{ url: "https://example.com/?since=@{utcNow()}" }, "takes no expressions"],
  [{ headers: { Host: "other" } }, "frames the request"],
])("the setting %o is refused at the start", async (keys, message) => {
  const server = await startSink();
  await expect(runService(configurationOf(server, server, keys))).rejects.toThrow(message);
});

function probe(api, keys) {
  const settings = poll.sources.poll.settings.parse({ ...KEYS, url: api.url, ...keys });
  return poll.sources.poll
    .create(settings, { clock: systemClock, rateLimiters: new RateLimiters(systemClock) })
    .probe(testSignal());
}

test.each([
  [{}, "ok", "has a subject"],
  [{ items: "@triggerBody()?['data']" }, "failed", "The items setting"],
  [{ subject: "@triggerBody()?['key']" }, "failed", "The subject setting"],
  [{ version: "@triggerBody()?['etag']" }, "warning", "no version"],
  [{ headers: { "x-key": "a\nb" } }, "failed", "headers.x-key"],
  [{ watermark: WATERMARK }, "ok", "watermark"],
  [{ watermark: { ...WATERMARK, parameter: "wrong" } }, "failed", "answered 400"],
])("the probe of %o is %s", async (keys, status, text) => {
  const api = await startApi([{ id: 1, version: 1, modified: "2020-01-01T00:00:00Z" }]);
  api.answer = (call) => (queryOf(call).wrong ? 400 : api.list(call));
  expect((await probe(api, keys)).at(-1)).toEqual({ status, text: expect.stringContaining(text) });
});

test("a query is posted with its headers", async () => {
  const api = await startApi([]);
  await probe(api, { body: { status: "open" }, headers: { Authorization: "Basic @{base64('a:b')}" } });
  expect(api.calls).toMatchObject([
    { method: "POST", text: '{"status":"open"}', headers: { authorization: "Basic YTpi" } },
  ]);
});
