// What the `list` and `show` commands share: their options, filters, paging and downloads.
import { rm, writeFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import type { z } from "zod";
import { DEAD_LETTER_REASONS, type DeadLetterReason } from "../core/job.ts";
import { Problem } from "../core/problem.ts";
import {
  apiGet,
  type ClientOptions,
  checkRequest,
  type QueryValues,
  request,
  requestJson,
  type ServiceRequest,
} from "./client.ts";
import { openPrivateFile, writeNewFile } from "./files.ts";
import { parseId, wholeNumber, withServiceOptions } from "./options.ts";
import { print, printJson, printNote } from "./output.ts";
import { type TableColumns, table } from "./table.ts";

export interface PagingOptions extends ClientOptions {
  limit: number;
  newest?: boolean;
  after?: number;
}

interface ListEndpoint<Item extends z.ZodType> {
  path: string;
  /** The schema of the endpoint's query. By default, that of the list of jobs. */
  query?: z.ZodType;
  item: Item;
  columns: TableColumns<z.input<Item>>;
  /** The text to print when there are no items. */
  none: string;
}

export interface EventFilterOptions {
  source?: string;
  eventId?: string;
  correlationId?: string;
}

export interface JobFilterOptions extends EventFilterOptions {
  route?: string;
  withReason?: DeadLetterReason;
  key?: string;
  type?: string;
  subject?: string;
  since?: string;
  until?: string;
}

export interface ShowOptions extends ClientOptions {
  saveBody?: string;
  saveFile?: string;
}

/** Adds the `list` that runs when no other command is named. */
export function addDefaultList(parent: Command): Command {
  return parent
    .command("list", { isDefault: true })
    .allowExcessArguments()
    .hook("preAction", ({ args: [word] }) => {
      // Commander passes a misspelt command's name to the default command as an argument, so it is refused here.
      const names = parent.commands.map((command) => command.name()).join(", ");
      if (word !== undefined) parent.error(`error: unknown command '${word}'. Use one of these: ${names}.`);
    });
}

export function withPaging(command: Command, { canReverse = true } = {}): Command {
  withServiceOptions(command).option("--limit <count>", "the most to list, up to 1000", wholeNumber(1, 1_000), 50);
  if (canReverse) command.option("--newest", "list the newest first");
  return command.option("--after <id>", "go on from where the last list ended", parseId);
}

export async function printPage<Item extends z.ZodType>(
  listing: ListEndpoint<Item>,
  filter: QueryValues,
  options: PagingOptions,
): Promise<void> {
  const { limit, after, newest } = options;
  const query = { ...filter, limit, after, order: newest ? "desc" : "asc" };
  const { pageOf } = await import("../api/schemas/responses.ts");
  const { jobQuery } = await import("../api/schemas/requests.ts");
  await checkRequest(listing.query ?? jobQuery, query);
  const page = await requestJson(pageOf(listing.item), { ...apiGet(options, listing.path), query });
  if (options.json) return printJson(page);

  print(page.items.length > 0 ? table(page.items, listing.columns) : listing.none);
  if (page.next !== null) printNote(`There are more: add --after ${page.next}.`);
}

export function withEventFilters(command: Command): Command {
  return command
    .optionsGroup("Filters:")
    .option("--source <name>", "from this source")
    .option("--event-id <id>", "with this id from the sender")
    .option("--correlation-id <id>", "with this correlation id");
}

export function eventFilter({ source, eventId, correlationId }: EventFilterOptions): QueryValues {
  return { source, eventId, correlationId };
}

export function withJobFilters(command: Command): Command {
  return (
    withEventFilters(command)
      .option("--route <name>", "on this route")
      // Not named --reason, which a decision takes as its audit note. A filter of that name, copied from a list command
      // to a decision, would filter nothing.
      .addOption(new Option("--with-reason <reason>", "dead-lettered for this reason").choices(DEAD_LETTER_REASONS))
      .option("--key <key>", "with this business key")
      .option("--type <type>", "of this event type")
      .option("--subject <id>", "about this entity")
      .option("--since <time>", "made at or after this ISO date or time")
      .option("--until <time>", "made before this ISO date or time")
  );
}

export function jobFilter(options: JobFilterOptions): QueryValues {
  const { route, withReason: reason, key, type, subject, since, until } = options;
  return { ...eventFilter(options), route, reason, key, type, subject, since, until };
}

export function withSaveOptions(command: Command): Command {
  return withServiceOptions(command)
    .option("--save-body <file>", "also write the body's bytes to a new file")
    .option("--save-file <file>", "also write the file that it stands for to a new file");
}

/** Prints the job or event at `path`. `describe` returns the paragraphs to print; empty paragraphs are left out. */
export async function printDetail<Shape extends z.ZodType>(
  path: string,
  shape: Shape,
  describe: (found: z.input<Shape>) => string[],
  options: ShowOptions,
): Promise<void> {
  const found = await requestJson(shape, apiGet(options, path));
  if (options.json) printJson(found);
  else print(describe(found).filter(Boolean).join("\n\n"));

  if (options.saveFile !== undefined) {
    await saveFile(options.saveFile, apiGet(options, `${path}/file`));
    printNote(`Wrote the file to ${options.saveFile}.`);
  }
  if (options.saveBody === undefined) return;
  const response = await request(apiGet(options, `${path}/body`));
  await writeNewFile(options.saveBody, Buffer.from(await response.arrayBuffer()));
  printNote(`Wrote the body to ${options.saveBody}.`);
}

/** Streams a download into a new file, and removes the file if the download breaks off. */
async function saveFile(file: string, call: ServiceRequest): Promise<void> {
  const handle = await openPrivateFile(file);
  try {
    const { body } = await request({ ...call, hasNoTimeout: true });
    await writeFile(handle, body ?? "");
    await handle.close();
  } catch (error) {
    await handle.close();
    await rm(file);
    throw error instanceof Problem ? error : downloadFailed(file);
  }
}

function downloadFailed(file: string): Problem {
  return new Problem({
    code: "download-failed",
    problem: `The download broke off, so ${file} was not kept.`,
    mend: "Check that this disk has room, and try again. If it breaks off at its very end, the snapshot is damaged.",
  });
}
