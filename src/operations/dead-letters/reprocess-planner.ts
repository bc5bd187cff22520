import type { GateVerdict, Trigger } from "../../core/event.ts";
import type { KeyWindow } from "../../core/identity.ts";
import { Problem } from "../../core/problem.ts";
import type { DecisionItem, RequeuePlan } from "../../store/decisions/index.ts";
import { mayBeRepeat } from "../../store/details.ts";
import { type HistoryStore, type JobFilter, type JobRecord, readTrigger } from "../../store/history/index.ts";

/** What reprocessing needs to know of a route as it is configured today. */
export interface ReprocessRoute {
  keyWindow: KeyWindow;
  ttlMs: number | null;
  isOrdered: boolean;
  /** Whether a job may safely run again even if some or all of its work is done. */
  repeatsSafely: boolean;
  /** Makes the idempotency key that the target is sent, from the job's route key or else from its event's identity. */
  idempotencyKey(...parts: string[]): string;
  applyGates(trigger: Trigger, source: string): GateVerdict;
}

type Filter = Omit<JobFilter, "state">;
type Plan = Pick<DecisionItem, "skippedBecause" | "requeue">;

/** Decides whether a dead letter may run again, and describes the new job that would run. */
export class ReprocessPlanner {
  readonly #history: HistoryStore;
  readonly #routes: Map<string, ReprocessRoute>;

  constructor(history: HistoryStore, routes: Map<string, ReprocessRoute>) {
    this.#history = history;
    this.#routes = routes;
  }

  /** `filter` is the filter that selected the job. */
  async plan(job: JobRecord, filter: Filter, correctedBody: Uint8Array | undefined): Promise<Plan> {
    const route = this.#routes.get(job.route);
    if (!route) return { skippedBecause: "Its route is not in the configuration." };
    const skippedBecause = await this.#riskOf(job, filter);
    if (skippedBecause !== undefined) return { skippedBecause };

    const requeue = requeueOf(job, route);
    // An invalid job that was never attempted has not passed the route's gates, so they are applied before it is
    // queued.
    const skippedGates = job.reason === "invalid" && job.attempts === 0;
    if (!skippedGates && !correctedBody) return { requeue };

    const verdict = await this.#applyGates(job, route, correctedBody);
    if (verdict.kind !== "pass") return { skippedBecause: verdict.detail };
    // A corrected body can give the job another route key. If the job kept the old key, a later event with the new key
    // would not be a duplicate, and would repeat the work.
    const newKey = verdict.key === job.key ? undefined : verdict.key;
    const keys = newKey !== undefined && { newKey, newIdempotencyKey: route.idempotencyKey(newKey) };
    return { requeue: { ...requeue, ...keys, priority: verdict.priority } };
  }

  /** Whether running the job again could repeat an effect of one of its attempts. */
  async mayRepeatEffect({ id, route }: JobRecord): Promise<boolean> {
    return !this.#routes.get(route)?.repeatsSafely && !(await this.#history.jobs.hadNoEffect(id));
  }

  /**
   * Why to skip a job whose reprocessing could repeat work. Undefined if there is no such risk, or if the filter picks
   * the job out on purpose, by its id or by its dead-letter reason.
   */
  async #riskOf(job: JobRecord, filter: Filter): Promise<string | undefined> {
    if (job.reason === "outcome-unknown") {
      if (filter.reason === "outcome-unknown") return undefined;
      return "Its call may have taken effect. Check the target, then select by the reason outcome-unknown.";
    }
    if (filter.ids) return undefined;
    if (mayBeRepeat(job) && filter.reason !== "conflict") {
      const how = job.reason === "conflict" ? "by the reason conflict" : "it by its id";
      return `It may repeat an earlier event. Compare them, then select ${how}.`;
    }
    if (!(await this.mayRepeatEffect(job))) return undefined;
    return "An attempt may have done some or all of its work. Check the target, then select it by its id.";
  }

  /** An unreadable corrected body throws. An unreadable stored body, such as a broker's message, only skips its job. */
  async #applyGates(
    job: JobRecord,
    route: ReprocessRoute,
    correctedBody: Uint8Array | undefined,
  ): Promise<GateVerdict> {
    const trigger = await this.#triggerOf(job, correctedBody);
    try {
      return route.applyGates(trigger, job.source);
    } catch (error) {
      if (correctedBody || !(error instanceof Problem)) throw error;
      return { kind: "invalid", detail: "Its body cannot be read. Reprocess it with a corrected one." };
    }
  }

  async #triggerOf(job: JobRecord, correctedBody: Uint8Array | undefined): Promise<Trigger> {
    const stored = await this.#history.jobs.trigger(job.id);
    if (!stored) throw new Error(`Job ${job.id} has no event.`);
    return readTrigger({ ...stored, body: correctedBody ?? stored.body });
  }
}

function requeueOf(job: JobRecord, route: ReprocessRoute): RequeuePlan {
  const { keyWindow, ttlMs, isOrdered } = route;
  const { priority, subject } = job;
  // A dead letter that may repeat an earlier event, and has no route key, shares that event's idempotency key. To
  // reprocess it declares it new work, so it needs its own key, or the target would drop it as a duplicate.
  const isNewWork = mayBeRepeat(job) && job.key === null;
  const newIdempotencyKey = isNewWork ? route.idempotencyKey(job.idempotencyKey, String(job.id)) : undefined;
  return { newKey: undefined, newIdempotencyKey, keyWindow, subject, isOrdered, priority, delayMs: null, ttlMs };
}
