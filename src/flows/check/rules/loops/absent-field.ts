import { DATAVERSE } from "../../../../wdl/connectors/tables.ts";
import { watchOf } from "../../../../wdl/connectors/triggers.ts";
import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { nodesOf, templatesOf } from "../../../../wdl/definitions/templates.ts";
import { fieldMeantBy, lookupMeantBy } from "../../guards/fields.ts";
import { readOf } from "../../guards/reads.ts";
import type { Fault, Rule } from "../../rule.ts";

const COMPARED_COLUMN = /(?<![\w/])\w+(?=\s+(?:eq|ne)\s)/gi;

export const absentField: Rule = {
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
      for (const step of [trigger, ...decisionsOf(flow)]) yield* inExpressions(step, connector);
      if (connector === DATAVERSE) yield* inRowFilter(trigger, watch.rowFilter ?? "");
    }
  },
};

function decisionsOf({ allActions }: Flow): Step[] {
  return allActions.filter(({ type }) => type === "If" || type === "Switch");
}

function* inExpressions(step: Step, connector: string): Iterable<Fault> {
  for (const { expressions, path } of templatesOf(step)) {
    for (const read of expressions.flatMap(nodesOf).flatMap((node) => readOf(node) ?? [])) {
      const meant = fieldMeantBy(read, connector);
      if (!meant) continue;
      yield {
        step,
        path,
        paste: `triggerOutputs()?['body/${meant.replaceAll("'", "''")}']`,
        message: `"${step.name}" tests ${read.path.replace("outputs/", "")}, which the trigger does not give.`,
        mend: `Read ${meant} from the trigger's body instead.`,
        // A list may have a column of its own by such a name.
        severity: /^(?:Editor|Author)\//.test(meant) ? "warning" : undefined,
      };
    }
  }
}

function inRowFilter(step: Step, filter: string): Fault[] {
  return (filter.replace(/'[^']*'/g, "''").match(COMPARED_COLUMN) ?? []).flatMap((column) => {
    const meant = lookupMeantBy(column);
    if (!meant) return [];
    const message = `The row filter compares ${column}, which is a relationship and has no value of its own.`;
    return { step, message, mend: `In Filter rows, write ${meant} in its place.`, paste: meant };
  });
}
