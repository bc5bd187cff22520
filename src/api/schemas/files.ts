import { z } from "zod";
import { IGNORE_REASONS, WAIT_REASONS } from "../../core/watch.ts";
import { FILE_STATES } from "../../operations/files.ts";
import { time } from "./replies.ts";
import { page, text } from "./requests.ts";
import { eventFile, routeResult } from "./trace.ts";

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

export type ListedFile = z.input<typeof listedFile>;
export type WaitingFile = z.input<typeof waitingFile>;
export type IgnoredFile = z.input<typeof ignoredFile>;
export type FileCounts = z.input<typeof fileCounts>;
