import { backlog } from "./backlog.mjs";
import { burst } from "./burst.mjs";
import { changes } from "./changes.mjs";
import { check } from "./check.mjs";
import { openConsole } from "./console.mjs";
import { drill } from "./drill.mjs";
import { files } from "./files.mjs";
import { gates } from "./gates.mjs";
import { growth } from "./growth.mjs";
import { sources, targets } from "./integrations.mjs";
import { jobs } from "./jobs.mjs";
import { light } from "./light.mjs";
import { loop } from "./loop.mjs";
import { memory } from "./memory.mjs";
import { peers } from "./peers.mjs";
import { restart } from "./restart.mjs";
import { stalls } from "./stalls.mjs";

/**
 * Each measure has a `title`, and a `run` that is given `{ rounds, stores, scaled, wanted }` and resolves with the rows
 * of its report.
 */
export const MEASURES = {
  burst,
  gates,
  jobs,
  sources,
  targets,
  stalls,
  light,
  restart,
  growth,
  console: openConsole,
  backlog,
  memory,
  files,
  changes,
  check,
  drill,
  loop,
  peers,
};
