import rhea from "rhea";
import { expect, test } from "vitest";
import { KEY, startBus } from "../../stand-ins/service-bus/broker.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { runService } from "../../support/service.ts";
import { aMessage, fromBus, ordersAt, overviewOf } from "./fixtures.ts";

async function start(entity = {}, source = {}, route = {}) {
  const [bus, sink] = [await startBus({ orders: entity }), await startSink()];
  return { bus, sink, queue: bus.entity(), service: await runService(fromBus(bus, sink, source, route)) };
}

test("a message keeps its bytes, ids and properties from a subscription to a topic", async () => {
  const bus = await startBus({ "orders/Subscriptions/erp": {}, "out/Subscriptions/a": {}, "out/Subscriptions/b": {} });
  const text = '{ "n": 9007199254740993 }';
  const application_properties = {
    Region: "Nørd",
    count: 3,
    urgent: true,
    at: new Date(0),
    ticks: rhea.types.wrap_long(Buffer.from("08dc000000000001", "hex")),
    guid: rhea.types.wrap_uuid(Buffer.alloc(16, 0xab)),
  };
  bus
    .entity("orders/Subscriptions/erp")
    .add(aMessage("m-1", { correlation_id: "c-1", subject: "placed", application_properties }, text));
  const target = {
    type: "service-bus",
    namespace: bus.namespace(),
    topic: "out",
    messageId: "@triggerOutputs()['headers'][':message-id']",
    subject: "@triggerOutputs()['headers'][':subject']",
  };
  const service = await runService(
    fromBus(bus, {}, { queue: undefined, topic: "orders", subscription: "erp" }, { target }),
  );

  await expect.poll(service.jobs).toMatchObject([{ state: "completed", eventId: "m-1", correlationId: "c-1" }]);
  await expect.poll(() => bus.entity("orders/Subscriptions/erp").entries).toEqual([]);
  for (const name of ["a", "b"]) {
    expect(bus.entity(`out/Subscriptions/${name}`).messages).toMatchObject([
      {
        message_id: "m-1",
        correlation_id: "c-1",
        subject: "placed",
        content_type: "application/json",
        body: { content: Buffer.from(text) },
        application_properties: {
          Region: "Nørd",
          count: 3,
          urgent: true,
          at: "1970-01-01T00:00:00.000Z",
          ticks: "638385247179767809",
          guid: "abababab-abab-abab-abab-abababababab",
        },
      },
    ]);
  }
});

test("every kind of body is taken, and one that is unfit holds up no other", async () => {
  const { queue, sink, service } = await start({}, { maxSize: "1KB" }, { concurrency: 1 });
  queue.add(aMessage("broken", {}, "{"));
  queue.add(aMessage("large", {}, `"${"x".repeat(2_000)}"`));
  queue.add({ body: rhea.message.data_section(Buffer.from("123")) });
  queue.add({ body: rhea.message.data_sections([Buffer.from("in "), Buffer.from("parts")]) });
  queue.add({ body: "a string", message_id: 7 });
  queue.add({ body: { a: [1] } });
  queue.add({});

  await expect.poll(() => sink.calls.map(({ text }) => text)).toEqual(["123", "in parts", "a string", '{"a":[1]}', ""]);
  expect(await service.jobs({ state: "dead-lettered" })).toMatchObject([{ eventId: "broken" }, { eventId: "large" }]);
  expect(queue.deadLetters.messages).toMatchObject([
    { message_id: "large", application_properties: { DeadLetterReason: "TooLargeForOnceflow" } },
  ]);
});

test("a message is completed once it is stored, however long its work takes", async () => {
  const { queue, sink, service } = await start();
  sink.answer = () => undefined;
  queue.add(aMessage("a"));
  await expect.poll(() => [ordersAt(sink), queue.entries]).toEqual([["a"], []]);
  expect(await service.jobs()).toMatchObject([{ state: "processing" }]);
});

test.each([
  ["the lock is lost", () => ({ condition: "com.microsoft:message-lock-lost", description: "Lost." })],
  ["the connection is cut", (bus) => bus.cut() ?? "silence"],
])("when %s after the commit, the copy is completed and starts no second job", async (_, fail) => {
  const { bus, queue, sink, service } = await start();
  bus.onComplete = () => {
    bus.onComplete = (remove) => remove();
    const answer = fail(bus);
    queue.expire(queue.entries[0]);
    return answer;
  };
  queue.add(aMessage("a"));
  queue.add(aMessage("b"));

  await expect.poll(() => queue.entries).toEqual([]);
  await service.idle();
  expect(ordersAt(sink).sort()).toEqual(["a", "b"]);
  expect(await service.jobs()).toHaveLength(2);
});

test("a full backlog stops the receiving, also after a restart, and costs no message a delivery", async () => {
  const [bus, sink] = [await startBus(), await startSink()];
  const [queue, configuration] = [bus.entity(), fromBus(bus, sink, {}, { maxBacklog: 1 })];
  const first = await runService(configuration);
  await first.api("/routes/out/pause", { reason: "test" });
  for (const id of "abcd") queue.add(aMessage(id));
  await expect.poll(() => overviewOf(first)).toContain("Its events have to wait");
  await expect.poll(() => queue.locked).toEqual([]);
  await first.stop();

  const second = await runService(configuration, { folder: first.folder });
  await expect.poll(() => overviewOf(second)).toContain("Its events have to wait");
  expect([queue.locked, new Set(queue.entries.map(({ deliveries }) => deliveries))]).toEqual([[], new Set([0])]);
  await second.api("/routes/out/resume", { reason: "test" });
  await expect.poll(() => ordersAt(sink).sort()).toEqual(["a", "b", "c", "d"]);
});

test("a backlog is read in batches, each message once", async () => {
  const [bus, sink] = [await startBus(), await startSink()];
  const ids = Array.from({ length: 200 }, (_, n) => `m-${n}`);
  for (const id of ids) bus.entity().add(aMessage(id));
  const service = await runService(fromBus(bus, sink, { prefetch: undefined }, { delay: "1h" }));
  await expect.poll(() => bus.entity().entries).toEqual([]);
  expect((await service.jobs()).map(({ eventId }) => eventId)).toEqual(ids);
});

test("sessions are read in order, and a session is its events' subject", async () => {
  const { queue, sink, service } = await start(
    { sessions: true },
    { sessions: true, sessionsAtOnce: 2 },
    { ordered: true },
  );
  for (const n of "123") for (const session of "abc") queue.add(aMessage(session + n, { group_id: session }));

  await expect.poll(() => [sink.calls.length, queue.entries]).toEqual([9, []]);
  for (const s of "abc") expect(ordersAt(sink).filter((id) => id.startsWith(s))).toEqual([`${s}1`, `${s}2`, `${s}3`]);
  expect((await service.list("/events")).every(({ eventId, subject }) => subject === eventId[0])).toBe(true);
});

test("a wait for a session that ends without one is no failure", async () => {
  const { queue, sink, service } = await start({ sessions: true }, { sessions: true, sessionsAtOnce: 1 });
  await expect.poll(() => queue.suitors.size).toBe(1);
  for (const suitor of queue.suitors) suitor.giveUp();
  queue.suitors.clear();
  queue.add(aMessage("a", { group_id: "s" }));

  await expect.poll(() => ordersAt(sink)).toEqual(["a"]);
  expect(service.logs.map(({ msg }) => msg)).not.toContain("source degraded");
});

test("the dead-letter queue comes to the desk with its reasons, and is reprocessed there", async () => {
  const [bus, sink] = [await startBus(), await startSink()];
  const queue = bus.entity();
  for (const id of ["a", "b", "live"]) queue.add(aMessage(id));
  queue.deadLetter(queue.entries[0], "MaxDeliveryCountExceeded", "MARKED");
  queue.deadLetter(queue.entries[0], 'Cannot read {"iban":"MARKED"}', "");
  const service = await runService(
    fromBus(bus, sink, { deadLetters: "only" }, { when: "@not(empty(triggerBody()['order']))" }),
  );

  await expect.poll(() => queue.deadLetters.entries).toEqual([]);
  expect(await service.jobs()).toMatchObject([
    { state: "dead-lettered", reason: "invalid", detail: expect.stringContaining("MaxDeliveryCountExceeded") },
    { state: "dead-lettered", reason: "invalid", detail: expect.stringContaining(":dead-letter-reason") },
  ]);
  expect(JSON.stringify(service.logs)).not.toContain("MARKED");

  await service.api("/dead-letters/reprocess", { filter: { route: "out" }, reason: "Fixed." });
  await expect.poll(() => ordersAt(sink).sort()).toEqual(["a", "b"]);
  expect(sink.calls[0].headers["content-type"]).toBe("application/json");
  expect(queue.messages).toMatchObject([{ message_id: "live" }]);
});

test("a message that was stored, and then dead-lettered for want of its completion, is no dead letter here", async () => {
  const { bus, queue, service } = await start({ maxDeliveries: 1 }, { deadLetters: "also" });
  bus.onComplete = () => {
    bus.onComplete = (remove) => remove();
    queue.expire(queue.entries[0]);
    return { condition: "com.microsoft:message-lock-lost", description: "Lost." };
  };
  queue.add(aMessage("a"));
  await expect.poll(() => [queue.entries, queue.deadLetters.entries]).toEqual([[], []]);
  await expect.poll(service.jobs).toMatchObject([{ state: "completed" }]);
});

test.each([
  ["sessions: true", { sessions: true }, () => ({})],
  ["Remove sessions", {}, () => ({ sessions: true, sessionsAtOnce: 1 })],
  ["A source needs Listen", {}, (bus) => ({ namespace: bus.namespace("send") })],
  ["Check the key", {}, (bus) => ({ namespace: bus.namespace("listen", "wrong") })],
])("a source that cannot read says: %s", async (words, entity, sourceOf) => {
  const bus = await startBus({ orders: entity });
  const service = await runService(fromBus(bus, await startSink(), sourceOf(bus)));
  await expect.poll(() => overviewOf(service)).toContain(words);
  for (const secret of [KEY, "sig="]) expect(JSON.stringify(service.logs)).not.toContain(secret);
});

test("a source whose queue is missing is well again once it has been made", async () => {
  const [bus, sink] = [await startBus({}), await startSink()];
  const service = await runService(fromBus(bus, sink));
  await expect.poll(() => overviewOf(service)).toContain("it does not exist");
  bus.create("orders");
  bus.entity().add(aMessage("a"));
  await expect.poll(() => ordersAt(sink)).toEqual(["a"]);
  await expect.poll(() => overviewOf(service)).not.toContain("it does not exist");
});
