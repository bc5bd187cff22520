import { parallelLoopAround, runsOneAtATime } from "../../../../wdl/definitions/behaviour.ts";
import type { Step } from "../../../../wdl/definitions/model.ts";
import { containersOf } from "../../../../wdl/definitions/order.ts";
import type { Rule } from "../../rule.ts";
import { unguardedEffectsOf } from "./guards.ts";
import { lookBefore } from "./looks.ts";
import { isStartedByEvents } from "./starts.ts";

export const listThenCreate: Rule = {
  id: "list-then-create",
  topic: "duplicates",
  severity: "warning",
  title: "Lists, then decides, then creates",
  why: "Two runs can both look before either has written. Both find nothing, and both create the row.",
  *find(flow, group) {
    const reported = new Set<Step>();
    for (const step of unguardedEffectsOf(flow, group)) {
      const look = lookBefore(step, flow, group);
      if (!look || reported.has(look)) continue;
      const loop = parallelLoopAround(step, flow);
      const racesItself = loop !== undefined && containersOf(look).includes(loop);
      if (runsOneAtATime(flow) && !racesItself) continue;
      reported.add(look);
      yield {
        step,
        // Runs that a person or a schedule starts seldom overlap, and passes clash only over an item that comes twice.
        severity: isStartedByEvents(flow) ? "warning" : "note",
        message: `"${step.name}" creates a row depending on what "${look.name}" found, and another ${racesItself ? "pass" : "run"} can write in between.`,
        mend: "Let the table decide: give it an alternate key or a column with unique values, then upsert, or create and catch the duplicate. Failing that, set Concurrency control to 1.",
      };
    }
  },
};
