import type { TargetType } from "../../core/target.ts";
import { settings } from "./settings.ts";
import { HttpTarget } from "./target.ts";

export const http: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new HttpTarget(settings, context),
};

export const httpIntegration = { targets: { http } };
