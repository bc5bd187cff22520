// Suppression by a step's note in the designer, which an export holds as its `description`.
import { remembered } from "../../core/remembered.ts";
import { nearSpelling } from "../../core/spelling.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import { secretIn } from "../../wdl/secret-shapes.ts";
import type { Excuse } from "./result.ts";
import type { Finding, Rule } from "./rule.ts";

const DIRECTIVE = /onceflow-ignore\b([^:\r\n]*):?([^\r\n]*)/gi;
const WITHHELD = "The reason is not shown, as it seems to hold a secret.";

/** A note on the trigger also speaks for findings of the whole flow. */
export function excuseInNote(flow: Flow, { rule, action }: Finding): Excuse | undefined {
  const triggers = flow.triggers.filter(({ name }) => action === null || name === action);
  const steps = action === null ? triggers : [flow.action(action) ?? [], triggers].flat();
  const directive = steps
    .flatMap((step) => directivesOf(step))
    .find(({ rules, reason }) => reason && rules.includes(rule));
  return directive && { by: "note", reason: secretIn(directive.reason, "description") ? WITHHELD : directive.reason };
}

export function unusableSuppression(ruleIds: string[]): Rule {
  return {
    id: "unusable-suppression",
    topic: "validity",
    severity: "warning",
    title: "A note that suppresses nothing",
    why: "Its author takes the finding for settled, and the next reader is not told why.",
    *find(flow) {
      for (const step of [...flow.triggers, ...flow.allActions]) {
        for (const { rules, reason } of directivesOf(step)) {
          if (!reason || rules.length === 0) {
            const mend = "Write it as onceflow-ignore RULE: REASON.";
            yield { step, message: "The note's onceflow-ignore lacks a rule or a reason.", mend };
            continue;
          }
          for (const unknown of rules.filter((rule) => !ruleIds.includes(rule))) {
            yield {
              step,
              message: `The note names "${unknown}", which is no rule.`,
              mend: fixRuleId(unknown, ruleIds),
            };
          }
        }
      }
    },
  };
}

export function fixRuleId(unknown: string, ruleIds: string[]): string {
  const near = nearSpelling(unknown, ruleIds);
  return near ? `Did you mean "${near}"?` : "Use an id from docs/reference/rules.md.";
}

const directivesOf = remembered(({ json }: Step): { rules: string[]; reason: string }[] =>
  Array.from((textAt(json, "description") ?? "").matchAll(DIRECTIVE), ([, rules = "", reason = ""]) => ({
    rules: rules.toLowerCase().match(/[^\s,]+/g) ?? [],
    reason: reason.trim(),
  })),
);
