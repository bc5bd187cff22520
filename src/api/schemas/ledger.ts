import { z } from "zod";
import { EFFECT_ACTIONS, EFFECT_STATUSES } from "../../core/effect.ts";
import { effectName, owner } from "../../core/ledger/requests.ts";
import { anyJson as result } from "../../core/request-fields.ts";
import { page, reason } from "./requests.ts";
import { time } from "./responses.ts";

export const effectQuery = page.extend({
  scope: effectName.shape.scope.optional(),
  key: effectName.shape.key.optional(),
  status: z.enum(EFFECT_STATUSES).optional(),
});

export const settlement = effectName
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

export type Effect = z.input<typeof effect>;
export type HistoryEntry = z.input<typeof historyEntry>;
