// The ledger's endpoints. A flow claims an effect before causing it, and then reports it as completed or failed.
import { z } from "zod";
import { readResult } from "../../core/ledger/claims.ts";
import { EFFECT_ACTIONS, EFFECT_STATUSES } from "../../core/ledger/effect.ts";
import { claim, completion, effectName, failure, owner } from "../../core/ledger/requests.ts";
import { anyJson as result } from "../../core/request-fields.ts";
import { Ledger } from "../../engine/ledger.ts";
import { type App, type EndpointContext, spec } from "../app.ts";
import { orNotFound } from "../problems.ts";
import { page, reason } from "../schemas/requests.ts";
import { pageOf, time } from "../schemas/responses.ts";

export const effectQuery = page.extend({
  scope: effectName.shape.scope.optional(),
  key: effectName.shape.key.optional(),
  status: z.enum(EFFECT_STATUSES).optional(),
});

const settlement = effectName
  .extend({
    status: z.enum(["done", "failed"]).describe("`failed` frees the key."),
    result: result.optional(),
    owner: owner.optional().describe("Settle only this owner's claim, even if it has not run out."),
    expiresAt: time
      .optional()
      .describe("As you saw it. A claim that has since been extended, retaken or ended is left."),
    reason,
  })
  .refine(({ status, result = null }) => status === "done" || result === null, {
    path: ["result"],
    error: "Only an effect that is done has one",
  });

export function answerOf<const Status extends string>(...statuses: Status[]) {
  return z.object({ status: z.enum(statuses), result });
}

export const effect = z.object({
  scope: z.string(),
  key: z.string(),
  status: z.enum(EFFECT_STATUSES),
  owner: z.string().describe("Of the latest claim."),
  claimedAt: time,
  expiresAt: time.describe("When a claim that is still in progress becomes `outcome-unknown`."),
  updatedAt: time,
});

const historyEntry = z.object({
  at: time,
  action: z.enum(EFFECT_ACTIONS),
  owner: z.string(),
  actor: z.string().describe("The name of the token that was used."),
  reason: z.string().nullable(),
});

export const effectDetail = effect.extend({ result, history: z.array(historyEntry).describe("Oldest first.") });

export type ApiEffect = z.input<typeof effect>;
export type ApiEffectHistoryEntry = z.input<typeof historyEntry>;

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
