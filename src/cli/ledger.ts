import { Argument, type Command, Option } from "commander";
import type { ApiEffect, ApiEffectHistoryEntry } from "../api/endpoints/ledger.ts";
import { type Json, type JsonObject, writeJson } from "../core/json.ts";
import { readJson } from "../core/json-reader.ts";
import { EFFECT_STATUSES, type EffectName } from "../core/ledger/effect.ts";
import { Problem } from "../core/problem.ts";
import type { EffectFilter } from "../store/effects.ts";
import { addDefaultList, type PagingOptions, printPage, withPaging } from "./browse.ts";
import { apiGet, apiPost, type ClientOptions, requestJson } from "./client.ts";
import { examples, withServiceOptions } from "./options.ts";
import { print, UsageProblem } from "./output.ts";
import { fields, type TableColumns, table } from "./table.ts";

interface SettleOptions extends ClientOptions {
  reason: string;
  result?: string;
  owner?: string;
  expiresAt?: string;
}

const COLUMNS: TableColumns<ApiEffect> = {
  scope: (effect) => effect.scope,
  key: (effect) => effect.key,
  status: (effect) => effect.status,
  owner: (effect) => effect.owner,
  claimed: (effect) => effect.claimedAt,
};

const HISTORY_COLUMNS: TableColumns<ApiEffectHistoryEntry> = {
  at: (entry) => entry.at,
  action: (entry) => entry.action,
  owner: (entry) => entry.owner,
  token: (entry) => entry.actor,
  reason: (entry) => entry.reason,
};

const SETTLED = { done: "The effect is done.", failed: "The effect has failed, and its key is free." };

export function addLedger(program: Command): void {
  const ledger = program
    .command("ledger")
    .description("look at the side effects that flows have claimed, and settle those in doubt")
    .addHelpText("after", examples("ledger list --status outcome-unknown", "ledger show welcome-mail 9"));

  withPaging(addDefaultList(ledger))
    .description("list effects (the default)")
    .optionsGroup("Filters:")
    .option("--scope <scope>", "in this scope")
    .option("--key <key>", "with this key")
    .addOption(new Option("--status <status>", "with this status").choices(EFFECT_STATUSES))
    .addHelpText(
      "after",
      examples(
        "ledger list --status outcome-unknown",
        "ledger list --scope welcome-mail --newest",
        "ledger list --key 9",
      ),
    )
    .action(listEffects);

  withEffectName(ledger.command("show"))
    .description("show an effect with its result and its history")
    .addHelpText("after", examples("ledger show welcome-mail 9"))
    .action((scope, key, options) => showEffect({ scope, key }, options));

  withEffectName(ledger.command("settle"))
    .description("record whether an effect whose outcome is unknown took place")
    .addArgument(new Argument("<status>", "failed frees the key for the next run").choices(["done", "failed"]))
    .requiredOption("--reason <text>", "why, for the audit log")
    .option("--result <json>", "what later callers get for an effect that is done")
    .option("--owner <owner>", "settle only this owner's claim, even if it has not run out")
    .option("--expires-at <time>", 'settle only the claim that ends then, as "ledger show" gave it')
    .addHelpText(
      "after",
      examples(
        'ledger settle welcome-mail 9 done --reason "It is in Sent Items"',
        'ledger settle welcome-mail 9 failed --reason "The run was cancelled before it sent"',
      ),
    )
    .action((scope, key, status, options) => settleEffect({ scope, key }, status, options));
}

function withEffectName(command: Command): Command {
  return withServiceOptions(command).argument("<scope>", "the effect's scope").argument("<key>", "its key");
}

async function listEffects(options: PagingOptions & EffectFilter): Promise<void> {
  const { effect, effectQuery } = await import("../api/endpoints/ledger.ts");
  const listing = { path: "/ledger", query: effectQuery, item: effect, columns: COLUMNS, none: "No effects match." };
  return printPage(listing, { scope: options.scope, key: options.key, status: options.status }, options);
}

async function showEffect({ scope, key }: EffectName, options: ClientOptions): Promise<void> {
  const { effectDetail } = await import("../api/endpoints/ledger.ts");
  const call = { ...apiGet(options, "/ledger/effect"), query: { scope, key } };
  const found = await requestJson(effectDetail, call, readJson);
  if (options.json) return print(writeJson(found));

  const summary = fields({
    Scope: found.scope,
    Key: found.key,
    Status: found.status,
    Owner: found.owner,
    Expires: found.status === "done" || found.status === "failed" ? null : found.expiresAt,
    Result: found.result === null ? null : writeJson(found.result),
  });
  print(`${summary}\n\n${table(found.history, HISTORY_COLUMNS)}`);
}

async function settleEffect(name: EffectName, status: "done" | "failed", options: SettleOptions): Promise<void> {
  const { answerOf } = await import("../api/endpoints/ledger.ts");
  const { reason, result = "null", owner, expiresAt } = options;
  const settlement: JsonObject = { ...name, status, reason, result: parseResult(result) };
  if (owner !== undefined) settlement.owner = owner;
  if (expiresAt !== undefined) settlement.expiresAt = expiresAt;
  const call = apiPost(options, "/ledger/settle", writeJson(settlement));
  const answer = await requestJson(answerOf(status), call, readJson);
  print(options.json ? writeJson(answer) : SETTLED[status]);
}

function parseResult(text: string): Json {
  try {
    return readJson(text);
  } catch (error) {
    throw error instanceof Problem ? new UsageProblem(`--result: ${error.message}`) : error;
  }
}
