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
