import { expect } from "vitest";
import { Allowances } from "../../../src/core/allowance.ts";
import { sourceTypes } from "../../../src/integrations/sources.ts";
import { targetTypes } from "../../../src/integrations/targets.ts";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { startDataverse } from "../../stand-ins/dataverse.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { TestClock } from "../../support/clock.ts";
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

/** An environment, a flow, and a service between them. `sourceOf` is given the environment's `url` and `auth`. */
export async function startScene(sourceOf, { route, prepare, graceMs = 0 } = {}) {
  const clock = new TestClock();
  const dataverse = await startDataverse(clock);
  const flow = await startSink();
  await prepare?.(dataverse);
  clock.advance(1_000);

  const scene = {
    ...{ clock, dataverse, flow, accounts: dataverse.accounts },
    async start(makeSource = sourceOf) {
      await scene.service?.stop();
      const configuration = oneRoute(flow, { ordered: true, ...route }, makeSource(dataverse.settings));
      scene.service = await runService(configuration, { clock, graceMs, folder: scene.service?.folder });
    },
    /** Changes a row a second after the change before. */
    write(...change) {
      clock.jump(1_000);
      return dataverse.accounts.write(...change);
    },
    post: ({ body, headers }) => scene.service.send("in", body, headers),
    tell: (operation, options) => scene.post(messageOf(operation, options)),
    /** Lets time pass until the check holds. */
    until(check) {
      const step = () => {
        clock.advance(500);
        return check();
      };
      return expect.poll(step, { interval: 2, timeout: 10_000 }).toBeTruthy();
    },
    /** Resolves once the source has stored every change so far: only then does it ask for those after them. */
    catchUp() {
      const mark = `deltatoken=${dataverse.accounts.nextVersion()}`;
      return scene.until(() => dataverse.calls.at(-1)?.url.includes(mark));
    },
    async delivered() {
      await scene.service.idle();
      return flow.calls.map(({ text }) => JSON.parse(text));
    },
    /** What the flow got, as in "Update Contoso". */
    story: async () => (await scene.delivered()).map((row) => `${row.SdkMessage} ${row.name ?? ""}`.trim()),
    concerns: async () => (await scene.service.api("/overview")).body.concerns.map(({ text }) => text).join("\n"),
  };
  await scene.start();
  return scene;
}

export const load = (configuration) => loadConfiguration(writeConfiguration(temporaryFolder(), configuration), {});

/** What the probe of this source, or else of this target, says. */
export async function probe(clock, { source, target }) {
  const { sources } = await load(oneRoute({ url: "http://127.0.0.1/" }, {}, source));
  const context = { clock, allowances: new Allowances(clock) };
  const aborter = new AbortController();
  const part = target
    ? targetTypes.dataverse.create(targetTypes.dataverse.settings.parse(target), context)
    : sourceTypes[sources.in.type].create(sources.in, context);
  const results = await part.probe(aborter.signal).finally(() => aborter.abort());
  return results.map(({ status, text }) => `${status}: ${text}`).join("\n");
}
