import { isFlowTrigger } from "../../core/call-end.ts";
import { cataloguedEffect } from "../../wdl/connectors/effect-catalogue.ts";
import { effectOf, isBookkeeping } from "../../wdl/connectors/effects.ts";
import { requestOf } from "../../wdl/connectors/request.ts";
import { textAt } from "../../wdl/definitions/values.ts";
import type { Call } from "../../wdl/interpreter/index.ts";
import { builtInFor } from "./live/connectors.ts";

const READING_METHODS = ["GET", "HEAD", "OPTIONS"];

/** What a second call would do: nothing at all, nothing more than the first, or the same again. */
export type RepeatSafety = "read" | "idempotent" | "once";

/** `idempotent` names the actions that the user vouches for. */
export function natureOf(call: Call, idempotent: string[]): RepeatSafety {
  const safety = inherentSafety(call);
  return safety === "once" && idempotent.some((name) => call.flow.action(name) === call.step) ? "idempotent" : safety;
}

/** What an address or an operation's name suggests is good enough for advice, but not for a repeat. */
function inherentSafety({ kind, step, inputs }: Call): RepeatSafety {
  if (kind === "poll") return "read";
  const method = kind === "http" ? (textAt(inputs, "method") ?? "GET") : requestOf(step)?.method;
  if (method !== undefined) {
    // A flow runs as much for a GET as for a POST.
    const isRead = READING_METHODS.includes(method.toUpperCase()) && !isFlowTrigger(textAt(inputs, "uri") ?? "");
    return isRead ? "read" : "once";
  }
  const { connector = "", id = "" } = step.operation ?? {};
  const effect = (builtInFor(step) ? effectOf(step) : cataloguedEffect(connector, id))?.kind;
  if (effect === "read") return "read";
  // A second update leaves the same row, but can undo an edit made since, and runs the table's plug-ins and flows again.
  return isBookkeeping(step) ? "idempotent" : "once";
}
