import { STALLS } from "../cases/stalls.mjs";
import { atMost, figure, rowsOfCases } from "../report/rows.mjs";
import { interleaveCases } from "../runs/rounds.mjs";
import { runStall } from "../runs/stall.mjs";

export const stalls = {
  title: "Stalls: the longest wait of an unrelated sender",

  async run({ rounds, stores, scaled, wanted }) {
    const cases = wanted(STALLS).map((stall) => {
      const store = stores[stall.store ?? "chosen"];
      return { ...stall, store, skipped: store.skipped };
    });
    const run = (stall) => runStall(stall.store, stall, scaled);
    return rowsOfCases(await interleaveCases({ label: "stalls", rounds, cases, run }), ({ name, runs }) => [
      figure({ name, unit: "ms", runs, field: "longestMs", must: atMost(1_000) }),
    ]);
  },
};
