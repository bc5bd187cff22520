import type { Rule } from "../../rule.ts";
import { constantCondition } from "./constant-condition.ts";
import { lateFilter } from "./late-filter.ts";
import { openHttpTrigger } from "./open-http.ts";
import { frequentPolling } from "./polling.ts";
import { unfilteredTrigger } from "./unfiltered.ts";

export const triggerRules: Rule[] = [
  unfilteredTrigger,
  lateFilter,
  frequentPolling,
  openHttpTrigger,
  constantCondition,
];
