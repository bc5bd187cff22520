import { accessOf, DATAVERSE } from "../../../../wdl/connectors/tables.ts";
import { polls } from "../../../../wdl/connectors/triggers.ts";
import type { Flow, Step } from "../../../../wdl/definitions/model.ts";
import { settledText } from "../../../../wdl/definitions/settled.ts";
import { valueAt } from "../../../../wdl/definitions/values.ts";
import type { Rule } from "../../rule.ts";

const FREQUENT_SECONDS = 300;
const SECONDS = new Map([
  ["second", 1],
  ["minute", 60],
]);

const DATAVERSE_PUSH = 'Use Dataverse\'s trigger "When a row is added, modified or deleted".';

/** By connector: how its source can tell of a change itself. */
const PUSH: [connector: RegExp, mend: string][] = [
  [new RegExp(`^(?:${DATAVERSE}|commondataservice|dynamicscrmonline)$`), DATAVERSE_PUSH],
  [
    /^(?:sharepointonline|onedriveforbusiness)$/,
    "Have Microsoft Graph send change notifications, for example to an Onceflow source.",
  ],
  [/^(?:office365|outlook)$/, "Use the newest version of the Outlook trigger, which is notified of changes."],
  [/^(?:builtin:)?azureblob$/, 'Use Event Grid\'s trigger "When a resource event occurs".'],
];

export const frequentPolling: Rule = {
  id: "frequent-polling",
  topic: "triggers",
  severity: "warning",
  title: "Polls often where the source can push",
  why: "Nearly every poll finds nothing and still counts as a request, while a change waits for the next one.",
  *find(flow) {
    for (const step of flow.triggers) {
      const seconds = intervalOf(step, flow);
      const asker = polls(step) ? step : step.type === "Recurrence" && firstListing(flow);
      const mend = asker && PUSH.find(([connector]) => connector.test(asker.operation?.connector ?? ""))?.[1];
      if (!asker || !mend || !(seconds > 0 && seconds <= FREQUENT_SECONDS)) continue;
      const times = Math.round(86_400 / seconds).toLocaleString("en-US");
      yield {
        step,
        mend: `${mend} Or poll less often.`,
        message: `"${asker.name}" asks for changes ${times} times a day.`,
        // The designer itself sets a connector's trigger to poll every minute or so.
        severity: asker === step && seconds >= 60 ? "note" : undefined,
      };
    }
  },
};

/** NaN for hours and longer, and for what is not a number. */
function intervalOf({ json }: Step, flow: Flow): number {
  const text = (key: string) => settledText(valueAt(json, "recurrence", key), flow).toLowerCase();
  return Number(text("interval")) * (SECONDS.get(text("frequency")) ?? Number.NaN);
}

function firstListing(flow: Flow): Step | undefined {
  return flow.allActions.find((step) => accessOf(step, flow)?.verb === "list");
}
