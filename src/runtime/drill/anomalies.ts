// Finds what went wrong in a play of a route, and which setting would fix it. An anomaly's `words` are whole sentences.
import { groupBy } from "../../core/collections.ts";
import { times } from "../../core/text.ts";
import { type Anomaly, compareEffects, gravestOf } from "../../flows/drill/judge.ts";
import type { DeliveryEnd, RoutePlay, RouteScript } from "./play.ts";
import { NEWER, OLDER } from "./scenarios.ts";
import type { DrilledRoute } from "./settings.ts";
import type { TargetFault } from "./stand-ins.ts";

const RETRY_FIX = "Only an idempotent target may be given work again whose outcome is unknown.";
const LOSS_FIXES: Partial<Record<DeliveryEnd["kind"], string>> = {
  "same-id": "Give the source an id that no two events share.",
  "same-key": "Give the route a key that no two business events share.",
  completed: "Let statuses count only a call that took effect as done.",
};
const KNOWN_NOT_TO_HAVE_RUN: DeliveryEnd["kind"][] = ["held", "reported", "waiting"];

export function routeAnomaly(script: RouteScript, played: RoutePlay, route: DrilledRoute): Anomaly | undefined {
  if (script.echo && played.effects.length > 1) return looping(played);
  const anomalies = [
    ...compareWithOnceEach(played).surpluses.map(({ event }) => duplicated(event, script, played, route)),
    ...lostIn(played).map(lost),
  ];
  if (isOlderLast(played, route) && replacesRecord(route)) {
    anomalies.push({ kind: "lost", words: "The older change overwrote the newer. Set dropStale on the route." });
  }
  // The effects of a job that has not ended cannot be counted.
  if (played.deliveries.some(({ kind }) => kind === "waiting")) {
    anomalies.push({ kind: "inconclusive", words: describeHarmless(played, route) });
  }
  return gravestOf(anomalies);
}

/**
 * How many effects the events should have: those of the undisturbed play, plus one for each event that the route loses
 * even then.
 */
export function expectedCount(undisturbed: RoutePlay): number {
  return undisturbed.effects.length + lostIn(undisturbed).length;
}

/** Describes a play that did no harm: how often the target did the work, and how each uncompleted delivery ended. */
export function describeHarmless(played: RoutePlay, route: DrilledRoute): string {
  if (isOlderLast(played, route)) {
    return "Each took effect once, the older last. If the target keeps the latest state, set dropStale.";
  }
  const uncompleted = played.deliveries.filter(({ kind }) => kind !== "completed");
  const sentences = Array.from(
    groupBy(uncompleted, ({ words }) => words),
    ([words, { length }]) => ` ${length === 1 ? "One delivery" : `Each of ${length} deliveries`} ${words}.`,
  );
  const work = played.effects.length === 0 ? "no work" : `the work ${times(played.effects.length)}`;
  return `The target did ${work}.${sentences.join("")}`;
}

/** Compares the play's effects with what is expected of a route: exactly one effect for each business event. */
function compareWithOnceEach({ effects, deliveries }: RoutePlay) {
  const effectFor = (label: string) => ({ action: "target", event: label });
  const events = [...new Set(deliveries.map(({ label }) => label))];
  return compareEffects(effects.map(effectFor), { events, effects: events.map(effectFor) });
}

/** The deliveries of the events that had no effect, unless that was intended or somebody knows of it. */
function lostIn(played: RoutePlay): RoutePlay["deliveries"] {
  return compareWithOnceEach(played).shortfalls.flatMap(({ event }) => {
    const deliveries = played.deliveries.filter(({ label }) => label === event);
    return deliveries.some(isAccountedFor) ? [] : deliveries;
  });
}

function isAccountedFor({ label, kind }: RoutePlay["deliveries"][number]): boolean {
  // A route key may be meant to let only the first change of a subject through, so the other change is not a loss.
  const isAnotherVersion = kind === "same-key" && (label === OLDER || label === NEWER);
  return KNOWN_NOT_TO_HAVE_RUN.includes(kind) || isAnotherVersion || label.startsWith("Echo");
}

function lost({ label, kind, words }: RoutePlay["deliveries"][number]): Anomaly {
  return { kind: "lost", words: `${label} never reaches the target: it ${words}. ${LOSS_FIXES[kind]}` };
}

function looping({ effects, deliveries }: RoutePlay): Anomaly {
  const end = deliveries.at(-1)?.kind === "completed" ? "until the drill stopped it" : "before the route stopped it";
  const fix = "Name the columns that matter in changed, or give the source an actor and the route ignoreActors.";
  return { kind: "looping", words: `It did the work ${times(effects.length)} ${end}. ${fix}` };
}

function duplicated(label: unknown, { fault }: RouteScript, played: RoutePlay, route: DrilledRoute): Anomaly {
  const jobs = played.deliveries.filter((one) => one.label === label && !one.kind.startsWith("same")).length;
  const fix = fixForFault(fault, route) ?? (jobs === 1 ? RETRY_FIX : fixForRepeats(route));
  const amount = times(played.effects.filter((one) => one === label).length);
  return { kind: "duplicated", words: `The target did the work ${amount}. ${fix}` };
}

/**
 * The fix, if one of the route's settings made Onceflow take the injected fault for proof that the work was not done.
 */
function fixForFault(fault: TargetFault | undefined, { target, lookup }: DrilledRoute): string | undefined {
  const status = fault && "status" in fault ? fault.status : undefined;
  if (status !== undefined && status in target.statuses) return `Take ${status} out of statuses.`;
  if (fault?.kind !== "slow" || lookup?.after === undefined) return undefined;
  return "Remove the lookup's after, or make it longer than the work can ever take.";
}

function fixForRepeats({ key }: DrilledRoute): string {
  return key
    ? "Make the key the same for each repeat, and remove keepKeys."
    : "Give the route a key, or the source an id. If it has one, remove dedupe.";
}

/**
 * Whether the target got an older state after the newer. Never so on a route with `fetch`, which reads the current
 * state for each job.
 */
function isOlderLast({ effects }: RoutePlay, { fetch }: DrilledRoute): boolean {
  return effects.join() === [NEWER, OLDER].join() && !fetch;
}

function replacesRecord({ target }: DrilledRoute): boolean {
  return target.type === "dataverse" ? target.mode !== "create" && !target.version : target.method === "PUT";
}
