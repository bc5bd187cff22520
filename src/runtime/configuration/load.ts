import { dirname } from "node:path";
import type { Address } from "../../api/access/listening.ts";
import type { Json } from "../../core/json.ts";
import { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/spelling.ts";
import { objectAt } from "../../wdl/definitions/values.ts";
import { ConfigurationError, type SettingError, writePath } from "../yaml/errors.ts";
import { readText, YamlFile } from "../yaml/file.ts";
import { checkSettings, type EnvironmentVariables } from "../yaml/settings.ts";
import { actorConflicts, loopConflicts, type SettingsConflict } from "./loops/find.ts";
import { type Configuration, configurationSchema, type SourceSettings } from "./schema.ts";
import { sourceSchema } from "./source-schema.ts";

export { ConfigurationError };

/**
 * Throws a `ConfigurationError` with every mistake in the file, or a problem if it cannot be read at all.
 * `listening` is where the service takes its hooks, so that a route which calls one of them is known for a loop.
 */
export async function loadConfiguration(
  file: string,
  env: EnvironmentVariables,
  listening?: Address,
): Promise<Configuration> {
  const yaml = await readYaml(file);
  const configuration = await checkConfiguration(yaml, env);
  const installation = { settings: objectAt(yaml.value([]) as Json), folder: configuration.folder, listening };
  const objections = [...actorConflicts(installation), ...(await loopConflicts(installation))];
  const mistakes = objections.filter(({ isSure }) => isSure).map((objection) => errorOf(objection, yaml));
  if (mistakes.length > 0) throw new ConfigurationError(mistakes);
  return configuration;
}

/** Accepts a configuration that loops, for the commands that start no work with it. */
export async function readConfiguration(file: string, env: EnvironmentVariables): Promise<Configuration> {
  return checkConfiguration(await readYaml(file), env);
}

/** Fills in the file's variables as it goes. */
function checkConfiguration(yaml: YamlFile, env: EnvironmentVariables): Promise<Configuration> {
  const schema = configurationSchema({
    folder: dirname(yaml.name),
    sourceNames: yaml.keys(["sources"]),
    routeNames: yaml.keys(["routes"]),
  });
  return checkSettings(yaml, [], schema, env);
}

/** One source alone, so that playing its sender takes none of the other secrets. */
export async function loadSource(file: string, name: string, env: EnvironmentVariables): Promise<SourceSettings> {
  const yaml = await readYaml(file);
  const names = yaml.keys(["sources"]);
  if (yaml.hasShape && !names.includes(name)) {
    throw new Problem({
      code: "unknown-source",
      problem: `${file} has no source named "${name}".`,
      mend: suggest(name, names),
    });
  }
  return checkSettings(yaml, ["sources", name], sourceSchema(dirname(file)), env);
}

function errorOf({ at, message, mend, paste }: SettingsConflict, yaml: YamlFile): SettingError {
  const place = yaml.positionOf(yaml.find(at).key);
  return { ...place, setting: writePath(at), problem: message, mend: paste ? `${mend} For example: ${paste}` : mend };
}

async function readYaml(file: string): Promise<YamlFile> {
  const text = await readText(file).catch((error: Problem) => {
    if (error.code !== "file-missing") throw error;
    throw new Problem({ ...error.details, mend: 'Check its path, or write one to start from with "onceflow init".' });
  });
  return new YamlFile(file, text);
}
