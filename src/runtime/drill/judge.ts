// Compares a play with the undisturbed one. An event that has not run is lost only if nobody knows that it has not.

import { times } from "../../core/words.ts";
import type { Harm } from "../../flows/drill/result.ts";
import type { Fate } from "./fate.ts";
import type { Played, Script } from "./play.ts";
import { NEWER, OLDER } from "./scripts.ts";
import type { Route } from "./settings.ts";

export interface Judgement {
  harm: Harm | undefined;
  /** Whether a job had not ended, so that its effects cannot be counted. */
  isOpen: boolean;
  /** Whole sentences. */
  summary: string;
  expected: number;
  actual: number;
}

interface Found {
  harm?: Harm;
  words: string;
}

const FIX_OF_RETRIES = "Only an idempotent target may be given work again whose outcome is unknown.";
const KNOWN_NOT_TO_HAVE_RUN: Fate["kind"][] = ["held", "kept", "waiting"];

export function judge(script: Script, played: Played, calm: Played, route: Route): Judgement {
  const { harm, words }: Found =
    looping(script, played) ??
    duplicated(script, played, route) ??
    lost(played) ??
    overwritten(played, route) ??
    unharmed(played);
  return {
    harm,
    isOpen: played.fates.some(({ kind }) => kind === "waiting"),
    summary: `${script.story}. ${words}`,
    // What the configuration loses even when undisturbed was still meant to run.
    expected: calm.effects.length + lostIn(calm).length,
    actual: played.effects.length,
  };
}

function looping({ echo }: Script, { effects, fates }: Played): Found | undefined {
  if (!echo || effects.length < 2) return undefined;
  const end = fates.at(-1)?.kind === "completed" ? "until the drill stopped it" : "before the route stopped it";
  const mend = "Name the columns that matter in changed, or give the source an actor and the route ignoreActors.";
  return { harm: "looping", words: `It did the work ${times(effects.length)} ${end}. ${mend}` };
}

function duplicated({ fault }: Script, { effects, fates }: Played, route: Route): Found | undefined {
  const label = effects.find((one, index) => effects.indexOf(one) < index);
  if (label === undefined) return undefined;
  const jobs = fates.filter((fate) => fate.label === label && !fate.kind.startsWith("same")).length;
  const mend = fixOfDoubt(fault, route) ?? (jobs === 1 ? FIX_OF_RETRIES : fixOfRepeats(route));
  const amount = times(effects.filter((one) => one === label).length);
  return { harm: "duplicated", words: `The target did the work ${amount}. ${mend}` };
}

function fixOfDoubt(fault: Script["fault"], { target, lookup }: Route): string | undefined {
  const status = fault && "status" in fault ? fault.status : undefined;
  if (status !== undefined && status in target.statuses) return `Take ${status} out of statuses.`;
  if (fault?.kind !== "slow" || lookup?.after === undefined) return undefined;
  return "Remove the lookup's after, or make it longer than the work can ever take.";
}

function fixOfRepeats({ key }: Route): string {
  return key
    ? "Make the key the same for each repeat, and remove keepKeys."
    : "Give the route a key, or the source an id. If it has one, remove dedupe.";
}

function lost(played: Played): Found | undefined {
  const [first] = lostIn(played);
  if (!first) return undefined;
  const fixes: Partial<Record<Fate["kind"], string>> = {
    "same-id": "Give the source an id that no two events share.",
    "same-key": "Give the route a key that no two business events share.",
    completed: "Let statuses count only a call that took effect as done.",
  };
  return { harm: "lost", words: `${first.label} never reaches the target: it ${first.words}. ${fixes[first.kind]}` };
}

function lostIn({ effects, fates }: Played): Played["fates"] {
  // A key may well say that a subject's work is done once, whichever of its changes comes first.
  const isMeant = ({ label, kind }: Played["fates"][number]) =>
    KNOWN_NOT_TO_HAVE_RUN.includes(kind) || (kind === "same-key" && (label === OLDER || label === NEWER));
  const accounted = new Set([...effects, ...fates.filter(isMeant).map(({ label }) => label)]);
  return fates.filter(({ label }) => !accounted.has(label) && !label.startsWith("Echo"));
}

function overwritten({ effects }: Played, { target, fetch }: Route): Found | undefined {
  if (effects.join() !== [NEWER, OLDER].join() || fetch) return undefined;
  const replaces = target.type === "dataverse" ? target.mode !== "create" && !target.version : target.method === "PUT";
  return replaces
    ? { harm: "lost", words: "The older change overwrote the newer. Set dropStale on the route." }
    : { words: "Each took effect once, the older last. If the target keeps the latest state, set dropStale." };
}

function unharmed({ effects, fates }: Played): Found {
  const others = fates.filter(({ kind }) => kind !== "completed");
  const ends = [...new Set(others.map(({ words }) => words))].map((words) => {
    const amount = others.filter((fate) => fate.words === words).length;
    return ` ${amount === 1 ? "One delivery" : `Each of ${amount} deliveries`} ${words}.`;
  });
  const work = effects.length === 0 ? "no work" : `the work ${times(effects.length)}`;
  return { words: `The target did ${work}.${ends.join("")}` };
}
