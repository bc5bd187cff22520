import { atMost, figure, under } from "../report/rows.mjs";
import { runPoll } from "../runs/changes.mjs";
import { interleave } from "../runs/rounds.mjs";
import { CAN_READ_USAGE, NO_USAGE } from "../systems/usage.mjs";

const ITEMS = 100_000;

export const changes = {
  title: "Changes: the first read of a list of 100,000 items, and the idle time after it",

  async run({ rounds, stores: { chosen: store }, scaled }) {
    if (store.skipped) return [store];
    if (!CAN_READ_USAGE) return [NO_USAGE];
    const contenders = [
      { name: "whole", count: scaled(ITEMS) },
      { name: "quarter", count: scaled(ITEMS / 4) },
    ];
    const [runs, quarter] = await interleave({
      label: "changes",
      rounds,
      contenders,
      run: ({ count }) => runPoll(store, count),
    });
    return [
      figure({ name: "First read: delivered", unit: "/s", runs, field: "itemsPerSecond" }),
      figure({ name: "First read: most resident memory", unit: "MB", runs, field: "peakMb", must: under(350) }),
      figure({ name: "The same, with a quarter of the items", unit: "MB", runs: quarter, field: "peakMb" }),
      figure({
        name: "Idle: calls for each period of the timer",
        unit: "×",
        runs,
        field: "callsPerPeriod",
        must: atMost(1),
      }),
      figure({ name: "Idle: CPU time", unit: "%", runs, field: "idleCpuPercent" }),
    ];
  },
};
