import { expect } from "vitest";
import { brokenPromises } from "./promises.ts";
import { createSenders } from "./senders.ts";
import { startTarget } from "./target.ts";

/** No job ends by running out of time or attempts, however many faults it meets. */
const PATIENT = { timeout: "1h", deadline: "30d", retry: { attempts: 1_000, delay: "1ms", maxDelay: "1ms" } };

/**
 * The senders and targets around Onceflow in a fault test. Two routes, `plain` and `idempotent`, each take every event.
 * `settings` apply to both.
 */
export async function startScene({ concurrency = 4, ...settings } = {}) {
  const senders = createSenders();
  const targets = { plain: await startTarget(), idempotent: await startTarget() };
  const both = Object.values(targets);

  /** Each node calls a path of its own, which tells a target who is calling. */
  function configuration(node = "only") {
    const routes = Object.entries(targets).map(([name, { url }]) => {
      const target = { type: "http", url: `${url}/${node}`, idempotent: name === "idempotent" };
      return [name, { source: "in", concurrency, ...PATIENT, ...settings, target }];
    });
    return { sources: { in: { type: "webhook", auth: { type: "none" } } }, routes: Object.fromEntries(routes) };
  }

  async function routesSeenFrom(node) {
    const jobs = await node.jobs();
    return Object.entries(targets).map(([name, { calls, mostAtOnce, hanging }]) => ({
      name,
      idempotent: name === "idempotent",
      concurrency,
      calls,
      mostAtOnce: mostAtOnce(),
      hanging: hanging(),
      jobs: jobs.filter((job) => job.route === name),
    }));
  }

  function answer(how) {
    for (const target of both) target.answer = how;
  }

  return {
    ...senders,
    ...targets,
    configuration,
    routesSeenFrom,
    answer,
    calls: () => both.flatMap((target) => target.calls),
    /** Sends `count` events, and resolves once both targets hang with as many calls as their routes allow. */
    async sendAndHang(count, nodes) {
      answer(() => "hang");
      await senders.send(count, nodes);
      for (const { hanging } of both) await expect.poll(hanging).toHaveLength(Math.min(count, concurrency));
    },
    recoverTargets() {
      for (const target of both) target.recover();
    },
    /** Waits for the work to end. Waiting cannot hide a loss or a repeat, since neither goes away. */
    async expectPromisesKept(node, excuses = {}) {
      const broken = async () =>
        brokenPromises({ replies: senders.replies, routes: await routesSeenFrom(node), ...excuses });
      await expect.poll(broken).toEqual([]);
    },
  };
}
