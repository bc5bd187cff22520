import type { Log } from "../../core/log.ts";
import type { ClaimedJob, Settlement } from "../../store/queue.ts";

/** Logs what an outcome did to a job. */
export function logSettlement(log: Log, job: ClaimedJob, { outcome, next }: Settlement, durationMs: number): void {
  const { route, jobId, attempt } = job;
  const { eventId, correlationId, subject } = job.event;
  const { kind, status, runId, detail } = outcome;
  const fields = { route, jobId, attempt, eventId, correlationId, subject, outcome: kind, status, runId, durationMs };
  switch (next.state) {
    case "completed":
      log.info(fields, "job completed");
      break;
    case "queued":
      log.warn({ ...fields, detail, retryInMs: next.delayMs }, "attempt failed");
      break;
    case "waiting":
      if (job.wait?.for !== next.wait.for) log.info({ ...fields, detail, for: next.wait.for }, "job waiting");
      break;
    case "dead-lettered":
      log.warn({ ...fields, detail, reason: next.reason }, "job dead-lettered");
      break;
  }
}
