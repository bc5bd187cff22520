// Dataverse. Its webhook format, in `webhook.ts`, is part of the `webhook` source and is not registered here.

import { dataverseConnector } from "./live.ts";
import { dataverseSource } from "./source.ts";
import { dataverseTarget } from "./target.ts";

export const dataverse = {
  sources: { dataverse: dataverseSource },
  targets: { dataverse: dataverseTarget },
  connectors: { commondataserviceforapps: dataverseConnector },
};
