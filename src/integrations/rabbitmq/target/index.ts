import type { TargetType } from "../../../core/target.ts";
import { BrokerTarget } from "../../shared/brokers/target/target.ts";
import { RabbitMqSender } from "./sender.ts";
import { settings } from "./settings.ts";

export const rabbitmq: TargetType<typeof settings> = {
  settings,
  create: (settings, context) => new BrokerTarget(new RabbitMqSender(settings, context), settings, context),
};
