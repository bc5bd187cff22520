import type { Command } from "commander";
import { count } from "../core/text.ts";
import { configOption, examples, jsonOption } from "./options.ts";
import { EXIT, print, printJson } from "./output.ts";

interface ValidateOptions {
  config: string;
  json?: boolean;
}

export function addValidate(program: Command): void {
  program
    .command("validate")
    .description("check a configuration and list all its errors")
    .argument("[file]", "the same as --config")
    .addOption(configOption())
    .addOption(jsonOption())
    .addHelpText("after", examples("validate", "validate production.yaml --json"))
    .action((file: string | undefined, options: ValidateOptions) => validate(file ?? options.config, options));
}

async function validate(file: string, { json }: ValidateOptions): Promise<void> {
  const { loadConfiguration } = await import("../runtime/configuration/load.ts");
  const { ConfigurationError } = await import("../runtime/yaml/errors.ts");
  try {
    const { sources, routes } = await loadConfiguration(file, process.env);
    const contents = `${count(Object.keys(sources).length, "source")} and ${count(Object.keys(routes).length, "route")}`;
    if (json) printJson({ valid: true, errors: [] });
    else print(`${file} is valid: ${contents}.`);
  } catch (error) {
    if (!json || !(error instanceof ConfigurationError)) throw error;
    printJson({ valid: false, errors: error.errors });
    process.exitCode = EXIT.failed;
  }
}
