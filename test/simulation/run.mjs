import { parseArgs } from "node:util";
import { PLANTED_BUGS } from "./planted-bugs.mjs";
import { describeFailure, describeRun, describeTally } from "./report.mjs";
import { simulate } from "./simulate.mjs";

const USAGE = `Usage: node test/simulation/run.mjs [--runs N] [--from SEED] [--seed SEED] [--bug NAME]

  --runs N     how many schedules to play (100000)
  --from SEED  the seed of the first; the others count up from it (1)
  --seed SEED  play this one alone, and print its trace
  --bug NAME   plant a bug: ${Object.keys(PLANTED_BUGS).join(", ")}`;

const PROGRESS_EVERY = 1_000;

function readOptions() {
  const text = { type: "string" };
  try {
    const { values } = parseArgs({ options: { runs: text, from: text, seed: text, bug: text } });
    const { runs = "100000", from = "1", seed, bug } = values;
    if (bug !== undefined && !Object.hasOwn(PLANTED_BUGS, bug)) throw new Error(`No bug is named "${bug}".`);
    if (seed !== undefined) return { runs: 1, from: wholeNumber(seed), bug };
    return { runs: wholeNumber(runs), from: wholeNumber(from), bug };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

function wholeNumber(text) {
  if (!/^\d{1,9}$/.test(text)) throw new Error(`"${text}" is not a whole number of up to nine digits.`);
  return Number(text);
}

async function play({ runs, from, bug }) {
  const tally = new Map();
  const startedAt = performance.now();
  const seconds = () => ((performance.now() - startedAt) / 1_000).toFixed(1);

  for (let played = 1; played <= runs; played++) {
    const run = await simulate(from + played - 1, PLANTED_BUGS[bug]);
    if (run.breaches.length > 0) {
      console.log(describeFailure(run, bug));
      return false;
    }
    if (runs === 1) console.log(describeRun(run));
    for (const [name, count] of run.history.tally) tally.set(name, (tally.get(name) ?? 0) + count);
    if (played % PROGRESS_EVERY === 0) console.log(`${played} of ${runs} schedules, ${seconds()} s`);
  }
  console.log(
    `\n${describeTally(tally)}\n\nSeeds ${from} to ${from + runs - 1} kept every invariant (${seconds()} s).`,
  );
  return true;
}

process.exitCode = (await play(readOptions())) ? 0 : 1;
