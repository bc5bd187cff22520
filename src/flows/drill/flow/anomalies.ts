// Finds what went wrong in a play of a flow. An anomaly's `words` are a clause, which the summary appends to the
// trial's `story`: "The same event arrived twice, and <words>."
import { formatNumber, times } from "../../../core/text.ts";
import { accessOf, isSameTable } from "../../../wdl/connectors/tables.ts";
import { anyReached } from "../../../wdl/definitions/graph.ts";
import type { Step } from "../../../wdl/definitions/model.ts";
import { containersOf, directlyBefore } from "../../../wdl/definitions/order.ts";
import type { ActionStatus, RunResult } from "../../../wdl/interpreter/index.ts";
import { type Anomaly, compareEffects, countEffects, type ExpectedEffects, gravestOf, onePerAction } from "../judge.ts";
import type { EffectCount } from "../result.ts";
import { MAX_PLAY_STEPS } from "./play.ts";
import type { FlowEffect, FlowPlay } from "./script.ts";

/** A play, and the plays that it is compared with. `ScenarioTrial` explains the fields of the same names. */
interface Evidence {
  played: FlowPlay;
  undisturbed: FlowPlay;
  required: FlowPlay;
  withNewestDetails: FlowPlay | undefined;
  mayDecline: boolean | undefined;
}

const followsFailure = anyReached(directlyBefore, ({ runAfter }) =>
  runAfter.some(({ statuses }) => !statuses.includes("Succeeded")),
);

export function flowAnomaly(evidence: Evidence): Anomaly | undefined {
  const { played, undisturbed, required } = evidence;
  if (played.loop) {
    const [first, ...rest] = played.loop.map(({ name }) => `"${name}"`);
    const through = rest.length > 0 ? ` through ${rest.join(" and ")}` : "";
    return { kind: "looping", words: `${first} kept starting itself${through} until the drill stopped it` };
  }
  if (played.isCutShort || undisturbed.isCutShort) {
    return inconclusive(`the play was stopped after ${formatNumber(MAX_PLAY_STEPS)} steps`);
  }
  const { surpluses } = compareEffects(played.effects, expectedFrom(undisturbed));
  const { shortfalls } = compareEffects(played.effects, expectedFrom(required));
  return gravestOf([
    ...surpluses.flatMap(({ effect }) => explainSurplus(effect, evidence) ?? []),
    ...shortfalls.flatMap(({ effect, event }) => explainShortfall(effect, event, evidence) ?? []),
    ...overwritesIn(evidence),
    ...failedEchoesIn(played),
  ]);
}

export function effectCounts(played: FlowPlay, undisturbed: FlowPlay): EffectCount[] {
  return visibleFirst(onePerAction([...undisturbed.effects, ...played.effects])).map(({ flow, action, type }) => ({
    owner: flow.name,
    action: action.name,
    words: type.words,
    expected: countEffects(undisturbed.effects, action),
    actual: countEffects(played.effects, action),
  }));
}

/** Whether the action, or a container around it, runs only after a failure. */
export function handlesFailure(action: Step): boolean {
  return [action, ...containersOf(action)].some((step) => followsFailure(step));
}

function expectedFrom({ runs, effects }: FlowPlay): ExpectedEffects<FlowEffect> {
  return { events: [...new Set(runs.map(({ delivery }) => delivery.event))], effects: visibleFirst(effects) };
}

/** A report names an effect that people see, such as an e-mail, before any other. */
function visibleFirst(effects: FlowEffect[]): FlowEffect[] {
  return effects.toSorted((one, other) => Number(other.type.kind === "visible") - Number(one.type.kind === "visible"));
}

/**
 * Judges an action that took effect more often than expected. That does harm only if the action made something new
 * twice: a repeated update does none.
 */
function explainSurplus(effect: FlowEffect, { played, undisturbed }: Evidence): Anomaly | undefined {
  const { action, type } = effect;
  const additions = played.effects.filter(({ isAddition }) => isAddition);
  if (countEffects(additions, action) < 2) return undefined;
  const [actual, expected] = [countEffects(played.effects, action), countEffects(undisturbed.effects, action)];
  const words = `${describeAction(effect)} took effect ${times(actual)} instead of ${times(expected)}`;
  if (type.kind !== "unknown") return { kind: "duplicated", words };
  return inconclusive(`${words}. The definition does not tell whether that does harm`);
}

/** Judges an action that took effect less often than expected. That is a loss only if nobody can see that it did. */
function explainShortfall(
  effect: FlowEffect,
  event: FlowEffect["event"] | undefined,
  { played, required, mayDecline }: Evidence,
): Anomaly | undefined {
  const [actual, expected] = [
    countEffects(played.effects, effect.action),
    countEffects(required.effects, effect.action),
  ];
  const count = actual === 0 ? "never took effect" : `took effect ${times(actual)} instead of ${times(expected)}`;
  const words = `${describeAction(effect)} ${count}`;
  const runs = played.runs.flatMap(({ delivery, result }) =>
    (event ?? delivery.event) === delivery.event ? [result] : [],
  );
  const sign = signOfFailure(runs, played);
  if (sign) return { kind: "visible", words: `${words}. That is not a silent loss: ${sign}` };
  if (mayDecline && actual === 0 && !hasAction(runs, "Failed")) return undefined;
  if (hasAction(runs, "Cancelled")) return inconclusive(`${words}. Another branch ended the run first`);
  const otherEffect = played.effects.find(
    (other) => mayNotify(other) && countEffects(required.effects, other.action) === 0,
  );
  if (otherEffect) return inconclusive(`${words}. "${otherEffect.action.name}" did, which may tell someone`);
  if (effect.type.kind === "unknown") return inconclusive(`${words}. It may only be a question`);
  return { kind: "lost", words: `${words}, with no failed run to show for it` };
}

/** Finds the writes that put an older version's details over what the newer version had written. */
function overwritesIn({ played, withNewestDetails }: Evidence): Anomaly[] {
  const carriesOlderDetails = ({ key, target, content }: FlowEffect) =>
    withNewestDetails?.effects.some(
      (other) => other.isStale && other.key === key && other.target === target && other.content !== content,
    );
  const newer = played.effects.filter(({ isStale }) => !isStale);
  return played.effects
    .filter((effect) => effect.isStale && !effect.isAddition && carriesOlderDetails(effect))
    .filter((effect) => newer.some((other) => writeToSameTarget(effect, other)))
    .map((effect) => ({ kind: "lost", words: `${describeAction(effect)} wrote its details over those of the newer` }));
}

/**
 * If a run that an echo started fails, perhaps for want of real data, its later writes are never made. They might have
 * started the flow again, so the play is inconclusive.
 */
function failedEchoesIn({ runs }: FlowPlay): Anomaly[] {
  return runs
    .filter(({ isEcho, result }) => isEcho && result.status === "Failed")
    .map(({ result }) => inconclusive(`"${result.flow.name}" failed, which may hide a loop`));
}

function writeToSameTarget(one: FlowEffect, other: FlowEffect): boolean {
  if (one.action === other.action) return one.target === other.target;
  const [table, otherTable] = [one, other].map(({ action, flow }) => accessOf(action, flow)?.table);
  return table !== undefined && otherTable !== undefined && isSameTable(table, otherTable);
}

/** How a person would learn that these runs went wrong. A run that ends itself as cancelled alerts nobody. */
function signOfFailure(runs: RunResult[], { hasOpenClaims }: FlowPlay): string | undefined {
  if (hasOpenClaims) return "the ledger shows it in doubt";
  if (runs.some(({ status }) => status === "Failed" || status === "TimedOut")) return "the run ended as failed";
  return runs.some(({ response }) => (response?.statusCode ?? 0) >= 400) ? "the caller was given an error" : undefined;
}

function mayNotify({ type, action }: FlowEffect): boolean {
  return type.kind !== "repeatable" || handlesFailure(action);
}

function hasAction(runs: RunResult[], wanted: ActionStatus): boolean {
  return runs.some(({ actions }) => actions.some(({ status }) => status === wanted));
}

function inconclusive(words: string): Anomaly {
  return { kind: "inconclusive", words };
}

function describeAction({ action, type }: FlowEffect): string {
  return `"${action.name}", which ${type.words},`;
}
