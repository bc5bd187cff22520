import { z } from "zod";
import { linkFor } from "../../core/job-message.ts";
import { untried } from "../../core/probe.ts";
import { duration, writeDuration } from "../../core/settings.ts";
import { DEFAULT_LOCK_MS, type TargetType } from "../../core/target.ts";

const settings = z.strictObject({
  type: z.literal("pull").describe("Keeps jobs until a consumer, such as a scheduled flow, comes for them."),
  lock: duration
    .prefault(writeDuration(DEFAULT_LOCK_MS))
    .describe("How long a consumer holds a job. After that, the job is in doubt."),
  idempotent: z.boolean().default(false).describe("Whether a job whose lock has run out is offered again."),
  linkFor,
});

const pullTarget: TargetType<typeof settings> = {
  settings,
  create: ({ lock, idempotent, linkFor }) => ({
    idempotent,
    lockMs: lock,
    linkMs: linkFor,
    probe: async () => [untried("Whether a consumer comes for its jobs. It needs a token with the scope consume.")],
  }),
};

export const pull = { targets: { pull: pullTarget } };
