import { createHmac, randomBytes } from "node:crypto";
import { rmSync, writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { targetTypes } from "../../../../../src/integrations/index.ts";
import { startSink } from "../../../../stand-ins/sink.ts";
import { sha256, startServer, withFile } from "./set-up.ts";

/** More bytes than the buffers of a loopback connection hold. */
const LARGE = Buffer.alloc(48 * 2 ** 20, "large");

const formOf = ({ body, headers }) => new Response(body, { headers }).formData();
const DECODERS = {
  bytes: ({ body }) => body,
  multipart: async (call) => Buffer.from(await (await formOf(call)).get("file").arrayBuffer()),
  base64: ({ text }) => Buffer.from(JSON.parse(text).$content, "base64"),
};

describe.each(Object.keys(DECODERS))("as %s", (as) => {
  test.each([0, 1, 2 ** 20, 2_700_001])("%i bytes arrive whole, with their facts and a signature", async (size) => {
    const sink = await startSink();
    const key = randomBytes(32);
    const settings = { url: sink.url, file: { as }, sign: { secrets: [key.toString("base64")] } };
    const { deliver, bytes, untilClosed } = await withFile(settings, { bytes: randomBytes(size) });
    expect(await deliver()).toMatchObject({ kind: "done" });

    const [call] = sink.calls;
    expect(sha256(await DECODERS[as](call))).toBe(sha256(bytes));
    const hmac = createHmac("sha256", key).update(`key-1.${call.headers["webhook-timestamp"]}.`).update(call.body);
    expect(call.headers).toMatchObject({
      "content-length": String(call.body.length),
      "webhook-signature": `v1,${hmac.digest("base64")}`,
      "x-onceflow-file-as": as,
      "x-onceflow-file-name": "a.pdf",
      "x-onceflow-file-size": String(size),
      "x-onceflow-file-hash": sha256(bytes),
    });
    await untilClosed();
  });

  test.each([
    ["is missing", (path) => rmSync(path), "snapshot is not in"],
    ["is cut short", (path) => writeFileSync(path, ""), "size and hash"],
    ["has other bytes", (path) => writeFileSync(path, "bad!"), "size and hash"],
  ])("a snapshot that %s makes no call, and leaves no doubt", async (_, spoil, cause) => {
    let calls = 0;
    const url = await startServer(() => calls++);
    const { deliver, path } = await withFile({ url, file: { as } }, { bytes: Buffer.from("good") });
    spoil(path);
    expect(await deliver()).toMatchObject({ kind: "transient", isLocal: true, detail: expect.stringContaining(cause) });
    expect(calls).toBe(0);
  });
});

test.each([
  ["Größe 発注 😀 100%.pdf", "Größe 発注 😀 100%.pdf"],
  ['a"; name="x\r\nSet-Cookie: 1', 'a"; name="x__Set-Cookie_ 1'],
  ["..\\..\\run\u202Efdp.exe", ".._.._run_fdp.exe"],
])("the name %j and a hostile type stay text", async (name, saved) => {
  const sink = await startSink();
  const file = { name, bytes: Buffer.from("x"), contentType: 'text/html\r\nx: "' };
  for (const as of Object.keys(DECODERS)) await (await withFile({ url: sink.url, file: { as } }, file)).deliver();

  const [bytes, multipart, base64] = sink.calls;
  expect(decodeURIComponent(bytes.headers["x-onceflow-file-name"])).toBe(name);
  expect(decodeURIComponent(bytes.headers["x-onceflow-file-path"])).toBe(`in/${name}`);
  const [, encoded] = /^attachment; filename="[\w .()-]+"; filename\*=UTF-8''(\S+)$/.exec(
    bytes.headers["content-disposition"],
  );
  expect(decodeURIComponent(encoded)).toBe(saved);
  expect([...(await formOf(multipart))]).toMatchObject([["file", { name: saved, type: "application/octet-stream" }]]);
  expect(JSON.parse(base64.text)).toEqual({ "$content-type": "application/octet-stream", $content: "eA==" });
});

test("the bytes go by default; a description, a body or a GET reads none", async () => {
  const sink = await startSink();
  for (const settings of [{}, { file: { as: "description" } }, { body: "@triggerBody().name" }, { method: "GET" }]) {
    const { deliver, streams } = await withFile({ url: sink.url, ...settings }, { bytes: Buffer.from("content") });
    await deliver();
    expect(streams).toHaveLength(sink.calls.length === 1 ? 1 : 0);
  }
  expect(sink.calls.map(({ text }) => text)).toEqual(["content", '{"name":"a.pdf"}', "a.pdf", ""]);
  expect(sink.calls[0].headers["content-type"]).toBe("application/pdf");
});

test("damage that shows only at the end keeps the last bytes from the target", async () => {
  const sink = await startSink();
  const { deliver, path, bytes } = await withFile({ url: sink.url }, { bytes: randomBytes(2_700_001) });
  writeFileSync(path, Buffer.alloc(bytes.length));
  expect(await deliver()).toMatchObject({ kind: "unknown", detail: expect.stringContaining("size and hash") });
  expect(sink.calls).toEqual([]);
});

test.each([
  [413, "permanent"],
  [423, "transient"],
  [200, "unknown"],
  [202, "unknown"],
])("a %i that comes before the end of the upload is %s", async (status, kind) => {
  const url = await startServer((_, response) => {
    response.socket.pause().write(`HTTP/1.1 ${status} Early\r\nContent-Length: 0\r\n\r\n`);
  });
  const { deliver, untilClosed } = await withFile({ url }, { bytes: LARGE });
  expect(await deliver()).toMatchObject({ kind, status });
  await untilClosed();
});

test("a target that stops reading stops the reading of the file, and the timeout says how far it got", async () => {
  let isCalled = false;
  const url = await startServer(() => {
    isCalled = true;
  });
  const { deliver, streams, clock, untilClosed } = await withFile({ url, file: { as: "base64" } }, { bytes: LARGE });
  const outcome = deliver();
  let read;
  const hasStalled = () => {
    const before = read;
    read = streams[0]?.bytesRead;
    return isCalled && read === before;
  };
  await expect.poll(hasStalled, { interval: 100 }).toBe(true);
  expect(read).toBeLessThan(LARGE.length / 2);

  clock.advance(30_000);
  expect(await outcome).toMatchObject({ kind: "unknown", detail: expect.stringMatching(/At most \d+ of .+ timeout/) });
  await untilClosed();
});

test.each([
  ["the timeout", ({ clock }) => clock.advance(30_000), "not ready within 30s"],
  ["a stop", ({ target }) => target.close(), "stopping"],
])("%s ends the wait for a storage that hangs, with nothing in doubt", async (_, end, cause) => {
  const fixture = await withFile({ url: (await startSink()).url });
  fixture.snapshots.read = async () => new Readable({ read() {} });
  const outcome = fixture.deliver();
  await end(fixture);
  expect(await outcome).toMatchObject({ kind: "transient", detail: expect.stringContaining(cause) });
});

test.each([
  [{ file: { as: "zip" } }, "not a way to send"],
  [{ file: { field: "doc" } }, "Only a form"],
  [{ file: { as: "link", linkAbove: "1MB" } }, "whatever its size"],
  [{ file: {}, body: "x" }, "carries no file"],
  [{ file: {}, method: "GET" }, "carries no file"],
  [{ file: { as: "multipart" }, headers: { "Content-Type": "a/b" } }, "boundary"],
  [{ headers: { "X-Onceflow-File-Hash": "0" } }, "for a file"],
])("%j is refused", (settings, cause) => {
  const { error } = targetTypes.http.settings.safeParse({ type: "http", url: "http://127.0.0.1", ...settings });
  expect(error.message).toContain(cause);
});
