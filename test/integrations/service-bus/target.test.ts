import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startBus } from "../../stand-ins/service-bus/broker.ts";
import { runService } from "../../support/service.ts";
import { overviewOf, toBus } from "./fixtures.ts";

async function start(entity = {}, target = {}, route = {}, options = {}) {
  const bus = await startBus({ orders: entity });
  return { bus, queue: bus.entity(), service: await runService(toBus(bus, target, route), options) };
}

/** Makes the broker answer the next send as `answer` says, and accept the later ones. */
function once(bus, answer) {
  bus.onSend = (store) => {
    bus.onSend = (store) => store();
    return answer(store);
  };
}

test("a job is one message, with its bytes, session and properties", async () => {
  const target = { sessionId: "@triggerBody()['n']", properties: { n: "@triggerBody()['n']", minus: -1.5, list: [1] } };
  const { queue, service } = await start({ sessions: true }, target);
  await service.send("in", '{"n": 9007199254740993}');

  await expect.poll(service.jobs).toMatchObject([{ state: "completed", attempts: 1 }]);
  expect(queue.messages).toMatchObject([
    {
      body: { content: Buffer.from('{"n": 9007199254740993}') },
      group_id: "9007199254740993",
      application_properties: { n: "9007199254740993", minus: -1.5, list: "[1]" },
    },
  ]);
});

test.each([
  ["silence", () => "silence"],
  ["a cut connection", (bus) => bus.cut() ?? "silence"],
])("a send that ends in %s is in doubt, and is not repeated", async (_, fail) => {
  const clock = new VirtualClock();
  const { bus, queue, service } = await start({}, {}, { timeout: "5s" }, { clock });
  once(bus, (store) => store() ?? fail(bus));
  await service.send("in", {});
  await expect.poll(() => queue.messages).toHaveLength(1);
  clock.advance(5_000);
  await expect.poll(service.jobs).toMatchObject([{ state: "dead-lettered", reason: "outcome-unknown" }]);

  await service.send("in", { n: 2 });
  await expect.poll(() => service.jobs({ state: "completed" })).toHaveLength(1);
  expect(queue.messages).toHaveLength(2);
});

test.each(["com.microsoft:timeout", "amqp:internal-error"])("%s leaves a send in doubt", async (condition) => {
  const { bus, service } = await start();
  once(bus, () => ({ condition, description: "It went wrong." }));
  await service.send("in", {});
  await expect.poll(service.jobs).toMatchObject([{ reason: "outcome-unknown", attempts: 1 }]);
});

test("an idempotent target sends again under the same id, which duplicate detection absorbs", async () => {
  const { bus, queue, service } = await start({ detectsDuplicates: true }, { idempotent: true });
  once(bus, (store) => store() ?? { condition: "com.microsoft:timeout", description: "Timed out." });
  await service.send("in", {});
  await expect.poll(service.jobs).toMatchObject([{ state: "completed", attempts: 2 }]);
  expect(queue.messages).toHaveLength(1);
});

test.each(["com.microsoft:server-busy", "amqp:resource-limit-exceeded"])(
  "a message refused with %s is sent again",
  async (condition) => {
    const { bus, queue, service } = await start();
    once(bus, () => ({ condition, description: "Not now." }));
    await service.send("in", {});
    await expect.poll(service.jobs).toMatchObject([{ state: "completed" }]);
    expect(queue.messages).toHaveLength(1);
  },
);

test.each([
  ["larger than it takes", "rejected", {}, {}, { text: "x".repeat(300_000) }],
  ["requires sessions", "rejected", { sessions: true }, {}, {}],
  ["takes 128", "invalid", {}, { messageId: "@triggerBody()['id']" }, { id: "x".repeat(129) }],
])("a message that can never be sent is a dead letter at once: %s", async (words, reason, entity, target, body) => {
  const { queue, service } = await start(entity, target);
  await service.send("in", body);
  await expect.poll(service.jobs).toMatchObject([{ reason, attempts: 1, detail: expect.stringContaining(words) }]);
  expect(queue.messages).toEqual([]);
});

test("with no connection nothing is in doubt", async () => {
  const { bus, service } = await start({}, {}, { retry: { attempts: 2, delay: "10ms" } });
  bus.stop();
  await service.send("in", {});
  const detail = expect.stringMatching(/not sent.*connection was refused/);
  await expect.poll(service.jobs).toMatchObject([{ reason: "attempts-exhausted", detail }]);
});

test.each([
  ["it does not exist", () => ({ queue: "other" })],
  ["a target needs Send", (bus) => ({ namespace: bus.namespace("listen") })],
])("the route is paused, and keeps its job, when %s", async (words, targetOf) => {
  const bus = await startBus();
  const service = await runService(toBus(bus, targetOf(bus)));
  await service.send("in", {});
  await expect.poll(() => service.list("/routes")).toMatchObject([{ paused: { by: "target" } }]);
  expect(await overviewOf(service)).toContain(words);
  expect(await service.jobs()).toMatchObject([{ state: "queued" }]);
});
