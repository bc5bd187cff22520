import { expect } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { PUBLIC_URL, startGraph } from "../../stand-ins/microsoft-365/graph-server.ts";
import { serveMailbox, USER } from "../../stand-ins/microsoft-365/mailbox-server.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { runService } from "../../support/service.ts";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const LONG_AGO = { receivedDateTime: "2020-01-01T00:00:00Z" };

/** Starts a mailbox stand-in and a sink. `start` runs the service between them, each time on the same data. */
export async function setUpMailbox(clock = new VirtualClock()) {
  const graph = await startGraph(clock, { permissions: ["Mail.Read"] });
  const sink = await startSink();
  const fixture = {
    ...{ clock, graph, sink },
    mail: serveMailbox(graph),
    /** The source reads by timer only every 30 days, so any read during a test comes from a notice. */
    source: (settings) => ({ type: "mailbox", user: USER, every: "30d", ...graph.settings, ...settings }),
    configuration: (settings, more) => ({
      publicUrl: PUBLIC_URL,
      sources: { mail: fixture.source(settings) },
      routes: { out: { source: "mail", ordered: true, target: { type: "http", url: sink.url } } },
      ...more,
    }),

    async start(settings, more) {
      await fixture.service?.stop();
      const configuration = fixture.configuration(settings, more);
      fixture.service = await runService(configuration, { clock, folder: fixture.service?.folder, graceMs: HOUR });
      if (configuration.publicUrl) graph.tunnels.set(configuration.publicUrl, fixture.service.url);
      return fixture.service;
    },

    /** Starts for the first time, and waits until the source has subscribed and made the read that follows. */
    async subscribe(settings, more) {
      const startedAt = clock.now();
      await fixture.start(settings, more);
      await fixture.until(async () => (await fixture.watch()).expiresAt).toBeGreaterThan(startedAt);
      await fixture.until(() => graph.calls.some(({ query }) => query.has("$deltatoken"))).toBe(true);
      return fixture.service;
    },

    /** Like `expect.poll`, but moves the test's clock on by a second before each try. */
    until: (read) =>
      expect.poll(
        () => {
          clock.advance(1_000);
          return read();
        },
        { interval: 2 },
      ),

    /** Moves the clock on second by second, and lets the service act after each. */
    async pass(seconds) {
      for (let passed = 0; passed < seconds; passed++) {
        clock.advance(1_000);
        await fixture.watch();
      }
    },

    /** The times that the overview shows for the source, in milliseconds since 1970. */
    async watch() {
      const { watch } = (await fixture.service.api("/overview")).body.sources[0];
      const times = ["caughtUpAt", "expiresAt", "noticedAt"];
      return Object.fromEntries(times.map((key) => [key, watch[key] && Date.parse(watch[key])]));
    },
    /** The text of the source's concerns that need action. */
    async troubles() {
      const { concerns } = (await fixture.service.api("/overview")).body;
      const ours = concerns.filter(({ kind, needsAction }) => kind === "source" && needsAction);
      return ours.map(({ text }) => text).join("\n");
    },
    events: async () => (await fixture.service.list("/events")).map(({ type, subject }) => `${type} ${subject}`),
    delivered: () => sink.calls.map(({ text }) => JSON.parse(text)),
    callsLike: (pattern) => graph.calls.filter(({ method, path }) => pattern.test(`${method} ${path}`)),
  };
  return fixture;
}
