// What each scenario plays against a route.
import { classifyCall } from "../../core/call-end.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../core/clock.ts";
import type { IncomingEvent } from "../../core/event.ts";
import type { ScenarioName } from "../../flows/drill/result.ts";
import { leavesOutcomeUnknown, maxWorkMs } from "../configuration/in-doubt.ts";
import { changeFields } from "./fields.ts";
import type { EventArrival, RouteScript, RouteSetup } from "./play.ts";
import { type TargetFault, WORK_MS } from "./stand-ins.ts";
import type { EventVariants } from "./variants.ts";

/** A route with the sample event that it is drilled with. */
export interface SampledRoute extends RouteSetup {
  variants: EventVariants;
  /** `hasVersion` and `hasId` say whether intake finds a version and an event id in the sample. */
  hasVersion: boolean;
  hasId: boolean;
}

/** The labels of the two changes in the scenario `reordered`. */
export const [OLDER, NEWER] = ["Change 1", "Change 2"];
const MAX_ECHOES = 10;
/** The longest time for which the common senders of webhooks keep retrying. */
const LATE_DAYS = 3;
const BURST_EVENTS = 25;
const GATEWAY_OUTAGE_MS = 5 * MINUTE_MS;
/** Statuses that a target may give after it has done the work. A 429 is one of them only if a flow's run gives it. */
const FAILURES_AFTER_WORK = [500, 502, 504, 429];
const REPEATS_WANTED = "The source says that repeats are wanted, and the event has no id and no key.";

/** Each gives the scenario's scripts, or the reason why the scenario does not apply to the route. */
export const ROUTE_SCENARIOS: Record<ScenarioName, (sampled: SampledRoute) => RouteScript[] | string> = {
  repeated(sampled) {
    if (wantsRepeats(sampled)) return REPEATS_WANTED;
    return [corrected(sampled), sentTwice(sampled, MINUTE_MS, "The same event arrived twice, a minute apart")];
  },

  simultaneous(sampled) {
    return wantsRepeats(sampled) ? REPEATS_WANTED : [sentTwice(sampled, 0, "The same event arrived twice at once")];
  },

  reordered({ variants, hasVersion }) {
    if (!hasVersion) return "The event has no version, so its changes have no order.";
    const arrivals = [arrivalAt(0, variants.nextVersion(), NEWER), arrivalAt(MINUTE_MS, variants.sample, OLDER)];
    return [{ story: "Two changes of one subject arrived, the newer first", arrivals }];
  },

  late(sampled) {
    if (wantsRepeats(sampled)) return REPEATS_WANTED;
    return [sentTwice(sampled, LATE_DAYS * DAY_MS, `The same event arrived again after ${LATE_DAYS} days`)];
  },

  "missing-fields"({ variants }) {
    const scripts = variants.pathsRead.map((path) => ({
      story: `Two different events arrived without ${path}`,
      arrivals: differentEvents(variants, 2).map((one) => ({
        ...one,
        event: changeFields(one.event, [path], () => undefined),
      })),
    }));
    return scripts.length > 0 ? scripts : "The route reads no field of the event.";
  },

  burst({ variants }) {
    // The burst of two comes first, so that the report shows the shorter timeline if two events are enough to do harm.
    return [2, BURST_EVENTS].map((amount) => ({
      story: `${amount} different events arrived at once`,
      arrivals: differentEvents(variants, amount),
    }));
  },

  throttled(sampled) {
    if (isPulled(sampled)) return "A consumer comes at its own pace.";
    const fault = { kind: "refusal", status: 429, forMs: 30_000, retryAfterMs: 10_000 } as const;
    return [sentOnce(sampled, "The target answered 429 for 30 s", fault)];
  },

  outage(sampled) {
    const down = (status: number, forMs = MINUTE_MS) => ({ kind: "refusal", status, forMs }) as const;
    if (isPulled(sampled)) return [sentOnce(sampled, "No consumer came for an hour", down(503, HOUR_MS))];
    const arrivals = differentEvents(sampled.variants, BURST_EVENTS).map((one, nth) => ({ ...one, atMs: nth * 5_000 }));
    return [
      ...withReclassifiedStatuses([503], sampled).map((status) =>
        sentOnce(sampled, `The target answered ${status} for a minute`, down(status)),
      ),
      {
        story: `A gateway answered 502 for 5 minutes, while ${BURST_EVENTS} events arrived`,
        arrivals,
        fault: down(502, GATEWAY_OUTAGE_MS),
      },
    ];
  },

  timeout(sampled) {
    const { timeout, target, lookup } = sampled.route;
    // The work ends just before `maxWorkMs`. If the route's `lookup.after` is shorter, the route believes a lookup that
    // finds nothing yet, and repeats the work.
    const slow = { kind: "slow", lateMs: maxWorkMs(timeout) - WORK_MS } as const;
    const play = (story: string, fault: TargetFault) => sentOnce(sampled, story, fault);
    if (isPulled(sampled)) {
      return [
        play("The consumer did the work after its lock had run out", slow),
        play("The consumer did the work and lost its lock", { kind: "no-success" }),
      ];
    }
    return [
      ...withReclassifiedStatuses(FAILURES_AFTER_WORK, sampled).map((status) => failedAfterWork(sampled, status)),
      ...(lookup ? [play("A gateway answered 502 while the work went on", { ...slow, status: 502 })] : []),
      ...(target.callback ? [play("The work and its callback came after the deadline", slow)] : []),
      play("A call took effect and was never answered", { kind: "no-success" }),
    ];
  },

  crash(sampled) {
    const story = "Onceflow was killed during the work";
    const script = wantsRepeats(sampled)
      ? sentOnce(sampled, story)
      : sentTwice(sampled, MINUTE_MS, `${story}, and the event was sent again`);
    return [{ ...script, fault: { kind: "crash" } }];
  },

  echo({ variants, route, source, surelyLoops }) {
    const writesBack = surelyLoops || (route.target.table !== undefined && route.target.table === source.table);
    if (!writesBack && !route.ignoreActors && !route.loop) return "Nothing says that the target writes to the source.";
    const echo = (nth: number) => (nth <= MAX_ECHOES ? variants.echo(nth, surelyLoops) : undefined);
    return [
      { story: "Each write of the target came back as an event", arrivals: [arrivalAt(0, variants.sample)], echo },
    ];
  },
};

export function sentOnce({ variants }: SampledRoute, story: string, fault?: TargetFault): RouteScript {
  return { story, arrivals: [arrivalAt(0, variants.sample)], fault };
}

/** The same business events, each sent once, in their order and well apart, with no fault. */
export function undisturbed({ arrivals }: RouteScript): RouteScript {
  const meantToRun = arrivals.filter(({ isMeantToBeRejected }) => !isMeantToBeRejected);
  const events = [...new Map(meantToRun.map(({ label, event }) => [label, event]))];
  const inOrder = events.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  return {
    story: "Undisturbed",
    arrivals: inOrder.map(([label, event], nth) => arrivalAt(nth * HOUR_MS, event, label)),
  };
}

function isPulled({ route }: SampledRoute): boolean {
  return route.target.type === "pull";
}

function wantsRepeats({ source, route, hasId }: SampledRoute): boolean {
  return source.repeats && !hasId && !route.key;
}

/**
 * Adds each status that the target's `statuses` setting gives another outcome, although it may leave a call in doubt.
 */
function withReclassifiedStatuses(statuses: number[], { route }: SampledRoute): number[] {
  return [...new Set([...statuses, ...Object.keys(route.target.statuses).map(Number).filter(leavesOutcomeUnknown)])];
}

/** A time by which the first event's call has surely been made and answered. */
function afterFirstCall({ route: { delay = 0, debounce } }: SampledRoute): number {
  return delay + (debounce?.maxWaitMs ?? 0) + 30 * MINUTE_MS;
}

function corrected(sampled: SampledRoute): RouteScript {
  const { variants } = sampled;
  return {
    story: "An event was rejected, corrected and sent again",
    arrivals: [
      { ...arrivalAt(0, variants.sample), isMeantToBeRejected: true },
      arrivalAt(afterFirstCall(sampled), variants.corrected(), "The corrected event"),
    ],
    fault: { kind: "rejection" },
  };
}

/**
 * A script in which the call takes effect, but is answered with `status`. On a route with a key, a second event then
 * asks for the same work. If the route took the status for a sure failure, it has freed the key, and the work is done
 * twice.
 */
function failedAfterWork(sampled: SampledRoute, status: number): RouteScript {
  const needsRunId = classifyCall({ kind: "reply", status }).kind !== "unknown";
  const story = `A call took effect and was answered ${status}${needsRunId ? " with a run id" : ""}`;
  const script = sentOnce(sampled, story, { kind: "no-success", status, ...(needsRunId && { runId: "run-1" }) });
  const again = sampled.route.key ? [arrivalAt(afterFirstCall(sampled), sampled.variants.withNewId())] : [];
  return { ...script, arrivals: [...script.arrivals, ...again] };
}

function sentTwice({ variants: { sample } }: SampledRoute, apartMs: number, story: string): RouteScript {
  return { story, arrivals: [arrivalAt(0, sample), arrivalAt(apartMs, sample)] };
}

function differentEvents(variants: EventVariants, amount: number): EventArrival[] {
  return Array.from({ length: amount }, (_, nth) =>
    arrivalAt(0, nth ? variants.another(nth) : variants.sample, `Event ${nth + 1}`),
  );
}

function arrivalAt(atMs: number, event: IncomingEvent, label = "The event"): EventArrival {
  return { atMs, event, label };
}
