import type { Rule } from "../../rule.ts";
import { faultsInStrings } from "./strings.ts";

/** A flow's old URL has the trigger `manual`. The sovereign clouds have other hosts, and keep them. */
const OLD_URL = /\.logic\.azure\.com(?::443)?\/workflows\/[\da-f]{32}\/triggers\/([^/]{1,80})\//i;

export const retiredUrl: Rule = {
  id: "retired-trigger-url",
  topic: "validity",
  severity: "warning",
  title: "Calls a flow at a retired URL",
  why: "Power Automate's trigger URLs on logic.azure.com ended on 30 November 2025. Only Azure Logic Apps still answer there.",
  find: (flow) =>
    faultsInStrings(flow, ({ text, holder }) => {
      const trigger = OLD_URL.exec(text)?.[1];
      if (!trigger) return undefined;
      return {
        severity: flow.origin === "power-automate" && trigger === "manual" ? undefined : "note",
        message: `${holder} holds a trigger URL on logic.azure.com. If that is a Power Automate flow's, it no longer works.`,
        mend: "Open the called flow's trigger, copy its new URL, and keep that in an environment variable.",
      };
    }),
};
