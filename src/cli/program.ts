import { createRequire } from "node:module";
import { Command } from "commander";
import { PACKAGE_ROOT } from "../core/package.ts";
import { addAlerts } from "./commands/alerts.ts";
import { addBackup } from "./commands/backup.ts";
import { addCheck } from "./commands/check.ts";
import { addConnector } from "./commands/connector.ts";
import { addDeadLetters } from "./commands/dead-letters.ts";
import { addAudit } from "./commands/decisions.ts";
import { addDoctor } from "./commands/doctor.ts";
import { addDrill } from "./commands/drill.ts";
import { addEval } from "./commands/eval.ts";
import { addEvents } from "./commands/events.ts";
import { addExplain } from "./commands/explain.ts";
import { addInit } from "./commands/init.ts";
import { addJobs } from "./commands/jobs.ts";
import { addLedger } from "./commands/ledger.ts";
import { addMove } from "./commands/move.ts";
import { addRoutes } from "./commands/routes.ts";
import { addRun } from "./commands/run.ts";
import { addSend } from "./commands/send.ts";
import { addServe } from "./commands/serve.ts";
import { addSources } from "./commands/sources.ts";
import { addTokens } from "./commands/tokens.ts";
import { addUpkeep } from "./commands/upkeep.ts";
import { addValidate } from "./commands/validate.ts";
import { examples } from "./options.ts";

const { version, description } = createRequire(PACKAGE_ROOT)("./package.json");

/**
 * Every command's file is loaded at each start, so a command imports slow modules with `import()` inside its action.
 */
export function createProgram(): Command {
  const program = new Command("onceflow")
    .description(description)
    .version(version)
    .showHelpAfterError("Add --help to see the options and some examples.")
    .addHelpText("after", examples("init", "serve", "send crm event.json", "dead-letters list"))
    .exitOverride();
  for (const add of [
    addInit,
    addValidate,
    addCheck,
    addRun,
    addDrill,
    addDoctor,
    addServe,
    addSend,
    addEval,
    addJobs,
    addEvents,
    addDeadLetters,
    addAudit,
    addSources,
    addRoutes,
    addExplain,
    addLedger,
    addTokens,
    addConnector,
    addAlerts,
    addUpkeep,
    addBackup,
    addMove,
  ])
    add(program);
  return program;
}
