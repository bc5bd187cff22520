import type { Rule } from "../rule.ts";
import { duplicateRules } from "./duplicates/index.ts";
import { failureRules } from "./failure/index.ts";
import { loopRules } from "./loops/index.ts";
import { triggerRules } from "./triggers/index.ts";
import { validityRules } from "./validity/index.ts";

export const RULES: Rule[] = [...triggerRules, ...loopRules, ...duplicateRules, ...failureRules, ...validityRules];
