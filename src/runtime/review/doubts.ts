// Settings that make Onceflow repeat work whose outcome is unknown, or take it for done. The drill plays the same cases.
import { classifyCall } from "../../core/call-end.ts";
import type { Json } from "../../core/json.ts";
import { writeDuration } from "../../core/settings.ts";
import { isIdempotent } from "../../integrations/shared/idempotent.ts";
import { objectAt, textAt, valueAt } from "../../wdl/definitions/values.ts";
import { DEFAULT_TIMEOUT_MS, FLOW_ANSWERS_WITHIN_MS } from "../configuration/timeouts.ts";
import { durationAt, routesOf } from "../configuration/written.ts";
import type { ConfigurationRule, RuleViolation } from "./rule.ts";

/** Whether a status leaves it open if the work was done, at least when a run of a flow gives it. */
export function leavesDoubt(status: number): boolean {
  return classifyCall({ kind: "reply", status, runId: "any" }).kind === "unknown";
}

/** How long work may go on after its call has ended in doubt: as long as the route, or a flow's caller, would wait. */
export function longestWorkMs(timeoutMs: number): number {
  return Math.max(timeoutMs, FLOW_ANSWERS_WITHIN_MS);
}

export const statusHidesDoubt: ConfigurationRule = {
  id: "status-hides-doubt",
  topic: "configuration",
  severity: "error",
  title: "A status that is taken for a sure answer",
  why: "A 500, a gateway's 502 or a run's own 429 can come with the work done or not. A retry may post twice, and a completion may lose the work.",
  *find(written) {
    for (const [name, route] of routesOf(written)) {
      for (const [status, movedTo] of Object.entries(objectAt(route, "target", "statuses"))) {
        const fault = leavesDoubt(Number(status)) && violationOfMoving(Number(status), movedTo, route);
        if (fault) yield { at: ["routes", name, "target", "statuses", status], ...fault };
      }
    }
  },
};

export const lookupTooSoon: ConfigurationRule = {
  id: "lookup-too-soon",
  topic: "configuration",
  severity: "error",
  title: "A lookup whose no is trusted too soon",
  why: "A gateway can give up at once while the work goes on. The lookup then finds nothing, and the work is done twice.",
  *find(written) {
    for (const [name, route] of routesOf(written)) {
      const afterMs = durationAt(route, "lookup", "after");
      const workMs = longestWorkMs(durationAt(route, "timeout") ?? DEFAULT_TIMEOUT_MS);
      if (afterMs === undefined || afterMs >= workMs || repeatsSafely(route)) continue;
      yield {
        at: ["routes", name, "lookup", "after"],
        message: `The route ${name} repeats its work on a no after ${writeDuration(afterMs)}, though the work may take ${writeDuration(workMs)}.`,
        mend: "Remove after, so that a person decides on each no. Or make it longer than the work can ever take.",
      };
    }
  },
};

function violationOfMoving(status: number, movedTo: Json, route: Json): Omit<RuleViolation, "at"> | undefined {
  const mend = `Take ${status} out of statuses.`;
  if (movedTo === "done") return { message: `A ${status} completes the job, though the work may not be done.`, mend };
  if (repeatsSafely(route) || (movedTo !== "transient" && movedTo !== "permanent")) return undefined;

  const needsRun = classifyCall({ kind: "reply", status }).kind !== "unknown";
  const consequence = movedTo === "transient" ? "is retried" : "frees the job's key for the next event";
  return {
    message: `A ${status} ${consequence}, though ${needsRun ? "a run of a flow may give it after its work" : "the work may have been done"}.`,
    mend: `${mend} If the target honours the Idempotency-Key header, set idempotent: true in its place.`,
    severity: needsRun || movedTo === "permanent" ? "warning" : undefined,
  };
}

function repeatsSafely(route: Json): boolean {
  const target = objectAt(route, "target");
  const declared = valueAt(target, "idempotent");
  return isIdempotent({
    type: textAt(target, "type") ?? "",
    idempotent: typeof declared === "boolean" ? declared : undefined,
    mode: textAt(target, "mode"),
    version: valueAt(target, "version"),
  });
}
