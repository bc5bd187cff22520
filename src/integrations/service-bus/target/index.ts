import type { TargetType } from "../../../core/target.ts";
import { BrokerTarget } from "../../shared/brokers/target/target.ts";
import { BusSender } from "./sender.ts";
import { settings } from "./settings.ts";

export const serviceBus: TargetType<typeof settings> = {
  settings: settings,
  create: (settings, context) => new BrokerTarget(new BusSender(settings, context.clock), settings, context),
};
