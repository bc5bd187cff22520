import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startBus } from "../../stand-ins/service-bus/broker.ts";
import { connector } from "../../support/flows.ts";
import { routed, runLive, tryOnce } from "../flow/live/fixture.ts";

const step = (id, parameters) => connector("servicebus", id, { queueName: "orders", ...parameters });
const send = (parameters) =>
  step("SendMessage", { entityName: "orders", "message/ContentData": "e30=", ...parameters });

async function start() {
  const bus = await startBus();
  const settings = { connections: { servicebus: { type: "service-bus", namespace: bus.namespace() } } };
  return { bus, queue: bus.entity(), settings };
}

test("a message is sent with its bytes and properties, in both forms", async () => {
  const { queue, settings } = await start();
  const actions = {
    New: send({ "message/MessageId": "m1", "message/Properties": { n: 1 }, "message/Label": "order" }),
    Old: routed("servicebus", "post", "/orders/messages", { body: { ContentData: "AP8=", TimeToLive: 600_000_000 } }),
  };
  await runLive(actions, settings);
  expect(queue.messages).toMatchObject([
    { message_id: "m1", subject: "order", application_properties: { n: 1 }, body: { content: Buffer.from("{}") } },
    { ttl: 60_000, body: { content: Buffer.from([0, 255]) } },
  ]);
});

test("a message that the flow locks is abandoned, dead-lettered or completed", async () => {
  const { queue, settings } = await start();
  const take = step("GetMessagesFromQueueWithPeekLock", { maxMessageCount: 1 });
  const settle = (id, from) => step(`${id}MessageInQueue`, { lockToken: `@first(body('${from}'))['LockToken']` });
  const actions = {
    ...{ Send: send(), A: take, Abandon: settle("Abandon", "A"), B: take, Bury: settle("DeadLetter", "B") },
    ...{ Again: send(), C: take, Complete: settle("Complete", "C"), Twice: settle("Complete", "C") },
  };
  const { sent, bodies } = await runLive(actions, settings);
  expect(sent.map(({ reply }) => reply.statusCode)).toEqual([...Array(8).fill(200), 410]);
  expect(bodies.A).toMatchObject([{ ContentData: "e30=" }]);
  expect([queue.messages.length, queue.deadLetters.messages.length]).toEqual([0, 1]);
});

test("the trigger's message counts as completed, and cannot be abandoned", async () => {
  const { bus, settings } = await start();
  const trigger = step("GetNewMessageFromQueueWithPeekLock");
  expect(await tryOnce(step("CompleteMessageInQueue"), settings, { trigger })).toMatchObject({
    reply: { statusCode: 200 },
  });
  await expect(tryOnce(step("AbandonMessageInQueue"), settings, { trigger })).rejects.toThrow("Fail the run instead");
  expect(bus.connections()).toBe(0);
});

test("a refused send is a reply, and one that gets no answer is in doubt", async () => {
  const { bus, queue, settings } = await start();
  expect(await tryOnce(send({ "message/ContentData": "A".repeat(400_000) }), settings)).toMatchObject({
    reply: { statusCode: 413 },
  });
  const clock = new VirtualClock();
  bus.onSend = (store) => store() ?? void clock.advance(120_000) ?? "silence";
  expect(await tryOnce(send(), settings, { clock })).toMatchObject({ kind: "in-doubt" });
  expect(queue.messages).toHaveLength(1);
});
