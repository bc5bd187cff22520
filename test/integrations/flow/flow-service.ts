import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { inTurn } from "../../support/flows.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { runService } from "../../support/service.ts";

export const HOUR = 3_600_000;
export const delay = (count, unit = "Hour") => ({ type: "Wait", inputs: { interval: { count, unit } } });
export const respond = (body, statusCode = 200) => ({ type: "Response", inputs: { statusCode, body } });
export const forEach = (items, actions) => ({ type: "Foreach", foreach: items, actions: inTurn(actions) });
export const json = (value) => ({
  status: 200,
  headers: { "content-type": "application/json" },
  body: JSON.stringify(value),
});
export const dead = (reason) => ({ state: "dead-lettered", reason });

/**
 * Starts a sink on loopback, and writes a flow to a folder. `actionsOf` is given a function that makes an HTTP action
 * to the sink.
 */
export async function withFlow(actionsOf, { trigger = {}, parameters, source = {}, route = {}, target = {} } = {}) {
  const sink = await startSink();
  const folder = temporaryFolder();
  const http = (method, path, inputs = {}) => ({ type: "Http", inputs: { method, uri: sink.url + path, ...inputs } });
  function write(made) {
    const triggers = { Manual: { type: "Request", kind: "Http", ...trigger } };
    const definition = { parameters, triggers, actions: inTurn(made(http)) };
    writeFileSync(join(folder, "flow.json"), JSON.stringify({ definition }));
  }
  write(actionsOf);
  const configuration = {
    sources: { in: { type: "webhook", auth: { type: "none" }, ...source } },
    routes: { out: { source: "in", ...route, target: { type: "flow", path: "./flow.json", ...target } } },
  };
  return { sink, folder, write, configuration, paths: () => sink.calls.map(({ url }) => url) };
}

/** Runs the service on a flow from `withFlow`, with a clock that the test moves. */
export async function serve(flow, { clock = new VirtualClock(), ...options } = {}) {
  const service = await runService(flow.configuration, { folder: flow.folder, clock, ...options });
  const job = async () => (await service.jobs()).at(-1);
  const reaches = (expected) => expect.poll(job).toMatchObject(expected);
  const reprocess = (reason, more) =>
    service.api("/dead-letters/reprocess", { filter: { reason }, reason: "Checked", ...more });
  const runs = async () => (await service.api("/events/1/runs")).body.items[0]?.runs;
  return { ...flow, ...service, clock, job, reaches, reprocess, runs };
}

export const startFlow = async (actionsOf, settings, options) => serve(await withFlow(actionsOf, settings), options);
