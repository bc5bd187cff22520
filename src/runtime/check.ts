// Runs `onceflow check`: reads its settings file, checks exported flows, and reviews configurations.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { z } from "zod";
import { Problem } from "../core/problem.ts";
import {
  applyRules,
  checkFlows,
  enabledRules,
  FLOW_RULES,
  type FlowCheckOptions,
  type UncheckedItem,
} from "../flows/check/check.ts";
import { type CheckResult, combineResults } from "../flows/check/result.ts";
import { type RuleDescription, SEVERITIES } from "../flows/check/rule.ts";
import { type CheckSettings, suggestRuleId } from "../flows/check/suppressions.ts";
import { CONFIGURATION_RULES } from "./review-rules.ts";
import { ConfigurationError } from "./yaml/errors.ts";
import { YamlFile } from "./yaml/file.ts";
import { checkSettings } from "./yaml/settings.ts";

export const ALL_RULES: RuleDescription[] = [...FLOW_RULES, ...CONFIGURATION_RULES];

const CONFIGURATION_FILE = /\.ya?ml$/i;
const DEFAULT_SETTINGS_FILE = "onceflow-check.yaml";
const NO_REASON = "A suppression needs a reason. Say why the finding does no harm here.";
const RULE_IDS = ALL_RULES.map(({ id }) => id);

const ruleId = z.string().refine((id) => RULE_IDS.includes(id), {
  error: ({ input }) => `No rule is named "${input}". ${suggestRuleId(String(input), RULE_IDS)}`,
});

const suppression = z.strictObject({
  rule: ruleId,
  flow: z.string().optional(),
  action: z.string().optional(),
  reason: z.string(NO_REASON).trim().min(1, NO_REASON),
});

const settingsSchema = z
  .strictObject({
    rules: z.record(ruleId, z.enum([...SEVERITIES, "off"])).default({}),
    suppress: z.array(suppression).default([]),
  })
  .prefault({});

export async function readCheckSettings(file: string | undefined): Promise<CheckSettings> {
  if (file === undefined && !existsSync(DEFAULT_SETTINGS_FILE)) return settingsSchema.parse({});
  const path = file ?? DEFAULT_SETTINGS_FILE;
  return checkSettings(await YamlFile.read(path), [], settingsSchema, process.env);
}

/** A path that ends in .yaml or .yml is reviewed as a configuration, and any other is read as exported flows. */
export async function checkPaths(paths: string[], options: FlowCheckOptions): Promise<CheckResult> {
  const flowPaths = paths.filter((path) => !CONFIGURATION_FILE.test(path));
  const results = [await checkFlows(flowPaths, options)];
  for (const path of new Set(paths)) {
    if (CONFIGURATION_FILE.test(path)) results.push(await reviewConfiguration(path, options.settings));
  }
  return combineResults(results);
}

async function reviewConfiguration(file: string, settings: CheckSettings): Promise<CheckResult> {
  // Imported lazily, since it loads the schemas of every source and target, which is slow.
  const { openForReview } = await import("./review.ts");
  try {
    const item: UncheckedItem = { file, name: basename(file), kind: "configuration", actions: 0, unsupported: [] };
    return applyRules(enabledRules(CONFIGURATION_RULES, settings), item, settings, await openForReview(file));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const errors =
      error instanceof ConfigurationError
        ? error.errors.map(({ line, column, problem, mend }) => ({
            place: { file, line, column },
            message: `${problem} ${mend}`,
          }))
        : [{ place: { file }, message: error.message }];
    return { checked: [], errors, rules: [] };
  }
}
