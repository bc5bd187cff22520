import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { ConfigurationError } from "../../../src/runtime/yaml/errors.ts";
import { temporaryFolder } from "../../support/folder.ts";

/** A folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const folder = temporaryFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** A valid configuration, with more lines for its source (from line 5) or its route (from line 9). */
export function yamlWith({ auth = "{ type: none }", source = [], route = [] } = {}) {
  const indent = (line) => `    ${line}`;
  return [
    "sources:",
    "  crm:",
    "    type: webhook",
    `    auth: ${auth}`,
    ...source.map(indent),
    "routes:",
    "  erp:",
    "    source: crm",
    '    target: { type: http, url: "https://flow.example/run" }',
    ...route.map(indent),
    "",
  ].join("\n");
}

export function load(yaml, { env = {}, files = {} } = {}) {
  return loadConfiguration(join(folderWith({ "onceflow.yaml": yaml, ...files }), "onceflow.yaml"), env);
}

export async function refusal(yaml, options) {
  try {
    await load(yaml, options);
  } catch (error) {
    if (error instanceof ConfigurationError) return error;
    throw error;
  }
  throw new Error("The configuration was accepted.");
}

export async function errorsIn(yaml, options) {
  return (await refusal(yaml, options)).errors;
}
