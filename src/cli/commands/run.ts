import { type Command, InvalidArgumentError, Option } from "commander";
import { examples } from "../options.ts";
import { printJson } from "../output.ts";
import { addReportOptions } from "../reports.ts";
import type { RunOptions } from "../run/run.ts";

const FLOW_ARGUMENT = "a flow's JSON, a zip, or a folder of them";

export function addRun(program: Command): void {
  const command = program.command("run");
  command
    .description("run an exported flow here: against mocks, or with --live against real systems")
    .argument("<flow>", FLOW_ARGUMENT)
    .addOption(flowOption())
    .option("--body <file>", "the trigger's body as JSON, or - for standard input")
    .option("--parameter <name=value>", "a value for one of the flow's parameters; can be repeated", addParameter)
    .option("--mock", "make up what is not given: nothing leaves the process, and waits take no time (the default)")
    .option("--mock-file <file>", "replies and expectations, in YAML or JSON")
    .option("--case <name>", "run only this case of the mock file")
    .addOption(
      new Option("--live", "call real systems, so that the flow has its effects").conflicts(["mock", "mockFile"]),
    )
    .option("--connections <file>", "credentials and operations for a live run, in YAML")
    .option(
      "--allow-origin <origin>",
      "where an HTTP action may go when an expression chooses; can be repeated",
      addOrigin,
    )
    .addHelpText(
      "after",
      examples(
        "run flow.json",
        "run flow.json --live --body order.json --json",
        'run solution.zip --flow "Approve order" --mock-file approve.mock.yaml --out results.xml',
      ),
    )
    .exitOverride((error) => {
      const { json, format } = command.opts();
      const wantsJson = json || format === "json";
      if (error.exitCode !== 0 && wantsJson) printJson({ error: { code: "usage", message: error.message } });
      throw error;
    })
    .action(async (path: string, options: RunOptions) => {
      process.exitCode = await (await import("../run/run.ts")).run(path, options);
    });
  addReportOptions(command, ["terminal", "json", "html", "junit"]);

  program
    .command("mock")
    .description("draft the mock file for a flow, to edit and give to run")
    .argument("<flow>", FLOW_ARGUMENT)
    .addOption(flowOption())
    .option("--out <file>", "write it to this new file instead of standard output")
    .addHelpText("after", examples("mock flow.json --out flow.mock.yaml"))
    .action(async (path: string, options: { flow?: string; out?: string }) => {
      process.exitCode = await (await import("../../flows/run/mock-file/draft.ts")).draft(path, options);
    });
}

function flowOption(): Option {
  return new Option("--flow <name>", "its name or id, among several (default: the first that no other starts)");
}

function addParameter(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Write it as name=value.");
  return [...earlier, [name, value]];
}

function addOrigin(origin: string, earlier: string[] = []): string[] {
  return [...earlier, origin];
}
