// The endpoints for sources that watch: they list a source's files, and answer whether a new source delivers or skips
// the items that were already there.

import { z } from "zod";
import { Problem } from "../../core/problem.ts";
import { formatNumber } from "../../core/text.ts";
import { IGNORE_REASONS, LISTING_CHOICES, type ListingChoice, WAIT_REASONS } from "../../core/watch.ts";
import { FILE_STATES, listFiles } from "../../operations/history/files.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { byName, page, pauseRequest, text } from "../schemas/requests.ts";
import { eventFile, pageOf, routeResult, time } from "../schemas/responses.ts";

const CHOICE_SUMMARIES: Record<ListingChoice, string> = {
  deliver: "Make events of the items that a source's first listing found",
  skip: "Pass over the items that a source's first listing found",
};

export const fileQuery = page.extend({
  source: text.optional(),
  order: z.enum(["asc", "desc"]).default("desc").describe("`desc` is newest first."),
});

export const listedFile = z.object({
  seq: z.int().describe("Its event."),
  source: z.string(),
  correlationId: z.string().describe("The rows of a file that is split have it too."),
  file: eventFile,
  receivedAt: time,
  state: z
    .enum(FILE_STATES)
    .describe(
      "As it was counted. `filtered` reached no target and is still there. `left` could not be moved or deleted.",
    ),
  detail: z.string().nullable().describe("What became of the original."),
  routes: z.array(routeResult).describe("Empty for a file that is split."),
  split: z.object({ failedRows: z.int(), unsplittable: z.boolean() }).nullable(),
  pickupMs: z.number().nullable().describe("From its last change until it was taken."),
  finishMs: z.int().nullable().describe("From then until its last job ended. Null for a file that is split."),
});

export const untakenQuery = page.extend({ source: text });

const untakenFile = {
  path: z.string().describe("It ends with a slash if it stands for all the files of a folder."),
  detail: z.string(),
  since: time,
};
export const waitingFile = z.object({ ...untakenFile, reason: z.enum(WAIT_REASONS) });
export const ignoredFile = z.object({
  ...untakenFile,
  reason: z.enum(IGNORE_REASONS),
  needsAction: z.boolean().describe("Whether it looks like work."),
});

export const fileCounts = z.object({
  taken: z.int().describe("This and the four after it count from the source's first start."),
  done: z.int(),
  failed: z.int(),
  filtered: z.int(),
  left: z.int(),
  inProgress: z.int(),
  waiting: z.partialRecord(z.enum(WAIT_REASONS), z.int()).describe("By what they wait for."),
  longestWaiting: z.array(waitingFile),
  ignored: z.partialRecord(z.enum(IGNORE_REASONS), z.int()).describe("By why they are not taken."),
  rules: z.array(z.string()).describe("Which files it takes, when, and what becomes of them."),
});

export const question = z.object({
  count: z.int().describe("How many items its first listing found."),
  since: time,
  answer: z.object({ choice: z.enum(LISTING_CHOICES), actor: z.string(), at: time }).nullable(),
});

const answerRequest = pauseRequest.extend({
  since: z.iso
    .datetime()
    .optional()
    .describe("That of the question which you saw. If the source has asked anew, nothing is changed."),
});

export type ApiListedFile = z.input<typeof listedFile>;
export type ApiWaitingFile = z.input<typeof waitingFile>;
export type ApiIgnoredFile = z.input<typeof ignoredFile>;
export type ApiFileCounts = z.input<typeof fileCounts>;
export type ApiFirstListingQuestion = z.input<typeof question>;

export function addFileList(app: App, { store }: EndpointContext): void {
  app.get(
    "/files",
    spec("List the files that were taken, newest first", pageOf(listedFile), { querystring: fileQuery }),
    ({ query }) => listFiles(store, query.source, query),
  );

  for (const kind of ["waiting", "ignored"] as const) {
    const item = kind === "waiting" ? waitingFile : ignoredFile;
    app.get(
      `/files/${kind}`,
      spec(`List a source's ${kind} files, by path`, pageOf(item), { querystring: untakenQuery }),
      ({ query }) => store.watching.files.untaken<z.output<typeof item>>(query.source, kind, query),
    );
  }
}

/** A new source that finds existing items asks whether to deliver or skip them. These endpoints take the answer. */
export function addFirstListingAnswers(app: App, { store, inForce }: EndpointContext): void {
  for (const choice of LISTING_CHOICES) {
    const options = spec(CHOICE_SUMMARIES[choice], question, { params: byName, body: answerRequest });
    app.post(`/sources/:name/${choice}`, options, async ({ params: { name }, body, actor }) => {
      const since = body.since === undefined ? undefined : Date.parse(body.since);
      const answer = { choice, since, actor, reason: body.reason };
      const asked = inForce().sources.has(name) ? await store.watching.sources.answer(name, answer) : null;
      if (!asked) throw nothingAsked();
      if (!asked.answer || (since ?? asked.since) !== asked.since) throw askedAnew(asked.count);
      if (asked.answer.choice === choice) return asked;
      throw new Problem({
        code: "already-answered",
        status: 409,
        problem: `${asked.answer.actor} answered "${asked.answer.choice}" at ${new Date(asked.answer.at).toISOString()}. Nothing was changed.`,
        mend: "The audit log has the reason.",
      });
    });
  }
}

function nothingAsked(): Problem {
  return new Problem({
    code: "not-found",
    status: 404,
    problem: "No source of this name has asked about its first listing.",
    mend: "The overview names the sources that wait for an answer.",
  });
}

function askedAnew(count: number): Problem {
  return new Problem({
    code: "asked-anew",
    status: 409,
    problem: `The source's settings have changed, and it has since found ${formatNumber(count)} items. Nothing was changed.`,
    mend: "Look at the source again.",
  });
}
