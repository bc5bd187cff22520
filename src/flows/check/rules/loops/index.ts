import type { Rule } from "../../rule.ts";
import { absentField } from "./absent-field.ts";
import { flowCycle } from "./flow-cycle.ts";
import { selfTrigger } from "./self-trigger.ts";

export const loopRules: Rule[] = [selfTrigger, absentField, flowCycle];
