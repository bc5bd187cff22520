import { serviceBusConnector } from "./live.ts";
import { serviceBus as serviceBusSource } from "./source.ts";
import { serviceBus as serviceBusTarget } from "./target.ts";

export const serviceBus = {
  sources: { "service-bus": serviceBusSource },
  targets: { "service-bus": serviceBusTarget },
  connectors: { servicebus: serviceBusConnector },
};
