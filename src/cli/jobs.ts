import { type Command, Option } from "commander";
import type { ApiJob, ApiJobDetail } from "../api/schemas/responses.ts";
import { JOB_STATES, type JobState } from "../core/job.ts";
import {
  addDefaultList,
  type JobFilterOptions,
  jobFilter,
  type PagingOptions,
  printDetail,
  printPage,
  type ShowOptions,
  withJobFilters,
  withPaging,
  withSaveOptions,
} from "./browse.ts";
import { addDecision } from "./decisions.ts";
import { examples, parseId } from "./options.ts";
import { fields, type TableColumns, table } from "./table.ts";

const COLUMNS: TableColumns<ApiJob> = {
  id: (job) => job.id,
  created: (job) => job.createdAt,
  route: (job) => job.route,
  state: describeState,
  attempts: (job) => job.attempts,
  event: (job) => job.eventId,
  key: (job) => job.key,
};

const ATTEMPT_COLUMNS: TableColumns<ApiJobDetail["history"][number]> = {
  attempt: (attempt) => attempt.number,
  started: (attempt) => attempt.startedAt,
  took: (attempt) => `${Date.parse(attempt.endedAt) - Date.parse(attempt.startedAt)}ms`,
  outcome: (attempt) => attempt.outcome,
  run: (attempt) => attempt.runId,
  detail: (attempt) => attempt.detail,
};

export function addJobs(program: Command): void {
  const jobs = program
    .command("jobs")
    .description("list jobs, show one with its attempts, or withdraw queued ones")
    .addHelpText("after", examples("jobs --route erp --newest", "jobs list --help", "jobs show 17"));

  withJobFilters(withPaging(addDefaultList(jobs)))
    .description("list jobs (the default)")
    .addOption(new Option("--state <state>", "in this state").choices(JOB_STATES))
    .addHelpText("after", examples("jobs --state queued", "jobs --key INV-17:3 --json"))
    .action(listJobs);

  withSaveOptions(jobs.command("show"))
    .description("show a job with its attempts")
    .argument("<id>", "the job's number", parseId)
    .addHelpText("after", examples("jobs show 17"))
    .action(showJob);

  addDecision(jobs, "withdraw")
    .description("take queued jobs out of the queue; they become dead letters, to discard, confirm or reprocess")
    .addHelpText(
      "after",
      examples("jobs withdraw --route erp --dry-run", 'jobs withdraw --type invoice.test --reason "Test data"'),
    );
}

async function listJobs(options: PagingOptions & JobFilterOptions & { state?: JobState }): Promise<void> {
  const { job } = await import("../api/schemas/responses.ts");
  const listing = { path: "/jobs", item: job, columns: COLUMNS, none: "No jobs match." };
  return printPage(listing, { ...jobFilter(options), state: options.state }, options);
}

export async function showJob(id: number, options: ShowOptions): Promise<void> {
  const { jobDetail } = await import("../api/schemas/responses.ts");
  return printDetail(`/jobs/${id}`, jobDetail, describe, options);
}

/** The state, with how the job was completed or why it was dead-lettered. */
export function describeState({ state, result, reason }: ApiJob): string {
  const how = result ?? reason;
  return how ? `${state} (${how})` : state;
}

function describe(job: ApiJobDetail): string[] {
  const summary = fields({
    Job: job.id,
    Route: job.route,
    State: describeState(job),
    Detail: job.detail,
    Key: job.key,
    Event: `${job.eventId} (seq ${job.eventSeq}, from ${job.source})`,
    "Compare with": job.resemblesEventSeq ? `onceflow events show ${job.resemblesEventSeq}` : null,
    Type: job.type,
    Subject: job.subject,
    "Correlation id": job.correlationId,
    "Idempotency key": job.idempotencyKey,
    "Reprocessed from": job.requeuedFrom,
    Body: job.corrected ? "corrected by an operator" : null,
    Created: job.createdAt,
    Due: job.dueAt,
    "Last reply": job.history.at(-1)?.excerpt || null,
  });
  return [summary, job.history.length > 0 ? table(job.history, ATTEMPT_COLUMNS) : ""];
}
