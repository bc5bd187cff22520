import type { Command } from "commander";
import type { ApiEvent, ApiEventDetail } from "../api/schemas/responses.ts";
import { count } from "../core/text.ts";
import {
  addDefaultList,
  type EventFilterOptions,
  eventFilter,
  type PagingOptions,
  printDetail,
  printPage,
  type ShowOptions,
  withEventFilters,
  withPaging,
  withSaveOptions,
} from "./browse.ts";
import { describeState } from "./jobs.ts";
import { examples, parseId } from "./options.ts";
import { fields, type TableColumns, table } from "./table.ts";

const COLUMNS: TableColumns<ApiEvent> = {
  seq: (event) => event.seq,
  received: (event) => event.receivedAt,
  source: (event) => event.source,
  id: (event) => event.eventId,
  type: (event) => event.type,
  subject: (event) => event.subject,
  "duplicate of": (event) => event.duplicateOf,
};

/** What became of an event on one route. */
interface RouteOutcome {
  route: string;
  outcome: string;
  jobId: number | null;
  detail: string | null;
}

const OUTCOME_COLUMNS: TableColumns<RouteOutcome> = {
  route: (outcome) => outcome.route,
  outcome: (outcome) => outcome.outcome,
  job: (outcome) => outcome.jobId,
  detail: (outcome) => outcome.detail,
};

export function addEvents(program: Command): void {
  const events = program
    .command("events")
    .description("list events, or show what became of one")
    .addHelpText("after", examples("events --event-id evt-17", "events list --help", "events show 42"));

  withEventFilters(withPaging(addDefaultList(events)))
    .description("list events, duplicates included (the default)")
    .addHelpText("after", examples("events --source crm --newest", "events --event-id evt-17"))
    .action(listEvents);

  withSaveOptions(events.command("show"))
    .description("show what became of an event on each route")
    .argument("<seq>", "the event's number, from the first column of the list", parseId)
    .addHelpText("after", examples("events show 42", "events show 42 --save-body event.json"))
    .action(showEvent);
}

async function listEvents(options: PagingOptions & EventFilterOptions): Promise<void> {
  const { event } = await import("../api/schemas/responses.ts");
  const listing = { path: "/events", item: event, columns: COLUMNS, none: "No events match." };
  return printPage(listing, eventFilter(options), options);
}

async function showEvent(seq: number, options: ShowOptions): Promise<void> {
  const { eventDetail } = await import("../api/schemas/responses.ts");
  return printDetail(`/events/${seq}`, eventDetail, (event) => [summarise(event), describeOutcomes(event)], options);
}

function summarise(event: ApiEvent): string {
  return fields({
    Seq: event.seq,
    Source: event.source,
    Id: event.eventId,
    Type: event.type,
    Subject: event.subject,
    Version: event.version,
    Actor: event.actor,
    "Correlation id": event.correlationId,
    Occurred: event.occurredAt,
    Received: event.receivedAt,
    Body: `${count(event.size, "byte")} of ${event.contentType ?? "no declared type"}`,
  });
}

function describeOutcomes({ duplicateOf, jobs, verdicts }: ApiEventDetail): string {
  if (duplicateOf !== null) return `It repeats event ${duplicateOf}, so it started nothing.`;
  const outcomes: RouteOutcome[] = [
    ...jobs.map((job) => ({ route: job.route, outcome: describeState(job), jobId: job.id, detail: job.detail })),
    ...verdicts.map(({ route, verdict, firstJobId, detail }) => ({
      route,
      outcome: verdict,
      jobId: firstJobId,
      detail,
    })),
  ];
  return outcomes.length > 0 ? table(outcomes, OUTCOME_COLUMNS) : "No route took events from its source.";
}
