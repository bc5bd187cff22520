// Which actions can run against real systems, and by what.
import type { JsonObject } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { connectorNamed } from "../../../wdl/connectors/names.ts";
import { childFlowOf } from "../../../wdl/definitions/family.ts";
import type { Flow, Operation, Step } from "../../../wdl/definitions/model.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import type { Connector } from "../../shared/live/connector.ts";
import { builtInFor } from "./connectors.ts";
import { needsIdentity } from "./http/authentication.ts";
import { isAmong, writtenOrigin } from "./http/origins.ts";
import type { ConnectionSettings, LiveSettings } from "./settings.ts";

const MOST_NAMED = 20;

interface Obstacle {
  /** `unconfigured`: Onceflow has the operation, and lacks a setting for it. */
  kind: "unsupported" | "unconfigured";
  /** Whole sentences, with the fix. */
  why: string;
}

export interface Unsupported extends Obstacle {
  flow: Flow;
  step: Step;
}

export type Means =
  | { kind: "supplied"; name: string }
  | { kind: "built-in"; connector: Connector; id: string; name: string; connection: ConnectionSettings }
  | Obstacle;

/** `flows` are a flow and its child flows. `parameters` are those that its runs will be given. */
export function unsupportedIn(flows: Flow[], settings: LiveSettings, parameters: JsonObject = {}): Unsupported[] {
  function obstacleTo(flow: Flow, step: Step): Obstacle | undefined {
    const standIn = textAt(step.json, "runtimeConfiguration", "staticResult", "staticResultOptions");
    if (standIn?.toLowerCase() === "enabled" || childFlowOf(step, flows)) return undefined;
    if (step.type === "HttpWebhook") {
      return { kind: "unsupported", why: "It waits for a callback, and nothing listens for one here. Mock it." };
    }
    if (step.type === "Http")
      return obstacleToRequest(step, writtenOrigin(valueAt(step.inputs, "uri"), flow, parameters), settings);
    if (!step.operation && step.type !== "Unknown" && step.type !== "Workflow") return undefined;
    const means = meansOf(flow, step, settings);
    return "why" in means ? means : undefined;
  }
  return flows.flatMap((flow) =>
    flow.allActions.flatMap((step) => {
      const obstacle = obstacleTo(flow, step);
      return obstacle ? { flow, step, ...obstacle } : [];
    }),
  );
}

/** Throws a problem that names the actions which cannot run, each with its place. */
export function checkSupported(flows: Flow[], settings: LiveSettings, parameters?: JsonObject): void {
  const all = unsupportedIn(flows, settings, parameters);
  if (all.length === 0) return;
  const lines = all.slice(0, MOST_NAMED).map(({ flow, step, why }) => {
    const { file, entry, line, column } = flow.placeOf(step.path);
    return `  ${file}${entry ? ` (${entry})` : ""}:${line}:${column}: "${step.name}": ${why}\n`;
  });
  const rest = all.length > MOST_NAMED ? `  and ${all.length - MOST_NAMED} more.\n` : "";
  throw new Problem({
    code: "cannot-run-live",
    problem: `${all.length === 1 ? "An action" : `${all.length} actions`} cannot run live:\n${lines.join("")}${rest}`,
    mend: "Nothing was run. See docs/reference/live-operations.md.",
  });
}

/** For an action that the interpreter does not run itself, other than HTTP. What the user supplies comes first. */
export function meansOf(flow: Flow, step: Step, { operations, connections }: LiveSettings): Means {
  const { operation } = step;
  const key = operation ? `${operation.connector}/${operation.id}` : step.name;
  const name = keyAmong(operations, [step.name, key, `shared_${key}`]);
  if (name !== undefined) return { kind: "supplied", name };

  const supply = `Supply a function for "${key}" under operations.`;
  const builtIn = builtInFor(step);
  if (!operation || !builtIn) return { kind: "unsupported", why: `${lackOf(step)} ${supply}` };
  const objection = builtIn.connector.objection(operation, flow);
  if (objection) return { kind: "unsupported", why: `${objection} ${supply}` };

  const { type } = builtIn.connector;
  const names = connectionNames(flow, operation);
  const found = keyAmong(connections, names);
  const connection = found === undefined ? undefined : connections[found];
  if (found !== undefined && connection?.type === type)
    return { kind: "built-in", ...builtIn, name: found, connection };
  const why = connection
    ? `It needs a connection of type ${type}. Change connections.${found}.`
    : `Its connection has no credential. Add "${names[0]}" under connections, with type: ${type}.`;
  return { kind: "unconfigured", why };
}

function lackOf({ operation, type, writtenType }: Step): string {
  if (operation) return `Onceflow does not have the operation ${operation.id} of ${operation.connector}.`;
  return type === "Workflow"
    ? "The flow that it starts is not among those given."
    : `Onceflow does not run actions of type ${writtenType}.`;
}

/** The most particular first. */
function connectionNames(flow: Flow, { connection: key, connector }: Operation): string[] {
  const reference = flow.connections.get(key ?? "")?.reference;
  const connectors = [connector, connectorNamed(key ?? connector)].flatMap((name) => [name, `shared_${name}`]);
  return [key ?? [], reference ?? [], connectors].flat();
}

function keyAmong(record: Record<string, unknown>, names: string[]): string | undefined {
  const keys = Object.keys(record);
  return names.flatMap((name) => keys.filter((key) => key.toLowerCase() === name.toLowerCase()))[0];
}

function obstacleToRequest(step: Step, origin: string | undefined, settings: LiveSettings): Obstacle | undefined {
  const { allowOrigins, identities = [] } = settings;
  if (!origin && !allowOrigins) {
    const why = "Its origin is not known before the run. List those it may call in allowOrigins.";
    return { kind: "unconfigured", why };
  }
  const hasIdentity = identities.some(({ origins }) => !origin || isAmong(origin, origins));
  if (hasIdentity || !needsIdentity(valueAt(step.inputs, "authentication"))) return undefined;
  const why = "It signs in with a managed identity or a PFX file. Give an app for its origin under identities.";
  return { kind: "unconfigured", why };
}
