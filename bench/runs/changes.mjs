import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { serveForRun } from "../stand-ins.mjs";
import { usageOf } from "../systems/usage.mjs";
import { withScenario } from "./scenario.mjs";

const PAGE_SIZE = 1_000;
const EVERY_MS = 1_000;
const IDLE_CALLS = 10;
const FILLING = "x".repeat(550);

/** A list is read and delivered. Then nothing changes, and the source goes on asking. */
export function runPoll(store, count) {
  return withScenario({ store, count, setUp: ({ onFault }) => setUp(count, onFault) }, async ({ start, server }) => {
    const delivered = once(server, "delivered");
    const service = await start();
    const startedAt = performance.now();
    await delivered;
    const itemsPerSecond = (count * 1_000) / (performance.now() - startedAt);
    await service.drained();
    await once(server, "narrow read");

    const [before, idleFrom, callsBefore] = [usageOf(service.pid), performance.now(), server.reads];
    for (let call = 0; call < IDLE_CALLS; call++) await once(server, "narrow read");
    const [{ cpuMs, peakMb }, idleMs] = [usageOf(service.pid), performance.now() - idleFrom];
    const callsPerPeriod = ((server.reads - callsBefore) * EVERY_MS) / idleMs;
    await service.stop();
    return { itemsPerSecond, peakMb, callsPerPeriod, idleCpuPercent: (100 * (cpuMs - before.cpuMs)) / idleMs };
  });
}

async function setUp(count, onFault) {
  const server = createListAndSink(count).on("error", onFault);
  const url = await serveForRun(server);
  return { server, configuration: configurationFor(url) };
}

/** A GET lists the items above `after`, and a POST delivers one. A repeat fails the run. */
function createListAndSink(count) {
  const awaited = new Set(Array.from({ length: count }, (_, index) => index + 1));
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      const { id, text } = await json(request);
      if (!awaited.delete(id) || text !== FILLING)
        server.emit("error", new Error("An item arrived twice, or altered."));
      if (awaited.size === 0) server.emit("delivered");
      return response.end();
    }
    const query = new URL(request.url, "http://list").searchParams;
    const after = Number(query.get("next") ?? query.get("after") ?? 0);
    const ids = Array.from({ length: Math.min(PAGE_SIZE, count - after) }, (_, index) => after + index + 1);
    const value = ids.map((id) => ({ id, version: 1, text: FILLING }));
    server.reads++;
    if (query.has("after")) server.emit("narrow read");
    response.end(JSON.stringify({ value, "@odata.nextLink": ids.at(-1) < count ? `?next=${ids.at(-1)}` : null }));
  });
  return Object.assign(server, { reads: 0 });
}

function configurationFor(url) {
  const [items, subject, version] = ["value", "id", "version"].map((name) => `@triggerBody()['${name}']`);
  const watermark = { value: subject, parameter: "after", overlap: 10 };
  return {
    sources: {
      list: { type: "poll", url, start: "beginning", every: `${EVERY_MS}ms`, items, subject, version, watermark },
    },
    routes: { erp: { source: "list", concurrency: 64, target: { type: "http", url } } },
  };
}
