import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { QuickXor } from "../../../src/integrations/drive/downloads.ts";
import { quickXorHash } from "../../stand-ins/microsoft-365/drive-server.ts";
import { sha256 } from "../shared/files/inbox.ts";
import { aDrive } from "./scene.ts";

test("the drive's hash comes out as published, however the bytes are cut", () => {
  const published = Buffer.from("T6LYJIfDh81JrAK309H2JMJTXis=", "base64");
  expect(quickXorHash(published)).toBe("zBTHrspn3mEcohlJdIUAbjGNaNg=");
  const bytes = randomBytes(1_000);
  for (const cut of [0, 1, 159, 160, 161, 999]) {
    expect(new QuickXor().update(bytes.subarray(0, cut)).update(bytes.subarray(cut)).digest()).toBe(
      quickXorHash(bytes),
    );
  }
});

test("by default a file waits for its end, and one that is ignored is a concern", async () => {
  const scene = await aDrive({ settle: undefined, subfolders: false });
  scene.drive.write("a.xml", "<a><b/>");
  scene.drive.write("sub/b.xml", "<b/>");
  await scene.start();
  await scene.inTime(scene.concerns).toContain('"sub/b.xml" is ignored');
  await scene
    .inTime(() => scene.service.list("/files/waiting", { source: "in" }))
    .toMatchObject([{ reason: "unfinished" }]);
  scene.drive.write("a.xml", "<a><b/></a>");
  await scene.inTime(scene.received).toEqual(["<a><b/></a>"]);
});

test("a file that is replaced during its download arrives once, as it ends up", async () => {
  const scene = await aDrive({ checkDownloads: false });
  const { drive, host } = scene;
  const serve = host.answer;
  drive.write("a", "first");
  host.answer = (call) => {
    host.answer = serve;
    drive.write("a", "passing");
    const reply = serve(call);
    drive.write("a", "last");
    return reply;
  };
  await scene.start();
  await scene.expectChanges("created a");
  expect(scene.received()).toEqual(["last"]);
});

test("a download that breaks off, is refused or is damaged is made again, and its link stays a secret", async () => {
  const scene = await aDrive();
  const { drive, host } = scene;
  const bytes = randomBytes(2 ** 17);
  const faults = [
    (_, response) => void response.writeHead(200).write(bytes.subarray(0, 99), () => response.destroy()),
    () => ({ status: 429, headers: { "retry-after": "2" } }),
    () => ({ status: 302, headers: { location: `${host.url}/elsewhere` } }),
    () => ({ status: 200, body: Buffer.from(bytes).reverse() }),
    () => ({ status: 200, body: Buffer.concat([bytes, bytes]) }),
  ];
  const serve = host.answer;
  host.answer = (...call) => (faults.shift() ?? serve)(...call);
  drive.write("a", bytes);
  await scene.start();
  await scene.expectChanges("created a");
  expect(scene.contents.calls.map(({ body }) => sha256(body))).toEqual([sha256(bytes)]);
  expect(host.calls.map(({ url, headers }) => [url.includes("tempauth"), headers.authorization])).toEqual(
    Array(6).fill([true, undefined]),
  );
  expect(JSON.stringify(scene.service.logs)).not.toContain("tempauth");
});

test("a file that the library alters on its way out is reported, holds up no other, and passes without checkDownloads", async () => {
  const scene = await aDrive({ reportAfter: "1s" });
  scene.drive.write("protected.docx", "altered", quickXorHash(Buffer.from("stored")));
  scene.drive.write("plain.txt", "plain");
  await scene.start();
  await scene.inTime(scene.concerns).toContain("set checkDownloads: false");
  await scene.inTime(scene.received).toEqual(["plain"]);
  await scene.service.idle();
  await scene.start({ checkDownloads: false });
  await scene.inTime(scene.received).toEqual(["plain", "altered"]);
});

test("a download on an origin that is not allowed is never asked for", async () => {
  const scene = await aDrive({ allowOrigins: undefined, reportAfter: "1s" });
  scene.drive.write("a", "a");
  await scene.start();
  await scene.inTime(scene.concerns).toContain(`${scene.host.url}, which is not among the source's allowOrigins`);
  expect(scene.host.calls).toEqual([]);
});

test("a stop does not wait for a download that has stalled", async () => {
  const scene = await aDrive();
  const serve = scene.host.answer;
  scene.host.answer = (_, response) => void response.writeHead(200).write("a");
  scene.drive.write("a", "abc");
  await scene.start();
  await scene.inTime(() => scene.host.calls).toHaveLength(1);
  scene.host.answer = serve;
  await scene.start();
  await scene.inTime(scene.received).toEqual(["abc"]);
});

test("afterwards a file moves with its subfolder and its checksum, overwrites nothing, and is not taken again", async () => {
  const afterwards = { onDone: { moveTo: "IN/done" }, onFailed: { moveTo: "failed" } };
  const scene = await aDrive({ folder: "in", checksum: "{name}.sha256", ...afterwards });
  const { drive } = scene;
  scene.contents.answer = ({ text }) => (text === "bad" ? 400 : 200);
  drive.write("in/Done/a.txt", "earlier");
  for (const [path, content] of Object.entries({ "a.txt": "a", "x/y/b.txt": "b", "x/y/c.txt": "c", "d.txt": "bad" })) {
    drive.write(`in/${path}`, content);
    drive.write(`in/${path}.sha256`, sha256(content));
  }
  await scene.start();
  await scene.expectChanges("created a.txt", "created x/y/b.txt", "created x/y/c.txt", "created d.txt");
  expect(drive.paths()).toEqual([
    ...["failed/d.txt", "failed/d.txt.sha256", expect.stringMatching(/^in\/Done\/a \(\w{12}\)\.txt$/)],
    ...["a.txt", "a.txt.sha256", "x/y/b.txt", "x/y/b.txt.sha256", "x/y/c.txt", "x/y/c.txt.sha256"].map(
      (path) => `in/Done/${path}`,
    ),
  ]);
});

test.each([
  ["deleted", "delete", []],
  ["moved", { moveTo: "done" }, ["done/a"]],
])("a file is not %s in place of the version that was processed", async (_, onDone, left) => {
  const scene = await aDrive({ onDone });
  scene.drive.write("a", "first");
  scene.graph.fail(/^(DELETE|PATCH) \/drives/, (proceed) => scene.drive.write("a", "second") && proceed());
  await scene.start();
  await scene.expectChanges("created a", "updated a");
  expect(scene.received()).toEqual(["first", "second"]);
  expect(scene.drive.paths()).toEqual(left);
});

test("a move is tried again while the file is open, and one whose answer is lost is no deletion", async () => {
  const scene = await aDrive({ onDone: { moveTo: "done" }, reportAfter: "1s" });
  const { drive } = scene;
  drive.locked.add(drive.write("a", "a").id);
  await scene.start();
  await scene.inTime(scene.concerns).toContain("open or checked out");
  scene.graph.fail(/^PATCH \/drives/, (proceed, _, response) => {
    drive.locked.clear();
    proceed();
    response.destroy();
  });
  await scene.expectChanges("created a");
  expect(drive.paths()).toEqual(["done/a"]);
});
