// Rules that search every text which an author has typed into a flow.
import { isJsonObject, type Json } from "../../../core/json.ts";
import type { Flow, JsonPath, Step } from "../../../wdl/definitions/model.ts";
import { textAt } from "../../../wdl/definitions/values.ts";
import { secretIn } from "../../../wdl/secret-shapes.ts";
import type { FlowRule, RuleViolation } from "../rule.ts";

/**
 * A trigger URL on logic.azure.com, which Power Automate has retired. Captures the trigger's name, which in Power
 * Automate is `manual`. Government clouds use other hosts, which still work.
 */
const RETIRED_URL = /\.logic\.azure\.com(?::443)?\/workflows\/[\da-f]{32}\/triggers\/([^/]{1,80})\//i;

interface FlowText {
  text: string;
  /** The name of the key, variable, parameter or Compose action whose value the text is. */
  label: string;
  /** How a message names the step or parameter that holds the text, such as `The parameter "Region"`. */
  holder: string;
}

interface Owner {
  step: Step | undefined;
  holder: string;
}

/** The keys of a step that hold nested steps or metadata, and are not searched as the step's own text. */
const UNSEARCHED_KEYS = /^(?:actions|else|cases|default|tools|metadata|runAfter)$/i;

export const plainSecret: FlowRule = {
  id: "plain-text-secret",
  topic: "validity",
  severity: "error",
  title: "A secret is in plain text",
  why: "Everyone who can open the flow, its export or its repository can use it.",
  find: (flow) =>
    violationsInTexts(flow, ({ text, label, holder }) => {
      const secret = secretIn(text, label);
      if (!secret) return undefined;
      return {
        severity: secret.isSure ? undefined : "warning",
        message: `${holder} ${secret.isSure ? "holds" : "seems to hold"} ${secret.kind} in plain text.`,
        mend: "Replace the secret, since it has been exported. Read the new one from Azure Key Vault, and switch on Secure inputs where it is used.",
      };
    }),
};

export const retiredUrl: FlowRule = {
  id: "retired-trigger-url",
  topic: "validity",
  severity: "warning",
  title: "Calls a flow at a retired URL",
  why: "Power Automate's trigger URLs on logic.azure.com ended on 30 November 2025. Only Azure Logic Apps still answer there.",
  find: (flow) =>
    violationsInTexts(flow, ({ text, holder }) => {
      const trigger = RETIRED_URL.exec(text)?.[1];
      if (!trigger) return undefined;
      return {
        severity: flow.origin === "power-automate" && trigger === "manual" ? undefined : "note",
        message: `${holder} holds a trigger URL on logic.azure.com. If that is a Power Automate flow's, it no longer works.`,
        mend: "Open the called flow's trigger, copy its new URL, and keep that in an environment variable.",
      };
    }),
};

/** Calls `judge` on every text in the flow, and returns the violations, each with the path of its text. */
function violationsInTexts(flow: Flow, judge: (text: FlowText) => RuleViolation | undefined): RuleViolation[] {
  const violations: RuleViolation[] = [];

  // `path` is changed in place during the walk, and copied only for a violation, since most texts have no violation.
  function collect(value: Json | undefined, label: string, path: JsonPath, owner: Owner): void {
    const violation = typeof value === "string" && judge({ text: value, label, holder: owner.holder });
    if (violation) violations.push({ ...violation, step: owner.step, path: [...path] });
    if (!Array.isArray(value) && !isJsonObject(value)) return;
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      const itemLabel = key === "value" ? textAt(value, "name") : key;
      collect(item, typeof itemLabel === "string" ? itemLabel : label, path, owner);
      path.pop();
    }
  }

  for (const step of [...flow.triggers, ...flow.allActions]) {
    for (const [key, value] of Object.entries(step.json).filter(([one]) => !UNSEARCHED_KEYS.test(one))) {
      const label = step.type === "Compose" && key === "inputs" ? step.name : key;
      collect(value, label, [...step.path, key], { step, holder: `"${step.name}"` });
    }
  }
  for (const { name, value, environmentVariable } of flow.parameters) {
    const owner = { step: undefined, holder: `The parameter "${name}"` };
    collect(value, environmentVariable ?? name, ["parameters", name], owner);
  }
  return violations;
}
