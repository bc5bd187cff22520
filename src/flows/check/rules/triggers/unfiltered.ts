import { DATAVERSE } from "../../../../wdl/connectors/tables.ts";
import { conditionsOf, watchOf } from "../../../../wdl/connectors/triggers.ts";
import type { Rule } from "../../rule.ts";

const ADD_CONDITION = "Under the trigger's Settings, add a trigger condition that holds only when there is work to do.";

export const unfilteredTrigger: Rule = {
  id: "unfiltered-trigger",
  topic: "triggers",
  severity: "warning",
  title: "The trigger fires on every change",
  why: "Every edit, import and background update starts a run, which uses up requests and may repeat the flow's effects.",
  *find(flow) {
    for (const step of flow.triggers) {
      const watch = watchOf(step, flow);
      if (!watch || watch.rowFilter || watch.columns.length > 0 || conditionsOf(step).length > 0) continue;
      const isDataverse = step.operation?.connector === DATAVERSE;
      yield {
        step,
        // A row is created or deleted only once, and a flow may well want every one.
        severity: watch.changes.includes("update") ? undefined : "note",
        message: `"${step.name}" has no trigger condition, column filter or row filter, so every ${watch.changes.join(" or ")} starts a run.`,
        mend: isDataverse ? "In the trigger, fill in Filter rows and, for updates, Select columns." : ADD_CONDITION,
      };
    }
  },
};
