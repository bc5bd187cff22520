import { GATED_CONFIGURATION_FILE } from "../configuration.mjs";
import { atLeast, figure, ratio } from "../report/rows.mjs";
import { interleave } from "../runs/rounds.mjs";
import { BURST_REQUESTS, runStream } from "../runs/stream.mjs";
import { onceflowOn } from "../systems/onceflow.mjs";

export const gates = {
  title: "Gates: a burst through a route with every gate on",

  async run({ rounds, stores, scaled }) {
    const field = "eventsPerSecond";
    const run = (system) => runStream({ system, requests: scaled(BURST_REQUESTS) });
    const rows = stores.compared.filter((store) => store.skipped);
    for (const store of stores.compared.filter((store) => !store.skipped)) {
      const contenders = [onceflowOn(store), onceflowOn(store, GATED_CONFIGURATION_FILE)];
      const [plain, gated] = await interleave({ label: "gates", rounds, contenders, run });
      const goals = { must: atLeast(store === stores.sqlite ? 0.75 : 0.6), aim: atLeast(0.9) };
      rows.push(
        figure({ name: `${store.name}, plain`, unit: "/s", runs: plain, field }),
        figure({ name: `${store.name}, gated`, unit: "/s", runs: gated, field }),
        ratio({ name: "Gated against plain", runs: gated, against: plain, field, ...goals }),
      );
    }
    return rows;
  },
};
