import { expect } from "vitest";
import { PUBLIC_URL, startGraph } from "../../stand-ins/microsoft-365/graph-server.ts";
import { serveMailbox, USER } from "../../stand-ins/microsoft-365/mailbox-server.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { TestClock } from "../../support/clock.ts";
import { runService } from "../../support/service.ts";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const LONG_AGO = { receivedDateTime: "2020-01-01T00:00:00Z" };

/** A mailbox, a target, and a service between them that can be started again on the same data. */
export async function mailScene(clock = new TestClock()) {
  const graph = await startGraph(clock, { permissions: ["Mail.Read"] });
  const sink = await startSink();
  const scene = {
    ...{ clock, graph, sink },
    mail: serveMailbox(graph),
    /** Its timer is so slow that a test can tell a notice from it. */
    source: (settings) => ({ type: "mailbox", user: USER, every: "30d", ...graph.settings, ...settings }),
    configuration: (settings, more) => ({
      publicUrl: PUBLIC_URL,
      sources: { mail: scene.source(settings) },
      routes: { out: { source: "mail", ordered: true, target: { type: "http", url: sink.url } } },
      ...more,
    }),

    async start(settings, more) {
      await scene.service?.stop();
      const configuration = scene.configuration(settings, more);
      scene.service = await runService(configuration, { clock, folder: scene.service?.folder, graceMs: HOUR });
      if (configuration.publicUrl) graph.tunnels.set(configuration.publicUrl, scene.service.url);
      return scene.service;
    },

    /** Starts for the first time, and waits until the source has subscribed and made the read that follows. */
    async subscribe(settings, more) {
      const startedAt = clock.now();
      await scene.start(settings, more);
      await scene.until(async () => (await scene.watch()).expiresAt).toBeGreaterThan(startedAt);
      await scene.until(() => graph.calls.some(({ query }) => query.has("$deltatoken"))).toBe(true);
      return scene.service;
    },

    /** An expectation for which the test's clock moves on, by a second at each look. */
    until: (read) =>
      expect.poll(
        () => {
          clock.advance(1_000);
          return read();
        },
        { interval: 2 },
      ),

    /** Lets some seconds go by, with room for the service to act in each. */
    async pass(seconds) {
      for (let passed = 0; passed < seconds; passed++) {
        clock.advance(1_000);
        await scene.watch();
      }
    },

    /** The source's times, as numbers. */
    async watch() {
      const { watch } = (await scene.service.api("/overview")).body.sources[0];
      const times = ["caughtUpAt", "expiresAt", "noticedAt"];
      return Object.fromEntries(times.map((key) => [key, watch[key] && Date.parse(watch[key])]));
    },
    /** What makes the source degraded. */
    async troubles() {
      const { concerns } = (await scene.service.api("/overview")).body;
      const ours = concerns.filter(({ kind, needsAction }) => kind === "source" && needsAction);
      return ours.map(({ text }) => text).join("\n");
    },
    events: async () => (await scene.service.list("/events")).map(({ type, subject }) => `${type} ${subject}`),
    delivered: () => sink.calls.map(({ text }) => JSON.parse(text)),
    callsLike: (pattern) => graph.calls.filter(({ method, path }) => pattern.test(`${method} ${path}`)),
  };
  return scene;
}
