import { resolve } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";

const NOTES = `
Without --store, burst, gates, light and jobs run on both stores, and the other measures on SQLite.
ONCEFLOW_PEERS names the folder of the peers' harness, and ONCEFLOW_FLOWS a folder of exported flows for check.
ONCEFLOW_BIN names another build's dist/cli/main.js, and ONCEFLOW_NODE_FLAGS gives the service flags such as --cpu-prof.
The exit code is 1 if a run broke, or lost, repeated or altered an event. A missed target is only reported.`;

export function readOptions(measureNames) {
  const command = new Command("node bench/run.mjs")
    .description("Measures the built service, on loopback.")
    .addArgument(new Argument("[measure...]", "what to measure; all by default").choices(measureNames))
    .option("--rounds <count>", "how often each run is made", parseRounds, 5)
    .option("--scale <factor>", "multiplies every size; 0.01 makes a quick trial", parseScale, 1)
    .addOption(new Option("--store <name>", "the store to measure").choices(["sqlite", "postgres"]))
    .option("--only <text...>", "of jobs, sources, targets and stalls, only the cases with such a name", [])
    .option("--keep <folder>", "keep the filled stores there, and use those it holds", (path) => resolve(path))
    .option("--json", "print JSON instead of tables")
    .addHelpText("after", NOTES)
    .parse();
  return { ...command.opts(), measures: command.args.length > 0 ? command.args : measureNames };
}

function parseRounds(text) {
  if (!/^[1-9]\d?$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 99.");
  return Number(text);
}

function parseScale(text) {
  const scale = Number(text);
  if (!(scale > 0 && scale <= 10)) throw new InvalidArgumentError("Give a number above 0, up to 10.");
  return scale;
}
