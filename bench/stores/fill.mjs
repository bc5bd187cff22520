import { randomUUID } from "node:crypto";
import { shortDigest } from "../../dist/core/crypto.js";
import { idFrom, newId } from "../../dist/engine/intake/ids.js";
import { openStore } from "../../dist/store/open.js";
import { ROUTE, SOURCE } from "../configuration.mjs";
import { bodyOf, fieldsOf } from "../load/events.mjs";
import { range } from "../load/plan.mjs";
import { interruption } from "../waiting.mjs";

/** Fewer than a page of results, so that a query for them that lacks an index has to read every job. */
const DEAD_LETTERS = 10;
const BATCH = 5_000;
const DAY_MS = 86_400_000;

const COMPLETED = {
  outcome: { kind: "done", status: 200, detail: "The target answered 200 OK." },
  next: { state: "completed", result: "succeeded" },
};
const REJECTED = {
  outcome: { kind: "permanent", status: 400, detail: "The target answered 400 Bad Request." },
  next: { state: "dead-lettered", reason: "rejected" },
};

/** Stores events 0 to `count` - 1 through the service's own store. Their jobs are left `queued` or `finished`. */
export async function fill(location, { state, count }) {
  console.error(`Filling a store with ${count.toLocaleString("en")} ${state} jobs`);
  const rejectEvery = Math.ceil(count / DEAD_LETTERS);
  const endingOf = (job) => (job.jobId % rejectEvery === 0 ? REJECTED : COMPLETED);

  const store = await openStore(location);
  try {
    for (let first = 0; first < count; first += BATCH) {
      interruption.throwIfAborted();
      const events = range(first, Math.min(BATCH, count - first)).map(newEvent);
      await store.queue.accept(events);
      if (state === "finished") await finish(store.queue, events.length, endingOf);
    }
    // A running service would have built the search index as it went.
    while (await store.history.index.extend(0)) interruption.throwIfAborted();
  } finally {
    await store.close();
  }
}

async function finish(queue, count, endingOf) {
  const routes = [{ route: ROUTE, concurrency: count, spacingMs: null, deadlineMs: DAY_MS }];
  const [{ jobs }] = await queue.claim({
    token: randomUUID(),
    leaseMs: DAY_MS,
    routes,
    recover: false,
    holder: "fill",
  });
  if (jobs.length !== count) throw new Error(`A claim of ${count} jobs gave ${jobs.length}.`);
  const settle = (job) => queue.settle({ jobId: job.jobId, route: job.route, token: job.token, ...endingOf(job) });
  await Promise.all(jobs.map(settle));
}

/** What intake would make of the sender's request. */
function newEvent(number) {
  const { eventId, eventType, entityId, version, occurredAt } = fieldsOf(number);
  const body = Buffer.from(bodyOf(number));
  const contentType = "application/json";
  const idempotencyKey = idFrom(ROUTE, SOURCE, "", eventId);
  return {
    source: SOURCE,
    eventId,
    idScope: "",
    dedupeMs: 7 * DAY_MS,
    digest: shortDigest(body),
    isIdGuessed: true,
    type: eventType,
    subject: entityId,
    version: String(version),
    actor: null,
    occurredAt,
    correlationId: newId(Date.now()),
    body,
    contentType,
    headers: JSON.stringify({ host: "127.0.0.1", "content-type": contentType, "content-length": String(body.length) }),
    queries: "{}",
    jobs: [{ route: ROUTE, key: null, idempotencyKey, priority: 0, delayMs: null, ttlMs: null, defect: null }],
    filtered: [],
  };
}
