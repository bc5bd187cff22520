import type { Outcome, OutcomeKind } from "../../core/job.ts";
import { excerptOf } from "../http/excerpt.ts";
import { NO_SECRETS } from "../http/secrets.ts";
import type { AttemptEffects } from "./effects.ts";
import type { HandlerResult, ModuleLoadFailure } from "./messages.ts";

/** How a run ended, by the handler's word or without it. */
export type RunResult = HandlerResult | { how: "cut-off"; why: string; error: string | undefined };

export function outcomeOf(ending: RunResult, effects: AttemptEffects): Outcome {
  const { firstInDoubt: doubt, firstRefused: refusal, hasCompletedEffect: isPartial } = effects;
  const error = "error" in ending ? ending.error : undefined;
  if (ending.how === "cut-off") {
    return failure("unknown", `${ending.why} Its work may have taken effect.`, (doubt ?? refusal)?.effect, error);
  }
  if (doubt) return failure("unknown", doubt.why, doubt.effect, error);
  switch (ending.how) {
    case "returned": {
      // Not done, since an effect is missing. Not to be repeated either, since the rest of the handler ran.
      if (refusal) return failure("unknown", `${refusal.why} The handler returned all the same.`, refusal.effect);
      const { reply: json, replyFault = "" } = ending;
      const reply = json ? { status: 200, contentType: "application/json", body: Buffer.from(json) } : undefined;
      return { kind: "done", detail: `The handler returned. ${replyFault}`.trim(), reply };
    }
    case "threw":
      return failure("unknown", "The handler threw an error, and its work may have taken effect.", error);
    case "put-off":
      return {
        ...failure("transient", refusal?.why ?? "The handler's work was not done.", refusal?.effect, error),
        isPartial,
      };
    case "rejected":
      return { ...failure("permanent", "The handler rejected the job.", error), isPartial };
    case "doubted":
      return failure("unknown", "The handler cannot tell whether its work took effect.", error);
  }
}

export function notStarted(why: string): Outcome {
  return { kind: "transient", detail: `The handler was not started. ${why}` };
}

/** It is no fault of the job's, so a run of these pauses the route as an unreachable URL does. */
export function notLoaded({ cause, error }: ModuleLoadFailure): Outcome {
  const why = cause === "missing" ? "Its file is gone." : "Its module could not be loaded.";
  return { ...failure("transient", notStarted(why).detail, error), trouble: "unreachable" };
}

/** An error's message can quote a payload, so it goes into the excerpt, which is never logged. */
function failure(kind: OutcomeKind, detail: string, ...lines: (string | undefined)[]): Outcome {
  return { kind, detail, excerpt: excerptOf(Buffer.from(lines.filter(Boolean).join("\n")), NO_SECRETS) };
}
