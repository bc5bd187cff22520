import { type Command, InvalidArgumentError } from "commander";
import type { ApiJob } from "../api/schemas/responses.ts";
import {
  addDefaultList,
  type JobFilterOptions,
  jobFilter,
  type PagingOptions,
  printPage,
  withJobFilters,
  withPaging,
  withSaveOptions,
} from "./browse.ts";
import { addDecision } from "./decisions.ts";
import { showJob } from "./jobs.ts";
import { examples, parseId } from "./options.ts";
import type { TableColumns } from "./table.ts";

const COLUMNS: TableColumns<ApiJob> = {
  id: (job) => job.id,
  route: (job) => job.route,
  reason: (job) => job.reason,
  attempts: (job) => job.attempts,
  event: (job) => job.eventId,
  subject: (job) => job.subject,
  detail: (job) => job.detail,
};

export function addDeadLetters(program: Command): void {
  const deadLetters = program
    .command("dead-letters")
    .description("look at what could not be delivered, and decide what happens to it")
    .addHelpText("after", examples("dead-letters list", 'dead-letters reprocess 17 --reason "Flow repaired"'));

  withJobFilters(withPaging(addDefaultList(deadLetters)))
    .description("list dead letters (the default)")
    .addHelpText("after", examples("dead-letters list --route erp --with-reason rejected"))
    .action(listDeadLetters);

  withSaveOptions(deadLetters.command("show"))
    .description("show a dead letter with its attempts")
    .argument("<id>", "the job's number", parseId)
    .addHelpText("after", examples("dead-letters show 17", "dead-letters show 17 --save-body fixed.json"))
    .action(showJob);

  addDecision(deadLetters, "reprocess")
    .description("queue dead letters again, as new jobs")
    .option("--body <file>", "deliver this in place of the event's body; for one id only")
    .option("--force", "include those that later jobs overtook on an ordered route")
    .option("--pace <rate>", "how many of the new jobs become due in each second", parsePace)
    .addHelpText(
      "after",
      examples(
        "dead-letters reprocess --route erp --dry-run",
        'dead-letters reprocess --route erp --pace 2 --reason "Flow repaired"',
        'dead-letters reprocess 17 --body fixed.json --reason "Currency was missing"',
        'dead-letters reprocess 18 --with-reason outcome-unknown --reason "No run in the history"',
      ),
    );

  addDecision(deadLetters, "discard")
    .description("give dead letters up; those that surely had no effect free their keys")
    .option("--block-key", "keep their keys held, so that later events with them are duplicates")
    .addHelpText(
      "after",
      examples(
        'dead-letters discard 17 18 --reason "Test data"',
        'dead-letters discard 19 --block-key --reason "Never to be posted"',
      ),
    );

  addDecision(deadLetters, "confirm")
    .description("record that the work of dead letters was done after all")
    .addHelpText("after", examples('dead-letters confirm 18 --reason "The run succeeded"'));
}

function parsePace(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Write a number above zero, such as 5 or 0.5.");
}

async function listDeadLetters(options: PagingOptions & JobFilterOptions): Promise<void> {
  const { job } = await import("../api/schemas/responses.ts");
  const listing = { path: "/dead-letters", item: job, columns: COLUMNS, none: "No dead letters match." };
  return printPage(listing, jobFilter(options), options);
}
