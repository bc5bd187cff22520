import type { TargetType } from "../../core/target.ts";
import { LazyFlowTarget } from "./deferred.ts";
import { flowSettings } from "./settings.ts";

export const flow: TargetType<typeof flowSettings> = {
  settings: flowSettings,
  create: (settings, context) => new LazyFlowTarget(settings, context),
};
