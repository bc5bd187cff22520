import { LIVE_STATES } from "../../core/job.ts";
import type { Observer } from "../../core/observer.ts";
import { type BackgroundState, PeriodicTask, type TaskContext } from "../periodic-task.ts";

const DUTY = "removed-routes";
const CHECK_EVERY_MS = 15_000;
/** On a shared store, a route counts as removed once no node has had the route configured for this long. */
const REMOVED_AFTER_MS = 60_000;

interface RemovedRoutesOptions extends TaskContext {
  configured: string[];
  backgroundState: BackgroundState;
  observer?: Observer | undefined;
}

/** Dead-letters the unfinished jobs of routes that are no longer configured, so that no job waits unseen for ever. */
export class RemovedRoutes {
  readonly #options: RemovedRoutesOptions;
  readonly #task: PeriodicTask;

  constructor(options: RemovedRoutesOptions) {
    this.#options = options;
    this.#task = new PeriodicTask(
      { name: DUTY, everyMs: CHECK_EVERY_MS, work: () => this.#checkWithOtherNodes() },
      options,
    );
  }

  /** On SQLite this is the only node, so a route that its configuration lacks is known at once to be removed. */
  async deadLetterIfOnlyNode(): Promise<void> {
    if (!this.#options.store.isShared) await this.#deadLetterJobs();
  }

  /**
   * Nodes may have different routes during a rollout, so on a shared store each node keeps recording its own routes.
   */
  async start(): Promise<void> {
    const { store, configured, clock, backgroundState } = this.#options;
    if (!store.isShared) return;
    await store.control.routes.serve(configured);
    backgroundState.connectedSince ??= clock.elapsed();
    this.#task.start();
  }

  stop(): Promise<void> {
    return this.#task.stop();
  }

  async #checkWithOtherNodes(): Promise<void> {
    const { store, configured, clock, backgroundState } = this.#options;
    try {
      await store.control.routes.serve(configured);
      if (clock.elapsed() - (backgroundState.connectedSince ?? 0) < REMOVED_AFTER_MS) return;
      if (await store.control.duties.hold(DUTY, backgroundState.task(DUTY).holder, 2 * CHECK_EVERY_MS))
        await this.#deadLetterJobs();
    } catch (error) {
      backgroundState.connectedSince = clock.elapsed();
      throw error;
    }
  }

  async #deadLetterJobs(): Promise<void> {
    const { store, configured, log, observer } = this.#options;
    const live = (await store.control.routes.counts()).filter(({ state }) => LIVE_STATES.includes(state));
    // Read the served routes after the job counts. A node records a route before it makes a job for it, so a new route
    // whose jobs were counted cannot look removed.
    const served = store.isShared ? await store.control.routes.servedWithin(REMOVED_AFTER_MS) : configured;
    for (const route of new Set(live.map((count) => count.route))) {
      if (served.includes(route)) continue;
      const count = await store.control.routes.retire(route, (ended) => observer?.jobsEnded(route, ended));
      log.warn({ route, count, reason: "route-removed" }, "jobs dead-lettered");
    }
  }
}
