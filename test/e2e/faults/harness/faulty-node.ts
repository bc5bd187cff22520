import { expect, onTestFinished } from "vitest";
import { loadConfiguration } from "../../../../src/runtime/configuration/load.ts";
import { createLog } from "../../../../src/runtime/log.ts";
import { serve } from "../../../../src/runtime/service.ts";
import { openBackend } from "../../../../src/store/open.ts";
import { createStore } from "../../../../src/store/store.ts";
import { ADMIN_TOKEN, clientOf } from "../../../support/client.ts";
import { temporaryFolder } from "../../../support/folder.ts";
import { writeConfiguration } from "../../../support/service.ts";
import { faultyBackend } from "./faulty-backend.ts";

const STEP_MS = 250;

/** Runs the whole service in this process, on a real store whose writes `failure` can make fail. */
export async function runFaultyNode(configuration, { place, clock, failure = () => {} }) {
  let isDead = false;
  let hasFailed = false;
  const backend = faultyBackend(await openBackend({ ...place, clock }), () => {
    const moment = isDead ? "before" : failure();
    hasFailed ||= moment !== undefined;
    return moment;
  });
  const store = createStore(backend);
  // A start that fails waits for its worker to end, and that wait is on the test's clock.
  const unwinding = setInterval(() => hasFailed && clock.advance(STEP_MS), 20);
  const service = await serve(store, {
    dataFolder: temporaryFolder(),
    ...place,
    configuration: await loadConfiguration(writeConfiguration(temporaryFolder(), configuration), {}),
    host: "127.0.0.1",
    port: 0,
    adminToken: ADMIN_TOKEN,
    graceMs: 0,
    log: createLog({ write() {} }),
    clock,
  })
    .catch(async (error) => {
      await store.close();
      throw error;
    })
    .finally(() => clearInterval(unwinding));

  /** From now on the node leaves no trace in the store, as if it had been killed. */
  function die() {
    isDead = true;
  }

  /**
   * Stops the node as a kill would, and frees its port, its calls and its store. That takes time on the test's clock.
   */
  function crash() {
    die();
    const ticking = setInterval(() => clock.advance(1_000));
    return service.stop().finally(() => clearInterval(ticking));
  }
  onTestFinished(crash);

  return { ...clientOf(service.url), die, crash, writesEnded: backend.writesEnded };
}

/** Moves the clock in small steps, and only between writes, so that a busy machine cannot make a node late. */
export async function passTime(clock, nodes, ms = STEP_MS) {
  const writesEnded = () => Promise.all(nodes.map((node) => node.writesEnded()));
  await writesEnded();
  for (let left = ms; left > 0; left -= STEP_MS) {
    clock.advance(Math.min(left, STEP_MS));
    await writesEnded();
  }
}

/** Polls as `expect.poll` does, while time passes for the nodes. */
export function asTimePasses(clock, nodes, look) {
  return expect.poll(() => passTime(clock, nodes).then(look));
}
