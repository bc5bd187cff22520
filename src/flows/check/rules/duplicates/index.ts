import type { Rule } from "../../rule.ts";
import { claimNotCompleted, claimNotTested } from "./claims.ts";
import { listThenCreate } from "./list-then-create.ts";
import { variableInParallelLoop } from "./parallel-variable.ts";
import { repeatedStep, retriedEffect, retriedPost } from "./retries.ts";
import { unguardedEffect, upsertAsLock } from "./unguarded-effect.ts";
import { nullableKey, unstableKey } from "./unsound-keys.ts";

export const duplicateRules: Rule[] = [
  unguardedEffect,
  claimNotTested,
  claimNotCompleted,
  retriedPost,
  retriedEffect,
  repeatedStep,
  listThenCreate,
  upsertAsLock,
  unstableKey,
  nullableKey,
  variableInParallelLoop,
];
