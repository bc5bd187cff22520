import type { Json } from "../../core/json.ts";
import { textAt, valueAt } from "../../wdl/definitions/values.ts";
import { actorConflicts, type SettingsConflict } from "../configuration/objections.ts";
import { DEFAULT_TIMEOUT_MS } from "../configuration/timeouts.ts";
import { durationAt, isSet, routesOf, sourcesFeeding } from "../configuration/written.ts";
import type { ConfigurationRule, RuleViolation } from "./rule.ts";

/** Senders whose every event has an id that Onceflow finds unasked. */
const SCHEMES_WITH_IDS = ["github", "stripe", "shopify", "slack", "svix", "standard-webhooks"];
/** An address that a variable gives may be a flow's. */
const MAY_BE_A_FLOW = /^\$\{|\/triggers\/|\.logic\.azure\.|\.powerplatform\./i;

export const routeWithoutKey: ConfigurationRule = {
  id: "route-without-key",
  topic: "configuration",
  severity: "warning",
  title: "A route with neither a key nor an event id",
  why: "With no id, only the same bytes within an hour are held for a person. A later retry, or one that differs, starts the work again.",
  *find(written) {
    for (const [name, route] of routesOf(written)) {
      const [unsure] = sourcesFeeding(route, written).find(([, source]) => mayLackIds(source)) ?? [];
      if (unsure === undefined || isSet(route, "key", "changed")) continue;
      yield {
        at: ["routes", name],
        message: `The route ${name} has no key, and its source ${unsure} names no id. Repeats are known only if the sender gives an eventId, a CloudEvents id or an Idempotency-Key.`,
        mend: "Give the route a key, or the source an id or a fingerprint.",
        paste: `key: "@concat(triggerBody()?['entityId'], ':', string(triggerBody()?['version']))"`,
      };
    }
  },
};

export const orderedWithoutCallback: ConfigurationRule = {
  id: "ordered-without-callback",
  topic: "configuration",
  severity: "warning",
  title: "An ordered route that a bare 202 would pause",
  why: "A flow with no Response action answers 202 as it starts, so nobody knows when the work ends. The route then pauses to keep its order.",
  *find(written) {
    for (const [name, route] of routesOf(written)) {
      const knowsEnd =
        isSet(valueAt(route, "target"), "callback") || isSet(valueAt(route, "target", "statuses"), "202");
      if (!isSet(route, "ordered") || !mayCallFlow(route) || knowsEnd) continue;
      yield {
        at: ["routes", name, "ordered"],
        message: `The route ${name} is ordered and has no callback, so it pauses if its flow has no Response action.`,
        mend: "End the flow with a Response action, or have it report back and set this on the target.",
        paste: "callback: true",
      };
    }
  },
};

export const timeoutPastFlowLimit: ConfigurationRule = {
  id: "timeout-past-flow-limit",
  topic: "configuration",
  severity: "warning",
  title: "A timeout longer than a flow may take to answer",
  why: "A flow's caller gets an error after 120 seconds while the run goes on, which leaves the job's outcome unknown.",
  *find(written) {
    for (const [name, route] of routesOf(written)) {
      if ((durationAt(route, "timeout") ?? 0) <= DEFAULT_TIMEOUT_MS || !mayCallFlow(route)) continue;
      yield {
        at: ["routes", name, "timeout"],
        message: `The route ${name} waits for longer than the 120 seconds in which a flow has to answer.`,
        mend: "Remove timeout. For longer work, set callback: true on the target and raise deadline.",
      };
    }
  },
};

export const writeBackWithoutGuard: ConfigurationRule = {
  id: "write-back-without-guard",
  topic: "configuration",
  severity: "error",
  title: "A route that writes to what it watches",
  why: "Each write comes back as a new event, which causes the next write. The service does not start with a sure loop.",
  find: ({ loops }) => loops.map(violationOf),
};

export const actorNeverKnown: ConfigurationRule = {
  id: "actor-never-known",
  topic: "configuration",
  severity: "error",
  title: "Actors to ignore, from a source that names none",
  why: "An event with no actor passes, so the flow's own writes would still start it. The service does not start with this.",
  find: (written) => actorConflicts(written).map(violationOf),
};

function violationOf({ isSure, ...fault }: SettingsConflict): RuleViolation {
  return { ...fault, severity: isSure ? undefined : "warning" };
}

function mayLackIds(source: Json): boolean {
  return (
    ["webhook", "api"].includes(textAt(source, "type") ?? "") &&
    !isSet(source, "id", "fingerprint", "format", "repeats") &&
    !SCHEMES_WITH_IDS.includes(textAt(source, "auth", "type") ?? "")
  );
}

function mayCallFlow(route: Json): boolean {
  return textAt(route, "target", "type") === "http" && MAY_BE_A_FLOW.test(textAt(route, "target", "url") ?? "");
}
