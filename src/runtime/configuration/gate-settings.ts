import { z } from "zod";
import { duration, oneOrMore, rate } from "../../core/settings.ts";
import { rowFilter } from "../../wdl/odata/settings.ts";

/** The store rewrites a subject's last values and the times of its recent jobs with each of its events. */
const MAX_COLUMNS = 200;
const MAX_LOOP_LIMIT = 1_000;

const DEFAULT_MAX_WAIT_FACTOR = 10;

const NOT_AN_ACTOR = "This is not an actor. Write its id or name as the event gives it.";
const NOT_A_DEBOUNCE = "This is not a wait. Write a duration such as 10s, or { wait: 10s, maxWait: 2m }.";

const column = z
  .string("This is not a column. Write its name, in double quotes if it is a number.")
  .trim()
  .regex(/^[^\0]{1,200}$/, "This is not a column. Write a name of up to 200 characters, or a path such as owner/id.")
  .refine((name) => name.isWellFormed(), "This holds half a character. Retype it.")
  .refine((name) => !/^@\{?\w+\(/.test(name), "This is an expression. Write only the column's name, such as status.")
  .refine((name) => !name.includes(","), "This holds a comma. Write the columns as a list, such as [status, owner].");

const columns = oneOrMore(column).refine(
  (names) => names.length <= MAX_COLUMNS,
  `This list is too long. Watch ${MAX_COLUMNS} columns or fewer.`,
);

const actor = z.union([z.string(NOT_AN_ACTOR).trim().min(1, NOT_AN_ACTOR), z.int().transform(String)], NOT_AN_ACTOR);

const debounceWaits = z.strictObject({
  wait: duration.describe("How long the subject has to be quiet."),
  maxWait: duration.optional().describe("The longest wait from the first event of a burst. Ten times wait by default."),
});

const debounce = z
  .union([duration, debounceWaits], NOT_A_DEBOUNCE)
  .transform((setting) => {
    const { wait, maxWait = wait * DEFAULT_MAX_WAIT_FACTOR } =
      typeof setting === "number" ? { wait: setting } : setting;
    return { waitMs: wait, maxWaitMs: maxWait };
  })
  .refine(({ waitMs, maxWaitMs }) => maxWaitMs >= waitMs, {
    path: ["maxWait"],
    error: "This is shorter than wait. Make it as long as wait, or longer.",
  });

const loop = rate.refine(({ limit }) => limit <= MAX_LOOP_LIMIT, {
  path: ["limit"],
  error: `This is too large. Make it at most ${MAX_LOOP_LIMIT}.`,
});

export const gateSettings = {
  ignoreActors: oneOrMore(actor).optional().describe("Events made by these actors start nothing. Case is ignored."),
  filter: rowFilter.optional().describe("An OData $filter that the body must meet, as in Dataverse's Filter rows."),
  dropStale: z.boolean().default(false).describe("Whether to drop an event older than its subject's highest version."),
  changed: columns.optional().describe("Columns of which one must differ from its last value for the subject."),
  loop: loop.optional().describe("The most jobs of one subject in a period. Further ones are dead-lettered."),
  debounce: debounce.optional().describe("How long a subject has to be quiet. Only a burst's last event runs."),
  ordered: z.boolean().default(false).describe("Whether each subject's jobs run one at a time, oldest first."),
};
