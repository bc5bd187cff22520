import { CONFIGURATION_RULES } from "../../runtime/review/rules.ts";
import { unusableSuppression } from "./notes.ts";
import type { Rule, RuleFacts } from "./rule.ts";
import { RULES } from "./rules/index.ts";

export const FLOW_RULES: Rule[] = [...RULES, unusableSuppression(RULES.map(({ id }) => id))];

export const ALL_RULES: RuleFacts[] = [...FLOW_RULES, ...CONFIGURATION_RULES];
