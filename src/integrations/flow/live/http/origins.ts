// An origin that is fixed before the run may be called. One that is chosen at run time must be on the allow-list.
import { matchesOrigin } from "../../../../clients/http/origins.ts";
import type { Json, JsonObject } from "../../../../core/json.ts";
import type { Flow } from "../../../../wdl/definitions/model.ts";
import { settledText } from "../../../../wdl/definitions/settled.ts";
import { valueAt } from "../../../../wdl/definitions/values.ts";
import type { Call } from "../../../../wdl/interpreter/index.ts";
import { refusal } from "../sent.ts";

/** No expression can stand in it, or lengthen it. */
const WRITTEN_ORIGIN = /^\s*(https?:\/\/[^/?#@\\\s]+)(?:[/?#]|\s*$)/i;

/** Also through parameters, Compose actions and variables that never change. */
export function writtenOrigin(template: Json | undefined, flow: Flow, parameters: JsonObject): string | undefined {
  const origin = WRITTEN_ORIGIN.exec(settledText(template, flow, parameters))?.[1];
  return origin && URL.canParse(origin) ? new URL(origin).origin : undefined;
}

export function isAmong(origin: string, patterns: string[] = []): boolean {
  return patterns.some((pattern) => matchesOrigin(pattern, origin));
}

/** `path` leads from the action's inputs to the template that gave `origin`. */
export function checkOrigin(origin: string, call: Call, path: string[], allowed: string[] | undefined): void {
  const { step, flow, parameters } = call;
  if (writtenOrigin(valueAt(step.inputs, ...path), flow, parameters) === origin || isAmong(origin, allowed)) return;
  throw refusal(
    `The origin of the action's ${path.at(-1)} was chosen at run time, and is not on the allow-list.`,
    "If the flow may call it, add it to allowOrigins.",
  );
}
