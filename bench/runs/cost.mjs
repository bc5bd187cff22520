import { range } from "../load/plan.mjs";
import { familyCpuMs } from "../systems/usage.mjs";
import { until } from "../waiting.mjs";
import { withScenario } from "./scenario.mjs";

const PATIENCE_MS = 300_000;
/** Each poll for progress costs the service CPU time, which is counted as part of the items' cost. */
const ASK_EVERY_MS = 250;

/**
 * The CPU time for one item, in a batch of each of these `sizes`, after a batch that warms the service up. It counts
 * the service, the processes that it starts, and the store's server.
 *
 * A case's `setUp` gives a `configuration`, and `feed(numbers, service)`, which sets these items going. Each item makes
 * one job, unless the case has no jobs. A batch ends when all its jobs are completed.
 */
export function runCost({ store, warmUp, sizes }, { setUp, bytes, hasJobs = true }) {
  const count = sizes.reduce((sum, size) => sum + size, warmUp);
  return withScenario({ store, setUp, count, bytes }, async ({ start, feed }) => {
    const service = await start();
    const cpuMs = () => familyCpuMs([service.pid, store.serverPid?.()]);
    let fed = 0;

    async function areAllCompleted() {
      if ((await service.countJobs("completed")) >= fed) return true;
      const [dead] = (await service.get("/dead-letters?limit=1")).items;
      if (dead) throw new Error(`A job was dead-lettered as ${dead.reason}: ${dead.detail}`);
      return false;
    }

    async function microsForEach(size) {
      const before = cpuMs();
      await feed(range(fed, size), service);
      fed += size;
      if (hasJobs) await until("every job to be completed", areAllCompleted, PATIENCE_MS, ASK_EVERY_MS);
      const micros = (cpuMs() - before) * 1_000;
      // A schedule can make more events than the batch asked for.
      const surplus = Math.max(0, (await service.countJobs("completed")) - fed);
      fed += surplus;
      return micros / (size + surplus);
    }

    await microsForEach(warmUp);
    const micros = [];
    for (const size of sizes) micros.push(await microsForEach(size));
    await service.stop();
    return micros;
  });
}
