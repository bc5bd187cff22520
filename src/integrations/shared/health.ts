import type { Clock } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import { Problem } from "../../core/problem.ts";
import type { SourceContext } from "../../core/source.ts";
import type { SourceStatus, Watch } from "../../core/watch.ts";

/** How a source stands during one turn, for one whose tasks outlive their failures. */
export class Health {
  caughtUpAt: number | null = null;
  /** When its subscription ends. */
  expiresAt: number | null = null;
  noticedAt: number | null = null;
  readonly #concerns = new Map<string, SourceStatus["concerns"][number]>();
  readonly #source: string;
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #signal: AbortSignal;

  private constructor({ name, clock, log }: SourceContext, { signal }: Watch) {
    this.#source = name;
    this.#clock = clock;
    this.#log = log;
    this.#signal = signal;
  }

  /** Takes up the times of the turn before, and reports from now on. */
  static async begin(context: SourceContext, watch: Watch): Promise<Health> {
    const health = new Health(context, watch);
    const last = await watch.lastStatus();
    health.caughtUpAt = last?.caughtUpAt ?? null;
    health.noticedAt = last?.noticedAt ?? null;
    watch.report(() => health.status());
    return health;
  }

  status(): SourceStatus {
    const { caughtUpAt, expiresAt, noticedAt } = this;
    return { caughtUpAt, expiresAt, noticedAt, concerns: [...this.#concerns.values()] };
  }

  /** A concern that needs action makes the source degraded, which alerts. */
  raise(id: string, text: string, needsAction = true): void {
    const raised = this.#concerns.get(id);
    if (raised?.text !== text) this.#log.warn({ source: this.#source, detail: text }, "source degraded");
    this.#concerns.set(id, { id, text, needsAction, since: raised?.since ?? this.#clock.now() });
  }

  clear(id: string): void {
    this.#concerns.delete(id);
  }

  /** Says whether the task succeeded. Its problem is a concern until it next does; the end of the turn passes through. */
  async attempt(id: string, lead: string, task: () => Promise<void>): Promise<boolean> {
    try {
      await task();
      this.clear(id);
      return true;
    } catch (error) {
      if (this.#signal.aborted || !(error instanceof Problem)) throw error;
      this.raise(id, `${lead} ${error.message}`);
      return false;
    }
  }
}
