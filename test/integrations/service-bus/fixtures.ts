import rhea from "rhea";
import { stringify } from "yaml";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { writeConfiguration } from "../../support/service.ts";

export function aMessage(id, more = {}, text = JSON.stringify({ order: id })) {
  return {
    message_id: id,
    content_type: "application/json",
    body: rhea.message.data_section(Buffer.from(text)),
    ...more,
  };
}

/** A configuration that reads from the bus. With `prefetch: 1`, the SDK never waits a second for a batch to fill. */
export function fromBus(bus, sink, source = {}, route = {}) {
  return {
    sources: {
      in: { type: "service-bus", namespace: bus.namespace("listen"), queue: "orders", prefetch: 1, ...source },
    },
    routes: { out: { source: "in", target: { type: "http", url: sink.url }, ...route } },
  };
}

export function toBus(bus, target = {}, route = {}) {
  const sending = { type: "service-bus", namespace: bus.namespace("send"), queue: "orders", ...target };
  return {
    sources: { in: { type: "webhook", auth: { type: "none" } } },
    routes: { out: { source: "in", retry: { delay: "10ms" }, target: sending, ...route } },
  };
}

export const load = (configuration) =>
  loadConfiguration(writeConfiguration(temporaryFolder(), stringify(configuration)), {});

export const ordersAt = (sink) => sink.calls.map(({ text }) => JSON.parse(text).order);

export const overviewOf = async (service) => (await service.api("/overview")).text;
