// Holds a play against the undisturbed one, and says what came of it.

import { times } from "../../core/words.ts";
import { accessOf, isSameTable } from "../../wdl/connectors/tables.ts";
import type { Step } from "../../wdl/definitions/model.ts";
import { containersOf, directlyBefore } from "../../wdl/definitions/order.ts";
import { anyReached } from "../../wdl/definitions/reach.ts";
import type { ActionStatus, RunResult } from "../../wdl/interpreter/index.ts";
import { countOf } from "./play/deeds.ts";
import { MAX_PLAY_STEPS } from "./play/play.ts";
import type { Deed, Played } from "./play/script.ts";
import type { EffectCount, Harm } from "./result.ts";

export interface Evidence {
  played: Played;
  undisturbed: Played;
  owed: Played;
  twin: Played | undefined;
  mayDecline: boolean;
}

export interface Finding {
  /** `reported`: an effect is missing, and a person can see that it is. `doubt`: the play proves nothing. */
  kind: Harm | "doubt" | "reported";
  /** Ends the sentence that a trial's story begins. */
  words: string;
}

const GRAVEST_FIRST: Finding["kind"][] = ["looping", "duplicated", "lost", "doubt", "reported"];

/** The gravest finding, if there is any. */
export function judge(evidence: Evidence): Finding | undefined {
  const { played, undisturbed } = evidence;
  if (played.circle) {
    const [first, ...rest] = played.circle.map(({ name }) => `"${name}"`);
    const through = rest.length > 0 ? ` through ${rest.join(" and ")}` : "";
    return { kind: "looping", words: `${first} kept starting itself${through} until the drill stopped it` };
  }
  if (played.isCutShort || undisturbed.isCutShort) {
    return { kind: "doubt", words: `the play was stopped after ${MAX_PLAY_STEPS.toLocaleString("en-US")} steps` };
  }
  const findings = [
    ...oneOfEachAction(undisturbed.deeds).flatMap((deed) => surplusOf(deed, evidence)),
    ...oneOfEachAction(evidence.owed.deeds).flatMap((deed) => shortfallOf(deed, evidence)),
    ...overwritesIn(evidence),
    ...brokenEchoesIn(played),
  ];
  return GRAVEST_FIRST.flatMap((kind) => findings.filter((finding) => finding.kind === kind))[0];
}

export function effectCounts(played: Played, undisturbed: Played): EffectCount[] {
  return oneOfEachAction([...undisturbed.deeds, ...played.deeds]).map(({ flow, step, effect }) => ({
    owner: flow.name,
    action: step.name,
    words: effect.words,
    expected: tally(undisturbed, step),
    actual: tally(played, step),
  }));
}

/** Whether it, or a container of it, lies on a path that only a failure leads to. */
export function handlesFailure(step: Step): boolean {
  return [step, ...containersOf(step)].some((one) => followsFailure(one));
}

const followsFailure = anyReached(directlyBefore, ({ runAfter }) =>
  runAfter.some(({ statuses }) => !statuses.includes("Succeeded")),
);

function surplusOf(deed: Deed, { played, undisturbed }: Evidence): Finding[] {
  const { step, effect } = deed;
  const isOver = (event: number | undefined) => tally(played, step, event) > tally(undisturbed, step, event);
  const additions = played.deeds.filter((one) => one.step === step && one.isAddition);
  if (countOf(additions) < 2 || !eventsOf(step, undisturbed).some(isOver)) return [];
  const words = `${named(deed)} took effect ${times(tally(played, step))} instead of ${times(tally(undisturbed, step))}`;
  if (effect.kind !== "unknown") return [{ kind: "duplicated", words }];
  return [{ kind: "doubt", words: `${words}. The definition does not tell whether that does harm` }];
}

function shortfallOf(deed: Deed, { played, owed, mayDecline }: Evidence): Finding[] {
  const { step, effect } = deed;
  const [actual, expected] = [tally(played, step), tally(owed, step)];
  const count = actual === 0 ? "never took effect" : `took effect ${times(actual)} instead of ${times(expected)}`;
  const words = `${named(deed)} ${count}`;
  const short = eventsOf(step, owed).filter((event) => tally(played, step, event) < tally(owed, step, event));
  return short.flatMap((event): Finding[] => {
    const runs = played.runs.flatMap(({ delivery, result }) =>
      (event ?? delivery.event) === delivery.event ? [result] : [],
    );
    const alarm = alarmIn(runs, played);
    if (alarm) return [{ kind: "reported", words: `${words}. That is not a silent loss: ${alarm}` }];
    if (mayDecline && actual === 0 && !hasAction(runs, "Failed")) return [];
    if (hasAction(runs, "Cancelled")) return [{ kind: "doubt", words: `${words}. Another branch ended the run first` }];
    const instead = played.deeds.find((one) => mayTell(one) && tally(owed, one.step) === 0);
    if (instead) return [{ kind: "doubt", words: `${words}. "${instead.step.name}" did, which may tell someone` }];
    if (effect.kind === "unknown") return [{ kind: "doubt", words: `${words}. It may only be a question` }];
    return [{ kind: "lost", words: `${words}, with no failed run to show for it` }];
  });
}

/** An older version's details, written over what the newer had written. */
function overwritesIn({ played, twin }: Evidence): Finding[] {
  const carriesOlderDetails = ({ key, target, content }: Deed) =>
    twin?.deeds.some(
      (one) => one.delivery.isStale && one.key === key && one.target === target && one.content !== content,
    );
  const newer = played.deeds.filter(({ delivery }) => !delivery.isStale);
  return played.deeds
    .filter((deed) => deed.delivery.isStale && !deed.isAddition && carriesOlderDetails(deed))
    .filter((deed) => newer.some((other) => isSamePlace(deed, other)))
    .map((deed) => ({ kind: "lost", words: `${named(deed)} wrote its details over those of the newer` }));
}

/** A run that fails, perhaps for want of real data, does not show where its writes would have led. */
function brokenEchoesIn({ runs }: Played): Finding[] {
  return runs
    .filter(({ isEcho, result }) => isEcho && result.status === "Failed")
    .map(({ result }) => ({ kind: "doubt", words: `"${result.flow.name}" failed, which may hide a loop` }));
}

function isSamePlace(one: Deed, other: Deed): boolean {
  if (one.step === other.step) return one.target === other.target;
  const [table, otherTable] = [one, other].map(({ step, flow }) => accessOf(step, flow)?.table);
  return table !== undefined && otherTable !== undefined && isSameTable(table, otherTable);
}

/** A run that a flow cancels by itself alarms nobody. */
function alarmIn(runs: RunResult[], { hasOpenClaims }: Played): string | undefined {
  if (hasOpenClaims) return "the ledger shows it in doubt";
  if (runs.some(({ status }) => status === "Failed" || status === "TimedOut")) return "the run ended as failed";
  return runs.some(({ response }) => (response?.statusCode ?? 0) >= 400) ? "the caller was given an error" : undefined;
}

function mayTell({ effect, step }: Deed): boolean {
  return effect.kind !== "repeatable" || handlesFailure(step);
}

function hasAction(runs: RunResult[], wanted: ActionStatus): boolean {
  return runs.some(({ actions }) => actions.some(({ status }) => status === wanted));
}

/**
 * The business events to count one by one. If only some have the effect, as when the first adds a row that all share,
 * any of them may be the one, and `undefined` stands for all together.
 */
function eventsOf(step: Step, undisturbed: Played): (number | undefined)[] {
  const events = [...new Set(undisturbed.runs.map(({ delivery }) => delivery.event))];
  const own = events.map((event) => tally(undisturbed, step, event));
  const areApart = !own.includes(0) && own.reduce((sum, count) => sum + count, 0) === tally(undisturbed, step);
  return areApart ? events : [undefined];
}

function tally({ deeds }: Played, step: Step, event?: number): number {
  return countOf(deeds.filter((deed) => deed.step === step && (event === undefined || deed.delivery.event === event)));
}

/** Those that people see come first. */
function oneOfEachAction(deeds: Deed[]): Deed[] {
  const each = [...new Map(deeds.map((deed) => [deed.step, deed])).values()];
  return each.sort((one, other) => Number(other.effect.kind === "visible") - Number(one.effect.kind === "visible"));
}

function named({ step, effect }: Deed): string {
  return `"${step.name}", which ${effect.words},`;
}
