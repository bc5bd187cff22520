// The connectors that are built in.

import { z } from "zod";
import { onceflowOperationOf } from "../../../wdl/connectors/requests.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { offeredBySystems } from "../../registry.ts";
import type { Connector, PerformOperation } from "../../shared/live/connector.ts";
import { onceflowConnector } from "./onceflow.ts";

/** By the connector's id in a flow's definition. */
const CONNECTORS = offeredBySystems("connectors");

const connectorsById = new Map<string, Connector>(Object.entries(CONNECTORS));

/** The schema of each type of connection. Connectors can share one, and a discriminated union refuses a duplicate. */
const schemas = [...new Set([...Object.values(CONNECTORS), onceflowConnector].map(({ settings }) => settings))];

type Schema = (typeof schemas)[number];

/** One entry of the `connections` setting. */
export const connectionSettings = z.discriminatedUnion("type", schemas as [Schema, ...Schema[]]);

export type LiveConnectionSettings = z.output<typeof connectionSettings>;

export interface BuiltInOperation {
  connector: Connector;
  perform: PerformOperation<unknown>;
}

/** Undefined if Onceflow does not have the step's operation. */
export function builtInFor(step: Step): BuiltInOperation | undefined {
  if (!step.operation) return undefined;
  const known = connectorsById.get(step.operation.connector);
  // Onceflow's own connector is a custom connector, whose id differs in each Power Platform environment. So any unknown
  // connector is tested for Onceflow's operations.
  const connector: Connector = known ?? onceflowConnector;
  const wanted = (known ? step.operation.id : onceflowOperationOf(step))?.toLowerCase();
  const perform = Object.entries(connector.operations).find(([id]) => id.toLowerCase() === wanted)?.[1];
  return perform && { connector, perform };
}
