import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { databases } from "../../support/stores.ts";

const refusalOf = ({ status, headers, body }) => [status, body.code, Number(headers["retry-after"])];

describe.each(databases)("on $name", ({ place }) => {
  test("a full backlog refuses only the events that would add to it, until it has drained", async () => {
    const replies = [];
    const [slow, healthy] = [await startSink(() => new Promise((reply) => replies.push(reply))), await startSink()];
    const configuration = oneRoute(slow, { concurrency: 1, maxBacklog: 3, when: "@triggerBody()['slow']" });
    configuration.routes.healthy = oneRoute(healthy).routes.out;
    const service = await runService(configuration, place());
    let sent = 0;
    const send = (fields) => service.send("in", { eventId: ++sent, ...fields });

    for (let n = 0; n < 4; n++) expect((await send({ slow: true })).status).toBe(202);
    // A backlog is counted by the route's claim, which may be one commit behind the event. An outcome is not earlier.
    await expect.poll(() => service.jobs({ route: "healthy", state: "completed" })).toHaveLength(4);
    expect(refusalOf(await send({ slow: true }))).toEqual([503, "backlog-full", 30]);
    expect((await send({ slow: false })).status).toBe(202);
    await expect.poll(() => healthy.calls).toHaveLength(5);
    expect((await service.call("GET", "/readyz")).status).toBe(200);

    slow.answer = () => 200;
    replies[0](200);
    await service.idle();
    expect((await send({ slow: true })).status).toBe(202);
  });
});

test("past its rate a source says when to come back, and then it is so", async () => {
  const clock = new VirtualClock();
  const service = await runService(oneRoute(await startSink(), {}, { rate: { limit: 3, per: "1m" } }), { clock });
  for (let n = 0; n < 3; n++) expect((await service.send("in", {})).status).toBe(202);
  expect(refusalOf(await service.send("in", {}))).toEqual([429, "rate-exceeded", 20]);
  clock.advance(20_000);
  expect([(await service.send("in", {})).status, (await service.send("in", {})).status]).toEqual([202, 429]);
  expect(await service.list("/events")).toHaveLength(4);
});

test("on a nearly full disk no event is taken and the service is not ready, but deliveries go on", async () => {
  const clock = new VirtualClock();
  const sink = await startSink();
  const first = await runService(oneRoute(sink, { delay: "1h" }), { clock });
  await first.send("in", {});
  await first.stop();
  clock.advance(3_600_000);

  const cramped = { ...oneRoute(sink), limits: { minFreeDisk: "1000000GB" } };
  const service = await runService(cramped, { clock, folder: first.folder });
  expect(refusalOf(await service.send("in", {}))).toEqual([503, "disk-low", 30]);
  expect(refusalOf(await service.call("GET", "/readyz"))).toEqual([503, "disk-low", 30]);
  await expect.poll(service.jobs).toMatchObject([{ state: "completed" }]);
});

test("a source whose requests fill its memory is refused more, starves no other, and recovers", async () => {
  const configuration = oneRoute(await startSink(), {}, { maxSize: "8MB" });
  configuration.sources.other = configuration.sources.in;
  const service = await runService(configuration, { clock: new VirtualClock() });
  const sockets = Array.from({ length: 5 }, () => connect(new URL(service.url).port, "127.0.0.1"));
  const hangUp = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(hangUp);
  const almostAll = Buffer.alloc(8 * 2 ** 20 - 1);
  const head = `POST /hooks/in HTTP/1.1\r\nHost: x\r\nContent-Length: ${almostAll.length + 1}\r\n\r\n`;
  for (const socket of sockets) socket.write(Buffer.concat([Buffer.from(head), almostAll]));

  // The requests above leave five bytes of the source's 40MB.
  const codeOf = async (source) => (await service.send(source, "not JSON")).body.code;
  await expect.poll(() => codeOf("in")).toBe("busy");
  expect(await codeOf("other")).toBe("malformed-json");
  hangUp();
  await expect.poll(() => codeOf("in")).toBe("malformed-json");
});
