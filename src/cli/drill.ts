// The arguments of "onceflow drill". Every command loads this file, so the drill itself is imported only when it is
// run.
import { type Command, InvalidArgumentError, Option } from "commander";
import { SCENARIO_NAMES, type ScenarioName } from "../flows/drill/result.ts";
import type { DrillCommandOptions } from "./drill-run.ts";
import { addHeader, examples } from "./options.ts";
import { addReportOptions } from "./reports.ts";

export function addDrill(program: Command): void {
  const command = program
    .command("drill")
    .description("play duplicates, races and crashes against exported flows or a configuration, and count the effects")
    .argument("<path>", "a flow's JSON, a zip, a folder of them, or an onceflow.yaml")
    .option("--body <file>", "a sample event as JSON, or - for standard input (default: one is made up)")
    .option("--flow <name>", "drill only the flow with this name or id")
    .option("--tables <file>", "the keys and rows of the flows' tables and lists, in YAML or JSON")
    .option("--route <name>", "drill only this route of a configuration")
    .option("--source <name>", "drill only the routes of this source")
    .option(
      "-H, --header <header>",
      'for a configuration: a header of the sample, as "Name: value"; can be repeated',
      addHeader,
    )
    .addOption(
      new Option("--scenario <name>", "play only this one; can be repeated")
        .choices(SCENARIO_NAMES)
        .argParser(addScenario),
    )
    .option("--seed <seed>", "decides which orders of steps are tried", parseSeed, "1")
    .option("--all", "show the order of steps of every unsafe scenario in the terminal")
    .addHelpText("after", "\nExit codes: 0 safe, 1 unsafe, 2 cannot be drilled, 3 inconclusive.")
    .addHelpText(
      "after",
      examples(
        "drill solution.zip --out drill.html",
        'drill solution.zip --flow "Approve order" --body order.json --scenario simultaneous',
        "drill onceflow.yaml --route erp --body invoice.json",
      ),
    )
    .action(async (path: string, options: DrillCommandOptions) => {
      process.exitCode = await (await import("./drill-run.ts")).runDrill(path, options);
    });
  addReportOptions(command, ["terminal", "json", "html"]);
}

function addScenario(text: string, earlier: ScenarioName[] = []): ScenarioName[] {
  const name = SCENARIO_NAMES.find((known) => known === text.toLowerCase());
  if (!name) throw new InvalidArgumentError(`Use one of ${SCENARIO_NAMES.join(", ")}.`);
  return [...earlier, name];
}

function parseSeed(text: string): string {
  if (/^[\w.-]{1,64}(?::\d{1,6})?$/.test(text)) return text;
  throw new InvalidArgumentError(
    "Write up to 64 letters, digits, dashes, underscores and dots, or a seed that a report gives.",
  );
}
