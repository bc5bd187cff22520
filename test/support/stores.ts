import { onTestFinished } from "vitest";
import { VirtualClock } from "../../src/core/virtual-clock.ts";
import { openStore } from "../../src/store/open.ts";
import { temporaryFolder } from "./folder.ts";
import { hasPostgres, newSchemaUrl } from "./postgres.ts";

/** The databases that the store's contract tests run on. `place()` gives the options that name a new, empty store. */
export const databases = [
  { name: "SQLite", place: () => ({ dataFolder: temporaryFolder() }) },
  ...(hasPostgres ? [{ name: "PostgreSQL", place: () => ({ databaseUrl: newSchemaUrl() }) }] : []),
];

export async function openTestStore(place, clock = new VirtualClock()) {
  const store = await openStore({ ...place, clock });
  onTestFinished(() => store.close());
  return { store, queue: store.queue, clock };
}

let made = 0;

export function aJob(overrides = {}) {
  const { key, replaces = false, ...rest } = overrides;
  return {
    route: "erp",
    key: key === undefined ? null : { value: key, keepMs: 60_000, lastsWithJob: false, replaces },
    idempotencyKey: `key-${++made}`,
    priority: 0,
    delayMs: null,
    ttlMs: null,
    defect: null,
    ...rest,
  };
}

export function anEvent(overrides = {}) {
  const { job, ...rest } = overrides;
  return {
    source: "crm",
    eventId: `event-${++made}`,
    idScope: "",
    dedupeMs: 60_000,
    digest: null,
    isIdGuessed: false,
    type: null,
    subject: null,
    version: null,
    actor: null,
    occurredAt: null,
    correlationId: `correlation-${made}`,
    body: Buffer.from("{}"),
    contentType: "application/json",
    headers: "{}",
    queries: "{}",
    jobs: [aJob(job)],
    filtered: [],
    ...rest,
  };
}

/** Claims on one route, and gives that route's result with the claim's token. Unless it names a holder, each claim is a new worker's. */
export async function claim(queue, { holder = undefined, recover = true, ...limits } = {}) {
  const token = `token-${++made}`;
  const routes = [{ route: "erp", concurrency: 100, spacingMs: null, deadlineMs: 900_000, ...limits }];
  const request = { token, holder: holder ?? token, leaseMs: 5_000, routes, recover };
  const [result] = await queue.claim(request);
  return { ...result, token, holder: request.holder };
}

const settlement = ({ jobId, route, token }, kind, next) => ({
  jobId,
  route,
  token,
  outcome: { kind, detail: `It was ${kind}.` },
  next,
});
export const completed = (job) => settlement(job, "done", { state: "completed", result: "succeeded" });
export const retried = (job, delayMs) => settlement(job, "transient", { state: "queued", delayMs });
export const rejected = (job) => settlement(job, "permanent", { state: "dead-lettered", reason: "rejected" });
export const inDoubt = (job) => settlement(job, "unknown", { state: "dead-lettered", reason: "outcome-unknown" });

export async function allJobs(store, filter = {}) {
  return (await store.history.jobs.list(filter, { limit: 10_000, order: "asc" })).items;
}

/** How a dead letter is queued again. On an ordered route, it has a lane. */
export function aRequeue(lane = null) {
  const keyWindow = { keepMs: 1, lastsWithJob: false };
  return { keyWindow, subject: lane, isOrdered: lane !== null, priority: 0, delayMs: null, ttlMs: null };
}

export function decide(store, action, jobIds, { lane, ...overrides } = {}) {
  const requeue = action === "reprocess" ? aRequeue(lane) : undefined;
  const items = jobIds.map((jobId) => ({ jobId, route: "erp", requeue }));
  const request = { actor: "ann", reason: "Fixed", selection: "{}", requestId: null, requestDigest: "" };
  return store.decisions.deadLetters.record({
    ...request,
    action,
    items,
    correctedBody: null,
    force: false,
    ...overrides,
  });
}
