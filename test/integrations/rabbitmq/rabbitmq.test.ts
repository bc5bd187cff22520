import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "amqplib";
import { afterAll, beforeAll, describe, expect, inject, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { readJson } from "../../../src/core/json-reader.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { writeTable } from "../../../src/integrations/rabbitmq/field-table.ts";
import { rabbitmqSource as source } from "../../../src/integrations/rabbitmq/source.ts";
import { rabbitmqTarget as target } from "../../../src/integrations/rabbitmq/target.ts";
import { BrokerIntake, eventsOfOversized } from "../../../src/integrations/shared/brokers/source.ts";
import { testSignal } from "../../stand-ins/polled-api.ts";
import {
  findRabbitMq,
  findRabbitMq4,
  MAX_MESSAGE_BYTES,
  PASSWORD,
  startRabbitMq,
} from "../../stand-ins/rabbitmq-node.ts";
import { startRelay } from "../../stand-ins/relay.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { spawnService } from "../../support/process.ts";
import { runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";

const HOOK = { type: "webhook", auth: { type: "none" } };
const QUORUM = { arguments: { "x-queue-type": "quorum" } };
let node;
let channel;
let made = 0;

const at = (port = node.port, user = "app") => ({
  type: "rabbitmq",
  url: `amqp://${user}@127.0.0.1:${port}`,
  password: PASSWORD,
});
const newQueue = async (options) => (await channel.assertQueue(`queue-${++made}`, options)).queue;
const newExchange = async () => (await channel.assertExchange(`exchange-${++made}`, "topic")).exchange;
const stateOf = (queue) => channel.checkQueue(queue);
const consumed = (queue) => expect.poll(() => stateOf(queue)).toMatchObject({ consumerCount: 1 });
const concernsOf = async (service) => (await service.api("/overview")).body.concerns.map(({ text }) => text).join("\n");
const inTime = (clock, read) => expect.poll(() => clock.advance(250) ?? read());
const saying = (pattern) => expect.stringMatching(pattern);

function publish(queue, body, options) {
  channel.sendToQueue(queue, Buffer.from(body), { contentType: "application/json", ...options });
  return channel.waitForConfirms();
}

async function drain(queue) {
  const message = await channel.get(queue, { noAck: true });
  return message ? [message, ...(await drain(queue))] : [];
}

function reading(queue, sink, settings, route) {
  return {
    sources: { in: { ...at(), queue, ...settings } },
    routes: {
      out: { source: "in", timeout: "1h", deadline: "10h", target: { type: "http", url: sink.url }, ...route },
    },
  };
}

function writing(settings, route) {
  return { sources: { in: HOOK }, routes: { out: { source: "in", target: { ...at(), ...settings }, ...route } } };
}

/** The messages in the queue, once the broker has requeued all that the service left unacknowledged. */
async function leftBy(service, queue) {
  await service.stop();
  await expect.poll(() => stateOf(queue)).toMatchObject({ consumerCount: 0 });
  return (await stateOf(queue)).messageCount;
}

async function endsOf(service) {
  await service.idle();
  return (await service.jobs()).map(({ state, reason }) => reason ?? state);
}

for (const [name, installation] of Object.entries({
  "the system's": findRabbitMq(),
  "version 4 of": findRabbitMq4(),
})) {
  describe.skipIf(!installation || !inject("programs").openssl)(`with ${name} RabbitMQ`, () =>
    withBroker(installation),
  );
}

function withBroker(installation) {
  let connection;
  beforeAll(async () => {
    node = await startRabbitMq(installation);
    connection = await connect(
      { hostname: "127.0.0.1", port: node.port, username: "app", password: PASSWORD },
      { noDelay: true },
    );
    channel = await connection.createConfirmChannel();
  }, 120_000);
  afterAll(async () => {
    await connection?.close();
    await node?.remove();
  });

  test("from queue to queue, a message keeps its bytes, correlation id and properties, and expressions see them", async () => {
    const [from, to] = [await newQueue(), await newQueue()];
    const body = '\ufeff{ "n": 9007199254740993 }\r\n';
    const headers = { Region: "north", tries: 3, nested: { list: [true, null], "!": 1.5 } };
    const sent = { ...headers, nested: { "!": "table", value: headers.nested } };
    const unkept = { authorization: "Bearer secret", nanos: { "!": "long", value: 2n ** 62n + 1n }, CC: [from] };
    await publish(from, body, {
      messageId: "m-1",
      correlationId: "c-1",
      type: "made",
      headers: { ...sent, ...unkept },
    });
    await publish(from, "{}", { messageId: "m-2", headers: { Region: "south" } });
    const properties = { omitted: "@triggerOutputs()?['headers']?[':omitted']" };
    const when = "@equals(triggerOutputs()?['headers']?['region'], 'north')";
    const service = await runService(reading(from, {}, {}, { when, target: { ...at(), queue: to, properties } }));

    await expect
      .poll(() => service.list("/events"))
      .toMatchObject([{ eventId: "m-1", type: "made" }, { eventId: "m-2" }]);
    expect(await endsOf(service)).toEqual(["completed"]);
    const [message, ...others] = await drain(to);
    expect([message.content.toString(), others]).toEqual([body, []]);
    expect(message.properties).toMatchObject({
      correlationId: "c-1",
      contentType: "application/json",
      deliveryMode: 2,
    });
    expect(message.properties.headers).toEqual({ ...sent, omitted: "nanos" });
    expect(await leftBy(service, from)).toBe(0);
  });

  test("a subscription makes its queue, and takes what its bindings match, in order", async () => {
    const [exchange, sink] = [await newExchange(), await startSink()];
    const subscribe = { exchange, bindings: ["invoice.*", "order.paid"] };
    const service = await runService(reading("subscription", sink, { subscribe, prefetch: 7 }, { concurrency: 1 }));
    await expect.poll(async () => (await service.api("/overview")).body.sources[0].watch.caughtUpAt).not.toBeNull();

    const keys = ["order.made", ...Array.from({ length: 30 }, (_, index) => `invoice.${index}`), "order.paid"];
    for (const key of keys) channel.publish(exchange, key, Buffer.from(key));
    await expect.poll(() => sink.calls.map(({ text }) => text)).toEqual(keys.slice(1));
  });

  test("an unfit message is parked, blocks no other, and is never passed on as it is", async () => {
    const [queue, sink] = [await newQueue(), await startSink()];
    await publish(queue, '{"cut', { messageId: "fixed later" });
    await publish(queue, JSON.stringify("x".repeat(2_000)));
    await publish(queue, '{"a":1}', { contentType: "application/json\0" });
    await publish(queue, "\x1f", { contentEncoding: "gzip" });
    await publish(queue, '{"b":1}', { messageId: "\0", timestamp: 2 ** 52, headers: { "\0": "\0" } });
    await publish(queue, '{"cut":false}', { messageId: "fixed later" });
    const service = await runService(reading(queue, sink, { maxSize: "1KB" }, { concurrency: 1 }));

    await expect.poll(() => endsOf(service)).toEqual([...Array(4).fill("invalid"), "completed", "completed"]);
    expect(sink.calls.map(({ text }) => text)).toEqual(['{"b":1}', '{"cut":false}']);
    const [malformed, , , compressed] = (await service.jobs()).map(({ id }) => id);
    const filter = { ids: [malformed, compressed] };
    expect((await service.api("/dead-letters/reprocess", { filter, reason: "Try" })).body).toMatchObject({
      count: 0,
      skipped: 2,
    });
    expect(await leftBy(service, queue)).toBe(0);
  });

  test("an oversized message is stored as a dead letter that can be delivered, and holds up no other", async () => {
    const [queue, sink] = [await newQueue(QUORUM), await startSink()];
    const [large, other] = ["x", "y"].map((letter) => JSON.stringify(letter.repeat(2_000)));
    for (const body of [large, other, "1"]) await publish(queue, body, { messageId: "same" });
    const service = await runService(reading(queue, sink, { maxSize: "1KB", prefetch: 1 }));
    await expect.poll(() => endsOf(service)).toEqual(["invalid", "invalid", "completed"]);

    const [{ id, detail }] = await service.jobs();
    expect(detail).toContain("2002 bytes, and maxSize is 1KB");
    await service.api("/dead-letters/reprocess", { filter: { ids: [id] }, reason: "It is wanted" });
    await expect.poll(() => sink.calls.map(({ text }) => text)).toEqual(["1", large]);
    expect(await leftBy(service, queue)).toBe(0);
  });

  test("with a full backlog it takes nothing, so 25 restarts cost a quorum queue no message", async () => {
    const [queue, sink, folder] = [await newQueue(QUORUM), await startSink(), temporaryFolder()];
    const start = () => runService(reading(queue, sink, {}, { maxBacklog: 1 }), { folder });
    let service = await start();
    await service.api("/routes/out/pause", { reason: "To fill the backlog" });
    for (let id = 0; id < 300; id++) channel.sendToQueue(queue, Buffer.from(`${id}`));
    await channel.waitForConfirms();
    for (let restarts = 0; restarts < 25; restarts++) {
      await expect.poll(() => concernsOf(service)).toContain("Its events have to wait");
      await service.stop();
      service = await start();
    }
    expect((await service.jobs()).length).toBeLessThanOrEqual(101);

    await service.api("/routes/out/resume", { reason: "To empty it" });
    await expect.poll(() => new Set(sink.calls.map(({ text }) => text)).size).toBe(300);
    expect([sink.calls.length, await leftBy(service, queue)]).toEqual([300, 0]);
    expect(service.logs.filter(({ msg }) => msg === "source failed")).toEqual([]);
  }, 120_000);

  test("at the limit of a backlog that drains, it stops and goes on consuming without giving a message back", async () => {
    const [queue, sink] = [await newQueue(QUORUM), await startSink()];
    const service = await runService(reading(queue, sink, { prefetch: 30 }, { maxBacklog: 2, concurrency: 2 }));
    for (let id = 0; id < 300; id++) await publish(queue, `${id}`);
    await expect.poll(() => sink.calls).toHaveLength(300);
    expect(service.logs.filter(({ msg }) => msg === "source failed")).toEqual([]);
    expect([(await service.jobs()).length, await leftBy(service, queue)]).toEqual([300, 0]);
  });

  test("while the disk is nearly full it takes nothing", async () => {
    const [queue, sink] = [await newQueue(QUORUM), await startSink()];
    await publish(queue, "1");
    const service = await runService({ ...reading(queue, sink), limits: { minFreeDisk: "1000000GB" } });
    await expect.poll(() => concernsOf(service)).toContain("Its events have to wait");
    expect(await drain(queue)).toMatchObject([{ fields: { redelivered: false } }]);
  });

  test("a message is settled once it is stored, however long its job takes", async () => {
    const [queue, sink] = [await newQueue(), await startSink(() => {})];
    await publish(queue, "{}");
    const service = await runService(reading(queue, sink));
    await expect.poll(() => sink.calls).toHaveLength(1);
    expect(await leftBy(service, queue)).toBe(0);
  });

  test("a clean stop in mid-stream settles all that it has stored, so even messages with no id do not repeat", async () => {
    const queue = await newQueue();
    for (let sent = 0; sent < 500; sent++) channel.sendToQueue(queue, Buffer.from("{}"));
    await channel.waitForConfirms();
    const service = await runService(reading(queue, {}, { prefetch: 5 }, { target: { type: "pull" } }));
    const stored = () => service.logs.filter(({ msg }) => msg === "event accepted").length;
    await expect.poll(stored).toBeGreaterThan(0);
    expect((await leftBy(service, queue)) + stored()).toBe(500);
  });

  test("after a kill between the commit and the ack, the copy is recognised and settled", async () => {
    const [queue, sink, relay] = [await newQueue(), await startSink(), await startRelay(node.port)];
    const first = await spawnService(reading(queue, sink, at(relay.port)));
    // Until the source has caught up, it waits for the broker's answer to a request, which the relay must not lose.
    await expect.poll(async () => (await first.api("/overview")).body.sources[0].watch?.caughtUpAt).toBeTruthy();
    relay.loses = "requests";
    await publish(queue, "1", { messageId: "only" });
    await expect.poll(() => endsOf(first)).toEqual(["completed"]);
    await first.kill();
    await expect.poll(() => stateOf(queue)).toMatchObject({ messageCount: 1 });

    const second = await runService(reading(queue, sink), { folder: first.folder });
    await expect.poll(() => second.list("/events")).toMatchObject([{}, { eventId: "only", duplicateOf: 1 }]);
    expect(await endsOf(second)).toEqual(["completed"]);
    expect([sink.calls.length, await leftBy(second, queue)]).toEqual([1, 0]);
  });

  test.each(databases)("on $name, a copy with no id is held, however late it comes back", async (database) => {
    const [queue, sink, relay] = [await newQueue(), await startSink(), await startRelay(node.port)];
    const clock = new VirtualClock();
    const first = await runService(reading(queue, sink, at(relay.port)), { ...database.place(), clock });
    await inTime(clock, async () => (await first.api("/overview")).body.sources[0].watch?.caughtUpAt).toBeTruthy();
    relay.loses = "requests";
    await publish(queue, "1");
    await expect.poll(() => endsOf(first)).toEqual(["completed"]);
    relay.isDown = true;
    relay.cut();
    await inTime(clock, () => concernsOf(first)).toMatch(/RabbitMQ/);

    clock.jump(24 * 3_600_000);
    relay.isDown = false;
    await inTime(clock, () => first.jobs()).toMatchObject([{ state: "completed" }, { reason: "conflict" }]);
    expect(sink.calls).toHaveLength(1);
  });

  test("an auto-delete queue is not read, and so keeps its messages", async () => {
    const queue = await newQueue({ autoDelete: true });
    await publish(queue, "1");
    const service = await runService(reading(queue, await startSink()));
    await expect.poll(() => concernsOf(service)).toMatch(/is auto-delete/);
    expect(await leftBy(service, queue)).toBe(1);
  });

  test("a cut connection shows, is made again, and repeats no job though the ack was lost", async () => {
    const [queue, sink, relay, clock] = [
      await newQueue(),
      await startSink(),
      await startRelay(node.port),
      new VirtualClock(),
    ];
    await publish(queue, "1", { messageId: "1" });
    const service = await runService(reading(queue, sink, at(relay.port)), { clock });
    await expect.poll(() => endsOf(service)).toEqual(["completed"]);
    await inTime(clock, async () => (await service.api("/overview")).body.sources[0].watch.caughtUpAt).not.toBeNull();
    relay.loses = "requests";
    await publish(queue, "2", { messageId: "2" });
    await expect.poll(() => sink.calls).toHaveLength(2);

    relay.isDown = true;
    relay.cut();
    await inTime(clock, () => concernsOf(service)).toMatch(/No connection could be made to RabbitMQ/);
    await publish(queue, "3", { messageId: "3" });
    relay.isDown = false;
    await inTime(clock, () => service.list("/events")).toMatchObject([{}, {}, { duplicateOf: 2 }, { eventId: "3" }]);
    await inTime(clock, () => sink.calls.map(({ text }) => text)).toEqual(["1", "2", "3"]);
    await inTime(clock, () => concernsOf(service)).not.toMatch(/RabbitMQ/);
  });

  test.skipIf(!hasPostgres)("while the store is down it takes nothing, and afterwards all 250", async () => {
    const [queue, sink, database] = [await newQueue(), await startSink(), new URL(newSchemaUrl())];
    const relay = await startRelay(Number(database.port));
    database.port = relay.port;
    const service = await runService(reading(queue, sink), { databaseUrl: database.href });
    await consumed(queue);
    relay.isDown = true;
    relay.cut();
    for (let id = 0; id < 250; id++) channel.sendToQueue(queue, Buffer.from(`${id}`), { messageId: `${id}` });
    await expect.poll(() => stateOf(queue)).toMatchObject({ consumerCount: 0, messageCount: 250 });

    relay.isDown = false;
    await expect.poll(() => new Set(sink.calls.map(({ text }) => text)).size).toBe(250);
    expect([sink.calls.length, await leftBy(service, queue)]).toEqual([250, 0]);
  });

  test("a queue that is deleted, or may not be read, is named", async () => {
    const [queue, sink, clock] = [await newQueue(), await startSink(), new VirtualClock()];
    const stranger = await runService(reading(queue, sink, at(node.port, "stranger")));
    await expect.poll(() => concernsOf(stranger)).toContain(`the queue ${queue}. Give the user read on it.`);
    const service = await runService(reading(queue, sink), { clock });
    await consumed(queue);
    await channel.deleteQueue(queue);
    await inTime(clock, () => concernsOf(service)).toContain(`does not have the queue ${queue}`);
  });

  test("a message that the broker returns or refuses leaves none beside it in doubt", async () => {
    const [exchange, queue] = [await newExchange(), await newQueue()];
    await channel.bindQueue(queue, exchange, "good");
    const service = await runService(writing({ exchange, routingKey: "@triggerBody()?['to']" }));
    const good = [{ to: "good" }, "completed"];
    const cases = [
      ...[good, [{ to: "nowhere" }, "rejected"], good],
      ...[[{ to: "good", fill: "x".repeat(MAX_MESSAGE_BYTES) }, "rejected"], good],
      ...[[{}, "invalid"], [{ to: "é".repeat(128) }, "invalid"], good],
    ];
    await service.api("/routes/out/pause", { reason: "To send them together" });
    for (const [index, [body]] of cases.entries()) await service.send("in", { ...body, index });
    await service.api("/routes/out/resume", { reason: "All are there" });

    expect(await endsOf(service)).toEqual(cases.map(([, end]) => end));
    expect(await drain(queue)).toHaveLength(4);
    expect(JSON.stringify(service.logs)).not.toMatch(/nowhere|secret/);
  });

  test.each([
    [
      "a full queue is tried again",
      async () => ({ queue: await newQueue({ maxLength: 0, overflow: "reject-publish" }) }),
      "attempts-exhausted",
    ],
    ["a missing queue rejects", () => ({ queue: "missing" }), "rejected"],
    ["a missing exchange rejects", () => ({ exchange: "missing" }), "rejected"],
    [
      "a missing permission rejects",
      async () => ({ ...at(node.port, "stranger"), queue: await newQueue() }),
      "rejected",
    ],
    [
      "properties past the limit are invalid",
      () => ({ queue: "any", properties: { a: "x".repeat(70_000) } }),
      "invalid",
    ],
  ])("%s", async (_promise, settings, end) => {
    const service = await runService(writing(await settings(), { retry: { attempts: 2, delay: "1ms" } }));
    await service.send("in", {});
    expect(await endsOf(service)).toEqual([end]);
  });

  test("a wrong password pauses the route", async () => {
    const service = await runService(writing({ queue: "any", password: "wrong" }, { retry: { delay: "1ms" } }));
    await service.send("in", {});
    await expect
      .poll(() => service.logs)
      .toContainEqual(expect.objectContaining({ msg: "route paused", detail: saying(/password/) }));
  });

  test.each([
    [false, "outcome-unknown", 1],
    [true, "completed", 2],
  ])("with idempotent: %s, a lost confirmation ends as %s", async (idempotent, end, copies) => {
    const [queue, relay] = [await newQueue(), await startRelay(node.port)];
    const service = await runService(writing({ ...at(relay.port), queue, idempotent }, { retry: { delay: "1ms" } }));
    await service.send("in", "1");
    await service.idle();
    relay.loses = "replies";
    await service.send("in", "2");
    await expect.poll(() => stateOf(queue)).toMatchObject({ messageCount: 2 });
    relay.cut();

    expect(await endsOf(service)).toEqual(["completed", end]);
    const [other, ...ids] = (await drain(queue)).map(({ properties }) => properties.messageId);
    expect(ids).toEqual(Array(copies).fill(ids[0]));
    expect(ids[0]).not.toBe(other);
  });

  test("a file is sent as its bytes, within maxSize", async () => {
    const [queue, folder] = [await newQueue(), temporaryFolder()];
    mkdirSync(join(folder, "inbox"));
    writeFileSync(join(folder, "inbox", "small.csv"), "a;b");
    writeFileSync(join(folder, "inbox", "large.csv"), "x".repeat(1_025));
    const sources = { in: { type: "folder", path: "./inbox", settle: "1ms" } };
    const service = await runService({ ...writing({ queue, maxSize: "1KB" }), sources }, { folder });

    await expect.poll(async () => (await endsOf(service)).sort()).toEqual(["completed", "invalid"]);
    const properties = { contentType: saying(/csv/), headers: { "x-onceflow-file-path": "small.csv" } };
    expect(await drain(queue)).toMatchObject([{ content: Buffer.from("a;b"), properties }]);
  });

  test("the probe of a subscription does not make its queue", async () => {
    const settings = source.settings.parse({ ...at(), queue: "unmade", subscribe: { exchange: "missing" } });
    const probe = () => source.create(settings, { clock: systemClock }).probe(new AbortController().signal);
    await probe();
    expect(await probe()).toMatchObject([
      { status: "ok", text: saying(/will be created/) },
      { status: "failed", text: saying(/exchange missing/) },
      { status: "untried" },
    ]);
  });

  describe.each([
    ["source", source],
    ["target", target],
  ])("the probe of a %s", (_kind, type) => {
    const probe = (settings) =>
      type
        .create(type.settings.parse({ ...at(), ...settings }), { clock: systemClock })
        .probe(new AbortController().signal)
        .then(
          ([first]) => `${first.status}: ${first.text}`,
          (problem) => problem.message,
        );

    test("has no effect, and says what is missing", async () => {
      const queue = await newQueue();
      await publish(queue, "{}");
      expect(await probe({ queue })).toMatch(/^ok/);
      expect(await drain(queue)).toMatchObject([{ fields: { redelivered: false } }]);
      expect(await probe({ queue: "missing" })).toMatch(/^failed: .*does not have the queue missing/);
      expect(await probe({ queue, password: "wrong" })).toMatch(/refused the user or the password/);
      expect(await probe({ queue, url: `${at().url}/other` })).toMatch(/refused the virtual host/);
    });

    test("speaks TLS, and only to a broker that it trusts", async () => {
      const settings = { url: `amqps://app@127.0.0.1:${node.tlsPort}`, queue: await newQueue() };
      expect(await probe({ ...settings, tls: { ca: node.cert } })).toMatch(/^ok/);
      expect(await probe(settings)).toMatch(/SELF_SIGNED_CERT.*certificates/);
    });
  });
}

test("a message that no event can hold is parked in parts, each of which a repeat duplicates", () => {
  const message = { body: Buffer.from("aaaab"), messageId: "m", properties: {}, system: {} };
  const parts = eventsOfOversized(message, 1, 2);
  expect(parts.map(({ payload }) => payload.bytes.toString())).toEqual(["aa", "aa", "b"]);
  expect(parts[2].defect).toContain("part 3 of 3");
  expect(new Set([...parts, ...eventsOfOversized(message, 1, 2)].map(({ idScope }) => idScope)).size).toBe(3);
});

test("a store that takes small writes and fails for messages is given ever fewer, so that they keep their deliveries", async () => {
  const clock = new VirtualClock();
  const intake = new BrokerIntake({ maxSize: 2 ** 20 }, clock);
  const held = [{ message: { body: Buffer.alloc(5_000), properties: {}, system: {} } }];
  let room = 1_000;
  const commit = async (events, notes) => {
    if (events.length > 0 || JSON.stringify(notes).length > room) throw new Error("Full");
  };
  const reports = [];
  const watch = { commit, signal: testSignal(), lastStatus() {}, report: (status) => reports.push(status()) };
  await intake.checkStore(watch);
  await expect(intake.storeAndSettle(held, watch)).rejects.toThrow("Full");
  await expect(intake.checkStore(watch)).rejects.toThrow("Full");

  room = Infinity;
  const began = clock.now();
  for (let deliveries = 1; deliveries < 20; deliveries++) {
    let isReady = false;
    void intake.checkStore(watch).then(() => (isReady = true));
    await expect.poll(() => isReady || clock.advance(2 ** deliveries * 100), { interval: 1 }).toBe(true);
    await expect(intake.storeAndSettle(held, watch)).rejects.toThrow("Full");
  }
  expect(clock.now() - began).toBeGreaterThan(2 * 86_400_000);
  expect(reports.at(-1).concerns).toMatchObject([{ needsAction: true, text: saying(/left on the broker/) }]);
});

test.each([
  [{ url: "https://app:secret@host" }, /not a broker's URL/],
  [{ url: "amqp://app:secret%@host" }, /not a broker's URL/],
  [{ url: "amqp://host" }, /names no user/],
  [{ url: "amqp://app@host" }, /no password/],
  [{ tls: { ca: "./ca.pem" } }, /not PEM/],
  [{ tls: {} }, /amqps/],
  [{ exchange: "too" }, /either queue or exchange/],
  [{ properties: { BCC: ["other"] } }, /broker's own/],
])("the settings %j are refused", (settings, message) => {
  const { error } = target.settings.safeParse({
    type: "rabbitmq",
    url: "amqp://app:secret@host",
    queue: "q",
    ...settings,
  });
  expect(error.issues[0].message).toMatch(message);
  expect(error.message).not.toContain("secret");
});

test("a number that is sent as a property keeps its digits", () => {
  expect(writeTable(readJson('{"long": 9007199254740993, "longer": 19007199254740993000}'))).toEqual({
    long: { "!": "long", value: 9007199254740993n },
    longer: "19007199254740993000",
  });
});
