import { PLAIN } from "../cases/jobs.mjs";
import { SOURCES } from "../cases/sources.mjs";
import { TARGETS } from "../cases/targets.mjs";
import { figure, rowsOfCases } from "../report/rows.mjs";
import { runCost } from "../runs/cost.mjs";
import { interleaveCases } from "../runs/rounds.mjs";
import { CAN_READ_USAGE, NO_USAGE } from "../systems/usage.mjs";

/** Where the larger batch costs more for each item, the cost grows faster than the work. */
const SIZES = [500, 2_000];

export const sources = costsOf("sources", "Sources: CPU time for one item, from the source to an HTTP target", SOURCES);
export const targets = costsOf("targets", "Targets: CPU time for one item, from a webhook to the target", TARGETS);

function costsOf(label, title, types) {
  return {
    title,

    async run({ rounds, stores: { chosen: store }, scaled, wanted }) {
      if (store.skipped) return [store];
      if (!CAN_READ_USAGE) return [NO_USAGE];
      const cases = [PLAIN, ...wanted(types)].map(({ shrink = 1, ...type }) => ({
        ...type,
        sizes: SIZES.map((size) => scaled(size / shrink)),
      }));
      const run = ({ sizes, ...type }) => runCost({ store, warmUp: sizes[0], sizes }, type);
      return rowsOfCases(await interleaveCases({ label, rounds, cases, run }), ({ name, sizes, runs }) =>
        sizes.map((size, field) => figure({ name: `${name}, ${size.toLocaleString("en")}`, unit: "µs", runs, field })),
      );
    },
  };
}
