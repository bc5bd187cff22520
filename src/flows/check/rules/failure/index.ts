import type { Rule } from "../../rule.ts";
import { doneOrFailed } from "./already-done.ts";
import { completesBeforeWork } from "./early-completion.ts";
import { loopWithoutLimit } from "./endless-loop.ts";
import { catchMissesTimeout, noErrorPath } from "./error-paths.ts";
import { fileReadByName, fileReadTooSoon } from "./file-reads.ts";
import { catchHidesFailure } from "./hidden-failure.ts";
import { slowBeforeResponse } from "./slow-response.ts";
import { callWithoutTimeout, waitWithoutTimeout } from "./timeouts.ts";

export const failureRules: Rule[] = [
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
];
