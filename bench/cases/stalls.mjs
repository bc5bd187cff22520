// Inputs that are within the limits, and that make much work. See runs/stall.mjs for what a case is.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROUTE, SOURCE } from "../configuration.mjs";
import { range } from "../load/plan.mjs";
import { until } from "../waiting.mjs";
import { HOOK, routeTo } from "./parts.mjs";

/** The service may refuse input that exceeds one of its budgets. */
const REFUSALS = [400, 413, 422];
const PATIENCE_MS = 240_000;
const MAX_IN_A_BATCH = 5_000;
const ROUTES = 100;
const BATCHES = { ...HOOK, splitOn: "@triggerBody()" };

/** A case that names a `store` always runs on that store, whichever store the command line chose. */
export const STALLS = [
  { name: "contract: 20 required fields, 4.8 MB of empty items", setUp: emptyItems },
  { name: "contract: uniqueItems, 20,000 order lines", setUp: uniqueLines },
  { name: "contract: a pattern that backtracks", setUp: backtracking },
  { name: "union of 400 ranges: in a condition", setUp: unionInCondition },
  { name: "union of 400 ranges: sent to /evaluate", setUp: unionEvaluated },
  { name: "local flow: 15,000 ids filtered by 15,000", setUp: filteringFlow },
  { name: "reprocess: 6,000 of one subject, ordered", setUp: reprocessing(6_000) },
  { name: "reprocess: 19,000 of one subject, ordered", setUp: reprocessing(19_000) },
  { name: "100 routes: a batch of 5,000", setUp: batchToManyRoutes },
  { name: "100 routes with a body: 800 KB", setUp: largeEventToManyRoutes },
  { name: "4,000 callback jobs at once, on PostgreSQL", store: "postgres", setUp: manyCallbacks },
];

const oneRoute = (source, route) => ({ sources: { [SOURCE]: source }, routes: { [ROUTE]: route } });
const itemsOf = (numbers) => numbers.map((number) => ({ eventId: `event-${number}`, entityId: "order-1" }));
const sending = (body, expected) => (service) => service.send(SOURCE, body, expected);

function untilJobs(service, count, ...states) {
  const areThere = async () => (await service.countJobs(...states)) >= count;
  return until(`${count} jobs to be ${states.join(" or ")}`, areThere, PATIENCE_MS, 200);
}

function underContract(schema, sink) {
  return oneRoute({ ...HOOK, contract: { schema } }, routeTo(sink.anythingUrl));
}

function emptyItems({ sink, scaled }) {
  const items = { type: "object", required: range(0, 20).map((number) => `field${number}`) };
  const body = JSON.stringify(Array(scaled(1_600_000)).fill({}));
  return { ...underContract({ type: "array", items }, sink), provoke: sending(body, REFUSALS) };
}

function uniqueLines({ sink, scaled }) {
  const lines = range(0, scaled(20_000)).map((line) => ({ line, product: `product-${line}`, quantity: 1 }));
  return { ...underContract({ type: "array", uniqueItems: true }, sink), provoke: sending(JSON.stringify(lines)) };
}

function backtracking({ sink }) {
  const properties = { name: { type: "string", pattern: "^([A-Za-z]+ ?)+$" } };
  const provoke = sending({ name: "Distribuciones Generales del España" }, REFUSALS);
  return { ...underContract({ type: "object", properties }, sink), provoke };
}

const unionOf = (count) => `length(union(${Array(count).fill("range(0,100000)").join()}))`;

function unionInCondition({ sink, scaled }) {
  const when = `@greater(${unionOf(scaled(400))}, triggerBody()['least'])`;
  return { ...oneRoute(HOOK, { ...routeTo(sink.anythingUrl), when }), provoke: sending({ least: 1 }, REFUSALS) };
}

function unionEvaluated({ scaled }) {
  const provoke = (service) => service.post("/evaluate", { seq: 1, expression: `@${unionOf(scaled(400))}` }, REFUSALS);
  return { provoke };
}

function filteringFlow({ folder, scaled }) {
  const path = join(folder, "flow.json");
  const inputs = { from: "@triggerBody()['ours']", where: "@not(contains(triggerBody()['theirs'], item()))" };
  const definition = { triggers: { Request: { type: "Request" } }, actions: { Missing: { type: "Query", inputs } } };
  writeFileSync(path, JSON.stringify(definition));
  const count = scaled(15_000);
  const [ours, theirs] = [0, count].map((first) => range(first, count).map((number) => `id-${number}`));
  return {
    ...oneRoute(HOOK, { source: SOURCE, target: { type: "flow", path } }),
    async provoke(service) {
      await service.send(SOURCE, { ours, theirs });
      const hasEnded = async () => (await service.get(`/jobs?route=${ROUTE}`)).items[0].state === "completed";
      await until("the flow to end well", hasEnded, PATIENCE_MS);
    },
  };
}

function reprocessing(size) {
  return ({ sink, scaled }) => {
    const count = scaled(size);
    return {
      ...oneRoute(BATCHES, { ...routeTo(sink.refusingUrl), ordered: true }),
      async prepare(service) {
        for (let first = 0; first < count; first += MAX_IN_A_BATCH) {
          await service.send(SOURCE, itemsOf(range(first, Math.min(MAX_IN_A_BATCH, count - first))));
        }
        await untilJobs(service, count, "dead-lettered");
      },
      async provoke(service) {
        const decided = await service.post("/dead-letters/reprocess", { filter: { route: ROUTE }, reason: "Fixed" });
        if (decided.count !== count) throw new Error(`Only ${decided.count} of ${count} were reprocessed.`);
      },
    };
  };
}

function manyRoutes(source, route) {
  const routes = Object.fromEntries(range(0, ROUTES).map((number) => [`route-${number}`, route]));
  return { sources: { [SOURCE]: source }, routes };
}

/** The jobs are delayed, as half a million calls would take minutes. */
function batchToManyRoutes({ sink, scaled }) {
  const items = itemsOf(range(0, Math.min(MAX_IN_A_BATCH, scaled(MAX_IN_A_BATCH))));
  return { ...manyRoutes(BATCHES, { ...routeTo(sink.anythingUrl), delay: "1h" }), provoke: sending(items) };
}

function largeEventToManyRoutes({ sink, scaled }) {
  const lines = range(0, scaled(16_000)).map((line) => ({ line, product: `product-${line}`, count: 1 }));
  return {
    ...manyRoutes(HOOK, routeTo(sink.anythingUrl, { body: { order: "@triggerBody()['order']" } })),
    async provoke(service) {
      let calls = 0;
      sink.calls.on("call", (head) => head.startsWith("POST /anything") && calls++);
      await service.send(SOURCE, { order: 17, lines });
      await until("a call on each route", () => calls === ROUTES, PATIENCE_MS);
    },
  };
}

function manyCallbacks({ sink, scaled }) {
  const count = Math.min(MAX_IN_A_BATCH, scaled(4_000));
  const route = { ...routeTo(sink.anythingUrl, { callback: true }), concurrency: count, retry: { attempts: 1 } };
  return {
    ...oneRoute(BATCHES, route),
    async provoke(service) {
      await service.send(SOURCE, itemsOf(range(0, count)));
      await untilJobs(service, count, "waiting", "dead-lettered");
      const dead = await service.countJobs("dead-lettered");
      if (dead > 0) throw new Error(`${dead} jobs were dead-lettered, although their target was well.`);
    },
  };
}
