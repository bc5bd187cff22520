import { DATAVERSE, SHAREPOINT } from "../../../../wdl/connectors/tables.ts";
import { strongest, type Verdict } from "../../guards/verdict.ts";
import type { Fault, Rule } from "../../rule.ts";
import { dependsOnListing, isSureToRepeat, judgeRun, judgeStart, type Watcher, watchersIn } from "./wakes.ts";
import { atEndOfRun, type Write, writesOf } from "./writes.ts";

const ACTOR_GUARDS = new Map([
  [DATAVERSE, "@not(equals(triggerOutputs()?['body/_modifiedby_value'], '<id of the flow''s account>'))"],
  [SHAREPOINT, "@not(equals(triggerOutputs()?['body/Editor/Email'], '<address of the flow''s account>'))"],
]);

export const selfTrigger: Rule = {
  id: "self-trigger",
  topic: "loops",
  severity: "error",
  title: "Writes to what triggers it",
  why: "Each run starts another, repeating every e-mail and write, until the flow is throttled or switched off.",
  *find(flow, group) {
    for (const watcher of watchersIn(flow)) {
      const writes = writesOf(flow, group);
      for (const write of writes) {
        const verdict = judge(write, watcher);
        if (verdict === "stops") continue;
        const endsLater = judge(atEndOfRun(write, writes), watcher) === "stops";
        yield { step: write.step, ...describe(write, verdict, endsLater), ...fixFor(write, watcher) };
      }
    }
  },
};

function judge(write: Write, watcher: Watcher): Verdict {
  const start = judgeStart(write, watcher);
  return start === "stops" ? start : strongest([start, judgeRun(write, write)]);
}

function describe(write: Write, verdict: Verdict, endsLater: boolean): Pick<Fault, "message" | "severity"> {
  const { step, child, change } = write;
  const through = child ? `, through "${child.step.name}" of the child flow "${child.flow.name}",` : "";
  const act = `"${step.name}"${through} ${change}s a row of the table or list that triggers this flow`;
  if (endsLater) {
    const message = `${act} before a later action sets what the guard looks at. A second run can start in between.`;
    return { message, severity: "warning" };
  }
  if (!isSureToRepeat(write, verdict)) {
    const message = `${act}, and no guard is sure to stop the run that this starts.`;
    return { message, severity: dependsOnListing(write) ? "note" : "warning" };
  }
  const reason =
    verdict === "blind" ? "its conditions look at nothing that the write changes" : "nothing stops the next run";
  return { message: `${act}, and ${reason}. The flow starts itself again and again.` };
}

function fixFor({ table, change, columns = [] }: Write, { watch }: Watcher): Pick<Fault, "mend" | "paste"> {
  const shared = columns.filter((column) => watch.columns.includes(column));
  const byColumns =
    shared.length > 0
      ? `Take ${shared.join(", ")} out of this action or out of the trigger's Select columns.`
      : "In the trigger's Select columns, list only columns that this flow does not write.";
  const byCondition =
    "Under the trigger's Settings, add a trigger condition that this write makes false, " +
    "or one that leaves out the flow's own account.";
  const hasColumns = table.connector === DATAVERSE && change === "update";
  return {
    mend: hasColumns ? `${byCondition} Or: ${byColumns}` : byCondition,
    paste: ACTOR_GUARDS.get(table.connector),
  };
}
