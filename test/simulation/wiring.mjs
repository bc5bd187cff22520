// The real parts, put together as `runtime/service.ts` does, but with no server, thread or file.
import { Intake } from "../../dist/engine/intake/intake.js";
import { Ledger } from "../../dist/engine/ledger.js";
import { Callbacks } from "../../dist/engine/worker/callbacks.js";
import { PullService } from "../../dist/engine/worker/pull.js";
import { Worker } from "../../dist/engine/worker/worker.js";
import { DeadLetters } from "../../dist/operations/dead-letters/decisions.js";
import { configurationSchema } from "../../dist/runtime/configuration/schema.js";
import { createReprocessRoutes, createWorkerRoutes } from "../../dist/runtime/wiring/routes.js";
import { connect } from "../../dist/store/sqlite/connection.js";
import { createStore } from "../../dist/store/store.js";

export { LEASE_MS } from "../../dist/engine/worker/attempts.js";
export { sqliteBackend as openBackend } from "../../dist/store/sqlite/backend.js";

const SOURCE = "sender";
const PUBLIC_URL = "https://onceflow.invalid";
const SCHEMA = configurationSchema({ folder: ".", sourceNames: [SOURCE] });
/** The schema demands a target. A simulated target replaces this one before any call is made. */
const UNUSED_TARGET = { type: "http", url: "https://target.invalid/" };

const NO_ID = { id: "@triggerBody()?['absent']" };
const originOf = (_kind, name) => name;

export function readConfiguration(routes, repeats) {
  const entries = routes.map(({ name, settings }) => [name, { source: SOURCE, target: UNUSED_TARGET, ...settings }]);
  return SCHEMA.parseAsync({
    sources: { [SOURCE]: { type: "webhook", auth: { type: "none" }, ...(repeats === "no id" && NO_ID) } },
    routes: Object.fromEntries(entries),
  });
}

export function openConnection() {
  return connect(":memory:");
}

/** What `connect` does at a start. A database in memory cannot be opened a second time. */
export function voidLeases(connection) {
  return connection.query("update leases set held_until = 0", []);
}

export function startParts({ configuration, backend, targetOf, clock, log, random, bug }) {
  const store = bug.store(createStore(backend));
  const routes = createWorkerRoutes(configuration, { store, clock, log, originOf }).map((route) => {
    if (configuration.routes[route.name].target.type === "pull") return route;
    const target = bug.target(targetOf(route.name));
    return { ...route, target, lookup: target.lookup };
  });
  const callbacks = new Callbacks({ queue: store.queue, routes, publicUrl: PUBLIC_URL, log, random });
  const worker = new Worker({
    routes,
    queue: store.queue,
    pauses: store.control.pauses,
    callbacks,
    hasPeers: store.isShared,
    clock,
    log,
    random,
  });
  worker.start();
  return {
    intake: new Intake({
      source: SOURCE,
      rules: configuration.sources[SOURCE],
      routes: Object.entries(configuration.routes),
      queue: bug.queue(store.queue),
      clock,
      log,
    }),
    deadLetters: new DeadLetters(store, createReprocessRoutes(configuration, { clock, originOf }), log),
    callbacks,
    pull: new PullService({ routes, worker, store, clock, log, random }),
    ledger: new Ledger(store.effects.ledger),
    pauses: store.control.pauses,
    async stop(graceMs) {
      await worker.stop(graceMs);
      await store.close();
    },
  };
}
