import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { readdir, readlink } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { FolderSnapshots } from "../../../../../src/clients/disk/snapshots.ts";
import { VirtualClock } from "../../../../../src/core/virtual-clock.ts";
import { targetTypes } from "../../../../../src/integrations/index.ts";
import { temporaryFolder } from "../../../../support/folder.ts";
import { runService } from "../../../../support/service.ts";
import { aDelivery } from "../../../http/http.ts";

const PUBLIC_URL = "https://onceflow.test";
export const sha256 = (bytes) => hash("sha256", bytes);

/** A target with its own snapshot folder. `deliver` hands the target one file, and `streams` lists what it opened. */
export async function withFile(settings, { bytes = randomBytes(700_001), name = "a.pdf", contentType, folder } = {}) {
  const storage = new FolderSnapshots(temporaryFolder(), 0);
  await storage.write("snap", [bytes], bytes.length);
  const streams = [];
  const snapshots = {
    async read(id) {
      const [chunks, stream] = [await storage.read(id), { bytesRead: 0 }];
      streams.push(stream);
      return counted(chunks, stream);
    },
  };
  const clock = new VirtualClock();
  const { type = "http" } = settings;
  const parsed = targetTypes[type].settings.parse({ type, ...settings });
  const target = targetTypes[type].create(parsed, { clock, snapshots, folder, route: "out" });
  onTestFinished(() => target.close());

  const snapshot = { id: "snap", size: bytes.length, hash: sha256(bytes) };
  const file = { name, path: `in/${name}`, contentType: contentType ?? "application/pdf", snapshot };
  const plain = aDelivery({ body: { name }, lease: { jobId: 1, route: "out" }, event: {}, keepsReply: true });
  const deliver = () => target.deliver({ ...plain, trigger: { ...plain.trigger, file } });
  const path = join(storage.location, "sn", "snap");
  const untilClosed = () => expect.poll(openFiles).not.toContain(path);
  return { target, deliver, bytes, clock, snapshots, streams, path, untilClosed };
}

async function* counted(chunks, stream) {
  for await (const chunk of chunks) {
    stream.bytesRead += chunk.length;
    yield chunk;
  }
}

/** The paths of this process's open files. Only Linux lists them, and a file may be closed during the listing. */
async function openFiles() {
  const numbers = await readdir("/proc/self/fd").catch(() => []);
  return Promise.all(numbers.map((number) => readlink(`/proc/self/fd/${number}`).catch(() => undefined)));
}

/** Starts a server that, unlike the sink, leaves the request's body unread. Gives the server's URL. */
export async function startServer(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A service whose folder source, `in`, feeds each of these routes. */
export async function withInbox(routes, { source, settings, ...options } = {}) {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "inbox"));
  const configuration = {
    publicUrl: PUBLIC_URL,
    snapshots: { type: "folder", path: join(folder, "snapshots") },
    sources: { in: { type: "folder", path: join(folder, "inbox"), settle: "20ms", every: "100ms", ...source } },
    routes: Object.fromEntries(Object.entries(routes).map(([name, route]) => [name, { source: "in", ...route }])),
    ...settings,
  };
  const service = await runService(configuration, { folder, ...options });
  async function drop(name, bytes) {
    const before = (await service.list("/events")).length;
    writeFileSync(join(folder, "draft"), bytes);
    renameSync(join(folder, "draft"), join(folder, "inbox", name));
    await expect.poll(() => service.list("/events")).toHaveLength(before + 1);
  }
  return { ...service, configuration, drop };
}

/** Fetches a link from one node, as the proxy at the public address would. */
export async function download(base, url, init) {
  const response = await fetch(url.replace(PUBLIC_URL, base), init);
  const bytes = Buffer.from(await response.arrayBuffer());
  return { status: response.status, headers: Object.fromEntries(response.headers), bytes, text: bytes.toString() };
}
