import type { TargetType } from "../../../core/target.ts";
import { settings } from "./settings.ts";
import { DataverseTarget } from "./target.ts";

export const dataverse: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new DataverseTarget(settings, context),
};
