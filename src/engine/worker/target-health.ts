import { backoffMs } from "../../core/backoff.ts";
import { type Clock, HOUR_MS } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import type { Log } from "../../core/log.ts";
import { isPulled, type PingReply } from "../../core/target.ts";
import type { Pauses } from "../../store/control/index.ts";
import type { ClaimedJob } from "../../store/queue.ts";
import type { WorkerRoute } from "./route.ts";

/** After this many unauthorized calls in a row, the credential is taken to be wrong. */
const UNAUTHORIZED_CALLS_TO_PAUSE = 3;
/** One failed job says nothing about the target. After this many different jobs in a row, the target counts as down. */
const FAILED_JOBS_TO_PAUSE = 10;
/** Fewer jobs are enough if their outcome is unknown, since each of those may need a person's decision. */
const UNKNOWN_JOBS_TO_PAUSE = 3;
/** How long a 429 holds back the whole route: as long as its Retry-After asks, with this default and this limit. */
const HOLD_MS = { default: 1_000, max: 300_000 };
const PING_TIMEOUT_MS = 10_000;

const UNKNOWN_OUTCOMES_REASON =
  "Several calls in a row failed, and some may have taken effect. The other jobs wait, and go on once the target works again.";

/**
 * The wait between two probes that send a real job, by what the last ping found. If the target is `down`, a job is sent
 * only in case the ping is wrong. If it is `up`, the earlier jobs may have failed because of their own payloads.
 */
const PROBE_BACKOFF = { down: { firstMs: 60_000, maxMs: 4 * HOUR_MS }, up: { firstMs: 400, maxMs: HOUR_MS } };

/**
 * A circuit breaker for one route on one node. It pauses the route while the target is down, and resumes it when a
 * probe gets through. Only the pause is stored, so a node that did not pause the route itself assumes that a probe may
 * have effects.
 */
export class TargetHealth {
  readonly #route: WorkerRoute;
  readonly #pauses: Pauses;
  readonly #clock: Clock;
  readonly #log: Log;
  #unauthorizedCalls = 0;
  /**
   * The jobs that have failed since the target last answered: unsent, with a 503 or with an unknown outcome. `#unknown`
   * has only the last kind.
   */
  readonly #failed = new Set<number>();
  readonly #unknown = new Set<number>();
  /**
   * How to probe. `harmless`: the target refuses calls outright, so sending a real job risks nothing. Undefined until
   * this node has seen a failure that pauses the route.
   */
  #probing: ProbeBackoff | "harmless" | undefined;
  #isProbing = false;

  constructor(route: WorkerRoute, { pauses, clock, log }: { pauses: Pauses; clock: Clock; log: Log }) {
    this.#route = route;
    this.#pauses = pauses;
    this.#clock = clock;
    this.#log = log;
  }

  /**
   * Whether to send a job that was claimed as a probe. If so, the job's outcome must be passed to `record`. `mayStart`
   * is checked last, since the ping before it takes time.
   */
  async admitProbe(mayStart: () => boolean): Promise<boolean> {
    if (this.#isProbing) return false;
    this.#isProbing = true;
    this.#isProbing = (await this.#isWorthProbing().catch(() => false)) && mayStart();
    return this.#isProbing;
  }

  /**
   * Takes note of a call's outcome, and says whether the route is paused because of it. It returns a promise only if it
   * has to write to the store.
   */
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
      // The pause was not stored, so the job must back off as usual. Otherwise it would be retried at once.
      return false;
    }
  }

  /** The target is up. Holds the route back after a 429, and resumes it after a probe. */
  async #recordAnswer(wasProbe: boolean, { trouble, retryAfterMs = HOLD_MS.default }: Outcome): Promise<false> {
    const route = this.#route.name;
    try {
      if (trouble === "throttled") await this.#pauses.hold(route, Math.min(retryAfterMs, HOLD_MS.max));
      if (wasProbe && (await this.#pauses.resume(route))) this.#log.info({ route }, "route resumed");
    } catch {
      // The store is down. The next call's answer gives another chance to hold or resume the route.
    }
    return false;
  }
}

/**
 * Decides when to risk a real job as a probe of a target whose calls have unknown outcomes. Times are those of
 * `Clock.elapsed`.
 */
class ProbeBackoff {
  #failedAt: number;
  #doublings = 0;
  #lastAnswer: string | undefined;

  constructor(now: number) {
    this.#failedAt = now;
  }

  /** `pong` is undefined for a target that cannot be pinged. */
  isDue(pong: PingReply | undefined, now: number): boolean {
    const hasChanged = this.#lastAnswer !== undefined && pong?.answer !== this.#lastAnswer;
    this.#lastAnswer = pong?.answer;
    if (!pong?.isDown && (hasChanged || this.#doublings === 0)) return true;
    return now - this.#failedAt >= backoffMs(PROBE_BACKOFF[pong?.isDown ? "down" : "up"], this.#doublings + 1);
  }

  /** Takes note of a probe that failed. */
  failed({ kind, status = 0, runId }: Outcome, now: number): void {
    this.#failedAt = now;
    if (kind !== "unknown") return;
    // A payload can cause a 500 or a failed run, but hardly a gateway's error. So that doubles the wait twice.
    this.#doublings += status > 500 && runId === undefined ? 2 : 1;
  }
}
