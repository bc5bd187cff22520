import { z } from "zod";
import { duration, readDuration } from "../../core/settings.ts";
import { MINUTE_MS } from "../../core/time-units.ts";

const NOT_A_PERIOD =
  "This is not a retention period. Write a duration from 1m to 3650d, such as 30d, or the word forever.";

/** In milliseconds, and null for ever. */
const period = z.string({ error: NOT_A_PERIOD }).transform((text, context) => {
  if (text.trim() === "forever") return null;
  const ms = readDuration(text.trim()) ?? 0;
  if (ms < MINUTE_MS || !duration.safeParse(text).success) context.addIssue({ code: "custom", message: NOT_A_PERIOD });
  return ms;
});

export const retentionSettings = z
  .strictObject({
    payloads: period
      .prefault("30d")
      .describe("Bodies, headers, queries, corrections, replies and snapshots, from the end of an event's last job."),
    history: period
      .prefault("90d")
      .describe("Events, verdicts, jobs and attempts, from the end of an event's last job. Payloads last no longer."),
    audit: period.prefault("400d").describe("Entries of the audit log."),
    effects: period
      .prefault("forever")
      .describe("Finished effects in the ledger. One that is forgotten can be claimed, and so take place, again."),
    subjects: period
      .prefault("forever")
      .describe(
        "A subject's version and last values, from its last job. Once they are forgotten, its next event fires.",
      ),
  })
  .prefault({})
  .describe("How long things are kept: a duration, or forever. Unresolved jobs and open effects are always kept.");
export type RetentionSettings = z.output<typeof retentionSettings>;
