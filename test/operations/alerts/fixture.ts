import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { SEND_TIMEOUT_MS } from "../../../src/operations/alerts/channels.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { runService, writeConfiguration } from "../../support/service.ts";

export const CONSOLE = "https://onceflow.example.com";
export const MINUTE = 60_000;
const EVALUATE_EVERY_MS = 3_000;
/** A node has two periodic tasks at this interval: one reports its concerns, and one evaluates the rules. */
const TASKS_OF_A_NODE = 2;
export const BY_EVALUATION = { stepMs: EVALUATE_EVERY_MS };

/** A clock that counts its timers by length, which shows whether an evaluation or a notice is under way. */
class TimerCountingClock extends VirtualClock {
  #waits = new Set();

  after(delayMs, callback) {
    const wait = { delayMs };
    this.#waits.add(wait);
    const cancel = super.after(delayMs, () => {
      this.#waits.delete(wait);
      callback();
    });
    return () => {
      this.#waits.delete(wait);
      cancel();
    };
  }

  waitsOf(ms) {
    return [...this.#waits].filter(({ delayMs }) => delayMs === ms).length;
  }
}

/** The source `crm`, a route `erp` to `flow`, and a webhook channel `ops` to `pager`, on a clock that stands still. */
export async function alertFixture({ rules, route, source, target, alerts, more, place = {} } = {}) {
  const [flow, pager] = [await startSink(), await startSink()];
  const clock = new TimerCountingClock();
  const folder = temporaryFolder();
  const configuration = {
    consoleUrl: CONSOLE,
    publicUrl: CONSOLE,
    snapshots: more?.snapshots,
    sources: { crm: { type: "webhook", auth: { type: "none" }, repeats: true, ...source }, ...more?.sources },
    routes: {
      erp: { source: "crm", target: { type: "http", url: `${flow.url}/?sig=flow-secret`, ...target }, ...route },
      ...more?.routes,
    },
    alerts: { rules, ...alerts, channels: { ops: { type: "webhook", url: pager.url }, ...alerts?.channels } },
  };
  const nodes = new Set();

  async function start() {
    const node = await runService(configuration, { clock, folder, databaseUrl: place.databaseUrl });
    nodes.add(node);
    clock.advance(0);
    return node;
  }

  async function stop(node) {
    nodes.delete(node);
    await node.stop();
  }

  /**
   * Lets time pass in steps, and evaluates the rules after each. Waits for notices to be sent, unless `hangs` is set.
   */
  async function pass(ms, { stepMs = 10_000, hangs = false } = {}) {
    const isBusy = () =>
      clock.waitsOf(EVALUATE_EVERY_MS) < nodes.size * TASKS_OF_A_NODE || (!hangs && clock.waitsOf(SEND_TIMEOUT_MS) > 0);
    for (let left = ms; ; left -= stepMs) {
      while (isBusy()) await sleep(1);
      if (left <= 0) return;
      clock.advance(Math.min(left, stepMs));
    }
  }

  const notices = () => pager.calls.map(({ text }) => JSON.parse(text));
  const titles = () => notices().map(({ title }) => title);
  async function reload(node) {
    writeConfiguration(folder, configuration);
    await node.reload("ann");
    clock.advance(0);
  }
  return { flow, pager, clock, folder, configuration, reload, start, stop, pass, notices, titles };
}

export const concernsOf = async (service) => (await service.api("/overview")).body.concerns;

/** The same fixture, with its service started. */
export async function runningAlertFixture(options) {
  const fixture = await alertFixture(options);
  const service = await fixture.start();
  /** Sends events, and waits until each has had its first attempt. */
  async function attempt(count, body = {}) {
    for (let sent = 0; sent < count; sent++) await service.send("crm", body);
    const isOpen = ({ state, attempts }) => state === "processing" || (state === "queued" && attempts === 0);
    await expect.poll(async () => (await service.jobs()).some(isOpen)).toBe(false);
  }
  return {
    ...fixture,
    service,
    attempt,
    firing: () => service.list("/alerts", { state: "firing" }),
    concerns: () => concernsOf(service),
    order: (what) => service.api(`/routes/erp/${what}`, { reason: "Customer Contoso asked" }),
    /** Discards the route's dead letters as they now are. */
    discard: () => service.api("/dead-letters/discard", { filter: { route: "erp" }, reason: "A test" }),
  };
}
