// Checks what `onceflow connector` writes against Microsoft's schemas, which are kept beside the repository:
// `npm run build && node scripts/check-connector.mjs`. Passing them does not prove that a tenant imports it.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import Ajv04 from "ajv-draft-04";
import { parse } from "jsonc-parser";

const SCHEMAS = new URL("../../shared/reference/connector-schema/", import.meta.url);
const CLI = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const LENIENT = { strict: false, validateFormats: false };

const VARIANTS = [
  ["--url", "https://onceflow.example.com"],
  ["--url", "https://example.com:8443/tools/onceflow/"],
  ["--url", "http://onceflow.corp.example:8080", "--gateway"],
];

/** Deliberate mistakes. The check must catch each of them, or its passing means nothing. */
const FAULTS = {
  "a host with a scheme": ({ definition }) => Object.assign(definition, { host: "https://example.com" }),
  "OpenAPI 3's oneOf": ({ definition }) => Object.assign(definition.definitions.Effect, { oneOf: [] }),
  "a misspelt extension": ({ definition }) => Object.assign(definition.definitions.Effect, { "x-ms-sumary": "" }),
  "a key of no known type": ({ properties }) => Object.assign(properties.connectionParameters.api_key, { type: "key" }),
};

// The schemas hold comments, and the draft-07 one names itself as draft-04 would.
const readSchema = (name) => parse(readFileSync(new URL(name, SCHEMAS), "utf8"));
const { id: _, ...propertiesSchema } = readSchema("paconn-apiProperties.schema.json");
const checkProperties = new Ajv(LENIENT).compile(propertiesSchema);
const checkDefinition = new Ajv04(LENIENT).compile(readSchema("apiDefinition.swagger.schema.json"));

function writeOut(options) {
  const folder = mkdtempSync(join(tmpdir(), "onceflow-connector-"));
  const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  try {
    execFileSync(process.execPath, [CLI, "connector", "--out", folder, ...options]);
    return { definition: read("apiDefinition.swagger.json"), ...read("apiProperties.json") };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function errorsOf({ definition, ...file }) {
  // The schema lacks this one key, which the platform's own gateway connectors have.
  delete file.properties.connectionParameters.gateway?.gatewaySettings;
  checkDefinition(definition);
  checkProperties(file);
  const errors = [...(checkDefinition.errors ?? []), ...(checkProperties.errors ?? [])];
  return errors.map(({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`);
}

const failures = VARIANTS.flatMap((options) =>
  errorsOf(writeOut(options)).map((error) => `${options.join(" ")}: ${error}`),
);
const sound = writeOut(VARIANTS[0]);
for (const [fault, plant] of Object.entries(FAULTS)) {
  const connector = structuredClone(sound);
  plant(connector);
  if (errorsOf(connector).length === 0) failures.push(`The check did not catch ${fault}.`);
}

for (const failure of failures) console.error(failure);
if (failures.length > 0) process.exitCode = 1;
else
  console.log(`${VARIANTS.length} connectors are valid, and ${Object.keys(FAULTS).length} planted faults were caught.`);
