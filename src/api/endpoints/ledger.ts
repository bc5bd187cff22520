// The ledger's endpoints. A flow claims an effect before it acts, and then completes or fails the claim.
import { readResult } from "../../core/ledger/claims.ts";
import { claim, completion, effectName, failure } from "../../core/ledger/requests.ts";
import { Ledger } from "../../engine/ledger.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { orNotFound } from "../problems.ts";
import { answerOf, effect, effectDetail, effectQuery, settlement } from "../schemas/ledger.ts";
import { pageOf } from "../schemas/responses.ts";

export function addLedger(app: App, { store }: EndpointContext): void {
  const effects = store.effects.records;
  const ledger = new Ledger(store.effects.ledger);

  app.get("/ledger", spec("List effects", pageOf(effect), { querystring: effectQuery }), ({ query }) =>
    effects.list(query, query),
  );

  app.get(
    "/ledger/effect",
    spec("Show an effect with its history", effectDetail, { querystring: effectName }),
    async ({ query }) => {
      const found = orNotFound(await effects.find(query), "effect with this scope and key");
      return { ...found, result: readResult(found.result) };
    },
  );

  const claimAnswer = answerOf("claimed", "in-progress", "done", "outcome-unknown");
  app.post(
    "/ledger/claim",
    spec("Reserve an effect; go ahead only if the status is claimed", claimAnswer, { body: claim }),
    ({ actor, body: { ttl, ...call } }) => ledger.claim({ ...call, actor }, ttl),
  );

  app.post(
    "/ledger/extend",
    spec("Keep a claim for longer", answerOf("claimed"), { body: claim }),
    ({ actor, body: { ttl, ...call } }) => ledger.extend({ ...call, actor }, ttl),
  );

  app.post(
    "/ledger/complete",
    spec("Record that an effect took place", answerOf("done"), { body: completion }),
    ({ actor, body: { result, ...call } }) => ledger.complete({ ...call, actor }, result),
  );

  app.post(
    "/ledger/fail",
    spec("Record that an effect did not take place, which frees its key", answerOf("failed"), { body: failure }),
    ({ actor, body: { reason, ...call } }) => ledger.fail({ ...call, actor }, reason),
  );

  app.post(
    "/ledger/settle",
    spec("Decide, as an operator, whether an effect took place", answerOf("done", "failed"), { body: settlement }),
    ({ actor, body }) => ledger.settle({ ...body, actor }),
  );
}
