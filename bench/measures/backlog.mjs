import { CONCURRENCY } from "../configuration.mjs";
import { atLeast, figure, ratio } from "../report/rows.mjs";
import { runDrain } from "../runs/drain.mjs";
import { interleave } from "../runs/rounds.mjs";
import { onceflowOn } from "../systems/onceflow.mjs";

const SIZES = [100_000, 1_000_000];
/** With a smaller backlog, all jobs could arrive at once, leaving nothing to time. */
const LEAST_SIZE = 10 * CONCURRENCY;

export const backlog = {
  title: "Backlog: the rate at which queued jobs are delivered",

  async run(bench) {
    if (bench.stores.chosen.skipped) return [bench.stores.chosen];
    const { short, long } = await drainBacklogs(bench);
    const field = "jobsPerSecond";
    const targets = { must: atLeast(0.8), aim: atLeast(1) };
    return [
      ...[short, long].map(({ name, runs }) => figure({ name, unit: "/s", runs, field })),
      ratio({ name: "Long against short", runs: long.runs, against: short.runs, field, ...targets }),
    ];
  },
};

let drains;

/** These runs take minutes, so they are made once, for both this measure and that of memory. */
export function drainBacklogs(bench) {
  drains ??= drain(bench);
  return drains;
}

async function drain({ rounds, stores: { chosen: store }, scaled }) {
  const contenders = [];
  for (const count of SIZES.map((size) => Math.max(LEAST_SIZE, scaled(size)))) {
    const name = `${store.name}, ${count.toLocaleString("en")} queued jobs`;
    contenders.push({ name, count, template: await store.filled({ state: "queued", count }) });
  }
  // A cold start would weigh more on the short backlog, and so flatter the long one.
  const warmUp = Math.ceil(contenders[0].count / 10);
  const run = ({ template, count }) => runDrain({ system: onceflowOn(store), template, count, warmUp });
  const results = await interleave({ label: "backlog", rounds, contenders, run });
  const [short, long] = contenders.map(({ name }, index) => ({ name, runs: results[index] }));
  return { short, long };
}
