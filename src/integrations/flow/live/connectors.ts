import { onceflowOperationOf } from "../../../wdl/connectors/onceflow.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { dataverse } from "../../dataverse/live.ts";
import { groups, outlook, users } from "../../outlook/live.ts";
import { serviceBus } from "../../service-bus/live/index.ts";
import type { Connector } from "../../shared/live/connector.ts";
import { sharePoint } from "../../sharepoint/live/index.ts";
import { teams } from "../../teams/live.ts";
import { onceflow } from "./onceflow.ts";

const CONNECTORS = new Map<string, Connector>([
  ["commondataserviceforapps", dataverse],
  ["sharepointonline", sharePoint],
  ["office365", outlook],
  ["office365users", users],
  ["office365groups", groups],
  ["teams", teams],
  ["servicebus", serviceBus],
]);

/** The connector that has the step's operation, and its id there. */
export function builtInFor(step: Step): { connector: Connector; id: string } | undefined {
  if (!step.operation) return undefined;
  const known = CONNECTORS.get(step.operation.connector);
  const [connector, written] = known ? [known, step.operation.id] : [onceflow, onceflowOperationOf(step)];
  const id = connector.ids.find((one) => one.toLowerCase() === written?.toLowerCase());
  return id === undefined ? undefined : { connector, id };
}
