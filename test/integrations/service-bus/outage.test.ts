import { execFileSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { expect, inject, test } from "vitest";
import { startBus } from "../../stand-ins/service-bus/broker.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { spawnService } from "../../support/process.ts";
import { aMessage, fromBus, ordersAt } from "./fixtures.ts";

/**
 * Long enough for the service to ask for another watch turn. It runs in its own process, so the test cannot move its
 * clock.
 */
const TURN_AGAIN_MS = 1_200;

test.skipIf(!inject("programs").prlimit)("while the store is down nothing is completed or read", async () => {
  const [bus, sink] = [await startBus({ orders: { lockMs: 200 } }), await startSink()];
  const queue = bus.entity();
  const service = await spawnService(fromBus(bus, sink));
  const limitFileSize = (bytes) => execFileSync("prlimit", [`--pid=${service.child.pid}`, `--fsize=${bytes}:`]);
  await expect.poll(() => queue.links.size).toBe(1);

  limitFileSize(1);
  for (const id of "abc") queue.add(aMessage(id));
  await expect.poll(() => [queue.links.size, queue.locked]).toEqual([0, []]);
  const standing = () => queue.entries.map(({ deliveries }) => deliveries);
  expect(standing()).toEqual([1, 0, 0]);

  const connections = bus.connections();
  await setTimeout(TURN_AGAIN_MS);
  expect([bus.connections(), standing()]).toEqual([connections, [1, 0, 0]]);

  limitFileSize("unlimited");
  await expect.poll(() => [ordersAt(sink).sort(), queue.entries]).toEqual([["a", "b", "c"], []]);
});
