// Which calls count as effects, and which of those count as one.
import { asName, type JsonObject, writeJson } from "../../../core/json.ts";
import { effectOf } from "../../../wdl/connectors/effects.ts";
import { objectAt } from "../../../wdl/definitions/values.ts";
import type { Call, Reply } from "../../../wdl/interpreter/index.ts";
import type { Served } from "../systems/index.ts";
import type { Deed, Delivery } from "./script.ts";

const IDEMPOTENCY_KEY = /(?:idempotency[-_]?key|repeatability-request-id)$/i;
const CONTENT = /^(?:parameters\/)?(?:item|body|headers|entity|setColumns)(?:\/|$)/i;

/** Undefined for a read, a refusal, and a call to the ledger, which guards effects and is none. */
export function deedOf(call: Call, reply: Reply, served: Served | undefined, delivery: Delivery): Deed | undefined {
  const { flow, step, key, kind, inputs } = call;
  const effect = effectOf(step);
  if (kind === "poll" || kind === "callback" || effect.kind === "none" || effect.kind === "read") return undefined;
  if (reply.statusCode >= 300 || served?.system === "ledger") return undefined;
  const target = writeJson(Object.entries(inputs).filter(([name]) => !CONTENT.test(name)));
  const isRepeatable = effect.kind === "repeatable";
  return {
    flow,
    step,
    key,
    delivery,
    effect,
    target,
    isAddition: !isRepeatable || served?.change === "create",
    isMadeUp: !served,
    content: writeJson(inputs),
    // Tables and lists take no such key, whatever a column is called.
    identity: isRepeatable ? target : served ? undefined : idempotencyKeyIn(inputs),
  };
}

export function countOf(deeds: Deed[]): number {
  return new Set(deeds.map((deed) => deed.identity ?? deed)).size;
}

function idempotencyKeyIn(inputs: JsonObject): string | undefined {
  const fields = [inputs, objectAt(inputs, "headers"), objectAt(inputs, "request/headers")].flatMap(Object.entries);
  return asName(fields.find(([name]) => IDEMPOTENCY_KEY.test(name))?.[1]);
}
