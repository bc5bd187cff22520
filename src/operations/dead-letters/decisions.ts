// Carries out decisions about dead letters: reprocess, discard, confirm, and withdraw a queued job.

import { groupBy } from "../../core/collections.ts";
import { digest } from "../../core/crypto.ts";
import { keyWindow } from "../../core/identity.ts";
import { type DeadLetterReason, type DecisionAction, scopeOfDecision } from "../../core/job.ts";
import type { Log } from "../../core/log.ts";
import type { JobsEnded, Observer } from "../../core/observer.ts";
import { Problem } from "../../core/problem.ts";
import type { DecisionItem, DecisionPreview, DecisionProposal, RequeuePlan } from "../../store/decisions/index.ts";
import type { JobFilter, JobRecord, JobRecords } from "../../store/history/index.ts";
import type { Store } from "../../store/store.ts";
import { PeriodicTask, type TaskContext } from "../periodic-task.ts";
import { ReprocessPlanner, type ReprocessRoute } from "./reprocess-planner.ts";

/** The most jobs that one decision may select. Their list is stored in one transaction, during which intake waits. */
export const MAX_SELECTION = 20_000;
const CAUSES_SHOWN = 10;
const JOB_END_BY_ACTION: Partial<Record<DecisionAction, JobsEnded["as"]>> = {
  confirm: "completed",
  withdraw: "withdrawn",
};
const PAGE = { limit: 1_000, order: "asc" } as const;

type DeadLettersStore = Pick<Store, "decisions" | "history">;

interface SelectionRequest {
  action: DecisionAction;
  actor: string;
  filter: Omit<JobFilter, "state">;
  /** Takes at most this many jobs, oldest first. Skipped jobs do not count. */
  limit?: number | undefined;
  /** Changes no job, but stores the list of selected jobs as a preview. The real request then takes only those jobs. */
  dryRun?: boolean | undefined;
  /** Takes only the jobs that this dry run selected. */
  previewId?: string | undefined;
}

export interface DecisionRequest extends SelectionRequest {
  reason: string;
  /** Narrows the selection further. */
  isEligible?: ((job: JobRecord) => Promise<boolean>) | undefined;
  requestId?: string | undefined;
  /** For reprocessing: how many jobs become due in each second. */
  pace?: number | undefined;
  /** For reprocessing on an ordered route: includes a dead letter even if a later job of its subject has run. */
  force?: boolean | undefined;
  /** For discarding: the jobs go on holding their route keys, so that later events with those keys are duplicates. */
  blockKey?: boolean | undefined;
  /** For reprocessing one dead letter: the bytes to deliver in place of the event's. */
  correctedBody?: Uint8Array | undefined;
}

interface DecisionReport {
  count: number;
  skipped: number;
  /** Why dead letters were skipped, the commonest cause first. */
  skippedBecause: { cause: string; count: number }[];
  /** Null for a dry run. */
  auditId: number | null;
  repeated: boolean;
  /** The id of the stored list of jobs (the preview) that a dry run made, or that a real decision was limited to. */
  previewId: string | null;
  /** How many jobs match the filter but were left alone, because the dry run had not selected them. */
  unseen: number;
}

/** A job as it was when it was selected. Its state is not kept, because each action applies to only one state. */
interface SeenJob {
  jobId: number;
  route: string;
  seenReason?: DeadLetterReason | null;
}

/** `job` is the job's current record, or undefined if retention has removed the job. */
type SelectedJob = SeenJob & { job: JobRecord | undefined };

export class DeadLetters {
  readonly #store: DeadLettersStore;
  readonly #routes: Map<string, ReprocessRoute>;
  readonly #planner: ReprocessPlanner;
  readonly #log: Log;
  readonly #observer: Observer | undefined;

  constructor(store: DeadLettersStore, routes: Map<string, ReprocessRoute>, log: Log, observer?: Observer) {
    this.#store = store;
    this.#routes = routes;
    this.#planner = new ReprocessPlanner(store.history, routes);
    this.#log = log;
    this.#observer = observer;
  }

  async decide(request: DecisionRequest): Promise<DecisionReport> {
    const { action, actor, reason, filter, limit, pace, correctedBody, blockKey, force = false } = request;
    if (correctedBody && filter.ids?.length !== 1) throw correctionOfMany();

    const selection = await JobSelection.of(this.#store, request);
    const items = await this.#plan(request, selection);
    const unseen = await selection.countUnseen(MAX_SELECTION);
    if (request.dryRun) {
      const previewId = await selection.keepAsPreview(items);
      const causes = items.flatMap((item) => item.skippedBecause ?? []);
      const skipped = causes.length;
      const count = items.length - skipped;
      const skippedBecause = countByCause(causes).slice(0, CAUSES_SHOWN);
      return { count, skipped, skippedBecause, auditId: null, repeated: false, previewId, unseen };
    }

    const selectionText = JSON.stringify({ ...filter, limit, blockKey });
    const correction = correctedBody && digest(correctedBody);
    const result = await this.#store.decisions.deadLetters.record({
      action,
      actor,
      reason,
      selection: selectionText,
      requestId: request.requestId ?? null,
      requestDigest: digest(JSON.stringify([action, selectionText, pace, correction, force])),
      items,
      correctedBody: correctedBody ?? null,
      force,
    });
    this.#log.info({ action, actor, ...result }, "dead letters decided");
    if (!result.repeated) await Promise.all([selection.consumePreview(), this.#notifyObserver(action, result.auditId)]);
    const skippedBecause = await this.#store.history.audit.skippedBecause(result.auditId, CAUSES_SHOWN);
    return { ...result, skippedBecause, previewId: selection.previewId, unseen };
  }

  /**
   * Whether the decision would change any job. A dry run also tells that, but it stores a preview and this does not.
   */
  async wouldMoveAny(request: DecisionRequest): Promise<boolean> {
    const items = await this.#plan({ ...request, limit: 1 }, new JobSelection(this.#store, request));
    return items.some((item) => item.skippedBecause === undefined);
  }

  /** Whether reprocessing this dead letter could repeat an effect of one of its attempts. */
  mayRepeatEffect(job: JobRecord): Promise<boolean> {
    return this.#planner.mayRepeatEffect(job);
  }

  async #notifyObserver(action: DecisionAction, auditId: number): Promise<void> {
    const as = JOB_END_BY_ACTION[action];
    if (!as || !this.#observer) return;
    const moved = await this.#store.history.audit.movedByRoute(auditId);
    for (const { route, count } of moved) this.#observer.jobsEnded(route, { as, count });
  }

  /**
   * Lists all the jobs before any is changed, so that a job that is dead-lettered meanwhile, perhaps by this very
   * reprocessing, is left alone.
   */
  async #plan(request: DecisionRequest, selection: JobSelection): Promise<DecisionItem[]> {
    const { limit, pace } = request;
    const items: DecisionItem[] = [];
    let taken = 0;
    for await (const item of this.#itemsOf(request, selection)) {
      items.push(item);
      // Skipped jobs do not count towards the limit, or a repeated request would never get past them.
      if (item.skippedBecause === undefined) {
        if (item.requeue && pace) item.requeue = delayed(item.requeue, Math.round((taken * 1_000) / pace));
        taken++;
      }
      if (taken === limit) break;
      if (Math.max(taken, items.length - taken) > MAX_SELECTION) throw selectionTooLarge();
    }
    return items;
  }

  async *#itemsOf(request: DecisionRequest, selection: JobSelection): AsyncGenerator<DecisionItem> {
    const { action, filter, correctedBody, force = false } = request;
    for await (const page of selection.pages()) {
      const items: DecisionItem[] = [];
      for (const { job, ...seen } of page) {
        if (job && request.isEligible && !(await request.isEligible(job))) continue;
        const isReprocessed = action === "reprocess" && job?.state === "dead-lettered";
        const blockKeyMs = request.blockKey
          ? (this.#routes.get(seen.route)?.keyWindow ?? keyWindow()).keepMs
          : undefined;
        items.push({
          ...seen,
          blockKeyMs,
          ...(isReprocessed && (await this.#planner.plan(job, filter, correctedBody))),
        });
      }
      yield* await this.#store.decisions.deadLetters.preview(items, { action, force });
    }
  }
}

/** The task that finishes a decision on many jobs, if the node that began it stopped or lost the store half way. */
export function unfinishedDecisionsTask(context: TaskContext<"decisions">): PeriodicTask {
  const work = () => context.store.decisions.deadLetters.finish();
  return new PeriodicTask({ name: "decisions", everyMs: 5_000, work }, context);
}

/**
 * The jobs that a decision applies to: those that its dry run selected, else those named by id, else all that match.
 */
class JobSelection {
  readonly #store: DeadLettersStore;
  readonly #request: SelectionRequest;
  readonly #preview: DecisionPreview<SeenJob> | undefined;

  static async of(store: DeadLettersStore, request: SelectionRequest): Promise<JobSelection> {
    return new JobSelection(store, request, await store.decisions.previews.find(proposalOf(request)));
  }

  constructor(store: DeadLettersStore, request: SelectionRequest, preview?: DecisionPreview<SeenJob>) {
    this.#store = store;
    this.#request = request;
    this.#preview = preview;
  }

  get previewId(): string | null {
    return this.#preview?.id ?? null;
  }

  /** Oldest first. A job from a dry run or named by id is listed even in the wrong state, to be reported as skipped. */
  pages(): AsyncGenerator<SelectedJob[]> {
    if (this.#preview) return this.#previewed(this.#preview.seen);
    return this.#request.filter.ids ? this.#named() : this.#matching();
  }

  /** Counts the jobs that match now but that the dry run did not select. Stops counting past `limit`. */
  async countUnseen(limit: number): Promise<number> {
    if (!this.#preview || this.#preview.isLimited) return 0;
    const seen = new Set(this.#preview.seen.map(({ jobId }) => jobId));
    let unseen = 0;
    for await (const page of this.#matching()) {
      unseen += page.filter(({ jobId }) => !seen.has(jobId)).length;
      if (unseen > limit) break;
    }
    return unseen;
  }

  /** Stores the list of jobs that a dry run selected, and gives the list's id. */
  keepAsPreview(items: SeenJob[]): Promise<string> {
    const seen = items.map(({ jobId, route, seenReason }) => ({ jobId, route, seenReason }));
    return this.#store.decisions.previews.add(proposalOf(this.#request), seen);
  }

  async consumePreview(): Promise<void> {
    if (this.#preview) await this.#store.decisions.previews.consume(proposalOf(this.#request));
  }

  async *#previewed(all: SeenJob[]): AsyncGenerator<SelectedJob[]> {
    for (let start = 0; start < all.length; start += PAGE.limit) {
      const seen = all.slice(start, start + PAGE.limit);
      const { items } = await this.#store.history.jobs.list({ ids: seen.map(({ jobId }) => jobId) }, PAGE);
      const jobs = new Map(items.map((job) => [job.id, job]));
      yield seen.map((one) => {
        const job = jobs.get(one.jobId);
        return { ...one, route: job?.route ?? one.route, job };
      });
    }
  }

  #named(): AsyncGenerator<SelectedJob[]> {
    const { reason, ...filter } = this.#request.filter;
    return this.#list(filter, reason);
  }

  #matching(): AsyncGenerator<SelectedJob[]> {
    const { action, filter } = this.#request;
    return this.#list({ ...filter, state: scopeOfDecision(action).state });
  }

  async *#list(filter: JobFilter, reason?: DeadLetterReason): AsyncGenerator<SelectedJob[]> {
    for await (const page of jobPages(this.#store.history.jobs, filter)) {
      yield page.map((job) => ({ jobId: job.id, route: job.route, seenReason: reason ?? job.reason, job }));
    }
  }
}

/** Reads all the jobs that match, oldest first, a page at a time. */
export async function* jobPages(jobs: JobRecords, filter: JobFilter): AsyncGenerator<JobRecord[]> {
  for (let after: number | null = 0; after !== null; ) {
    const page = await jobs.list(filter, { ...PAGE, after });
    yield page.items;
    after = page.next;
  }
}

function delayed(requeue: RequeuePlan, delayMs: number): RequeuePlan {
  return { ...requeue, delayMs, ttlMs: requeue.ttlMs === null ? null : requeue.ttlMs + delayMs };
}

function countByCause(causes: string[]): DecisionReport["skippedBecause"] {
  const groups = groupBy(causes, (cause) => cause);
  return Array.from(groups, ([cause, { length }]) => ({ cause, count: length })).sort((a, b) => b.count - a.count);
}

function correctionOfMany(): Problem {
  return new Problem({
    code: "correction-of-many",
    status: 400,
    problem: "A corrected body belongs to one dead letter.",
    mend: "Select exactly one, by its id.",
  });
}

function selectionTooLarge(): Problem {
  return new Problem({
    code: "selection-too-large",
    status: 422,
    problem: `More than ${MAX_SELECTION} jobs match. Nothing was changed.`,
    mend: `Narrow the filter, or set a limit of up to ${MAX_SELECTION} and repeat.`,
  });
}

/** What the store compares to find a request's earlier dry run. The filter is sorted, so its order does not matter. */
function proposalOf({ action, actor, filter, limit, dryRun, previewId }: SelectionRequest): DecisionProposal {
  const conditions = Object.entries({ ...filter, ids: filter.ids?.toSorted((a, b) => a - b) });
  const selection = conditions.filter(([, value]) => value !== undefined).sort(([a], [b]) => a.localeCompare(b));
  return { action, actor, selection, limit, dryRun, previewId };
}
