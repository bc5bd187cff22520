import { expect } from "vitest";
import { SITE, serveDrives } from "../../stand-ins/microsoft-365/drive-server.ts";
import { PUBLIC_URL, startGraph } from "../../stand-ins/microsoft-365/graph-server.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { TestClock } from "../../support/clock.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { runService } from "../../support/service.ts";

/** A drive source on a test clock, not yet started. Descriptions go to one sink, and contents to another. */
export async function aDrive(source = {}, { top = {}, gates = {}, permissions = ["Files.ReadWrite.All"] } = {}) {
  const clock = new TestClock();
  const graph = await startGraph(clock, { permissions });
  const drives = await serveDrives(graph);
  const [descriptions, contents] = [await startSink(), await startSink()];
  const folder = temporaryFolder();
  const route = (target) => ({
    source: "in",
    ...gates,
    timeout: "1h",
    deadline: "10h",
    target: { type: "http", idempotent: true, ...target },
  });
  const usual = { type: "drive", ...graph.settings, site: SITE, allowOrigins: drives.host.url, every: "5s" };
  const reads = () => graph.calls.filter(({ path }) => path.endsWith("/delta")).length;

  const scene = {
    ...{ clock, graph, ...drives, contents, drive: drives.documents },
    configuration: (changes) => ({
      ...top,
      sources: { in: { ...usual, settle: "2s", deletes: true, subfolders: true, ...source, ...changes } },
      routes: { told: route({ url: descriptions.url, body: "@triggerBody()" }), sent: route({ url: contents.url }) },
    }),
    async start(changes) {
      await scene.service?.stop();
      scene.service = await runService(scene.configuration(changes), { folder, clock });
      graph.tunnels.set(PUBLIC_URL, scene.service.url);
    },
    /** Like `expect.poll`, while time passes. */
    inTime: (read) => expect.poll(() => clock.advance(500) ?? read(), { interval: 4, timeout: 10_000 }),
    bodies: () => descriptions.calls.map(({ text }) => JSON.parse(text)),
    changes: () => scene.bodies().map(({ change, path }) => `${change} ${path}`),
    received: () => contents.calls.map(({ text }) => text),
    overview: async () => (await scene.service.api("/overview")).body,
    concerns: async () =>
      (await scene.overview()).concerns
        .filter(({ source }) => source)
        .map(({ text }) => text)
        .join("\n"),
    /** Waits for a few more reads, and then for all work. Whatever was going to happen has happened by then. */
    async calm() {
      await scene.inTime(reads).toBeGreaterThan(reads() + 2);
      await scene
        .inTime(async () => (await scene.overview()).sources[0].watch.files)
        .toMatchObject({ inProgress: 0, longestWaiting: [] });
      await scene.service.idle();
    },
    /** Waits for these changes, in any order, sees that no other comes, and forgets them. */
    async expectChanges(...expected) {
      await scene.inTime(() => scene.changes().length).toBeGreaterThanOrEqual(expected.length);
      await scene.calm();
      expect(scene.changes().sort()).toEqual(expected.sort());
      descriptions.calls.length = 0;
    },
  };
  return scene;
}
