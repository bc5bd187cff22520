// Building blocks for the benchmark's cases.
import { CONCURRENCY, ROUTE, SOURCE } from "../configuration.mjs";
import { withSender } from "../load/sender.mjs";

export const HOOK = { type: "webhook", auth: { type: "none" } };

export function routeTo(url, target = {}) {
  return { source: SOURCE, concurrency: CONCURRENCY, target: { type: "http", url, ...target } };
}

/** The configuration in which this source's events go to the sink. */
export function fromSource(source, sink) {
  return { sources: { [SOURCE]: source }, routes: { [ROUTE]: routeTo(sink.url) } };
}

/** The configuration in which a webhook's events go to this target, and the `feed` that sends them in a burst. */
export function toTarget(target) {
  return {
    configuration: { sources: { [SOURCE]: HOOK }, routes: { [ROUTE]: { ...routeTo(), target } } },
    feed: (numbers, service) => withSender(service.port, (send) => send(numbers)),
  };
}

/** Calls `work` for each item, with the same concurrency as the burst benchmark. */
export async function inParallel(items, work) {
  const remaining = items.values();
  async function keepWorking() {
    for (const item of remaining) await work(item);
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, keepWorking));
}
