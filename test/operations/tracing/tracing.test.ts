import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { MAX_WAITING_SPANS } from "../../../src/operations/tracing/exporter.ts";
import { readTraceparent } from "../../../src/operations/tracing/spans.ts";
import { PACKAGES, startTracing, tracingSettings } from "../../../src/operations/tracing/tracing.ts";
import { runScene } from "../../e2e/flow-calls/fixture.ts";
import { startCollector } from "../../stand-ins/otlp-collector.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { spawnService } from "../../support/process.ts";
import { oneRoute } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";

const TRACE = "1234567890abcdef1234567890abcdef";
const PARENT = "fedcba0987654321";
const traceparent = `00-${TRACE}-${PARENT}-01`;

describe.each(databases)("on $name", (database) => {
  test("one trace leads from the sender to each call, across a restart", async () => {
    const [sink, collector] = [await startSink(() => 423), await startCollector()];
    const tracing = { url: collector.url, headers: { "x-api-key": "key" } };
    const first = await runScene({ ...oneRoute(sink, { retry: { delay: "1m" } }), tracing }, database.place());
    await first.send("in", { eventId: "a" }, { traceparent });
    await expect.poll(first.job).toMatchObject({ history: [{ status: 423 }] });
    sink.answer = () => ({ status: 200, headers: { "x-ms-workflow-run-id": "run-2" } });
    const second = await first.restart();
    second.clock.advance(60_000);
    await second.inTime(() => collector.spans()).toHaveLength(3);

    const [accept, failed, done] = collector.spans();
    const delivery = { name: "deliver out", traceId: TRACE, parentSpanId: accept.spanId };
    expect(accept).toMatchObject({ name: "accept in", traceId: TRACE, parentSpanId: PARENT });
    expect(accept.startTimeUnixNano).toBe(`${Date.UTC(2026, 0, 1)}000000`);
    expect(accept.attributes).toMatchObject({ "service.name": "onceflow", "onceflow.event.id": "a" });
    expect(failed).toMatchObject({ ...delivery, status: { code: 2 }, attributes: { "error.type": "transient" } });
    expect(done).toMatchObject({ ...delivery, attributes: { "onceflow.attempt": 2, "onceflow.run.id": "run-2" } });
    expect(sink.calls.map(({ headers }) => headers.traceparent)).toEqual(
      [failed, done].map(({ spanId }) => `00-${TRACE}-${spanId}-01`),
    );
    expect(collector.calls[0]).toMatchObject({ url: "/v1/traces", headers: { "x-api-key": "key" } });
  });
});

test("a sender's decision on sampling comes before the configured share", async () => {
  const [sink, collector] = [await startSink(), await startCollector()];
  const service = await runScene({
    ...oneRoute(sink, {}, { repeats: true }),
    tracing: { url: collector.url, sample: 0 },
  });
  for (const headers of [{ traceparent }, { traceparent: `00-${TRACE}-${PARENT}-00` }, { traceparent: "nonsense" }]) {
    await service.send("in", {}, headers);
    await service.idle();
  }
  await service.stop();

  expect(sink.calls.map(({ headers }) => headers.traceparent.slice(-2))).toEqual(["01", "00", "00"]);
  expect(collector.spans().map(({ name }) => name)).toEqual(["accept in", "deliver out"]);
});

test("the attempts at an event that was stored before tracing began share a trace", async () => {
  const [sink, collector] = [await startSink(() => 423), await startCollector()];
  const configuration = oneRoute(sink, { delay: "1m", retry: { attempts: 2, delay: "1s" } });
  const before = await runScene(configuration);
  await before.send("in", {});
  await before.stop();
  const { clock, folder } = before;
  clock.advance(60_000);
  const after = await runScene({ ...configuration, tracing: { url: collector.url } }, { clock, folder });

  await after.inTime(() => collector.spans()).toHaveLength(2);
  expect(new Set(collector.spans().map(({ traceId }) => traceId)).size).toBe(1);
});

test("a collector that never answers holds up no event and no stop, and is shown until it is back", async () => {
  const [sink, collector] = [await startSink(), await startCollector(() => undefined)];
  const service = await runScene({ ...oneRoute(sink, {}, { repeats: true }), tracing: { url: collector.url } });
  const concerns = async () => (await service.api("/overview")).body.concerns.filter(({ needsAction }) => !needsAction);
  await service.send("in", {});
  await service.inTime(() => collector.calls).toHaveLength(1);

  // The clock stands still, so the export cannot have timed out.
  await service.send("in", {});
  await expect.poll(service.route).toMatchObject({ jobs: { completed: 2 } });
  await service.inTime(concerns).toMatchObject([{ kind: "signal", text: expect.stringContaining(collector.url) }]);
  collector.answer = () => 200;
  await service.inTime(concerns).toEqual([]);
  expect(new Set(collector.spans().map(({ spanId }) => spanId)).size).toBe(4);

  collector.answer = () => undefined;
  await service.send("in", {});
  await service.stop();
  expect(service.logs.at(-1).msg).toBe("stopped");
  expect(service.logs.findLast(({ msg }) => msg === "traces not sent").detail).toContain("stopping");
});

test.each([
  { status: 503, count: MAX_WAITING_SPANS + 7, lost: 7 },
  { status: 401, count: 3, lost: 3 },
])("spans that are lost to a collector's $status are counted", async ({ status, count, lost }) => {
  const collector = await startCollector(() => status);
  const clock = new VirtualClock();
  const tracing = await startTracing(tracingSettings.parse({ url: collector.url }), { clock, log: { warn() {} } });
  const events = Array.from({ length: count }, () => ({ headers: {} }));
  await tracing.accepting("in", events, async () => []);
  clock.advance(1_000);

  await expect.poll(() => tracing.concerns()[0]?.text).toContain(`it answered ${status}. Spans lost so far: ${lost}.`);
  await tracing.stop();
});

test.each([
  `ff-${TRACE}-${PARENT}-01`,
  `00-${"0".repeat(32)}-${PARENT}-01`,
  `00-${TRACE.toUpperCase()}-${PARENT}-01`,
  `${traceparent}-more`,
  `${traceparent}, ${traceparent}`,
])("the traceparent %s counts as none", (header) => {
  expect(readTraceparent(header)).toBeUndefined();
});

test("without the packages the service runs, and tracing says what to install", async () => {
  const hider = join(temporaryFolder(), "hide.mjs");
  const hooks = `export const resolve = (name, at, next) => next(name.replace("@opentelemetry/", "@absent/"), at);`;
  const hooksUrl = JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks)}`);
  writeFileSync(hider, `import { register } from "node:module"; register(${hooksUrl});`);
  const env = { NODE_OPTIONS: `--import=${pathToFileURL(hider)}` };
  const sink = await startSink();

  const service = await spawnService(oneRoute(sink), { env });
  expect(await service.send("in", {})).toMatchObject({ status: 202 });
  await expect(spawnService({ ...oneRoute(sink), tracing: { url: sink.url } }, { env })).rejects.toThrow(
    `npm install ${PACKAGES.join(" ")}`,
  );
});

test("the packages to install are the optional peers, at the versions that are tested", () => {
  const { peerDependencies, devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const peers = Object.keys(peerDependencies).filter((name) => name.startsWith("@opentelemetry/"));
  expect(PACKAGES).toEqual(peers.map((name) => `${name}@${devDependencies[name]}`));
});
