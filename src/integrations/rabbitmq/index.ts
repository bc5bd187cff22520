import { rabbitmqSource } from "./source.ts";
import { rabbitmqTarget } from "./target.ts";

export const rabbitmq = { sources: { rabbitmq: rabbitmqSource }, targets: { rabbitmq: rabbitmqTarget } };
