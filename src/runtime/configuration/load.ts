// Reads and validates an onceflow.yaml.
import { dirname } from "node:path";
import type { ListenAddress } from "../../api/listeners.ts";
import { Problem } from "../../core/problem.ts";
import { suggest } from "../../core/text.ts";
import { ConfigurationError, type SettingError, writePath } from "../yaml/errors.ts";
import { YamlFile } from "../yaml/file.ts";
import { checkSettings, type EnvironmentVariables } from "../yaml/settings.ts";
import { actorConflicts, loopConflicts, type SettingsConflict } from "./loops/find.ts";
import { type Configuration, configurationSchema, type SourceSettings } from "./schema.ts";
import { sourceSchema } from "./source-schema.ts";

/**
 * Throws a `ConfigurationError` with every error in the file, or a problem if the file cannot be read at all.
 * `listening` is the address of the service's webhooks. It is needed to find a route that loops by calling one of them.
 */
export async function loadConfiguration(
  file: string,
  env: EnvironmentVariables,
  listening?: ListenAddress,
): Promise<Configuration> {
  const yaml = await readYaml(file);
  const configuration = await checkConfiguration(yaml, env);
  const search = { settings: yaml.settings(), folder: configuration.folder, listening };
  const conflicts = [...actorConflicts(search), ...(await loopConflicts(search))];
  const errors = conflicts.filter(({ isSure }) => isSure).map((conflict) => errorOf(conflict, yaml));
  if (errors.length > 0) throw new ConfigurationError(errors);
  return configuration;
}

/** As `loadConfiguration`, but accepts routes that loop. It is for commands that start no work. */
export async function readConfiguration(file: string, env: EnvironmentVariables): Promise<Configuration> {
  return checkConfiguration(await readYaml(file), env);
}

/** As a side effect, fills in the `${NAME}` variables in `yaml`. */
function checkConfiguration(yaml: YamlFile, env: EnvironmentVariables): Promise<Configuration> {
  const schema = configurationSchema({
    folder: dirname(yaml.name),
    sourceNames: yaml.keys(["sources"]),
    routeNames: yaml.keys(["routes"]),
  });
  return checkSettings(yaml, [], schema, env);
}

/** Reads only one source, so that sending it a test event needs none of the file's other secrets. */
export async function loadSource(file: string, name: string, env: EnvironmentVariables): Promise<SourceSettings> {
  const yaml = await readYaml(file);
  const names = yaml.keys(["sources"]);
  if (yaml.isParsed && !names.includes(name)) {
    throw new Problem({
      code: "unknown-source",
      problem: `${file} has no source named "${name}".`,
      mend: suggest(name, names),
    });
  }
  return checkSettings(yaml, ["sources", name], sourceSchema(dirname(file)), env);
}

function errorOf({ at, message, mend, paste }: SettingsConflict, yaml: YamlFile): SettingError {
  const position = yaml.positionOf(yaml.find(at).key);
  return {
    ...position,
    setting: writePath(at),
    problem: message,
    mend: paste ? `${mend} For example: ${paste}` : mend,
  };
}

async function readYaml(file: string): Promise<YamlFile> {
  return YamlFile.read(file).catch((error: Problem) => {
    if (error.code !== "file-missing") throw error;
    throw new Problem({ ...error.details, mend: 'Check its path, or write one to start from with "onceflow init".' });
  });
}
