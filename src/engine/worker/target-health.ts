import type { Clock } from "../../core/clock.ts";
import type { Outcome } from "../../core/job.ts";
import type { Log } from "../../core/log.ts";
import { isPulled } from "../../core/target.ts";
import type { Pauses } from "../../store/control/index.ts";
import type { ClaimedJob } from "../../store/queue.ts";
import { ProbeBackoff } from "./probe-risk.ts";
import type { WorkerRoute } from "./route.ts";

/** A 401 this often in a row is a lasting one. */
const UNAUTHORIZED_CALLS_TO_PAUSE = 3;
/** One job that cannot get through says nothing about the target. This many in a row do. */
const FAILED_JOBS_TO_PAUSE = 10;
/** Fewer are enough if they end in doubt, since each of those may need a person. */
const UNKNOWN_JOBS_TO_PAUSE = 3;
/** How long a 429 holds the whole route: as long as it asks, within these bounds. */
const HOLD_MS = { usual: 1_000, most: 300_000 };
const PING_TIMEOUT_MS = 10_000;

const UNKNOWN_OUTCOMES_REASON =
  "Several calls in a row failed, and some may have taken effect. The other jobs wait, and go on once the target works again.";

/**
 * Tells from one node's calls on one route whether the target is down, and pauses and resumes the route. It stores
 * nothing else: a node that meets a pause which it did not make takes the cautious way.
 */
export class TargetHealth {
  readonly #route: WorkerRoute;
  readonly #pauses: Pauses;
  readonly #clock: Clock;
  readonly #log: Log;
  #unauthorized = 0;
  /** The jobs that were unsent, met a 503 or ended in doubt since the target last answered, and those in doubt alone. */
  readonly #failed = new Set<number>();
  readonly #doubtful = new Set<number>();
  /** `none`: the target turns calls away, so a real job is a harmless probe. Undefined until this node knows. */
  #risk: ProbeBackoff | "none" | undefined;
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
    if (kind === "unknown" || trouble === "unreachable") return this.#failedOnce(jobId, isProbe, outcome);
    if (trouble === "switched-off" || trouble === "unauthorized") {
      if (trouble === "unauthorized" && ++this.#unauthorized < UNAUTHORIZED_CALLS_TO_PAUSE && !isProbe) return false;
      this.#risk = "none";
      return this.#pause(detail);
    }

    this.#unauthorized = 0;
    this.#risk = undefined;
    if (this.#failed.size > 0) for (const jobs of [this.#failed, this.#doubtful]) jobs.clear();
    return (isProbe || trouble === "throttled") && this.#answered(isProbe, outcome);
  }

  async #isWorthProbing(): Promise<boolean> {
    const { name, target, timeoutMs } = this.#route;
    if (this.#risk === "none" || isPulled(target)) return true;
    if (!this.#risk && (await this.#pauses.of(name))?.by !== "target") return true;

    const pong = await target.ping?.(Math.min(timeoutMs, PING_TIMEOUT_MS));
    const now = this.#clock.elapsed();
    return this.#caution().isDue(pong, now) || (target.idempotent && !pong?.isDown);
  }

  #failedOnce(jobId: number, isProbe: boolean, outcome: Outcome): boolean | Promise<boolean> {
    if (this.#failed.size < FAILED_JOBS_TO_PAUSE) this.#failed.add(jobId);
    if (outcome.kind === "unknown" && this.#doubtful.size < UNKNOWN_JOBS_TO_PAUSE) this.#doubtful.add(jobId);
    if (!isProbe && this.#failed.size < FAILED_JOBS_TO_PAUSE && this.#doubtful.size < UNKNOWN_JOBS_TO_PAUSE)
      return false;

    if (this.#doubtful.size === 0) {
      this.#risk = "none";
      return this.#pause(outcome.detail);
    }
    const risk = this.#caution();
    if (isProbe) risk.failed(outcome, this.#clock.elapsed());
    return this.#pause(`${UNKNOWN_OUTCOMES_REASON} ${outcome.detail}`);
  }

  #caution(): ProbeBackoff {
    if (!(this.#risk instanceof ProbeBackoff)) this.#risk = new ProbeBackoff(this.#clock.elapsed());
    return this.#risk;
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

  async #answered(wasProbe: boolean, { trouble, retryAfterMs = HOLD_MS.usual }: Outcome): Promise<false> {
    const route = this.#route.name;
    try {
      if (trouble === "throttled") await this.#pauses.hold(route, Math.min(retryAfterMs, HOLD_MS.most));
      if (wasProbe && (await this.#pauses.resume(route))) this.#log.info({ route }, "route resumed");
    } catch {
      // The next call's answer will say the same again.
    }
    return false;
  }
}
