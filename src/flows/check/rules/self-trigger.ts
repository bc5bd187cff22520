// Rules for a flow that triggers itself, and for a guard that cannot work because it reads a field that is never there.
import { DATAVERSE, SHAREPOINT } from "../../../wdl/connectors/tables.ts";
import { watchOf } from "../../../wdl/connectors/triggers.ts";
import { isCondition } from "../../../wdl/definitions/lineage.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { literal, nodesOf, templatesOf } from "../../../wdl/definitions/templates.ts";
import { fieldMeantBy, lookupMeantBy, outputReadOf } from "../analysis/expressions.ts";
import { type GuardVerdict, strongest } from "../analysis/guards.ts";
import {
  dependsOnListing,
  isSureToRepeat,
  judgeRun,
  judgeTrigger,
  type TableTrigger,
  tableTriggersOf,
} from "../analysis/retriggering.ts";
import { atEndOfRun, type RowWrite, writesOf } from "../analysis/writes.ts";
import type { FlowRule, RuleViolation } from "../rule.ts";

const ACTOR_GUARDS = new Map([
  [DATAVERSE, "@not(equals(triggerOutputs()?['body/_modifiedby_value'], '<id of the flow''s account>'))"],
  [SHAREPOINT, "@not(equals(triggerOutputs()?['body/Editor/Email'], '<address of the flow''s account>'))"],
]);

const COMPARED_COLUMN = /(?<![\w/])\w+(?=\s+(?:eq|ne)\s)/gi;

export const selfTrigger: FlowRule = {
  id: "self-trigger",
  topic: "loops",
  severity: "error",
  title: "Writes to what triggers it",
  why: "Each run starts another, repeating every e-mail and write, until the flow is throttled or switched off.",
  *find(flow, group) {
    for (const trigger of tableTriggersOf(flow)) {
      const writes = writesOf(flow, group);
      for (const write of writes) {
        const verdict = judge(write, trigger);
        if (verdict === "stops") continue;
        const isStoppedByLaterWrite = judge(atEndOfRun(write, writes), trigger) === "stops";
        yield { step: write.step, ...describe(write, verdict, isStoppedByLaterWrite), ...fixFor(write, trigger) };
      }
    }
  },
};

function judge(write: RowWrite, trigger: TableTrigger): GuardVerdict {
  const start = judgeTrigger(write, trigger);
  return start === "stops" ? start : strongest([start, judgeRun(write, write)]);
}

function describe(
  write: RowWrite,
  verdict: GuardVerdict,
  isStoppedByLaterWrite: boolean,
): Pick<RuleViolation, "message" | "severity"> {
  const { step, child, change } = write;
  const through = child ? `, through "${child.step.name}" of the child flow "${child.flow.name}",` : "";
  const act = `"${step.name}"${through} ${change}s a row of the table or list that triggers this flow`;
  if (isStoppedByLaterWrite) {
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

function fixFor(
  { table, change, columns = [] }: RowWrite,
  { watch }: TableTrigger,
): Pick<RuleViolation, "mend" | "paste"> {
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

export const absentField: FlowRule = {
  id: "guard-on-absent-field",
  topic: "loops",
  severity: "error",
  title: "A guard reads a field that is never there",
  why: "The field is null in every run, so the guard lets everything through, or nothing.",
  *find(flow) {
    for (const trigger of flow.triggers) {
      const watch = watchOf(trigger, flow);
      const connector = trigger.operation?.connector;
      if (!watch || !connector) continue;
      for (const step of [trigger, ...flow.allActions.filter(isCondition)]) yield* inExpressions(step, connector);
      if (connector === DATAVERSE) yield* inRowFilter(trigger, watch.rowFilter ?? "");
    }
  },
};

function* inExpressions(step: Step, connector: string): Iterable<RuleViolation> {
  for (const { expressions, path } of templatesOf(step)) {
    for (const read of expressions.flatMap(nodesOf).flatMap((node) => outputReadOf(node) ?? [])) {
      const meant = fieldMeantBy(read, connector);
      if (!meant) continue;
      yield {
        step,
        path,
        paste: `triggerOutputs()?[${literal(`body/${meant}`).source}]`,
        message: `"${step.name}" tests ${read.path.replace("outputs/", "")}, which the trigger does not give.`,
        mend: `Read ${meant} from the trigger's body instead.`,
        // Only a warning for SharePoint's people fields: a list may have a custom column with the name that was read.
        severity: /^(?:Editor|Author)\//.test(meant) ? "warning" : undefined,
      };
    }
  }
}

function inRowFilter(step: Step, filter: string): RuleViolation[] {
  return (filter.replace(/'[^']*'/g, "''").match(COMPARED_COLUMN) ?? []).flatMap((column) => {
    const meant = lookupMeantBy(column);
    if (!meant) return [];
    const message = `The row filter compares ${column}, which is a relationship and has no value of its own.`;
    return { step, message, mend: `In Filter rows, write ${meant} in its place.`, paste: meant };
  });
}
