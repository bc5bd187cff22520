import { randomUUID } from "node:crypto";
import type { Clock } from "../core/clock.ts";
import { LIVE_STATES } from "../core/job.ts";
import type { Log } from "../core/log.ts";
import type { Observer } from "../core/observer.ts";
import { isStoreUnavailable } from "../store/problems.ts";
import type { Store } from "../store/store.ts";

const ROUND_MS = 15_000;
/** On a shared store, a route is removed once no node has had it for this long. */
const UNSERVED_MS = 60_000;

export interface RemovedRoutesOptions {
  store: Pick<Store, "control" | "isShared">;
  configured: string[];
  clock: Clock;
  log: Log;
  observer?: Observer | undefined;
}

/** Dead-letters the live jobs of routes that are no longer configured, so that none waits unseen for ever. */
export class RemovedRoutes {
  readonly #options: RemovedRoutesOptions;
  readonly #node = randomUUID();
  /** Since when this node has reached the store without a break, and so other nodes could have too. */
  #inTouchSince = 0;
  #round: Promise<void> | undefined;
  #cancelNextRound: (() => void) | undefined;

  constructor(options: RemovedRoutesOptions) {
    this.#options = options;
  }

  /** A lone process knows every route, and has no need to wait. On a shared store this does nothing. */
  async retireIfAlone(): Promise<void> {
    if (!this.#options.store.isShared) await this.#retire();
  }

  /** Nodes may differ while a change is rolled out, so they have to compare notes. */
  async start(): Promise<void> {
    const { store, configured, clock } = this.#options;
    if (!store.isShared) return;
    await store.control.routes.serve(configured);
    this.#inTouchSince = clock.elapsed();
    this.#planRound();
  }

  async stop(): Promise<void> {
    await this.#round;
    this.#cancelNextRound?.();
  }

  #planRound(): void {
    this.#cancelNextRound = this.#options.clock.after(ROUND_MS, () => {
      this.#round = this.#compareNotes().then(() => this.#planRound());
    });
  }

  async #compareNotes(): Promise<void> {
    const { store, configured, clock, log } = this.#options;
    try {
      await store.control.routes.serve(configured);
      if (clock.elapsed() - this.#inTouchSince < UNSERVED_MS) return;
      if (await store.control.duties.hold("removed-routes", this.#node, 2 * ROUND_MS)) await this.#retire();
    } catch (error) {
      this.#inTouchSince = clock.elapsed();
      if (!isStoreUnavailable(error)) log.error({ err: error }, "looking for removed routes failed");
    }
  }

  async #retire(): Promise<void> {
    const { store, configured, log, observer } = this.#options;
    const live = (await store.control.routes.counts()).filter(({ state }) => LIVE_STATES.includes(state));
    // Read second: a node says that it has a route before it makes a job for it.
    const served = store.isShared ? await store.control.routes.servedWithin(UNSERVED_MS) : configured;
    for (const route of new Set(live.map((count) => count.route))) {
      if (served.includes(route)) continue;
      const count = await store.control.routes.retire(route, (ended) => observer?.jobsEnded(route, ended));
      log.warn({ route, count, reason: "route-removed" }, "jobs dead-lettered");
    }
  }
}
