// Plays a scenario's trials in their interleavings, as far as its allowance of steps goes.
import { remembered } from "../../core/remembered.ts";
import { type Finding, judge } from "./judge.ts";
import { play } from "./play/play.ts";
import type { Played, Script } from "./play/script.ts";
import type { Setting, Trial } from "./scenarios/trial.ts";

/** Work is bounded by steps, not by the clock, so that a seed gives the same result on any machine. */
const MAX_SCENARIO_STEPS = 6_000;
/** What it costs to set up a play. */
const STEPS_PER_PLAY = 50;
const INTERLEAVING = /:(\d+)$/;

export interface Attempt {
  trial: Trial;
  seed: string;
  played: Played;
  undisturbed: Played;
  finding: Finding | undefined;
}

export interface Exploration {
  attempts: Attempt[];
  /** The trials that were not played at all, and the plays of any trial that were not. */
  leftOut: { trials: number; plays: number };
}

/** The seed `7:3` stands for the third interleaving of the seed `7`, and no other. */
export function readSeed(seed: string): { root: string; interleaving: number | undefined } {
  const number = INTERLEAVING.exec(seed)?.[1];
  return { root: seed.replace(INTERLEAVING, ""), interleaving: number === undefined ? undefined : Number(number) };
}

export async function explore(trials: Trial[], setting: Setting, onlyInterleaving?: number): Promise<Exploration> {
  const { stage, solo, baseline } = setting;
  let steps = 0;
  const counted = async (script: Script, interleaving?: string) => {
    const played = await play(stage, script, interleaving);
    steps += played.steps + STEPS_PER_PLAY;
    return played;
  };
  const steadily = remembered((script: Script) => (script === solo ? baseline : counted(script)));
  const planned = trials.flatMap((trial) =>
    seedsOf(trial, stage.seed, onlyInterleaving).map((seed) => ({ trial, seed })),
  );
  const attempts: Attempt[] = [];
  for (const { trial, seed } of planned) {
    if (steps > MAX_SCENARIO_STEPS) break;
    const played = await counted(trial.script, trial.interleavings ? seed : undefined);
    const undisturbed = await steadily(trial.undisturbed);
    const owed = trial.owed ? await steadily(trial.owed) : undisturbed;
    const twin = trial.twin && (await steadily(trial.twin));
    const finding = judge({ played, undisturbed, owed, twin, mayDecline: trial.mayDecline ?? false });
    attempts.push({ trial, seed, played, undisturbed, finding });
  }
  const tried = new Set(attempts.map(({ trial }) => trial));
  return { attempts, leftOut: { trials: trials.length - tried.size, plays: planned.length - attempts.length } };
}

function seedsOf({ interleavings }: Trial, root: string, only: number | undefined): string[] {
  if (!interleavings) return [root];
  const numbers = only === undefined ? Array.from({ length: interleavings }, (_, index) => index + 1) : [only];
  return numbers.map((number) => `${root}:${number}`);
}
