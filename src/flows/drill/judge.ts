// Compares the effects of a play with those of an undisturbed play, for flows and routes alike. flow/anomalies.ts and
// runtime/drill/anomalies.ts then judge whether a surplus or a shortfall of effects does harm.
import type { Harm } from "./result.ts";

/** Something that went wrong in a play. */
export interface Anomaly {
  /**
   * - `inconclusive`: the play proves neither harm nor safety.
   * - `visible`: an effect is missing, but a person can see that, as from a failed run. That counts as safe.
   */
  kind: Harm | "inconclusive" | "visible";
  /** What happened, for the scenario's summary. */
  words: string;
}

/** Identifies a business event, which is the real-world change. Its repeats and other versions have the same value. */
type EventKey = number | string;

/** One time that an action of a flow, or the target of a route, took effect. */
export interface CountedEffect {
  /** Any value that stands for the action. It is only compared with `===`. */
  action: unknown;
  event: EventKey;
  /** Effects of one action that share this, such as calls with one idempotency key, count as one. */
  identity?: string | undefined;
}

/** The business events of an undisturbed play, and their effects. */
export interface ExpectedEffects<Counted extends CountedEffect> {
  events: EventKey[];
  effects: Counted[];
}

interface Mismatch<Counted> {
  /** One of the expected effects of the action whose count is wrong. */
  effect: Counted;
  /**
   * The business event for which the count is wrong. Undefined if the count is over all events: see `eventsToCount`.
   */
  event: EventKey | undefined;
}

const GRAVEST_FIRST: Anomaly["kind"][] = ["looping", "duplicated", "lost", "inconclusive", "visible"];

/** Each action and business event for which the action took effect more often, or less often, than expected. */
export function compareEffects<Counted extends CountedEffect>(
  actual: CountedEffect[],
  expected: ExpectedEffects<Counted>,
): Record<"surpluses" | "shortfalls", Mismatch<Counted>[]> {
  const counts = onePerAction(expected.effects).flatMap((effect) =>
    eventsToCount(effect.action, expected).map((event) => ({
      effect,
      event,
      excess: countEffects(actual, effect.action, event) - countEffects(expected.effects, effect.action, event),
    })),
  );
  return {
    surpluses: counts.filter(({ excess }) => excess > 0),
    shortfalls: counts.filter(({ excess }) => excess < 0),
  };
}

/** How often an action took effect: for one business event, or else for all. */
export function countEffects(effects: CountedEffect[], action: unknown, event?: EventKey): number {
  const own = effects.filter((effect) => effect.action === action && (event === undefined || effect.event === event));
  return new Set(own.map((effect) => effect.identity ?? effect)).size;
}

export function onePerAction<Counted extends CountedEffect>(effects: Counted[]): Counted[] {
  return [...new Map(effects.map((effect) => [effect.action, effect])).values()];
}

/** The worst anomaly. Of several of the same kind, the first. */
export function gravestOf(anomalies: Anomaly[]): Anomaly | undefined {
  return GRAVEST_FIRST.flatMap((kind) => anomalies.filter((anomaly) => anomaly.kind === kind))[0];
}

export function isHarm(kind: Anomaly["kind"]): kind is Harm {
  return kind !== "inconclusive" && kind !== "visible";
}

/**
 * The events for which to count the action's effects separately. That works only if each event has effects of its own.
 * Otherwise, as when the first event to arrive adds a row that all share, gives `[undefined]`: one count for all.
 */
function eventsToCount(action: unknown, { events, effects }: ExpectedEffects<CountedEffect>): (EventKey | undefined)[] {
  const own = events.map((event) => countEffects(effects, action, event));
  const eachHasOwnEffects =
    !own.includes(0) && own.reduce((sum, count) => sum + count, 0) === countEffects(effects, action);
  return eachHasOwnEffects ? events : [undefined];
}
