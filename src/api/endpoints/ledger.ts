import { type Ledger, readResult } from "../../engine/ledger/ledger.ts";
import type { EffectStore } from "../../store/effects/index.ts";
import type { App } from "../app.ts";
import { notFound } from "../problems.ts";
import {
  answerOf,
  claim,
  completion,
  effect,
  effectDetail,
  effectName,
  effectQuery,
  failure,
  settlement,
} from "../schemas/ledger.ts";
import { exactSerializer, pageOf } from "../schemas/responses.ts";

/** Give it an `app` of its own: it changes how answers are written. */
export function addLedger(app: App, { records: effects }: EffectStore, ledger: Ledger): void {
  app.setSerializerCompiler(exactSerializer);

  app.get(
    "/ledger",
    { schema: { summary: "List effects", querystring: effectQuery, response: { 200: pageOf(effect) } } },
    ({ query }) => effects.list(query, query),
  );

  app.get(
    "/ledger/effect",
    {
      schema: { summary: "Show an effect with its history", querystring: effectName, response: { 200: effectDetail } },
    },
    async ({ query }) => {
      const found = await effects.find(query);
      if (!found) throw notFound("effect with this scope and key");
      return { ...found, result: readResult(found.result) };
    },
  );

  app.post(
    "/ledger/claim",
    {
      schema: {
        summary: "Reserve an effect; go ahead only if the status is claimed",
        body: claim,
        response: { 200: answerOf("claimed", "in-progress", "done", "outcome-unknown") },
      },
    },
    ({ actor, body: { ttl, ...call } }) => ledger.claim({ ...call, actor }, ttl),
  );

  app.post(
    "/ledger/extend",
    { schema: { summary: "Keep a claim for longer", body: claim, response: { 200: answerOf("claimed") } } },
    ({ actor, body: { ttl, ...call } }) => ledger.extend({ ...call, actor }, ttl),
  );

  app.post(
    "/ledger/complete",
    { schema: { summary: "Record that an effect took place", body: completion, response: { 200: answerOf("done") } } },
    ({ actor, body: { result, ...call } }) => ledger.complete({ ...call, actor }, result),
  );

  app.post(
    "/ledger/fail",
    {
      schema: {
        summary: "Record that an effect did not take place, which frees its key",
        body: failure,
        response: { 200: answerOf("failed") },
      },
    },
    ({ actor, body: { reason, ...call } }) => ledger.fail({ ...call, actor }, reason),
  );

  app.post(
    "/ledger/settle",
    {
      schema: {
        summary: "Decide, as an operator, whether an effect took place",
        body: settlement,
        response: { 200: answerOf("done", "failed") },
      },
    },
    ({ actor, body }) => ledger.settle({ ...body, actor }),
  );
}
