import { randomUUID } from "node:crypto";
import { backoffMs } from "../../core/backoff.ts";
import { sleep } from "../../core/clock.ts";
import { type Concern, concernOfSource } from "../../core/concern.ts";
import type { Log } from "../../core/log.ts";
import { isStoreUnavailable, Problem } from "../../core/problem.ts";
import type { Watch } from "../../core/watch.ts";
import { TURN_LEASE_MS, WatchTurn, type WatchTurnOptions } from "./turn.ts";

const ASK_AGAIN_MS = 1_000;
const FAILURE_BACKOFF = { firstMs: ASK_AGAIN_MS, maxMs: 15_000 };

interface SourceWatcherOptions extends WatchTurnOptions {
  log: Log;
  watch(watch: Watch): Promise<void>;
}

/** Keeps asking the store for the turn at watching a source, and runs its `watch` whenever this node gets one. */
export class SourceWatcher {
  readonly #options: SourceWatcherOptions;
  readonly #stopping = new AbortController();
  #turn: WatchTurn | undefined;
  #failure: { text: string; since: number; count: number } | undefined;
  #running: Promise<void> | undefined;

  constructor(options: SourceWatcherOptions) {
    this.#options = options;
  }

  get isWatching(): boolean {
    return this.#turn !== undefined;
  }

  /** `predecessor` is the source's watcher from before a reload, which is stopped first. */
  start(predecessor?: SourceWatcher): void {
    this.#running = Promise.resolve(predecessor?.stop()).then(() => this.#run());
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    this.#turn?.end();
    await this.#running;
  }

  async hint(hint: string): Promise<void> {
    const { store, source } = this.#options;
    if (this.#turn) this.#turn.receiveHint(hint);
    else if (store.isShared) await store.watching.sources.hint(source, hint);
  }

  concerns(): Concern[] {
    const { source } = this.#options;
    const failure = this.#failure && { id: "failing", needsAction: true, ...this.#failure };
    const concerns = this.#turn?.status()?.concerns ?? (failure ? [failure] : []);
    return concerns.map((concern) => concernOfSource(source, concern));
  }

  async #run(): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      const waitMs = await this.#takeTurn().then(
        () => ASK_AGAIN_MS,
        (error) => this.#recordFailure(error),
      );
      await sleep(this.#options.clock, waitMs, signal);
    }
  }

  async #takeTurn(): Promise<void> {
    const { store, source, watch } = this.#options;
    const holder = randomUUID();
    if (!(await store.watching.sources.begin(source, holder, TURN_LEASE_MS))) {
      this.#failure = undefined;
      return;
    }
    const turn = new WatchTurn(holder, this.#options);
    this.#turn = turn;
    try {
      if (!this.#stopping.signal.aborted) await turn.run(watch);
    } finally {
      this.#turn = undefined;
      if (turn.isWorking) this.#failure = undefined;
      // Gives up the lease at once, so that another node can take over, which may be able to reach the watched system.
      // If this fails, the lease runs out by itself.
      if (store.isShared) await store.watching.sources.renew(source, holder, 0).catch(() => {});
    }
  }

  /** Logs and remembers the failure, and gives the time to wait before the next turn. */
  #recordFailure(error: unknown): number {
    const { source, clock, log } = this.#options;
    if (isStoreUnavailable(error)) return ASK_AGAIN_MS;
    const problem = error instanceof Problem ? error : undefined;
    const text = problem?.message ?? "It failed in a way that Onceflow did not foresee. See the log.";
    if (text !== this.#failure?.text)
      log.error({ source, ...(problem ? { detail: text } : { err: error }) }, "source failed");
    const { since = clock.now(), count = 0 } = this.#failure ?? {};
    this.#failure = { text, since, count: count + 1 };
    return problem?.details.retryAfterMs ?? backoffMs(FAILURE_BACKOFF, count + 1);
  }
}
