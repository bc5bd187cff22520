// Measures what the metrics cost for one event that makes one job, which succeeds at once. Run it after `npm run
// build`.
import { systemClock } from "../dist/core/clock.js";
import { Metrics } from "../dist/operations/metrics/metrics.js";

const EVENTS = 100_000;
const ROUNDS = 11;

const metrics = new Metrics(systemClock);
const createdAt = Date.now();
const times = Array.from({ length: EVENTS }, (_, n) => new Date(createdAt - n).toISOString());

function microsecondsForEach() {
  const startedAt = performance.now();
  for (const occurredAt of times) {
    metrics.eventStored("crm", { duplicate: false, occurredAt });
    metrics.eventRouted("erp", "queued");
    metrics.attemptStarted("erp", { attempt: 1, createdAt });
    metrics.attemptSettled("erp", { outcome: { kind: "done" }, next: { state: "completed" }, createdAt, callMs: 80 });
  }
  return ((performance.now() - startedAt) * 1_000) / EVENTS;
}

const rounds = Array.from({ length: ROUNDS }, microsecondsForEach).sort((a, b) => a - b);
console.log(`${rounds[(ROUNDS - 1) / 2].toFixed(2)} µs for each event (median of ${ROUNDS} rounds)`);
