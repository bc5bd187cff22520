import { atMost, figure } from "../report/rows.mjs";
import { runIdle } from "../runs/idle.mjs";
import { interleave } from "../runs/rounds.mjs";
import { BURST_REQUESTS, runStream } from "../runs/stream.mjs";
import { onceflowOn } from "../systems/onceflow.mjs";
import { CAN_READ_USAGE, NO_USAGE } from "../systems/usage.mjs";
import { drainBacklogs } from "./backlog.mjs";

const SETTLE_MS = 15_000;
const WATCH_MS = 20_000;

export const memory = {
  title: "Memory: what is resident in the service's process, and its CPU time when idle",

  async run(bench) {
    const { rounds, stores, scaled } = bench;
    const store = stores.chosen;
    if (store.skipped) return [store];
    if (!CAN_READ_USAGE) return [NO_USAGE];

    const system = onceflowOn(store);
    const contenders = [
      { name: "idle", run: () => runIdle({ system, settleMs: scaled(SETTLE_MS), watchMs: scaled(WATCH_MS) }) },
      { name: "burst", run: () => runStream({ system, requests: scaled(BURST_REQUESTS) }) },
    ];
    const [idle, burst] = await interleave({ label: "memory", rounds, contenders, run: ({ run }) => run() });
    const { long } = await drainBacklogs(bench);

    const peak = { unit: "MB", field: "peakMb", must: atMost(350) };
    return [
      figure({ name: `${store.name}, idle`, unit: "MB", runs: idle, field: "residentMb", must: atMost(150) }),
      figure({ name: `${store.name}, burst, peak`, runs: burst, ...peak }),
      figure({ name: `${long.name}, peak`, runs: long.runs, ...peak }),
      figure({ name: `${store.name}, idle, share of one core`, unit: "%", runs: idle, field: "cpuPercent" }),
    ];
  },
};
