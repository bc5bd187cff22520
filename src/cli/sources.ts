import type { Command } from "commander";
import type { ApiOverview, ApiSource } from "../api/endpoints/overview-schemas.ts";
import type { ApiFileCounts, ApiIgnoredFile, ApiListedFile, ApiWaitingFile } from "../api/endpoints/sources.ts";
import { Problem } from "../core/problem.ts";
import { printable } from "../core/text.ts";
import { addDefaultList, type PagingOptions, printPage, withPaging } from "./browse.ts";
import { apiGet, apiPost, type ClientOptions, requestJson } from "./client.ts";
import { examples, withServiceOptions } from "./options.ts";
import { print, printJson } from "./output.ts";
import { fields, type TableColumns, table } from "./table.ts";

const FIRST_LISTING_CHOICES = {
  deliver: "make events of the items that a source's first listing found",
  skip: "pass over the items that a source's first listing found",
} as const;

type SourceRow = ApiSource & { concerns: ApiOverview["concerns"] };

const COLUMNS: TableColumns<SourceRow> = {
  source: ({ name }) => name,
  type: ({ type }) => type,
  status: statusOf,
  "last event": ({ lastEventAt }) => lastEventAt,
};

/** Each of these columns is shown only if some source has a value for it. */
const WATCH_COLUMNS: TableColumns<SourceRow> = {
  "caught up": ({ watch }) => watch?.caughtUpAt,
  "last notice": ({ watch }) => watch?.noticedAt,
  "subscribed until": ({ watch }) => watch?.expiresAt,
  waiting: fileCountColumn(({ waiting }) => sumOf(waiting)),
  ignored: fileCountColumn(({ ignored }) => sumOf(ignored)),
  "in progress": fileCountColumn(({ inProgress }) => inProgress),
  done: fileCountColumn(({ done }) => done),
  failed: fileCountColumn(({ failed }) => failed),
  filtered: fileCountColumn(({ filtered }) => filtered || null),
  left: fileCountColumn(({ left }) => left || null),
};

const FILE_COLUMNS: TableColumns<ApiListedFile> = {
  seq: ({ seq }) => seq,
  path: ({ file }) => file.path,
  bytes: ({ file }) => file.snapshot?.size,
  state: ({ state }) => state,
  taken: ({ receivedAt }) => receivedAt,
  "to pick up": ({ pickupMs }) => seconds(pickupMs),
  "to finish": ({ finishMs }) => seconds(finishMs),
  original: ({ detail }) => detail,
};

const UNTAKEN_COLUMNS: TableColumns<ApiWaitingFile | ApiIgnoredFile> = {
  path: ({ path }) => path,
  reason: ({ reason }) => reason,
  since: ({ since }) => since,
  why: ({ detail }) => detail,
};

export function addSources(program: Command): void {
  const sources = program
    .command("sources")
    .description("list sources, show one and its files, or answer about its first listing")
    .addHelpText("after", examples("sources", "sources show inbox", "sources files inbox"));
  withServiceOptions(addDefaultList(sources))
    .description("list sources, and whether they are watched (the default)")
    .addHelpText("after", examples("sources", "sources --json"))
    .action(listSources);

  withServiceOptions(sources.command("show <source>"))
    .description("show how a source stands, and what is wrong with it or keeps its files waiting")
    .addHelpText("after", examples("sources show inbox"))
    .action(showSource);

  const addList = (name: string, description: string) =>
    withPaging(sources.command(`${name} <source>`), { canReverse: false })
      .description(description)
      .addHelpText("after", examples(`sources ${name} inbox --limit 10`));
  addList("files", "list the files that a source has taken, newest first").action(listFiles);
  addList("waiting", "list the files that wait in a source, and for what").action((name, options) =>
    listUntaken("waiting", name, options),
  );
  addList("ignored", "list the files that a source does not take, and why").action((name, options) =>
    listUntaken("ignored", name, options),
  );

  for (const [choice, description] of Object.entries(FIRST_LISTING_CHOICES)) {
    withServiceOptions(sources.command(`${choice} <source>`))
      .description(description)
      .requiredOption("--reason <text>", "why, for the audit log")
      .addHelpText("after", examples(`sources ${choice} orders --reason "Agreed with Sales"`))
      .action((name, options) => answerFirstListing(choice, name, options));
  }
}

async function listSources(options: ClientOptions): Promise<void> {
  const sources = await readSources(options);
  if (options.json) printJson({ items: sources, next: null });
  else print(table(sources, columnsFor(sources)));
}

async function showSource(name: string, options: ClientOptions): Promise<void> {
  const source = await findSource(name, options);
  if (options.json) return printJson(source);

  const cells = Object.fromEntries(
    Object.entries(columnsFor([source])).map(([heading, cell]) => [heading, cell(source)]),
  );
  const waiting = source.watch?.files?.longestWaiting ?? [];
  const paragraphs = [
    fields(cells),
    printable(source.watch?.files?.rules.join(" ") ?? ""),
    ...source.concerns.map(({ text }) => printable(text)),
    waiting.length > 0 &&
      table(waiting, { waiting: ({ path }) => path, since: ({ since }) => since, why: ({ detail }) => detail }),
  ];
  print(paragraphs.filter(Boolean).join("\n\n"));
}

async function listFiles(source: string, options: PagingOptions): Promise<void> {
  const { fileQuery, listedFile } = await import("../api/endpoints/sources.ts");
  await findSource(source, options);
  const listing = { path: "/files", query: fileQuery, item: listedFile, columns: FILE_COLUMNS, none: "No files." };
  await printPage(listing, { source }, { ...options, newest: true });
}

async function listUntaken(kind: "waiting" | "ignored", source: string, options: PagingOptions): Promise<void> {
  const { ignoredFile, untakenQuery, waitingFile } = await import("../api/endpoints/sources.ts");
  await findSource(source, options);
  const item = kind === "waiting" ? waitingFile : ignoredFile;
  const listing = { path: `/files/${kind}`, query: untakenQuery, item, columns: UNTAKEN_COLUMNS, none: "No files." };
  await printPage(listing, { source }, options);
}

async function answerFirstListing(
  choice: string,
  name: string,
  options: ClientOptions & { reason: string },
): Promise<void> {
  const { question } = await import("../api/endpoints/sources.ts");
  const path = `/sources/${encodeURIComponent(name)}/${choice}`;
  const asked = await requestJson(question, apiPost(options, path, { reason: options.reason }));
  if (options.json) return printJson(asked);
  print(fields({ source: name, items: asked.count, answer: choice, by: asked.answer?.actor, at: asked.answer?.at }));
}

async function readSources(options: ClientOptions): Promise<SourceRow[]> {
  const { overview } = await import("../api/endpoints/overview-schemas.ts");
  const { sources, concerns } = await requestJson(overview, apiGet(options, "/overview"));
  return sources.map((one) => ({ ...one, concerns: concerns.filter(({ source }) => source === one.name) }));
}

async function findSource(name: string, options: ClientOptions): Promise<SourceRow> {
  const sources = await readSources(options);
  const source = sources.find((one) => one.name === name);
  if (source) return source;
  throw new Problem({
    code: "unknown-source",
    problem: `There is no source named "${name}".`,
    mend: `Name one of these: ${sources.map((one) => one.name).join(", ")}.`,
  });
}

function columnsFor(rows: SourceRow[]): TableColumns<SourceRow> {
  const filled = Object.entries(WATCH_COLUMNS).filter(([, cell]) => rows.some((row) => (cell(row) ?? null) !== null));
  return { ...COLUMNS, ...Object.fromEntries(filled) };
}

function statusOf({ watch, concerns }: SourceRow): string {
  if (watch?.watched === false) return "not watched";
  const status = watch ? "watched" : "receiving";
  return concerns.some(({ needsAction }) => needsAction) ? `${status}, needs attention` : status;
}

/**
 * A column of file counts. It is blank if no node is watching the source, since the counts are then stale or missing.
 */
function fileCountColumn(countOf: (files: ApiFileCounts) => number | null): (row: SourceRow) => number | null {
  return ({ watch }) => (watch?.watched && watch.files ? countOf(watch.files) : null);
}

function sumOf(byReason: Record<string, number>): number {
  return Object.values(byReason).reduce((sum, count) => sum + count, 0);
}

function seconds(ms: number | null): string | null {
  return ms === null ? null : `${(ms / 1_000).toFixed(1)}s`;
}
