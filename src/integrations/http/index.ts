import type { TargetType } from "../../core/target.ts";
import { httpSettings } from "./settings.ts";
import { HttpTarget } from "./target.ts";

const httpTarget: TargetType<typeof httpSettings> = {
  settings: httpSettings,
  create: (settings, context) => new HttpTarget(settings, context),
};

export const http = { targets: { http: httpTarget } };
