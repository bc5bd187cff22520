// Finds the code that carries out each action of a flow against real systems, and reports the actions that have none.

import type { JsonObject } from "../../../core/json.ts";
import { Problem } from "../../../core/problem.ts";
import { connectorNamed } from "../../../wdl/connectors/operation.ts";
import { childFlowOf } from "../../../wdl/definitions/child-flows.ts";
import type { ConnectorOperation, Flow, Step } from "../../../wdl/definitions/model.ts";
import { textAt, valueAt } from "../../../wdl/definitions/values.ts";
import { type BuiltInOperation, builtInFor, type LiveConnectionSettings } from "./connectors.ts";
import { fixedOrigin, matchesAnyOrigin, needsIdentity } from "./http-actions.ts";
import type { LiveSettings } from "./settings.ts";

const MAX_LISTED_ACTIONS = 20;

interface CannotRun {
  /** `unconfigured`: Onceflow has the operation, but a setting for it is missing. */
  kind: "unsupported" | "unconfigured";
  /** Whole sentences, with the fix. */
  why: string;
}

interface UnsupportedAction extends CannotRun {
  flow: Flow;
  step: Step;
}

/** `name` is the key under the `operations` or the `connections` setting. */
type Implementation =
  | { kind: "supplied"; name: string }
  | ({ kind: "built-in"; name: string; connection: LiveConnectionSettings } & BuiltInOperation);

/** Throws a problem that lists the actions which cannot run, each with its file and line. */
export function checkSupported(flows: Flow[], settings: LiveSettings, parameters?: JsonObject): void {
  const all = unsupportedIn(flows, settings, parameters);
  if (all.length === 0) return;

  const lines = all.slice(0, MAX_LISTED_ACTIONS).map(({ flow, step, why }) => {
    const { file, entry, line, column } = flow.placeOf(step.path);
    return `  ${file}${entry ? ` (${entry})` : ""}:${line}:${column}: "${step.name}": ${why}\n`;
  });
  const rest = all.length > MAX_LISTED_ACTIONS ? `  and ${all.length - MAX_LISTED_ACTIONS} more.\n` : "";
  throw new Problem({
    code: "cannot-run-live",
    problem: `${all.length === 1 ? "An action" : `${all.length} actions`} cannot run live:\n${lines.join("")}${rest}`,
    mend: "Nothing was run. See docs/reference/live-operations.md.",
  });
}

/** `flows` are a flow and its child flows. `parameters` are the flow parameters that its runs will be given. */
export function unsupportedIn(flows: Flow[], settings: LiveSettings, parameters: JsonObject = {}): UnsupportedAction[] {
  function whyCannotRun(flow: Flow, step: Step): CannotRun | undefined {
    const staticResult = textAt(step.json, "runtimeConfiguration", "staticResult", "staticResultOptions");
    if (staticResult?.toLowerCase() === "enabled" || childFlowOf(step, flows)) return undefined;
    if (step.type === "HttpWebhook") {
      return { kind: "unsupported", why: "It waits for a callback, and nothing listens for one here. Mock it." };
    }
    if (step.type === "Http") {
      return whyHttpCannotRun(step, fixedOrigin(valueAt(step.inputs, "uri"), flow, parameters), settings);
    }
    if (!step.operation && step.type !== "Unknown" && step.type !== "Workflow") return undefined;
    const found = implementationOf(flow, step, settings);
    return "why" in found ? found : undefined;
  }

  return flows.flatMap((flow) =>
    flow.allActions.flatMap((step) => {
      const reason = whyCannotRun(flow, step);
      return reason ? { flow, step, ...reason } : [];
    }),
  );
}

/**
 * What carries out an action that is neither HTTP nor run by the interpreter itself. A function that the user supplies
 * under `operations` takes precedence over a built-in operation.
 */
export function implementationOf(
  flow: Flow,
  step: Step,
  { operations, connections }: LiveSettings,
): Implementation | CannotRun {
  const { operation } = step;
  const key = operation ? `${operation.connector}/${operation.id}` : step.name;
  const supplied = findKey(operations, [step.name, key, `shared_${key}`]);
  if (supplied !== undefined) return { kind: "supplied", name: supplied };

  const fix = `Supply a function for "${key}" under operations.`;
  const builtIn = builtInFor(step);
  if (!operation || !builtIn) return { kind: "unsupported", why: `${whyNotBuiltIn(step)} ${fix}` };
  const limitation = builtIn.connector.whyUnsupported?.(operation, flow);
  if (limitation) return { kind: "unsupported", why: `${limitation} ${fix}` };

  const type = builtIn.connector.settings.shape.type.value;
  const names = connectionNames(flow, operation);
  const name = findKey(connections, names);
  if (name === undefined) {
    const why = `Its connection has no credential. Add "${names[0]}" under connections, with type: ${type}.`;
    return { kind: "unconfigured", why };
  }
  const connection = connections[name];
  if (connection?.type === type) return { kind: "built-in", ...builtIn, name, connection };
  return { kind: "unconfigured", why: `It needs a connection of type ${type}. Change connections.${name}.` };
}

function whyNotBuiltIn({ operation, type, writtenType }: Step): string {
  if (operation) return `Onceflow does not have the operation ${operation.id} of ${operation.connector}.`;
  return type === "Workflow"
    ? "The flow that it starts is not among those given."
    : `Onceflow does not run actions of type ${writtenType}.`;
}

/** The keys under `connections` that can stand for the operation's connection, the most specific first. */
function connectionNames(flow: Flow, { connection: key, connector }: ConnectorOperation): string[] {
  const reference = flow.connections.get(key ?? "")?.reference;
  const connectors = [connector, connectorNamed(key ?? connector)].flatMap((name) => [name, `shared_${name}`]);
  return [key ?? [], reference ?? [], connectors].flat();
}

/** The record's key for the first of the names that it has, in any letter case. */
function findKey(record: Record<string, unknown>, names: string[]): string | undefined {
  const keys = Object.keys(record);
  return names.flatMap((name) => keys.filter((key) => key.toLowerCase() === name.toLowerCase()))[0];
}

/** `origin` is undefined if the action chooses its origin at run time. */
function whyHttpCannotRun(step: Step, origin: string | undefined, settings: LiveSettings): CannotRun | undefined {
  const { allowOrigins, identities = [] } = settings;
  if (!origin && !allowOrigins) {
    const why = "Its origin is not known before the run. List those it may call in allowOrigins.";
    return { kind: "unconfigured", why };
  }
  const hasIdentity = identities.some(({ origins }) => !origin || matchesAnyOrigin(origins, origin));
  if (hasIdentity || !needsIdentity(valueAt(step.inputs, "authentication"))) return undefined;
  const why = "It signs in with a managed identity or a PFX file. Give an app for its origin under identities.";
  return { kind: "unconfigured", why };
}
