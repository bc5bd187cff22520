import type { Trigger, Verdict } from "../../core/event.ts";
import type { KeyWindow } from "../../core/identity.ts";
import { Problem } from "../../core/problem.ts";
import type { DecisionItem, Requeue } from "../../store/decisions/index.ts";
import { mayBeRepeat } from "../../store/details.ts";
import { type HistoryStore, type JobFilter, type JobRecord, readTrigger } from "../../store/history/index.ts";

/** What reprocessing needs to know of a route as it is configured today. */
export interface ReprocessRoute {
  keyWindow: KeyWindow;
  ttlMs: number | null;
  isOrdered: boolean;
  /** Whether a job can run again though some or all of its work may be done. */
  repeatsSafely: boolean;
  /** The one that a job of these parts has: its business key, or else what identifies its event. */
  idempotencyKey(...parts: string[]): string;
  judge(trigger: Trigger, source: string): Verdict;
}

type Filter = Omit<JobFilter, "state">;
type Plan = Pick<DecisionItem, "skippedBecause" | "requeue">;

/** Says whether one dead letter may run again, and as what job. */
export class ReprocessPlanner {
  readonly #history: HistoryStore;
  readonly #routes: Map<string, ReprocessRoute>;

  constructor(history: HistoryStore, routes: Map<string, ReprocessRoute>) {
    this.#history = history;
    this.#routes = routes;
  }

  /** `filter` is the one that selected it. */
  async plan(job: JobRecord, filter: Filter, correctedBody: Uint8Array | undefined): Promise<Plan> {
    const route = this.#routes.get(job.route);
    if (!route) return { skippedBecause: "Its route is not in the configuration." };
    const skippedBecause = await this.#riskOf(job, filter);
    if (skippedBecause !== undefined) return { skippedBecause };

    const requeue = requeueOf(job, route);
    // An invalid job that was never attempted has not been through the gates. Queued as it is, it would bypass them.
    const skippedGates = job.reason === "invalid" && job.attempts === 0;
    if (!skippedGates && !correctedBody) return { requeue };

    const verdict = await this.#applyGates(job, route, correctedBody);
    if (verdict.kind !== "pass") return { skippedBecause: verdict.detail };
    // A correction can make it another record's job. Under the old key, that record's own event would run as well.
    const newKey = verdict.key === job.key ? undefined : verdict.key;
    const keys = newKey !== undefined && { newKey, newIdempotencyKey: route.idempotencyKey(newKey) };
    return { requeue: { ...requeue, ...keys, priority: verdict.priority } };
  }

  /** Whether running it again may do what one of its attempts has done. */
  async mayRepeatEffect({ id, route }: JobRecord): Promise<boolean> {
    return !this.#routes.get(route)?.repeatsSafely && !(await this.#history.jobs.hadNoEffect(id));
  }

  /** A job that could have its effect twice runs only for a filter that singles such jobs out. */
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

  /** An unreadable correction is refused. A stored body that is unreadable, as a broker's can be, skips only its job. */
  async #applyGates(job: JobRecord, route: ReprocessRoute, correctedBody: Uint8Array | undefined): Promise<Verdict> {
    const trigger = await this.#triggerOf(job, correctedBody);
    try {
      return route.judge(trigger, job.source);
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

function requeueOf(job: JobRecord, route: ReprocessRoute): Requeue {
  const { keyWindow, ttlMs, isOrdered } = route;
  const { priority, subject } = job;
  // Without a business key, a conflict has the idempotency key of the event whose id it shares.
  const isNewWork = mayBeRepeat(job) && job.key === null;
  const newIdempotencyKey = isNewWork ? route.idempotencyKey(job.idempotencyKey, String(job.id)) : undefined;
  return { newKey: undefined, newIdempotencyKey, keyWindow, subject, isOrdered, priority, delayMs: null, ttlMs };
}
