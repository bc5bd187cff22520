// Writes the Power Automate custom connector from the templates in the package's connector folder.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Command } from "commander";
import { PACKAGE_ROOT } from "../core/package.ts";
import { Problem } from "../core/problem.ts";
import { fileError } from "./files.ts";
import { configOption, examples } from "./options.ts";
import { print, printNote, UsageProblem } from "./output.ts";

interface ConnectorOptions {
  url?: string;
  config: string;
  out: string;
  gateway?: boolean;
  force?: boolean;
}

const TEMPLATES = new URL("connector/", PACKAGE_ROOT);
const DEFINITION = "apiDefinition.swagger.json";
const PROPERTIES = "apiProperties.json";

const NO_ADDRESS = "Give --url, such as --url https://onceflow.example.com, or a configuration that has a publicUrl.";

/** A gateway cannot carry an API key, so through a gateway the token travels as the password of Basic authentication. */
const GATEWAY_SECURITY = {
  securityDefinitions: { basic_auth: { type: "basic" } },
  security: [{ basic_auth: [] }],
};

const GATEWAY_CONSTRAINTS = { required: "true", capability: ["gateway"] };

const GATEWAY_PROPERTIES = {
  capabilities: ["gateway"],
  connectionParameters: {
    authType: {
      type: "string",
      allowedValues: [{ value: "basic" }],
      uiDefinition: gatewayField("Sign-in", "Choose Basic.", {
        tabIndex: 1,
        allowedValues: [{ text: "Basic", value: "basic" }],
      }),
    },
    username: {
      type: "securestring",
      uiDefinition: gatewayField("User name", "Any name will do, such as onceflow.", { tabIndex: 2, clearText: true }),
    },
    password: {
      type: "securestring",
      uiDefinition: gatewayField("Token", 'Paste the token that "onceflow tokens create" printed.', {
        tabIndex: 3,
        clearText: false,
      }),
    },
    gateway: {
      type: "gatewaySetting",
      gatewaySettings: { dataSourceType: "CustomConnector", connectionDetails: [] },
      uiDefinition: { constraints: { ...GATEWAY_CONSTRAINTS, tabIndex: 4 } },
    },
  },
};

export function addConnector(program: Command): void {
  program
    .command("connector")
    .description("write the Power Automate custom connector for your address")
    .option("--url <url>", "where flows reach the service; else the configuration's publicUrl")
    .addOption(configOption())
    .option("--out <folder>", "where to write it", "onceflow-connector")
    .option("--gateway", "reach the service through an on-premises data gateway")
    .option("--force", "overwrite a connector that is there")
    .addHelpText("after", examples("connector", "connector --url http://onceflow.corp.example:8080 --gateway"))
    .action(writeConnector);
}

async function writeConnector({ url, config, out, gateway = false, force }: ConnectorOptions): Promise<void> {
  const address = url === undefined ? await configuredAddress(config) : await givenAddress(url);
  if (!force && [DEFINITION, PROPERTIES].some((name) => existsSync(join(out, name)))) throw connectorExists(out);

  const definition = await template(DEFINITION);
  const { properties } = await template(PROPERTIES);
  await save(out, DEFINITION, {
    ...definition,
    host: address.host,
    basePath: address.pathname.replace(/\/+$/, "") || "/",
    schemes: [address.protocol.slice(0, -1)],
    ...(gateway && GATEWAY_SECURITY),
  });
  await save(out, PROPERTIES, { properties: { ...properties, ...(gateway && GATEWAY_PROPERTIES) } });

  print(`Wrote the connector for ${address.href} to ${out}.\n\n${nextSteps(gateway)}`);
  if (address.protocol === "http:" && !gateway) {
    printNote("\nWith http, tokens would cross the internet unencrypted. Use an https address, or --gateway.");
  }
}

async function givenAddress(url: string): Promise<URL> {
  const { connectorAddress, NOT_AN_ADDRESS } = await import("./schemas.ts");
  const { data } = connectorAddress.safeParse(url);
  if (!data) throw new UsageProblem(`--url: ${NOT_AN_ADDRESS}`);
  return data;
}

/** Reads only `publicUrl`, so that the configuration's secrets need not be set. */
async function configuredAddress(file: string): Promise<URL> {
  const { connectorAddress } = await import("./schemas.ts");
  const { checkSettings } = await import("../runtime/yaml/settings.ts");
  const { readText, YamlFile } = await import("../runtime/yaml/file.ts");
  const text = await readText(file).catch((error) => {
    throw error instanceof Problem && error.code === "file-missing" ? noAddress(`There is no ${file}.`) : error;
  });
  const yaml = new YamlFile(file, text);
  if (yaml.isParsed && !yaml.find(["publicUrl"]).value) throw noAddress(`${file} has no publicUrl.`);
  return checkSettings(yaml, ["publicUrl"], connectorAddress, process.env);
}

async function template(name: string) {
  return JSON.parse(await readFile(new URL(name, TEMPLATES), "utf8"));
}

async function save(folder: string, name: string, content: object): Promise<void> {
  const path = join(folder, name);
  try {
    await mkdir(folder, { recursive: true });
    await writeFile(path, `${JSON.stringify(content, null, 2)}\n`);
  } catch (error) {
    throw await fileError(path, "written", error);
  }
}

function nextSteps(gateway: boolean): string {
  const portal = `In Power Automate, open Custom connectors, choose "Import an OpenAPI file" and pick ${DEFINITION}.`;
  const tick = '\n   On its first page, tick "Connect via on-premises data gateway".';
  const connection = gateway ? "choose the gateway, give any user name, and paste the token" : "paste the token";
  return `1. ${portal}${gateway ? tick : ""}
   Or, in that folder: pac connector create --api-definition-file ${DEFINITION} --api-properties-file ${PROPERTIES}
2. Make a token: onceflow tokens create flows --scope consume,ledger,send
3. Add an Onceflow step to a flow. When it asks for a connection, ${connection}.

Custom connectors need a premium licence.`;
}

function connectorExists(folder: string): Problem {
  return new Problem({
    code: "file-exists",
    problem: `${folder} holds a connector already, which was left as it is.`,
    mend: "Add --force to overwrite it, or name another folder with --out.",
  });
}

function gatewayField(displayName: string, description: string, more: object) {
  return { displayName, description, tooltip: description, constraints: { ...GATEWAY_CONSTRAINTS, ...more } };
}

function noAddress(problem: string): Problem {
  return new Problem({ code: "no-public-url", problem, mend: NO_ADDRESS });
}
