import { serviceBusConnector } from "./live.ts";
import { serviceBusSource } from "./source.ts";
import { serviceBusTarget } from "./target.ts";

export const serviceBus = {
  sources: { "service-bus": serviceBusSource },
  targets: { "service-bus": serviceBusTarget },
  connectors: { servicebus: serviceBusConnector },
};
