import { digest, randomSecret } from "../../core/crypto.ts";
import type { Lease, Outcome } from "../../core/job.ts";
import type { Log } from "../../core/log.ts";
import { NO_RETRY } from "../../core/next-step.ts";
import type { Observer } from "../../core/observer.ts";
import { isStoreUnavailable, Problem } from "../../core/problem.ts";
import type { Queue, ReportResult } from "../../store/queue.ts";
import type { WorkerRoute } from "./route.ts";

export const CALLBACKS_PATH = "/callbacks/";

const REFUSALS = {
  unknown: {
    code: "callback-unknown",
    status: 404,
    problem: "No attempt has this callback URL.",
    mend: "Use it exactly as the call gave it.",
  },
  used: {
    code: "callback-used",
    status: 409,
    problem: "This callback URL has been used for another report.",
    mend: "Report once in each run.",
  },
  expired: {
    code: "callback-expired",
    status: 410,
    problem: "This callback URL has expired: its job has ended, been decided on, or been attempted again.",
    mend: "Nothing was changed. Tell its operator what this run did.",
  },
};

/** What a flow posts to its callback URL when it has ended. */
interface CallbackReport {
  status: "succeeded" | "failed";
  /** The flow's own description of the result, such as an invoice's number or "already paid". */
  outcome?: string | undefined;
  /** With `failed`: nothing took effect, and another attempt may succeed. */
  retry?: boolean | undefined;
}

interface CallbacksOptions {
  queue: Queue;
  routes: WorkerRoute[];
  publicUrl: string | undefined;
  log: Log;
  observer?: Observer | undefined;
  random(): number;
}

/** Gives each attempt a URL of its own, and settles the job when the flow posts to it. */
export class Callbacks {
  readonly #options: CallbacksOptions;

  constructor(options: CallbacksOptions) {
    this.#options = options;
  }

  /**
   * Makes an attempt's callback URL. Its token is stored before the call goes out, so the URL works even if this node
   * dies. Undefined if the token cannot be stored.
   */
  async issue({ jobId, route, token: leaseToken }: Lease): Promise<string | undefined> {
    const { queue, publicUrl } = this.#options;
    const token = randomSecret();
    try {
      const isIssued = await queue.issueToken({ jobId, route, token: leaseToken, hash: digest(token) });
      return isIssued ? publicUrl + CALLBACKS_PATH + token : undefined;
    } catch (error) {
      if (isStoreUnavailable(error)) return undefined;
      throw error;
    }
  }

  /**
   * Settles the attempt that has this token. A flow may retry its post, so the same report again succeeds and changes
   * nothing.
   */
  async report(token: string, report: CallbackReport): Promise<{ jobId: number; repeated: boolean }> {
    const outcome = outcomeOf(report);
    const reportDigest = digest(JSON.stringify([report.status, report.outcome, report.retry ?? false]));
    const reported = await settleReport({ hash: digest(token), digest: reportDigest, outcome }, this.#options);
    if (!("jobId" in reported)) throw new Problem(REFUSALS[reported.result]);
    const { jobId } = reported;
    if (reported.result === "settled") {
      const { route, attempt } = reported;
      this.#options.log.info({ route, jobId, attempt, outcome: outcome.kind }, "flow called back");
    }
    return { jobId, repeated: reported.result === "repeated" };
  }
}

/**
 * Settles an attempt with the outcome that a flow or a consumer reports, even if the job has meanwhile become a dead
 * letter in doubt. `hash` is that of the callback or lock token, and `digest` identifies the report, so that a repeat
 * is recognised.
 */
export async function settleReport(
  report: { hash: string; digest: string; outcome: Outcome },
  { queue, routes, observer, random }: Pick<CallbacksOptions, "queue" | "routes" | "observer" | "random">,
): Promise<ReportResult> {
  const { hash, outcome } = report;
  // Only a transient failure needs the route's retry policy, so the store is asked for the route only then.
  const name = outcome.kind === "transient" ? await queue.routeOfToken(hash) : null;
  const retry = routes.find((route) => route.name === name)?.retry ?? NO_RETRY;
  const reported = await queue.report({ ...report, retry, jitter: random() });
  if (reported.result === "settled") {
    const { route, next, createdAt, wasInDoubt } = reported;
    // For a job in doubt, the metrics have already counted the attempt and the dead letter.
    if (!wasInDoubt) observer?.attemptSettled(route, { outcome, next, createdAt });
    else if (next.state === "completed") observer?.jobsEnded(route, { as: "completed", count: 1 });
  }
  return reported;
}

function outcomeOf({ status, outcome: excerpt, retry }: CallbackReport): Outcome {
  if (status === "succeeded") return { kind: "done", detail: "The flow reported that it succeeded.", excerpt };
  if (retry) return { kind: "transient", detail: "The flow reported that it failed, and asked for a retry.", excerpt };
  return { kind: "permanent", detail: "The flow reported that it failed.", excerpt };
}
