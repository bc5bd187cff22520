import { UNSTORED_HEADER } from "../../core/broker-message.ts";
import type { Clock } from "../../core/clock.ts";
import type { Trigger, Verdict } from "../../core/event.ts";
import { triggerScope } from "../../wdl/expressions/index.ts";
import { contractViolation, readField, type SourceRules } from "./describe.ts";
import { cannotEvaluate, judge, type RouteRules } from "./gates.ts";

const NO_SNAPSHOT = "Its file was never copied. Fix the cause, and the source takes the file up again.";
const NO_BODY = "It does not hold its message's whole body. Send the message again, and discard this job.";

/** Puts a stored event, perhaps corrected, to today's contract and stateless gates. Its source may be gone by now. */
export function rejudge(trigger: Trigger, source: SourceRules | undefined, route: RouteRules, clock: Clock): Verdict {
  // A correction must be readable even on a route that reads nothing of it. This throws the problem if it is not.
  trigger.payload.decode();
  if (trigger.file?.snapshot === null) return { kind: "invalid", detail: NO_SNAPSHOT };
  if (UNSTORED_HEADER in trigger.headers) return { kind: "invalid", detail: NO_BODY };
  const breach = contractViolation(source?.contract, trigger.payload);
  if (breach !== null) return { kind: "invalid", detail: breach };

  const scope = triggerScope(trigger, clock);
  try {
    return judge(route, route.ignoreActors ? readField("actor", source?.actor, undefined, scope) : null, scope);
  } catch (error) {
    return cannotEvaluate("ignoreActors", error);
  }
}
