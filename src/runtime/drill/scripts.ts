// What each scenario plays against a route, or why it plays nothing.
import { classifyCall } from "../../core/call-end.ts";
import type { IncomingEvent } from "../../core/event.ts";
import { MINUTE_MS } from "../../core/time-units.ts";
import type { ScenarioName } from "../../flows/drill/result.ts";
import { leavesDoubt, longestWorkMs } from "../review/doubts.ts";
import { changed } from "./places.ts";
import type { Arrival, Script, Stage } from "./play.ts";
import { type Fault, WORK_MS } from "./receiver.ts";
import type { Variants } from "./variants.ts";

export interface Cast extends Stage {
  variants: Variants;
  hasVersion: boolean;
  hasId: boolean;
}

const MOST_ECHOES = 10;
export const [OLDER, NEWER] = ["Change 1", "Change 2"];

/** As long as the most patient of the usual senders keeps trying. */
const LATE_DAYS = 3;
const BURST = 25;
const GATEWAY_OUTAGE_MS = 5 * MINUTE_MS;
/** Each can follow work that was done. A run gives the last one itself. */
const FAILURES_AFTER_WORK = [500, 502, 504, 429];

const REPEATS_WANTED = "The source says that repeats are wanted, and the event has no id and no key.";

export const SCRIPTS: Record<ScenarioName, (cast: Cast) => Script[] | string> = {
  repeated: (cast) =>
    wantsRepeats(cast)
      ? REPEATS_WANTED
      : [corrected(cast), twice(cast, MINUTE_MS, "The same event arrived twice, a minute apart")],

  simultaneous: (cast) =>
    wantsRepeats(cast) ? REPEATS_WANTED : [twice(cast, 0, "The same event arrived twice at once")],

  reordered({ variants, hasVersion }) {
    if (!hasVersion) return "The event has no version, so its changes have no order.";
    const arrivals = [at(0, variants.nextVersion(), NEWER), at(MINUTE_MS, variants.sample, OLDER)];
    return [{ story: "Two changes of one subject arrived, the newer first", arrivals }];
  },

  late: (cast) =>
    wantsRepeats(cast)
      ? REPEATS_WANTED
      : [twice(cast, LATE_DAYS * 1_440 * MINUTE_MS, `The same event arrived again after ${LATE_DAYS} days`)],

  "missing-fields"({ variants }) {
    const scripts = variants.placesRead.map((place) => ({
      story: `Two different events arrived without ${place}`,
      arrivals: several(variants, 2).map((one) => ({ ...one, event: changed(one.event, [place], () => undefined) })),
    }));
    return scripts.length > 0 ? scripts : "The route reads no field of the event.";
  },

  // The pair comes first, so that harm which takes only two events is shown with two.
  burst: ({ variants }) =>
    [2, BURST].map((amount) => ({
      story: `${amount} different events arrived at once`,
      arrivals: several(variants, amount),
    })),

  throttled(cast) {
    if (isPulled(cast)) return "A consumer comes at its own pace.";
    const fault = { kind: "refusal", status: 429, forMs: 30_000, retryAfterMs: 10_000 } as const;
    return [once(cast, "The target answered 429 for 30 s", fault)];
  },

  outage(cast) {
    const down = (status: number, forMs = MINUTE_MS) => ({ kind: "refusal", status, forMs }) as const;
    if (isPulled(cast)) return [once(cast, "No consumer came for an hour", down(503, 60 * MINUTE_MS))];
    const arrivals = several(cast.variants, BURST).map((one, nth) => ({ ...one, atMs: nth * 5_000 }));
    return [
      ...[...new Set([503, ...movedDoubts(cast)])].map((status) =>
        once(cast, `The target answered ${status} for a minute`, down(status)),
      ),
      {
        story: `A gateway answered 502 for 5 minutes, while ${BURST} events arrived`,
        arrivals,
        fault: down(502, GATEWAY_OUTAGE_MS),
      },
    ];
  },

  timeout(cast) {
    const statuses = isPulled(cast) ? [] : [...new Set([...FAILURES_AFTER_WORK, ...movedDoubts(cast)])];
    const story = isPulled(cast)
      ? "The consumer did the work and lost its lock"
      : "A call took effect and was never answered";
    return [
      ...statuses.map((status) => failedAfterWork(cast, status)),
      ...slowWork(cast),
      once(cast, story, { kind: "no-success" }),
    ];
  },

  crash(cast) {
    const story = "Onceflow was killed during the work";
    const script = wantsRepeats(cast)
      ? once(cast, story)
      : twice(cast, MINUTE_MS, `${story}, and the event was sent again`);
    return [{ ...script, fault: { kind: "crash" } }];
  },

  echo({ variants, route, source, surelyLoops }) {
    const writesBack = surelyLoops || (route.target.table !== undefined && route.target.table === source.table);
    if (!writesBack && !route.ignoreActors && !route.loop) return "Nothing says that the target writes to the source.";
    const echo = (nth: number) => (nth <= MOST_ECHOES ? variants.echo(nth, surelyLoops) : undefined);
    return [{ story: "Each write of the target came back as an event", arrivals: [at(0, variants.sample)], echo }];
  },
};

export function once({ variants }: Pick<Cast, "variants">, story: string, fault?: Fault): Script {
  return { story, arrivals: [at(0, variants.sample)], ...(fault && { fault }) };
}

/** The same business events, each sent once, in their order and well apart, with no fault. */
export function undisturbed({ arrivals }: Script): Script {
  const events = [...new Map(arrivals.filter(({ isFlawed }) => !isFlawed).map(({ label, event }) => [label, event]))];
  const inOrder = events.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  return {
    story: "Undisturbed",
    arrivals: inOrder.map(([label, event], nth) => at(nth * 60 * MINUTE_MS, event, label)),
  };
}

function isPulled({ route }: Cast): boolean {
  return route.target.type === "pull";
}

function wantsRepeats({ source, route, hasId }: Cast): boolean {
  return source.repeats && !hasId && !route.key;
}

/** Those that the route has moved to another class, though they leave it open whether the work was done. */
function movedDoubts({ route }: Cast): number[] {
  return Object.keys(route.target.statuses).map(Number).filter(leavesDoubt);
}

/** Long enough for the first event's call to have been made and answered. */
function afterFirstCall({ route: { delay = 0, debounce } }: Cast): number {
  return delay + (debounce?.maxWaitMs ?? 0) + 30 * MINUTE_MS;
}

function corrected(cast: Cast): Script {
  const { variants } = cast;
  return {
    story: "An event was rejected, corrected and sent again",
    arrivals: [
      { ...at(0, variants.sample), isFlawed: true },
      at(afterFirstCall(cast), variants.corrected(), "The corrected event"),
    ],
    fault: { kind: "rejection" },
  };
}

/** With a key, the work is then announced once more: a job that is taken to have had no effect gives its key away. */
function failedAfterWork(cast: Cast, status: number): Script {
  const isFromRun = classifyCall({ kind: "reply", status }).kind !== "unknown";
  const story = `A call took effect and was answered ${status}${isFromRun ? " with a run id" : ""}`;
  const script = once(cast, story, { kind: "no-success", status, ...(isFromRun && { runId: "run-1" }) });
  const again = cast.route.key ? [at(afterFirstCall(cast), cast.variants.announcedAgain())] : [];
  return { ...script, arrivals: [...script.arrivals, ...again] };
}

/** The work ends just within the time that it may take, which is too late for a lookup that is trusted sooner. */
function slowWork(cast: Cast): Script[] {
  const { timeout, target, lookup } = cast.route;
  const fault = { kind: "slow", lateMs: longestWorkMs(timeout) - WORK_MS } as const;
  if (isPulled(cast)) return [once(cast, "The consumer did the work after its lock had run out", fault)];
  return [
    ...(lookup ? [once(cast, "A gateway answered 502 while the work went on", { ...fault, status: 502 })] : []),
    ...(target.callback ? [once(cast, "The work and its callback came after the deadline", fault)] : []),
  ];
}

function twice({ variants: { sample } }: Cast, apartMs: number, story: string): Script {
  return { story, arrivals: [at(0, sample), at(apartMs, sample)] };
}

function several(variants: Variants, amount: number): Arrival[] {
  return Array.from({ length: amount }, (_, nth) =>
    at(0, nth ? variants.another(nth) : variants.sample, `Event ${nth + 1}`),
  );
}

function at(atMs: number, event: IncomingEvent, label = "The event"): Arrival {
  return { atMs, event, label };
}
