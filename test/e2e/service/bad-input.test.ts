import { once } from "node:events";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { oneRoute, runService } from "../../support/service.ts";

const run = async (source, options) => runService(oneRoute(await startSink(), {}, source), options);
const HEAD = "POST /hooks/in HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n";
const socketTo = (service) => connect(new URL(service.url).port, "127.0.0.1");

test.each([
  ["malformed JSON", "POST", "/hooks/in", '{"a":\n}', 400, "line 2, column 1"],
  ["JSON that is not UTF-8", "POST", "/hooks/in", Buffer.from('{"a":"\xfc"}', "latin1"), 400, "UTF-8"],
  ["deep nesting", "POST", "/hooks/in", "[".repeat(1_000), 400, "128 levels"],
  ["a body past the limit", "POST", "/hooks/in", JSON.stringify("x".repeat(3_000)), 413, "2KB"],
  ["an id past the limit", "POST", "/hooks/in", { eventId: "x".repeat(513) }, 422, "512"],
  ["an unknown source", "POST", "/hooks/%zz?token=secret", {}, 404, "No webhook source"],
  ["a wrong method", "PUT", "/hooks/in", {}, 405, "PUT"],
  ["a broken path", "POST", "/api/%zz?token=secret", {}, 400, "malformed"],
  ["an unknown path", "GET", "/nope", undefined, 404, "/hooks/"],
])("%s is refused with its cause, and stores nothing", async (_, method, path, content, status, cause) => {
  const service = await run({ maxSize: "2KB" });
  const reply = await service.call(method, path, content);
  expect(reply.status).toBe(status);
  expect(reply.headers["content-type"]).toContain("application/problem+json");
  expect(reply.body.detail).toContain(cause);
  expect(reply.text).not.toContain("secret");
  expect(await service.list("/events")).toEqual([]);
  expect((await service.send("in", {})).status).toBe(202);
});

test("a body that stalls gets 408 while other senders are served", async () => {
  const clock = new VirtualClock();
  const service = await run({}, { clock });
  const socket = socketTo(service);
  socket.write(`${HEAD}Content-Length: 100\r\n\r\n{"half":`);
  let reply = "";
  socket.on("data", (data) => {
    reply += data;
  });
  expect((await service.send("in", {})).status).toBe(202);
  await service.idle();

  const replyAsTimePasses = () => {
    clock.advance(5_000);
    return reply;
  };
  await expect.poll(replyAsTimePasses).toMatch(/^HTTP\/1.1 408.*request-timeout/s);
  expect(await service.list("/events")).toHaveLength(1);
});

test.each([
  ["ends early", `${HEAD}Content-Length: 100\r\n\r\n{}`, 400],
  ["is not HTTP", "hello\r\n\r\n", 400],
  ["has too many headers", `${HEAD}X: ${"x".repeat(20_000)}\r\n\r\n`, 431],
])("a request that %s is answered as a problem", async (_, request, status) => {
  const service = await run();
  expect(await text(socketTo(service).end(request))).toMatch(new RegExp(`^HTTP/1.1 ${status}.*problem\\+json`, "s"));
  expect(await service.list("/events")).toEqual([]);
});

test("a body of unstated length is refused as soon as it passes the limit", async () => {
  const socket = socketTo(await run({ maxSize: "1KB" }));
  socket.write(`${HEAD}Transfer-Encoding: chunked\r\n\r\n800\r\n${"x".repeat(2_048)}\r\n`);
  expect(String(await once(socket, "data"))).toMatch(/^HTTP\/1.1 413/);
  socket.destroy();
});

test.each(["/hooks/in", "/callbacks/any"])("a sender of a huge body to %s still sees the refusal", async (path) => {
  const service = await run({ maxSize: "1KB" });
  const reply = await fetch(`${service.url}${path}`, { method: "POST", body: Buffer.alloc(50_000_000) });
  expect(await reply.json()).toMatchObject({ code: "body-too-large" });
});

test("a sender that closes its half after a whole request still gets its answer", async () => {
  const socket = socketTo(await run()).end(`${HEAD}Content-Length: 2\r\n\r\n{}`);
  expect(await text(socket)).toMatch(/^HTTP\/1.1 202/);
});

test("a batch whose headers would be stored thousands of times is refused", async () => {
  const service = await run({ splitOn: "@triggerBody()" });
  const reply = await service.send("in", Array(2_000).fill({}), { "x-padding": "x".repeat(10_000) });
  expect(reply.body).toMatchObject({ status: 413, code: "batch-too-large" });
});
