// One model of a flow, for every form in which flows are exported.
import type { Json, JsonObject } from "../../core/json.ts";

/** The two products differ in their defaults, such as how many passes of a loop run at once. */
export type FlowOrigin = "power-automate" | "logic-apps";

/** The keys and indexes that lead from a definition to one of its values. */
export type JsonPath = (string | number)[];

export interface Place {
  file: string;
  /** The file inside a zip. */
  entry?: string | undefined;
  /** Both count from 1. */
  line: number;
  column: number;
}

/** What the container says of a definition. */
export interface FlowMetadata {
  file: string;
  /** As people know it. */
  name: string;
  /** What other flows call it by, in lower case. */
  id?: string | undefined;
  origin: FlowOrigin;
  /** The same for flows that were exported together, and so may start each other. */
  group: string;
  /** By the key that steps use. */
  connections: Map<string, FlowConnection>;
  /** Values that the container gives for the definition's parameters, environment variables included. */
  parameterValues: JsonObject;
  /** The place of the value, or of the nearest one around it that has a place. */
  placeOf(path: JsonPath): Place;
}

export interface FlowConnection {
  /** In lower case, without `shared_`, as in `sharepointonline`. */
  connector: string;
  /** The logical name of a solution's connection reference. */
  reference?: string | undefined;
}

export interface Flow extends FlowMetadata {
  /** As it would be deployed: a template's own expressions have been worked out. */
  definition: JsonObject;
  parameters: Parameter[];
  triggers: Step[];
  /** Those at the top, in the file's order. */
  actions: Step[];
  /** Nested ones too, each container before what it holds. */
  allActions: Step[];
  /** In any letter case, an exact match first. */
  action(name: string): Step | undefined;
}

export interface Parameter {
  name: string;
  /** In lower case. */
  type: string;
  /** The container's value, else the default. */
  value: Json | undefined;
  /** The schema name of the environment variable that it stands for. */
  environmentVariable: string | undefined;
}

/** A trigger or an action. */
export interface Step {
  /** Its key, by which expressions name it. */
  name: string;
  role: "trigger" | "action";
  /** `Unknown` for a type that Onceflow does not know. */
  type: StepType;
  writtenType: string;
  /** All of it, as it stands in the definition. */
  json: JsonObject;
  inputs: Json | undefined;
  path: JsonPath;
  /** Its place in its flow's `allActions`, if it is there. */
  index: number | undefined;
  runAfter: Dependency[];
  /** The siblings whose `runAfter` names it, in the file's order. */
  successors: Step[];
  /** The list of actions that it is one of, unless that is the top. */
  within: Branch | undefined;
  branches: Branch[];
  /** Set if it goes through a connector. */
  operation: Operation | undefined;
  /** The `id` of the flow that it starts. */
  childFlow: string | undefined;
}

export const STATUSES = ["Succeeded", "Failed", "Skipped", "TimedOut"] as const;
export type Status = (typeof STATUSES)[number];

export interface Dependency {
  /** As written. */
  name: string;
  /** Undefined if it names no action beside this one. */
  step: Step | undefined;
  statuses: Status[];
  /** What is written in place of a status, and is none. */
  invalidStatuses: string[];
}

/** One list of actions in a container. */
export interface Branch {
  owner: Step;
  kind: "body" | "then" | "else" | "case" | "default" | "tool";
  /** The key of a case or a tool. */
  name?: string | undefined;
  /** What a case matches. */
  value?: Json | undefined;
  actions: Step[];
}

/** A connector's operation, in one form whichever way the definition writes it. */
export interface Operation {
  /** As in `Connection`. A built-in connector of Logic Apps Standard begins with `builtin:`. */
  connector: string;
  /** The operation id. Where none is written and none is known, the method and path, as in `POST /{}/messages`. */
  id: string;
  /** A key of the flow's `connections`. */
  connection: string | undefined;
  /** Templates, under the names that Power Automate gives them: `dataset`, `table`, `item/Title`. */
  parameters: JsonObject;
}

/** A file, or a part of one, that could not be read. */
export interface ReadError {
  place: Pick<Place, "file"> & Partial<Place>;
  /** What is wrong, and how to fix it. */
  message: string;
}

const CONTROL_TYPES = ["If", "Switch", "Foreach", "Until", "Scope", "Wait", "Terminate"] as const;
const DATA_TYPES = ["Compose", "ParseJson", "Query", "Select", "Join", "Table", "Expression"] as const;
const CALL_TYPES = ["Http", "HttpWebhook", "Response", "Workflow"] as const;
const TRIGGER_TYPES = ["Request", "Recurrence", "SlidingWindow"] as const;

/** Those that change a variable which exists. */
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
  // The oldest definitions call a request trigger this.
  ["manual", "Request"],
]);

export function stepTypeOf(written: string): StepType {
  return BY_LOWER_NAME.get(written.toLowerCase()) ?? "Unknown";
}

export function isOneOf(type: StepType, types: readonly StepType[]): boolean {
  return types.includes(type);
}
