// The ways of doing a job that the guides recommend. See runs/cost.mjs for what a case is.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROUTE } from "../configuration.mjs";
import { bodyOf } from "../load/events.mjs";
import { atMost } from "../report/rows.mjs";
import { fromSource, inParallel, toTarget } from "./parts.mjs";

export const SMALL_FILE_BYTES = 4_096;

const CALLBACK_PATH = /^x-onceflow-callback-url: *http:\/\/[^/]+(\S+)/im;
const CONSUMERS = 6;
const JOBS_PER_RECEIVE = 10;
const GOALS = { must: atMost(3), aim: atMost(2) };

export const PLAIN = { name: "a plain event", setUp: ({ sink }) => toTarget({ type: "http", url: sink.url }) };

export const JOBS = [
  { name: "a job with a callback", goals: GOALS, setUp: withCallback },
  { name: "two ledger claims and a complete", goals: GOALS, hasJobs: false, setUp: withLedger },
  { name: "a pulled job", goals: GOALS, setUp: withConsumers },
  { name: "a small file", goals: { must: atMost(4) }, bytes: SMALL_FILE_BYTES, setUp: withFiles },
];

function withCallback({ sink, onFault }) {
  const { configuration, feed } = toTarget({ type: "http", url: sink.url, callback: true });
  return {
    configuration,
    feed(numbers, service) {
      const report = (head) =>
        service.call("POST", CALLBACK_PATH.exec(head)[1], { status: "succeeded" }).catch(onFault);
      sink.calls.removeAllListeners().on("call", report);
      return feed(numbers, service);
    },
  };
}

/** For each item, one run claims and completes an effect, and a second run is told that the effect is done. */
function withLedger(parts) {
  async function actOnce(service, number) {
    const ask = (verb, owner) => service.post(`/ledger/${verb}`, { scope: "mail", key: `order-${number}`, owner });
    const answers = [await ask("claim", "run-1"), await ask("complete", "run-1"), await ask("claim", "run-2")];
    const statuses = answers.map(({ status }) => status).join(", ");
    if (statuses !== "claimed, done, done") throw new Error(`The ledger answered ${statuses}.`);
  }
  return { ...PLAIN.setUp(parts), feed: (numbers, service) => inParallel(numbers, (each) => actOnce(service, each)) };
}

/** Each consumer receives ten jobs at a time, and completes each with a call of its own. */
function withConsumers({ deliveries }) {
  async function consume(service) {
    for (;;) {
      const { items } = await service.post("/pull/receive", { route: ROUTE, limit: JOBS_PER_RECEIVE });
      if (items.length === 0) return;
      for (const { body } of items) deliveries.record(JSON.stringify(body));
      await Promise.all(items.map(({ lockToken }) => service.post("/pull/complete", { lockToken })));
    }
  }
  const { configuration, feed } = toTarget({ type: "pull" });
  return {
    configuration,
    async feed(numbers, service) {
      await feed(numbers, service);
      await Promise.all(Array.from({ length: CONSUMERS }, () => consume(service)));
    },
  };
}

export function withFiles({ folder, sink }) {
  const path = join(folder, "inbox");
  mkdirSync(path);
  return {
    configuration: fromSource({ type: "folder", path }, sink),
    feed(numbers) {
      for (const number of numbers) writeFileSync(join(path, `${number}.json`), bodyOf(number, SMALL_FILE_BYTES));
    },
  };
}
