import { interruption } from "../waiting.mjs";

/**
 * Runs every contender once in each round, and gives the list of each one's results. A machine's speed drifts, so
 * only runs made close together can be compared, and the contenders take turns at going first.
 */
export async function interleave({ label, rounds, contenders, run }) {
  const results = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < contenders.length; turn++) {
      const index = (round + turn) % contenders.length;
      console.error(`${label}, round ${round + 1} of ${rounds}: ${contenders[index].name}`);
      results[index].push(await run(contenders[index]));
    }
  }
  return results;
}

/**
 * Interleaves a table of cases, and gives each with its `runs`. A case that is `skipped` is not run. One that breaks is
 * run no more, and has the cause as `failed`, so that the others are still reported.
 */
export async function interleaveCases({ label, rounds, cases, run }) {
  const outcomes = cases.map((each) => ({ ...each, runs: [] }));
  async function runUnlessFailed(outcome) {
    try {
      if (!outcome.failed) outcome.runs.push(await run(outcome));
    } catch (error) {
      interruption.throwIfAborted();
      outcome.failed = error.message;
    }
  }
  await interleave({ label, rounds, contenders: outcomes.filter(({ skipped }) => !skipped), run: runUnlessFailed });
  return outcomes;
}
