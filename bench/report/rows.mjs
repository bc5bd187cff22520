import { median } from "./statistics.mjs";

export const atLeast = (bound) => ({ relation: "≥", bound, holds: (value) => value >= bound });
export const atMost = (bound) => ({ relation: "≤", bound, holds: (value) => value <= bound });
export const under = (bound) => ({ relation: "<", bound, holds: (value) => value < bound });

/**
 * A report row with the median of one field over the runs. `must` is the required value, and `aim` the hoped-for value.
 */
export function figure({ name, unit, runs, field, ...targets }) {
  const rounds = runs.map((run) => run[field]);
  return row({ name, unit, value: median(rounds), rounds }, targets);
}

/** The ratio of two medians. Its range is that of the ratios within each round. */
export function ratio({ name, runs, against, field, ...targets }) {
  const [ours, theirs] = [runs, against].map((side) => side.map((run) => run[field]));
  const rounds = ours.map((value, round) => value / theirs[round]);
  return row({ name, unit: "×", value: median(ours) / median(theirs), rounds }, targets);
}

function row(measured, { must, aim }) {
  const judge = (target) =>
    target && { relation: target.relation, bound: target.bound, met: target.holds(measured.value) };
  return { ...measured, must: judge(must), aim: judge(aim) };
}

/** The rows that `rowsOf` makes of each case, or the one row that says why the case has none. */
export function rowsOfCases(outcomes, rowsOf) {
  return outcomes.flatMap((outcome) => {
    const { name, skipped, failed } = outcome;
    return skipped || failed ? [{ name, skipped, failed }] : rowsOf(outcome);
  });
}
