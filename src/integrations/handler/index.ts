import { z } from "zod";
import type { TargetType } from "../../core/target.ts";
import { HandlerTarget } from "./target.ts";

const settings = z.strictObject({
  type: z.literal("handler").describe("Runs a TypeScript or JavaScript module, in processes of its own."),
  path: z.string().min(1).describe("The module, whose default export is called with each job."),
  idempotent: z.boolean().default(false).describe("Whether to run it again after an error, a timeout or a crash."),
});

export const handler: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new HandlerTarget(settings, context),
};
