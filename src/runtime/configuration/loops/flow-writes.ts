// Finds what a local flow writes to, with the analysis that `check` uses for a flow that triggers itself.
import type { Json, JsonObject } from "../../../core/json.ts";
import { isOnFailurePath } from "../../../flows/check/analysis/catches.ts";
import { guardsBefore, judgeCondition, strongest, triggerGuards } from "../../../flows/check/analysis/guards.ts";
import { keyOf } from "../../../flows/check/analysis/keys.ts";
import { isSureToRepeat, judgeRun } from "../../../flows/check/analysis/retriggering.ts";
import { atEndOfRun, type RowWrite, writesOf } from "../../../flows/check/analysis/writes.ts";
import type { LiveSettings } from "../../../integrations/flow/live/settings.ts";
import { implementationOf } from "../../../integrations/flow/live/support.ts";
import { type FlowWithChildren, givenParameters, tryReadingFlows } from "../../../integrations/flow/load.ts";
import { requestOf } from "../../../wdl/connectors/requests.ts";
import { DATAVERSE, SHAREPOINT, tableOf } from "../../../wdl/connectors/tables.ts";
import type { Flow, Step } from "../../../wdl/definitions/model.ts";
import { containersOf, isForeach } from "../../../wdl/definitions/order.ts";
import { staticText } from "../../../wdl/definitions/static-text.ts";
import { objectAt, textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { isVolatile, type RouteWrite } from "./feedback.ts";

interface LocalFlow {
  flows: FlowWithChildren;
  parameters: JsonObject;
  /** The settings of the connection that an action uses. Undefined if the user's own function performs the action. */
  connectionOf(flow: Flow, step: Step): Json | undefined;
}

/** Gives no writes if the flow cannot be read. */
export async function flowWrites(target: Json, folder: string): Promise<RouteWrite[]> {
  const flows = await tryReadingFlows({ path: textAt(target, "path") ?? "", name: textAt(target, "name") }, folder);
  if (!flows) return [];

  const connections = objectAt(target, "connections");
  // The cast is safe although `${NAME}` variables may be unfilled: only the names and types of connections and
  // operations are read.
  const live = { connections, operations: objectAt(target, "operations") } as LiveSettings;
  const context: LocalFlow = {
    flows,
    parameters: givenParameters(flows, { parameters: objectAt(target, "parameters") }),
    connectionOf(flow, step) {
      const implementation = implementationOf(flow, step, live);
      return implementation.kind === "built-in" ? connections[implementation.name] : undefined;
    },
  };
  const [flow] = flows;
  return [
    ...writesOf(flow, flows).flatMap((write) => rowWrite(write, context) ?? []),
    ...flow.allActions.flatMap((step) => callWrite(step, context) ?? []),
  ];
}

function rowWrite(write: RowWrite, { flows, parameters, connectionOf }: LocalFlow): RouteWrite | undefined {
  const { flow, step } = write.child ?? write;
  const url = textAt(connectionOf(flow, step), "url");
  if (url === undefined || !step.operation) return undefined;

  const { connector, dataset, name } = tableOf(step.operation, flow, parameters) ?? write.table;
  const targets: Record<string, Json> = {
    [DATAVERSE]: { type: "dataverse", url, table: name },
    [SHAREPOINT]: { type: "sharepoint-list", site: dataset, list: name },
  };
  const conditions = write.flow.triggers.flatMap(triggerGuards);
  const echo = atEndOfRun(write, writesOf(write.flow, flows));
  const verdict = strongest([judgeRun(echo, write), ...conditions.map((guard) => judgeCondition(guard, echo))]);
  const target = targets[connector];
  if (verdict === "stops" || target === undefined) return undefined;

  const volatile = [...(write.values ?? [])].filter(([, value]) => isVolatile(`@${value.source}`));
  const isSure = isSureToRepeat(write, verdict) && !isOnFailurePath(write.step);
  return { target, isSure, isConditional: verdict === "blind", volatileColumns: volatile.map(([column]) => column) };
}

function callWrite(step: Step, context: LocalFlow): RouteWrite | undefined {
  const target = equivalentTarget(step, context);
  if (!target) return undefined;
  const [flow] = context.flows;
  const guards = [...flow.triggers.flatMap(triggerGuards), ...guardsBefore(step, flow)];
  const isAlwaysMade = guards.length === 0 && !containersOf(step).some(isForeach) && !isOnFailurePath(step);
  // If the flow sets its own idempotency key, the source may drop the resulting event as a duplicate.
  return { target, isSure: isAlwaysMade && !keyOf(step, flow), volatileColumns: [] };
}

function equivalentTarget(step: Step, { flows: [flow], parameters, connectionOf }: LocalFlow): Json | undefined {
  const text = (value: Json | undefined) => staticText(value, flow, parameters);
  const request = step.type === "Http" && requestOf(step);
  if (request) return { type: "http", method: request.method, url: text(request.uri) };

  const { operation } = step;
  const namespace = operation?.id === "SendMessage" && valueAt(connectionOf(flow, step), "namespace");
  if (!namespace) return undefined;
  return { type: "service-bus", namespace, queue: text(valueAt(operation.parameters, "entityName")) };
}
