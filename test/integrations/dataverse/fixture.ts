import { expect } from "vitest";
import { RateLimiters } from "../../../src/core/rate-limiter.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { sourceTypes, targetTypes } from "../../../src/integrations/index.ts";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { startDataverse } from "../../stand-ins/dataverse.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { oneRoute, runService, writeConfiguration } from "../../support/service.ts";
import { messageOf } from "./messages.ts";

export const rowId = (n) => `00000000-0000-4000-8000-${String(n).padStart(12, "0")}`;
export const [A, B, C] = [1, 2, 3].map(rowId);

export const tracking = (keys) => (settings) => ({
  type: "dataverse",
  ...settings,
  table: "account",
  every: "2s",
  ...keys,
});
export const readingBack = (settings) => ({ format: "dataverse", dataverse: settings });
export const reconciled = (keys) => (settings) =>
  readingBack({ ...settings, reconcile: { table: "account", every: "3s", ...keys } });

/**
 * Starts a Dataverse stand-in, a sink as the flow, and the service between them. `sourceOf` makes the source's settings
 * from the environment's `url` and `auth`.
 */
export async function setUpDataverse(sourceOf, { route, prepare, graceMs = 0 } = {}) {
  const clock = new VirtualClock();
  const dataverse = await startDataverse(clock);
  const flow = await startSink();
  await prepare?.(dataverse);
  clock.advance(1_000);

  const fixture = {
    ...{ clock, dataverse, flow, accounts: dataverse.accounts },
    async start(makeSource = sourceOf) {
      await fixture.service?.stop();
      const configuration = oneRoute(flow, { ordered: true, ...route }, makeSource(dataverse.settings));
      fixture.service = await runService(configuration, { clock, graceMs, folder: fixture.service?.folder });
    },
    /** Changes a row, one second after the previous change. */
    write(...change) {
      clock.jump(1_000);
      return dataverse.accounts.write(...change);
    },
    post: ({ body, headers }) => fixture.service.send("in", body, headers),
    sendMessage: (operation, options) => fixture.post(messageOf(operation, options)),
    /** Lets time pass until the check holds. */
    until(check) {
      const step = () => {
        clock.advance(500);
        return check();
      };
      return expect.poll(step, { interval: 2, timeout: 10_000 }).toBeTruthy();
    },
    /**
     * Resolves once the source has stored every change so far, which shows in its asking for the changes after them.
     */
    catchUp() {
      const mark = `deltatoken=${dataverse.accounts.nextVersion()}`;
      return fixture.until(() => dataverse.calls.at(-1)?.url.includes(mark));
    },
    async delivered() {
      await fixture.service.idle();
      return flow.calls.map(({ text }) => JSON.parse(text));
    },
    /** Each delivered event as its operation and its row's name, such as "Update Contoso". */
    summaries: async () => (await fixture.delivered()).map((row) => `${row.SdkMessage} ${row.name ?? ""}`.trim()),
    concerns: async () => (await fixture.service.api("/overview")).body.concerns.map(({ text }) => text).join("\n"),
  };
  await fixture.start();
  return fixture;
}

export const load = (configuration) => loadConfiguration(writeConfiguration(temporaryFolder(), configuration), {});

/** Runs the probe of `target` if one is given, and else that of `source`. Gives a line for each result. */
export async function probe(clock, { source, target }) {
  const { sources } = await load(oneRoute({ url: "http://127.0.0.1/" }, {}, source));
  const context = { clock, rateLimiters: new RateLimiters(clock) };
  const aborter = new AbortController();
  const part = target
    ? targetTypes.dataverse.create(targetTypes.dataverse.settings.parse(target), context)
    : sourceTypes[sources.in.type].create(sources.in, context);
  const results = await part.probe(aborter.signal).finally(() => aborter.abort());
  return results.map(({ status, text }) => `${status}: ${text}`).join("\n");
}
