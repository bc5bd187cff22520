import { CONCURRENCY } from "../configuration.mjs";
import { figure, under } from "../report/rows.mjs";
import { runRestart } from "../runs/restart.mjs";
import { interleave } from "../runs/rounds.mjs";
import { onceflowOn } from "../systems/onceflow.mjs";

const BACKLOG = 30_000;
/** With a smaller backlog, the last job could be delivered before the kill. */
const LEAST_BACKLOG = 10 * CONCURRENCY;

export const restart = {
  title: "Restart on SQLite: after a SIGKILL in the middle of a backlog",

  async run({ rounds, stores: { sqlite }, scaled }) {
    const count = Math.max(LEAST_BACKLOG, scaled(BACKLOG));
    const template = await sqlite.filled({ state: "queued", count });
    const [runs] = await interleave({
      label: "restart",
      rounds,
      contenders: [onceflowOn(sqlite)],
      run: (system) => runRestart({ system, template, count }),
    });
    const targets = { must: under(2_000), aim: under(1_000) };
    return [
      figure({ name: "From spawning to the first delivery", unit: "ms", runs, field: "resumeMs", ...targets }),
      figure({ name: "Dead-lettered as outcome-unknown", unit: "jobs", runs, field: "inDoubt" }),
    ];
  },
};
