// Reads exported flows, and applies each rule that is switched on.
import { groupBy } from "../../core/collections.ts";
import { Problem } from "../../core/problem.ts";
import { asError } from "../../core/system-error.ts";
import type { Flow } from "../../wdl/definitions/model.ts";
import { importFlows } from "../../wdl/import/index.ts";
import { type CheckedItem, type CheckResult, combineResults, type Suppression, suppress } from "./result.ts";
import { type Finding, type FlowRule, findingsOf, inFileOrder, type RuleDescription } from "./rule.ts";
import { RULES } from "./rules/index.ts";
import { type CheckSettings, suppressionInNote, suppressionInSettings, unusableSuppression } from "./suppressions.ts";

export type UncheckedItem = Omit<CheckedItem, "findings" | "suppressed">;

export interface FlowCheckOptions {
  settings: CheckSettings;
  progress: (text: string) => void;
  /** Whether the result keeps each flow, for a report that draws it. A checked flow takes much memory. */
  keepsFlows: boolean;
}

export const FLOW_RULES: FlowRule[] = [...RULES, unusableSuppression(RULES.map(({ id }) => id))];

export async function checkFlows(
  paths: string[],
  { settings, progress, keepsFlows }: FlowCheckOptions,
): Promise<CheckResult> {
  const { flows, errors } = await importFlows(paths, (read, total) => progress(`Read ${read} of ${total} files`));
  const total = flows.length;
  // `flows` is emptied here, and `groups` as the loop goes, so that a checked flow can be garbage-collected.
  const groups = groupBy(flows.splice(0), ({ group }) => group);
  const rules = enabledRules(FLOW_RULES, settings);

  const results: CheckResult[] = [];
  for (const [key, group] of groups) {
    groups.delete(key);
    for (const flow of group) {
      progress(`Checked ${results.length} of ${total} flows`);
      const item = { ...itemOf(flow), flow: keepsFlows ? flow : undefined };
      const find = (rule: FlowRule) => findingsOf(flow, group, [rule]);
      results.push(applyRules(rules, item, settings, find, (finding) => suppressionInNote(flow, finding)));
    }
  }
  return combineResults([{ checked: [], errors, rules: [] }, ...results]);
}

/** If a rule throws, the other rules still run. The error's message is not reported, since it might quote a secret. */
export function applyRules<Kind extends RuleDescription>(
  rules: Kind[],
  item: UncheckedItem,
  settings: CheckSettings,
  find: (rule: Kind) => Finding[],
  ownSuppression?: (finding: Finding) => Suppression | undefined,
): CheckResult {
  const errors: CheckResult["errors"] = [];
  const findings = rules.flatMap((rule) => {
    try {
      const hasSeverityInSettings = Object.hasOwn(settings.rules, rule.id);
      return find(rule).map((finding) => (hasSeverityInSettings ? { ...finding, severity: rule.severity } : finding));
    } catch (error) {
      errors.push({ place: { file: item.file }, message: whyFailed(rule, item, error) });
      return [];
    }
  });
  findings.sort(inFileOrder);

  const all = { ...item, findings, suppressed: [] };
  const suppressionOf = (finding: Finding) =>
    ownSuppression?.(finding) ?? suppressionInSettings(settings, all, finding);
  return { checked: [suppress(all, suppressionOf)], errors, rules };
}

export function enabledRules<Kind extends RuleDescription>(rules: Kind[], settings: CheckSettings): Kind[] {
  return rules.flatMap((rule) => {
    const severity = settings.rules[rule.id] ?? rule.severity;
    return severity === "off" ? [] : { ...rule, severity };
  });
}

function whyFailed({ id }: RuleDescription, { name }: UncheckedItem, error: unknown): string {
  if (error instanceof Problem && error.code === "too-large")
    return `The rule ${id} was not applied to ${name}. ${error.message}`;
  return `The rule ${id} failed on ${name} (${asError(error).name}); the other rules ran. This is a fault in Onceflow: report it, and meanwhile set the rule to off.`;
}

function itemOf({ file, name, allActions }: Flow): UncheckedItem {
  const unknown = allActions.filter(({ type }) => type === "Unknown");
  const unsupported = unknown.map(({ name, writtenType }) => ({ name, type: writtenType }));
  return { file, name, kind: "flow", actions: allActions.length, unsupported };
}
