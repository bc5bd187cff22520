import { type Command, InvalidArgumentError } from "commander";
import type { ApiToken } from "../api/endpoints/tokens.ts";
import { TOKEN_SCOPES, type TokenScope } from "../core/token.ts";
import { addDefaultList } from "./browse.ts";
import { apiGet, apiPost, type ClientOptions, requestJson } from "./client.ts";
import { examples, withServiceOptions } from "./options.ts";
import { print, printJson, printNote } from "./output.ts";
import { type TableColumns, table } from "./table.ts";

interface ChangeOptions extends ClientOptions {
  reason?: string;
}

const COLUMNS: TableColumns<ApiToken> = {
  name: (token) => token.name,
  scopes: (token) => token.scopes.join(","),
  created: (token) => token.createdAt,
  revoked: (token) => token.revokedAt,
};

export function addTokens(program: Command): void {
  const tokens = program
    .command("tokens")
    .description("make, list and revoke the API's tokens")
    .addHelpText("after", examples("tokens create welcome-flow --scope ledger", "tokens revoke welcome-flow"));

  withServiceOptions(addDefaultList(tokens))
    .description("list tokens (the default)")
    .addHelpText("after", examples("tokens list"))
    .action(listTokens);

  withServiceOptions(tokens.command("create"))
    .description("make a token, and print it this once")
    .argument("<name>", "what the audit log calls whoever uses it")
    .requiredOption("--scope <scopes>", `what it may do: ${TOKEN_SCOPES.join(", ")}`, addScopes)
    .option("--reason <text>", "why, for the audit log")
    .addHelpText("after", examples("tokens create mailer --scope ledger", "tokens create ann --scope operate,ledger"))
    .action(createToken);

  withServiceOptions(tokens.command("revoke"))
    .description("revoke a token, at once and on every node")
    .argument("<name>", "the token's name")
    .option("--reason <text>", "why, for the audit log")
    .option("--force", "even if it is the last admin token")
    .addHelpText("after", examples('tokens revoke ann --reason "Left the team"'))
    .action(revokeToken);
}

function addScopes(text: string, earlier: TokenScope[] = []): TokenScope[] {
  return [...earlier, ...text.split(",").map(parseScope)];
}

function parseScope(text: string): TokenScope {
  const scope = TOKEN_SCOPES.find((known) => known === text.trim());
  if (!scope) throw new InvalidArgumentError(`Write one or more of ${TOKEN_SCOPES.join(", ")}, with commas between.`);
  return scope;
}

async function listTokens(options: ClientOptions): Promise<void> {
  const { pageOf } = await import("../api/schemas/responses.ts");
  const { token } = await import("../api/endpoints/tokens.ts");
  const page = await requestJson(pageOf(token), apiGet(options, "/tokens"));
  if (options.json) printJson(page);
  else print(table(page.items, COLUMNS));
}

/** Standard output gets the secret alone, so that a script can capture it. */
async function createToken(name: string, options: ChangeOptions & { scope: TokenScope[] }): Promise<void> {
  const { newToken } = await import("../api/endpoints/tokens.ts");
  const creation = { name, scopes: options.scope, reason: options.reason };
  const made = await requestJson(newToken, apiPost(options, "/tokens", creation));
  if (options.json) return printJson(made);
  printNote(`The token "${made.name}", shown only this once:`);
  print(made.token);
}

async function revokeToken(name: string, options: ChangeOptions & { force?: boolean }): Promise<void> {
  const { token } = await import("../api/endpoints/tokens.ts");
  const path = `/tokens/${encodeURIComponent(name)}/revoke`;
  const revoked = await requestJson(token, apiPost(options, path, { reason: options.reason, force: options.force }));
  if (options.json) printJson(revoked);
  else print(`The token "${revoked.name}" is revoked.`);
}
