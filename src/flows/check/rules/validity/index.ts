import type { Rule } from "../../rule.ts";
import { overLimit } from "./limits.ts";
import { earlyReference, unknownReference } from "./references.ts";
import { retiredUrl } from "./retired-url.ts";
import { plainSecret } from "./secrets.ts";
import { brokenRunAfter, invalidExpression, misusedAction, repeatedName } from "./unrunnable.ts";

export const validityRules: Rule[] = [
  invalidExpression,
  unknownReference,
  earlyReference,
  brokenRunAfter,
  repeatedName,
  misusedAction,
  overLimit,
  plainSecret,
  retiredUrl,
];
