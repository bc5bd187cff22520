import { type DeadLetterReason, type DecisionAction, scopeOfDecision } from "../core/job.ts";
import type { Preview, Proposal } from "../store/decisions/index.ts";
import type { JobFilter, JobRecord } from "../store/history/index.ts";
import type { Store } from "../store/store.ts";

type SelectionStore = Pick<Store, "decisions" | "history">;

const PAGE = { limit: 1_000, order: "asc" } as const;

export interface SelectionRequest {
  action: DecisionAction;
  actor: string;
  filter: Omit<JobFilter, "state">;
  /** Takes only this many, the oldest that are not skipped. */
  limit?: number | undefined;
  /** Says what would be done, and does nothing but keep a preview. */
  dryRun?: boolean | undefined;
  /** Takes only the jobs that this dry run selected. */
  previewId?: string | undefined;
}

/** A job as a decision's author saw it. Its state follows from the action. */
interface SeenJob {
  jobId: number;
  route: string;
  seenReason?: DeadLetterReason | null;
}

/** `job` is the job as it is now, unless retention has removed it. */
type SelectedJob = SeenJob & { job: JobRecord | undefined };

/** The jobs that a decision is about: those of its preview, else those that it names, else those that match now. */
export class JobSelection {
  readonly #store: SelectionStore;
  readonly #request: SelectionRequest;
  readonly #preview: Preview<SeenJob> | undefined;

  static async of(store: SelectionStore, request: SelectionRequest): Promise<JobSelection> {
    return new JobSelection(store, request, await store.decisions.previews.find(proposalOf(request)));
  }

  constructor(store: SelectionStore, request: SelectionRequest, preview?: Preview<SeenJob>) {
    this.#store = store;
    this.#request = request;
    this.#preview = preview;
  }

  get previewId(): string | null {
    return this.#preview?.id ?? null;
  }

  /** Oldest first. Jobs that were seen or named are among them even if they have moved on, so that this can be told. */
  pages(): AsyncGenerator<SelectedJob[]> {
    if (this.#preview) return this.#seen(this.#preview.seen);
    return this.#request.filter.ids ? this.#named() : this.#matching();
  }

  /** How many jobs match now that the preview does not hold. It stops counting once it is past `most`. */
  async countUnseen(most: number): Promise<number> {
    if (!this.#preview || this.#preview.isLimited) return 0;
    const seen = new Set(this.#preview.seen.map(({ jobId }) => jobId));
    let unseen = 0;
    for await (const page of this.#matching()) {
      unseen += page.filter(({ jobId }) => !seen.has(jobId)).length;
      if (unseen > most) break;
    }
    return unseen;
  }

  /** Gives the new preview's id. */
  keepAsPreview(items: SeenJob[]): Promise<string> {
    const seen = items.map(({ jobId, route, seenReason }) => ({ jobId, route, seenReason }));
    return this.#store.decisions.previews.add(proposalOf(this.#request), seen);
  }

  async usePreviewUp(): Promise<void> {
    if (this.#preview) await this.#store.decisions.previews.useUp(proposalOf(this.#request));
  }

  async *#seen(all: SeenJob[]): AsyncGenerator<SelectedJob[]> {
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
    for (let after: number | null = 0; after !== null; ) {
      const page = await this.#store.history.jobs.list(filter, { ...PAGE, after });
      yield page.items.map((job) => ({ jobId: job.id, route: job.route, seenReason: reason ?? job.reason, job }));
      after = page.next;
    }
  }
}

/** The order of a filter's keys and ids makes no difference. */
function proposalOf({ action, actor, filter, limit, dryRun, previewId }: SelectionRequest): Proposal {
  const conditions = Object.entries({ ...filter, ids: filter.ids?.toSorted((a, b) => a - b) });
  const selection = conditions.filter(([, value]) => value !== undefined).sort(([a], [b]) => a.localeCompare(b));
  return { action, actor, selection, limit, dryRun, previewId };
}
