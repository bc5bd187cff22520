import type { Clock } from "../../core/clock.ts";
import { digest, randomSecret } from "../../core/crypto.ts";
import { type Download, isCopied } from "../../core/file.ts";
import type { Outcome } from "../../core/job.ts";
import { jobMessage } from "../../core/job-message.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Log } from "../../core/log.ts";
import type { Observer } from "../../core/observer.ts";
import { Problem } from "../../core/problem.ts";
import { DEFAULT_LOCK_MS, isPulled, type PullTarget } from "../../core/target.ts";
import type { ClaimedJob } from "../../store/queue.ts";
import type { Store } from "../../store/store.ts";
import { settleReport } from "./callbacks.ts";
import type { DownloadLinks } from "./downloads.ts";
import { deliveryOf } from "./perform.ts";
import { noSuchRoute, type WorkerRoute } from "./route.ts";
import type { Worker } from "./worker.ts";

/** The ways in which a consumer can settle a job, and the outcome of each. */
const OUTCOME_BY_VERDICT = {
  complete: { kind: "done", detail: "The consumer completed it." },
  abandon: { kind: "transient", detail: "The consumer abandoned it." },
  "dead-letter": { kind: "permanent", detail: "The consumer dead-lettered it." },
} as const satisfies Record<string, Outcome>;

const LOCK_EXPIRED_EARLY: Outcome = {
  kind: "transient",
  detail: "Its lock ran out before a consumer could be given the job.",
  isUnmade: true,
};

const REFUSALS = {
  unknown: {
    code: "lock-unknown",
    status: 404,
    problem: "No job has this lock token.",
    mend: "Use it exactly as receive gave it.",
  },
  used: {
    code: "lock-used",
    status: 409,
    problem: "This job was settled in another way already.",
    mend: "Settle each job once.",
  },
  "at-deadline": {
    code: "lock-at-deadline",
    status: 409,
    problem: "This lock lasts until the job's deadline already, so it was not extended.",
    mend: "Settle the job before the lock runs out, or give the route a longer deadline.",
  },
  expired: {
    code: "lock-expired",
    status: 410,
    problem: "This lock has run out. Nothing was changed.",
    mend: "Ask for a longer lock or fewer jobs, or extend the lock sooner. A job can be settled until it is offered again or decided on.",
  },
};

interface PullServiceOptions {
  routes: WorkerRoute[];
  worker: Pick<Worker, "take">;
  store: Pick<Store, "queue" | "control">;
  downloads: Pick<DownloadLinks, "issue">;
  clock: Clock;
  log: Log;
  observer?: Observer | undefined;
  random(): number;
}

interface ConsumerVerdict {
  verdict: keyof typeof OUTCOME_BY_VERDICT;
  /** The consumer's own description of the result. It is stored with the attempt. */
  remark?: string | undefined;
  /** For `abandon`: how long to hold the job back, in place of the route's backoff. */
  delayMs?: number | undefined;
}

type PulledRoute = WorkerRoute & { target: PullTarget };

/** Serves the `pull` routes. A consumer asks for jobs, holds each under a lock, and reports how it ended. */
export class PullService {
  readonly routes: PulledRoute[];
  readonly #options: PullServiceOptions;

  constructor(options: PullServiceOptions) {
    this.#options = options;
    this.routes = options.routes.filter((route): route is PulledRoute => isPulled(route.target));
  }

  async receive(name: string, maxJobs: number, lockMs?: number): Promise<JsonObject[]> {
    const route = this.#route(name);
    return this.#options.worker.take(route, maxJobs, (jobs) => this.#lock(route, jobs, lockMs ?? route.target.lockMs));
  }

  async #lock(route: PulledRoute, leased: ClaimedJob[], lockMs: number): Promise<JsonObject[]> {
    const { store, downloads, clock, observer } = this.#options;
    const { name } = route;
    const jobs = leased.map((job) => {
      const lockToken = randomSecret();
      return { ...job, lockToken, hash: lockHash(lockToken), delivery: deliveryOf(job, route) };
    });
    if (jobs.length === 0) return [];
    // A route that was paused for using up its daily `budget` of calls lets one job through as a probe on the next day.
    // A pull route has no target to test, so it is resumed at once.
    if (jobs.some(({ task }) => task === "probe")) await store.control.pauses.resume(name);

    // Download links are issued before the locks, so that a failure here leaves no job locked for a consumer that got
    // an error.
    const links = new Map<number, Download>();
    for (const { jobId, delivery } of jobs) {
      const { file } = delivery.trigger;
      if (isCopied(file)) links.set(jobId, await downloads.issue(jobId, file, Math.max(route.target.linkMs, lockMs)));
    }

    const tokens = jobs.map(({ jobId, token, hash }) => ({ jobId, route: name, token, hash }));
    const askedAt = clock.elapsed();
    const { held: heldIds, until } = await store.queue.lock(tokens, lockMs);
    const held = jobs.filter(({ jobId }) => heldIds.includes(jobId));
    // If this process stalled for as long as the locks last, other consumers may have the jobs by now, so none is
    // handed over.
    if (clock.elapsed() - askedAt >= lockMs) {
      const withheld = { digest: "withheld", outcome: LOCK_EXPIRED_EARLY, retry: route.retry, jitter: 0 };
      await Promise.all(held.map(({ hash }) => store.queue.report({ ...withheld, hash })));
      return [];
    }
    for (const job of held) observer?.attemptStarted(name, job);
    const lockedUntil = new Date(until).toISOString();
    return held.map(({ jobId, lockToken, delivery }) => ({
      lockToken,
      lockedUntil,
      ...jobMessage(delivery, links.get(jobId)),
    }));
  }

  async extend(lockToken: string, lockMs?: number): Promise<{ jobId: number; lockedUntil: number }> {
    const { queue } = this.#options.store;
    const tokenHash = lockHash(lockToken);
    const name = lockMs === undefined ? await queue.routeOfToken(tokenHash) : null;
    // After a reload, the lock's route may no longer be a pull route.
    const defaultMs = this.routes.find((route) => route.name === name)?.target.lockMs ?? DEFAULT_LOCK_MS;
    const extension = await queue.extendLock(tokenHash, lockMs ?? defaultMs);
    if (extension.result !== "extended") throw new Problem(REFUSALS[extension.result]);
    return { jobId: extension.jobId, lockedUntil: extension.until };
  }

  /**
   * Settles the job that has this lock. A consumer may retry its request, so the same verdict again succeeds and
   * changes nothing.
   */
  async settle(lockToken: string, { verdict, remark, delayMs }: ConsumerVerdict) {
    const { store, routes, log, observer, random } = this.#options;
    const outcome: Outcome = { ...OUTCOME_BY_VERDICT[verdict], excerpt: remark, retryAfterMs: delayMs };
    const report = { hash: lockHash(lockToken), digest: verdict, outcome };
    const reported = await settleReport(report, { queue: store.queue, routes, observer, random });
    if (!("jobId" in reported)) throw new Problem(REFUSALS[reported.result]);
    const { jobId } = reported;
    const { state } = reported.next;
    if (reported.result === "settled") {
      log.info({ route: reported.route, jobId, attempt: reported.attempt, verdict, state }, "consumer settled job");
    }
    return { jobId, state, repeated: reported.result === "repeated" };
  }

  #route(name: string): PulledRoute {
    const route = this.routes.find((candidate) => candidate.name === name);
    if (route) return route;
    const names = this.routes.map((candidate) => candidate.name);
    throw noSuchRoute("pull", names);
  }
}

/**
 * The hashes of lock tokens and callback tokens are stored in the same place. The prefix keeps a lock token from being
 * used in a callback URL, which needs no API token.
 */
function lockHash(lockToken: string): string {
  return `lock:${digest(lockToken)}`;
}
