// The two ways to accept a finding with a reason: a note on the step in the designer, and the check's settings.
import { memoised } from "../../core/collections.ts";
import { nearSpelling } from "../../core/text.ts";
import type { Flow, Step } from "../../wdl/definitions/model.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import { secretIn } from "../../wdl/secret-shapes.ts";
import type { CheckedItem, Suppression } from "./result.ts";
import type { Finding, FindingSeverity, FlowRule } from "./rule.ts";

/** The content of a check's settings file: each rule's severity, and the findings that the team has accepted. */
export interface CheckSettings {
  rules: Record<string, FindingSeverity | "off">;
  suppress: { rule: string; flow?: string; action?: string; reason: string }[];
}

const DIRECTIVE = /onceflow-ignore\b([^:\r\n]*):?([^\r\n]*)/gi;
const WITHHELD = "The reason is not shown, as it seems to hold a secret.";

export function suppressionInSettings(
  { suppress }: CheckSettings,
  { name }: CheckedItem,
  finding: Finding,
): Suppression | undefined {
  const match = suppress.find(
    ({ rule, flow, action }) => rule === finding.rule && matchesName(flow, name) && matchesName(action, finding.action),
  );
  return match && { by: "settings", reason: match.reason };
}

/**
 * Whether a name in the settings matches, where no name matches everything. Spaces equal underscores, since the
 * designer shows a space where the export has an underscore.
 */
function matchesName(wanted: string | undefined, name: string | null): boolean {
  const fold = (text: string) => text.toLowerCase().replaceAll("_", " ");
  return wanted === undefined || (name !== null && fold(wanted) === fold(name));
}

/**
 * Looks for `onceflow-ignore RULE: REASON` in the step's note, which is its `description` in the export. A note on the
 * trigger also covers findings about the whole flow.
 */
export function suppressionInNote(flow: Flow, { rule, action }: Finding): Suppression | undefined {
  const triggers = flow.triggers.filter(({ name }) => action === null || name === action);
  const steps = action === null ? triggers : [flow.action(action) ?? [], triggers].flat();
  const directive = steps
    .flatMap((step) => directivesOf(step))
    .find(({ rules, reason }) => reason && rules.includes(rule));
  return directive && { by: "note", reason: secretIn(directive.reason, "description") ? WITHHELD : directive.reason };
}

export function unusableSuppression(ruleIds: string[]): FlowRule {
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
              mend: suggestRuleId(unknown, ruleIds),
            };
          }
        }
      }
    },
  };
}

export function suggestRuleId(unknown: string, ruleIds: string[]): string {
  const near = nearSpelling(unknown, ruleIds);
  return near ? `Did you mean "${near}"?` : "Use an id from docs/reference/rules.md.";
}

const directivesOf = memoised(({ json }: Step): { rules: string[]; reason: string }[] =>
  Array.from((textAt(json, "description") ?? "").matchAll(DIRECTIVE), ([, rules = "", reason = ""]) => ({
    rules: rules.toLowerCase().match(/[^\s,]+/g) ?? [],
    reason: reason.trim(),
  })),
);
