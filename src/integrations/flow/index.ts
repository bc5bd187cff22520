import type { TargetType } from "../../core/target.ts";
import { DeferredFlowTarget } from "./deferred.ts";
import { flowSettings } from "./settings.ts";

export const flow: TargetType<typeof flowSettings> = {
  settings: flowSettings,
  create: (settings, context) => new DeferredFlowTarget(settings, context),
};
