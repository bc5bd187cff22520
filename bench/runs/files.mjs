import { createHash, randomBytes } from "node:crypto";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { SMALL_FILE_BYTES, withFiles } from "../cases/jobs.mjs";
import { range } from "../load/plan.mjs";
import { percentile } from "../report/statistics.mjs";
import { serveForRun } from "../stand-ins.mjs";
import { usageOf } from "../systems/usage.mjs";
import { pause, until } from "../waiting.mjs";
import { withScenario } from "./scenario.mjs";

const SETTLE_MS = 200;
const LIMIT_MS = 300_000;

/** One large file passes, while a small file and a webhook come every tenth of a second. */
export function runLargeFile(store, bytes) {
  return withScenario({ store, setUp: withHashingSink, count: 0 }, async ({ folder, inbox, start, arrival }) => {
    const chunks = Array(Math.ceil(bytes / 2 ** 20)).fill(randomBytes(2 ** 20));
    await writeFile(join(folder, "large"), chunks, { flush: true });
    const service = await start();
    const startedAt = performance.now();
    let seconds;
    const passed = arrival(chunks).then(() => {
      seconds = (performance.now() - startedAt) / 1_000;
    });
    await rename(join(folder, "large"), join(inbox, "large"));

    const time = async (send) => {
      const content = randomBytes(SMALL_FILE_BYTES);
      const sentAt = performance.now();
      await Promise.all([arrival([content]), send(content)]);
      return performance.now() - sentAt;
    };
    const post = (body) => fetch(`http://127.0.0.1:${service.port}/hooks/hook`, { method: "POST", body });
    const [files, hooks] = [[], []];
    while (seconds === undefined && performance.now() - startedAt < LIMIT_MS) {
      files.push(time((content) => writeFile(join(inbox, `small-${files.length}`), content)));
      hooks.push(time(post));
      await pause(100);
    }
    await passed;
    const [smallMs, hookMs] = [percentile(await Promise.all(files), 0.99), percentile(await Promise.all(hooks), 0.99)];
    return { seconds, smallMs: smallMs - SETTLE_MS, hookMs, peakMb: usageOf(service.pid).peakMb };
  });
}

/** Many small files are there at the start, and pass. Then the service is started anew, and scans them. */
export function runManyFiles(store, count) {
  return withScenario(
    { store, setUp: withFiles, count, bytes: SMALL_FILE_BYTES },
    async ({ start, feed, deliveries }) => {
      feed(range(0, count));
      const first = await start();
      const startedAt = performance.now();
      const filesPerSecond = (count * 1_000) / ((await deliveries.reach(count)) - startedAt);
      const done = async () => (await first.get("/overview")).sources[0].watch.files.done;
      await until("every file to be done", async () => (await done()) === count, LIMIT_MS, 500);
      const { peakMb } = usageOf(first.pid);
      await first.stop();

      const service = await start();
      const scanAfter = async (time) => {
        const caughtUpAt = async () => Date.parse((await service.get("/overview")).sources[0].watch.caughtUpAt);
        await until("a scan", async () => (await caughtUpAt()) > time, LIMIT_MS, 1_000);
        return usageOf(service.pid);
      };
      const before = await scanAfter(Date.now());
      const after = await scanAfter(Date.now());
      const bytesPerFile = (after.readBytes - before.readBytes) / count;
      return { filesPerSecond, peakMb, bytesPerFile, scanCpuMs: after.cpuMs - before.cpuMs };
    },
  );
}

/** `arrival` resolves once the sink has been sent exactly these bytes. Any others, or a repeat, fail the run. */
async function withHashingSink({ folder, onFault }) {
  const awaited = new Map();
  const sink = createServer(async (request, response) => {
    const hash = createHash("sha256");
    for await (const chunk of request) hash.update(chunk);
    const digest = hash.digest("hex");
    if (awaited.has(digest)) awaited.get(digest)();
    else onFault(new Error("A file arrived twice, or altered."));
    awaited.delete(digest);
    response.end();
  });
  const arrival = (chunks) => {
    const digest = chunks.reduce((hash, chunk) => hash.update(chunk), createHash("sha256")).digest("hex");
    return new Promise((resolve) => awaited.set(digest, resolve));
  };
  const inbox = join(folder, "inbox");
  await mkdir(inbox);
  return { inbox, arrival, configuration: configurationFor(await serveForRun(sink)) };
}

function configurationFor(url) {
  return {
    sources: {
      inbox: { type: "folder", path: "./inbox", settle: `${SETTLE_MS}ms` },
      hook: { type: "webhook", auth: { type: "none" } },
    },
    routes: { erp: { source: ["inbox", "hook"], timeout: "10m", target: { type: "http", url } } },
  };
}
