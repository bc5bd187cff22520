import type { FlowRule } from "../rule.ts";
import {
  catchHidesFailure,
  catchMissesTimeout,
  completesBeforeWork,
  doneOrFailed,
  noErrorPath,
} from "./error-handling.ts";
import { fileReadByName, fileReadTooSoon } from "./file-reads.ts";
import { flowCycle } from "./flow-cycle.ts";
import { nullableKey, repeatedStep, retriedEffect, retriedPost, unstableKey } from "./keys.ts";
import { variableInParallelLoop } from "./parallel-variable.ts";
import { absentField, selfTrigger } from "./self-trigger.ts";
import { plainSecret, retiredUrl } from "./texts.ts";
import { callWithoutTimeout, loopWithoutLimit, slowBeforeResponse, waitWithoutTimeout } from "./timeouts.ts";
import { constantCondition, frequentPolling, lateFilter, openHttpTrigger, unfilteredTrigger } from "./triggers.ts";
import {
  claimNotCompleted,
  claimNotTested,
  listThenCreate,
  unguardedEffect,
  upsertAsLock,
} from "./unguarded-effects.ts";
import {
  brokenRunAfter,
  earlyReference,
  invalidExpression,
  misusedAction,
  overLimit,
  repeatedName,
  unknownReference,
} from "./validity.ts";

/** By topic. Reports and the manual list the rules in this order. */
export const RULES: FlowRule[] = [
  unfilteredTrigger,
  lateFilter,
  frequentPolling,
  openHttpTrigger,
  constantCondition,

  selfTrigger,
  absentField,
  flowCycle,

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

  noErrorPath,
  catchHidesFailure,
  catchMissesTimeout,
  doneOrFailed,
  waitWithoutTimeout,
  callWithoutTimeout,
  loopWithoutLimit,
  slowBeforeResponse,
  completesBeforeWork,
  fileReadByName,
  fileReadTooSoon,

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
