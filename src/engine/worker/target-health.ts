import { backoffMs } from "../../core/backoff.ts";
import type { Clock } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import type { Log } from "../../core/log.ts";
import { isPulled, type Pong } from "../../core/target.ts";
import { HOUR_MS } from "../../core/time-units.ts";
import type { Pauses } from "../../store/control/index.ts";
import type { ClaimedJob } from "../../store/queue.ts";
import type { WorkerRoute } from "./route.ts";

/** A 401 this often in a row is a lasting one. */
const UNAUTHORIZED_CALLS_TO_PAUSE = 3;
/** One job that cannot get through says nothing about the target. This many in a row do. */
const FAILED_JOBS_TO_PAUSE = 10;
/** Fewer are enough if they end in doubt, since each of those may need a person. */
const UNKNOWN_JOBS_TO_PAUSE = 3;
/** How long a 429 holds the whole route: as long as it asks, within these bounds. */
const HOLD_MS = { default: 1_000, max: 300_000 };
const PING_TIMEOUT_MS = 10_000;

const UNKNOWN_OUTCOMES_REASON =
  "Several calls in a row failed, and some may have taken effect. The other jobs wait, and go on once the target works again.";

/**
 * The gap between two jobs that are risked, which doubles with each step. While a ping finds the target down, a job is
 * risked only in case the ping is wrong. While it finds it up, the last jobs' own payloads may have been at fault.
 */
const PROBE_BACKOFF = { down: { firstMs: 60_000, maxMs: 4 * HOUR_MS }, up: { firstMs: 400, maxMs: HOUR_MS } };

/**
 * Tells from one node's calls on one route whether the target is down, and pauses and resumes the route. It stores
 * nothing else: a node that meets a pause which it did not make takes the cautious way.
 */
export class TargetHealth {
  readonly #route: WorkerRoute;
  readonly #pauses: Pauses;
  readonly #clock: Clock;
  readonly #log: Log;
  #unauthorizedCalls = 0;
  /** The jobs that were unsent, met a 503 or ended in doubt since the target last answered, and those in doubt alone. */
  readonly #failed = new Set<number>();
  readonly #unknown = new Set<number>();
  /** `none`: the target turns calls away, so a real job is a harmless probe. Undefined until this node knows. */
  #probing: ProbeBackoff | "harmless" | undefined;
  #isProbing = false;

  constructor(route: WorkerRoute, { pauses, clock, log }: { pauses: Pauses; clock: Clock; log: Log }) {
    this.#route = route;
    this.#pauses = pauses;
    this.#clock = clock;
    this.#log = log;
  }

  /**
   * Whether to send a job that was claimed as a probe. After a yes, `learn` must hear of that job. `mayStart` is asked
   * last, since a ping takes time.
   */
  async admitProbe(mayStart: () => boolean): Promise<boolean> {
    if (this.#isProbing) return false;
    this.#isProbing = true;
    this.#isProbing = (await this.#isWorthProbing().catch(() => false)) && mayStart();
    return this.#isProbing;
  }

  /** Whether the route is paused over this outcome. It waits for the store only if the route has to change. */
  record({ jobId, task }: ClaimedJob, outcome: Outcome): boolean | Promise<boolean> {
    const isProbe = task === "probe";
    if (isProbe) this.#isProbing = false;
    if ((task !== "call" && !isProbe) || outcome.kind === "invalid" || outcome.isLocal) return false;

    const { kind, trouble, detail } = outcome;
    if (kind === "unknown" || trouble === "unreachable") return this.#recordFailure(jobId, isProbe, outcome);
    if (trouble === "switched-off" || trouble === "unauthorized") {
      if (trouble === "unauthorized" && ++this.#unauthorizedCalls < UNAUTHORIZED_CALLS_TO_PAUSE && !isProbe)
        return false;
      this.#probing = "harmless";
      return this.#pause(detail);
    }

    this.#unauthorizedCalls = 0;
    this.#probing = undefined;
    if (this.#failed.size > 0) for (const jobs of [this.#failed, this.#unknown]) jobs.clear();
    return (isProbe || trouble === "throttled") && this.#recordAnswer(isProbe, outcome);
  }

  async #isWorthProbing(): Promise<boolean> {
    const { name, target, timeoutMs } = this.#route;
    if (this.#probing === "harmless" || isPulled(target)) return true;
    if (!this.#probing && (await this.#pauses.of(name))?.by !== "target") return true;

    const pong = await target.ping?.(Math.min(timeoutMs, PING_TIMEOUT_MS));
    const now = this.#clock.elapsed();
    return this.#probeBackoff().isDue(pong, now) || (target.idempotent && !pong?.isDown);
  }

  #recordFailure(jobId: number, isProbe: boolean, outcome: Outcome): boolean | Promise<boolean> {
    if (this.#failed.size < FAILED_JOBS_TO_PAUSE) this.#failed.add(jobId);
    if (outcome.kind === "unknown" && this.#unknown.size < UNKNOWN_JOBS_TO_PAUSE) this.#unknown.add(jobId);
    if (!isProbe && this.#failed.size < FAILED_JOBS_TO_PAUSE && this.#unknown.size < UNKNOWN_JOBS_TO_PAUSE)
      return false;

    if (this.#unknown.size === 0) {
      this.#probing = "harmless";
      return this.#pause(outcome.detail);
    }
    const backoff = this.#probeBackoff();
    if (isProbe) backoff.failed(outcome, this.#clock.elapsed());
    return this.#pause(`${UNKNOWN_OUTCOMES_REASON} ${outcome.detail}`);
  }

  #probeBackoff(): ProbeBackoff {
    if (!(this.#probing instanceof ProbeBackoff)) this.#probing = new ProbeBackoff(this.#clock.elapsed());
    return this.#probing;
  }

  async #pause(reason: string): Promise<boolean> {
    const route = this.#route.name;
    try {
      if (await this.#pauses.forTarget(route, reason)) this.#log.error({ route, detail: reason }, "route paused");
      return true;
    } catch {
      // Without a pause, an attempt that is given back would be made again at once.
      return false;
    }
  }

  async #recordAnswer(wasProbe: boolean, { trouble, retryAfterMs = HOLD_MS.default }: Outcome): Promise<false> {
    const route = this.#route.name;
    try {
      if (trouble === "throttled") await this.#pauses.hold(route, Math.min(retryAfterMs, HOLD_MS.max));
      if (wasProbe && (await this.#pauses.resume(route))) this.#log.info({ route }, "route resumed");
    } catch {
      // The next call's answer will say the same again.
    }
    return false;
  }
}

/** Decides when to send a real job to a target whose calls end in doubt. Times are those of `Clock.elapsed`. */
class ProbeBackoff {
  #failedAt: number;
  #doublings = 0;
  #lastAnswer: string | undefined;

  constructor(now: number) {
    this.#failedAt = now;
  }

  /** `pong` is undefined for a target that cannot be pinged. */
  isDue(pong: Pong | undefined, now: number): boolean {
    const hasChanged = this.#lastAnswer !== undefined && pong?.answer !== this.#lastAnswer;
    this.#lastAnswer = pong?.answer;
    if (!pong?.isDown && (hasChanged || this.#doublings === 0)) return true;
    return now - this.#failedAt >= backoffMs(PROBE_BACKOFF[pong?.isDown ? "down" : "up"], this.#doublings + 1);
  }

  /** Hears of a risked job that did not get through. */
  failed({ kind, status = 0, runId }: Outcome, now: number): void {
    this.#failedAt = now;
    if (kind !== "unknown") return;
    // A payload can make a server or a run fail, but hardly the gateway before them.
    this.#doublings += status > 500 && runId === undefined ? 2 : 1;
  }
}
