import { rabbitmq as rabbitmqSource } from "./source.ts";
import { rabbitmq as rabbitmqTarget } from "./target.ts";

export const rabbitmq = { sources: { rabbitmq: rabbitmqSource }, targets: { rabbitmq: rabbitmqTarget } };
