import { JOBS, PLAIN } from "../cases/jobs.mjs";
import { figure, ratio, rowsOfCases } from "../report/rows.mjs";
import { runCost } from "../runs/cost.mjs";
import { interleaveCases } from "../runs/rounds.mjs";
import { CAN_READ_USAGE, NO_USAGE } from "../systems/usage.mjs";

const WARM_UP = 2_000;
const ITEMS = 4_000;

export const jobs = {
  title: "Jobs: CPU time for one, with the store's server, beside a plain event's",

  async run(bench) {
    if (!CAN_READ_USAGE) return [NO_USAGE];
    const rows = [];
    for (const store of bench.stores.compared) rows.push(...(store.skipped ? [store] : await rowsOn(store, bench)));
    return rows;
  },
};

async function rowsOn(store, { rounds, scaled, wanted }) {
  const cases = [PLAIN, ...wanted(JOBS)].map((each) => ({ ...each, name: `${store.name}, ${each.name}` }));
  const run = (each) => runCost({ store, warmUp: scaled(WARM_UP), sizes: [scaled(ITEMS)] }, each);
  const outcomes = await interleaveCases({ label: "jobs", rounds, cases, run });
  const against = outcomes[0].runs;
  return rowsOfCases(outcomes, ({ name, runs, goals }) => [
    figure({ name, unit: "µs", runs, field: 0 }),
    ...(goals ? [ratio({ name: "  in plain events", runs, against, field: 0, ...goals })] : []),
  ]);
}
