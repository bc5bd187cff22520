import { z } from "zod";
import { duration, writeDuration } from "../../../core/settings.ts";
import { formatElapsed } from "../words.ts";
import { route, ruleKeys, ruleType } from "./rule.ts";

/** The mark of an event or a success is written a second after it. Until then, it would pass for silence. */
const MARK_LAG_MS = 1_250;

const settings = z
  .strictObject({
    type: z.literal("silence").describe("No event from a source, or no success on a route."),
    source: z.string().optional().describe("The source to watch. By default, each of them separately."),
    route: route.describe("The route whose successes to watch, in place of a source's events."),
    of: z.enum(["events", "successes"]).optional().describe("With no source or route: which of the two to watch."),
    after: duration.describe("The longest that a silence may last."),
    ...ruleKeys(),
  })
  .refine(({ source, route, of }) => !((source || of === "events") && (route || of === "successes")), {
    error: "A rule watches either a source's events or a route's successes. Make a rule for each.",
  });

export const silence = ruleType(settings, ({ route, of, after }) => {
  const both = { afterMs: after, countsFromStart: true };
  const isTooLong = (ms: number) => ms >= after + MARK_LAG_MS;
  const limit = `One is expected at least every ${writeDuration(after)}.`;

  if (route || of === "successes") {
    return {
      ...both,
      about: "route",
      condition: `No job succeeds for ${writeDuration(after)}.`,
      judge({ name, layout, lastSuccessAt }, { now, watchedSince }) {
        const since = lastSuccessAt ?? watchedSince("route", name);
        if (!layout || !isTooLong(now - since)) return undefined;
        const summary = `No job of ${name} has succeeded for ${formatElapsed(now - since)}. ${limit}`;
        return { summary, stage: "delivery", since, example: "last-failed" };
      },
    };
  }
  return {
    ...both,
    about: "source",
    condition: `No event arrives for ${writeDuration(after)}.`,
    judge({ name, lastEventAt }, { now, watchedSince }) {
      const since = lastEventAt ?? watchedSince("source", name);
      if (!isTooLong(now - since)) return undefined;
      return {
        summary: `No event has come from ${name} for ${formatElapsed(now - since)}. ${limit}`,
        stage: "intake",
        since,
      };
    },
  };
});
