// The options and argument parsers that several commands share.
import { type Command, InvalidArgumentError, Option } from "commander";

export const DEFAULT_PORT = 8080;

export const parseId = wholeNumber(1, Number.MAX_SAFE_INTEGER);

export function examples(...commands: string[]): string {
  return ["", "Examples:", ...commands.map((command) => `  onceflow ${command}`)].join("\n");
}

export function configOption(): Option {
  return new Option("-c, --config <file>", "the configuration").default("onceflow.yaml");
}

export function dataOption(): Option {
  return new Option("--data <folder>", "where SQLite keeps events and jobs").default(".onceflow");
}

export function databaseOption(description = "PostgreSQL, in place of SQLite in the data folder"): Option {
  return new Option("--database <url>", description).env("ONCEFLOW_DATABASE_URL");
}

export function jsonOption(): Option {
  return new Option("--json", "print JSON, for scripts");
}

export function previewOption(): Option {
  return new Option("--preview <id>", "take only what this dry run selected; else your own of the last hour counts");
}

/** Adds the options of every command that calls the running service. */
export function withServiceOptions(command: Command): Command {
  return command
    .optionsGroup("Options:")
    .addOption(
      new Option("--url <url>", "the running service")
        .env("ONCEFLOW_URL")
        .default(`http://127.0.0.1:${DEFAULT_PORT}`)
        .argParser(serviceUrl),
    )
    .addOption(new Option("--token <token>", "the API token; else ONCEFLOW_ADMIN_TOKEN").env("ONCEFLOW_TOKEN"))
    .addOption(jsonOption());
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Write a whole number from ${min} to ${max}.`);
  };
}

export function addHeader(text: string, headers: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([^:\s]+):(.*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as "Name: value".');
  return { ...headers, [name.toLowerCase()]: value.trim() };
}

/**
 * Parses an option's duration into milliseconds. This cannot be an `argParser`: those are synchronous, and this imports
 * zod lazily.
 */
export async function durationOf(command: Command, flag: string, text: string): Promise<number> {
  const { readDuration } = await import("../core/settings.ts");
  return readDuration(text) ?? command.error(`error: ${flag} takes a duration, such as 500ms, 30s or 5m`);
}

/** Strips trailing slashes, so that a path can be appended. */
function serviceUrl(text: string): string {
  if (/^https?:\/\/[^?#@]+$/i.test(text) && URL.canParse(text)) return text.replace(/\/+$/, "");
  throw new InvalidArgumentError("Write a URL such as http://127.0.0.1:8080.");
}
