// From the plays of a scenario to its verdict.
import { notesOnChildren, notesOnHarm, notesOnSafety, reservationIn, untriedLoopIn } from "./baseline.ts";
import type { Attempt, Exploration } from "./explore.ts";
import { effectCounts, type Finding } from "./judge.ts";
import type { Harm, Outcome, Scenario, ScenarioName } from "./result.ts";
import type { Setting } from "./scenarios/trial.ts";

const MAX_WITNESS_STEPS = 80;

export type Conclusion = Outcome & Pick<Scenario, "summary" | "effects" | "plays" | "notes">;

export function unplayed(verdict: "inconclusive" | "not-applicable", summary: string): Conclusion {
  return { verdict, summary, effects: [], plays: 0, notes: [] };
}

/** `story` says what all the trials did. */
export function conclude(
  name: ScenarioName,
  story: string,
  { attempts, leftOut }: Exploration,
  setting: Setting,
): Conclusion {
  const shortest = (...kinds: Finding["kind"][]) =>
    attempts
      .filter(({ finding }) => finding && kinds.includes(finding.kind))
      .sort((one, other) => one.played.moments.length - other.played.moments.length)[0];
  const told = shortest("looping", "duplicated", "lost") ?? shortest("doubt") ?? shortest("reported") ?? attempts[0];
  if (!told) return unplayed("inconclusive", "Nothing could be played.");
  const { trial, played, undisturbed, finding } = told;
  const facts = { effects: effectCounts(played, undisturbed), plays: attempts.length };
  const caveats = new Set(attempts.flatMap((attempt) => [...attempt.played.caveats]));
  const notes = [...notesOnChildren(setting), ...caveats];
  if (leftOut.plays > 0) notes.push(`To end in time, the drill left out ${leftOut.plays} more plays of "${name}".`);

  const account = finding ? [`${trial.story}, and ${finding.words}.`] : [];
  if (finding?.kind === "doubt") return { verdict: "inconclusive", summary: account.join(" "), ...facts, notes };
  if (finding && finding.kind !== "reported") {
    return { ...unsafe(told, finding.kind, notes), summary: account.join(" "), ...facts };
  }
  const untried = name === "echo" ? untriedLoopIn(setting) : undefined;
  const reservation = leftOut.trials > 0 ? "But not every case was played." : (reservationIn(setting) ?? untried);
  const summary = `${story}, and no effect was duplicated or silently lost.`;
  if (reservation) return { verdict: "inconclusive", summary: `${summary} ${reservation}`, ...facts, notes };
  return {
    verdict: "safe",
    summary: [summary, ...account].join(" "),
    ...facts,
    notes: [...notes, ...notesOnSafety(setting)],
  };
}

function unsafe({ seed, played }: Attempt, harm: Harm, notes: string[]): Outcome & { notes: string[] } {
  const { moments } = played;
  const cut =
    moments.length > MAX_WITNESS_STEPS ? [`Only the first ${MAX_WITNESS_STEPS} steps of a play are given.`] : [];
  const witness = { seed, steps: moments.slice(0, MAX_WITNESS_STEPS) };
  return { verdict: "unsafe", harm, witness, notes: [...notes, ...notesOnHarm(played), ...cut] };
}
