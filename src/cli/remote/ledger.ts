import {
  answerOf,
  type Effect,
  effect,
  effectDetail,
  effectQuery,
  type HistoryEntry,
} from "../../api/schemas/ledger.ts";
import type { EffectName } from "../../core/effect.ts";
import { type Json, type JsonObject, writeJson } from "../../core/json.ts";
import { readJson } from "../../core/json-reader.ts";
import { Problem } from "../../core/problem.ts";
import type { EffectFilter } from "../../store/effects/index.ts";
import { print } from "../output.ts";
import { type Columns, fields, table } from "../table.ts";
import { UsageProblem } from "../usage.ts";
import { apiCall, type ServiceOptions } from "./api.ts";
import { type ListOptions, list } from "./list.ts";
import { apiPost } from "./post.ts";
import { requestJson } from "./request.ts";

interface SettleOptions extends ServiceOptions {
  reason: string;
  result?: string;
  owner?: string;
  expiresAt?: string;
}

const COLUMNS: Columns<Effect> = {
  scope: (effect) => effect.scope,
  key: (effect) => effect.key,
  status: (effect) => effect.status,
  owner: (effect) => effect.owner,
  claimed: (effect) => effect.claimedAt,
};

const HISTORY_COLUMNS: Columns<HistoryEntry> = {
  at: (entry) => entry.at,
  action: (entry) => entry.action,
  owner: (entry) => entry.owner,
  token: (entry) => entry.actor,
  reason: (entry) => entry.reason,
};

const SETTLED = { done: "The effect is done.", failed: "The effect has failed, and its key is free." };

export function listEffects(options: ListOptions & EffectFilter): Promise<void> {
  const listing = { path: "/ledger", query: effectQuery, item: effect, columns: COLUMNS, none: "No effects match." };
  return list(listing, { scope: options.scope, key: options.key, status: options.status }, options);
}

export async function showEffect({ scope, key }: EffectName, options: ServiceOptions): Promise<void> {
  const call = { ...apiCall(options, "/ledger/effect"), query: { scope, key } };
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

export async function settleEffect(name: EffectName, status: "done" | "failed", options: SettleOptions): Promise<void> {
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
