// One model of a flow, for every form in which flows are exported.
import type { Json, JsonObject } from "../../core/json.ts";

/** The two products differ in their defaults, such as how many passes of a loop run at once. */
export type FlowOrigin = "power-automate" | "logic-apps";

/** The keys and indexes that lead from a definition to one of its values. */
export type JsonPath = (string | number)[];

export interface ExportLocation {
  file: string;
  /** The path inside the zip, if `file` is a zip. */
  entry?: string | undefined;
  /** Lines and columns count from 1. */
  line: number;
  column: number;
}

/** What an export says about a flow, beside the flow's definition. */
export interface FlowMetadata {
  file: string;
  /** The display name. */
  name: string;
  /** The id by which other flows start this one, in lower case. */
  id?: string | undefined;
  origin: FlowOrigin;
  /** An id that is shared by the flows that were exported together, and that may therefore start each other. */
  group: string;
  /** Keyed by the name that steps use for the connection. */
  connections: Map<string, FlowConnection>;
  /** Values that the export gives for the definition's parameters, environment variables included. */
  parameterValues: JsonObject;
  /**
   * The position in the export of the value at this path. If the file lacks that value, the position of its nearest
   * ancestor.
   */
  placeOf(path: JsonPath): ExportLocation;
}

export interface FlowConnection {
  /** In lower case, without `shared_`, as in `sharepointonline`. */
  connector: string;
  /** The logical name of a solution's connection reference. */
  reference?: string | undefined;
}

export interface Flow extends FlowMetadata {
  /** The definition as it would be deployed: an ARM template's own expressions have been evaluated. */
  definition: JsonObject;
  parameters: FlowParameter[];
  triggers: Step[];
  /** The top-level actions, in the file's order. */
  actions: Step[];
  /** Every action at any depth, each container before its contents. */
  allActions: Step[];
  /** Finds an action by name in any letter case. An exact match wins. */
  action(name: string): Step | undefined;
}

export interface FlowParameter {
  name: string;
  /** In lower case. */
  type: string;
  /** The value that the export gives, or else the definition's default. */
  value: Json | undefined;
  /** The schema name of the environment variable that the parameter stands for. */
  environmentVariable: string | undefined;
}

/** A trigger or an action. */
export interface Step {
  /** The step's key in the definition, by which expressions name the step. */
  name: string;
  role: "trigger" | "action";
  /** `Unknown` for a type that Onceflow does not know. */
  type: StepType;
  writtenType: string;
  /** The whole step, as written in the definition. */
  json: JsonObject;
  inputs: Json | undefined;
  path: JsonPath;
  /** The step's index in its flow's `allActions`. Undefined for a trigger. */
  index: number | undefined;
  runAfter: RunAfterLink[];
  /** The siblings whose `runAfter` names this step, in the file's order. */
  successors: Step[];
  /** The branch that holds this step. Undefined at the top level. */
  within: Branch | undefined;
  branches: Branch[];
  /** Set if the step calls a connector. */
  operation: ConnectorOperation | undefined;
  /** The `id` of the child flow that the step starts. */
  childFlow: string | undefined;
}

export const RUN_AFTER_STATUSES = ["Succeeded", "Failed", "Skipped", "TimedOut"] as const;
export type RunAfterStatus = (typeof RUN_AFTER_STATUSES)[number];

export interface RunAfterLink {
  /** The name of the earlier action, as written. */
  name: string;
  /** Undefined if no sibling has that name. */
  step: Step | undefined;
  statuses: RunAfterStatus[];
  /** Words that the definition gives as statuses, but that are not in `RUN_AFTER_STATUSES`. */
  invalidStatuses: string[];
}

/** One list of actions in a container. */
export interface Branch {
  owner: Step;
  kind: "body" | "then" | "else" | "case" | "default" | "tool";
  /** The key of a Switch's case, or of an AI agent action's tool. */
  name?: string | undefined;
  /** The value that a Switch's case matches. */
  value?: Json | undefined;
  actions: Step[];
}

/** A connector's operation, in one form whichever way the definition writes it. */
export interface ConnectorOperation {
  /** In lower case, without `shared_`. A built-in connector of Logic Apps Standard begins with `builtin:`. */
  connector: string;
  /** The operation id. Where none is written and none is known, the method and path, as in `POST /{}/messages`. */
  id: string;
  /** A key of the flow's `connections`. */
  connection: string | undefined;
  /**
   * The parameters' templates, under the names that Power Automate gives them, such as `dataset`, `table` and
   * `item/Title`.
   */
  parameters: JsonObject;
}

/** A file, or a part of one, that could not be read. */
export interface ExportReadError {
  place: Pick<ExportLocation, "file"> & Partial<ExportLocation>;
  /** What is wrong, and how to fix it. */
  message: string;
}

const CONTROL_TYPES = ["If", "Switch", "Foreach", "Until", "Scope", "Wait", "Terminate"] as const;
const DATA_TYPES = ["Compose", "ParseJson", "Query", "Select", "Join", "Table", "Expression"] as const;
const CALL_TYPES = ["Http", "HttpWebhook", "Response", "Workflow"] as const;
const TRIGGER_TYPES = ["Request", "Recurrence", "SlidingWindow"] as const;

/** The types that change an existing variable. */
export const VARIABLE_WRITES = [
  "SetVariable",
  "IncrementVariable",
  "DecrementVariable",
  "AppendToArrayVariable",
  "AppendToStringVariable",
] as const;

export const CONNECTOR_TYPES = [
  "OpenApiConnection",
  "OpenApiConnectionWebhook",
  "OpenApiConnectionNotification",
  "ApiConnection",
  "ApiConnectionWebhook",
  "ApiConnectionNotification",
  "ServiceProvider",
] as const;

const KNOWN_TYPES = [
  ...CONTROL_TYPES,
  ...DATA_TYPES,
  ...CALL_TYPES,
  ...TRIGGER_TYPES,
  ...VARIABLE_WRITES,
  ...CONNECTOR_TYPES,
  "InitializeVariable",
] as const;

export type StepType = (typeof KNOWN_TYPES)[number] | "Unknown";

const BY_LOWER_NAME = new Map<string, StepType>([
  ...KNOWN_TYPES.map((type): [string, StepType] => [type.toLowerCase(), type]),
  // The oldest definitions call a request trigger "manual".
  ["manual", "Request"],
]);

export function stepTypeOf(written: string): StepType {
  return BY_LOWER_NAME.get(written.toLowerCase()) ?? "Unknown";
}

export function isOneOf(type: StepType, types: readonly StepType[]): boolean {
  return types.includes(type);
}
