import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { findPostgres } from "../../test/support/postgres-server.mjs";
import { atLeast, atMost, figure, ratio } from "../report/rows.mjs";
import { runPeers } from "../runs/peers.mjs";
import { BURST_REQUESTS } from "../runs/stream.mjs";

const DEFAULT_FOLDER = fileURLToPath(new URL("../../../shared/peers", import.meta.url));
const LIGHT_REQUESTS = 250;

export const peers = {
  title: "Peers: beside other durable queues, in their harness",

  async run(bench) {
    const folder = resolve(process.env.ONCEFLOW_PEERS || DEFAULT_FOLDER);
    if (!existsSync(join(folder, "node_modules"))) {
      const skipped = `${folder} has no node_modules. Set ONCEFLOW_PEERS to a folder where their harness is installed`;
      return [{ name: "the peers", skipped }];
    }
    return [...(await burstRows(folder, bench)), ...(await lightRows(folder, bench))];
  },
};

async function burstRows(folder, { rounds, scaled }) {
  if (!findPostgres()) return [{ name: "the burst", skipped: "graphile-worker needs PostgreSQL's server programs" }];
  const names = ["graphile-worker", "lean", "lean-pg", "onceflow", "onceflow-pg"];
  const results = await runPeers({ folder, mode: "burst", rounds, names, requests: scaled(BURST_REQUESTS) });
  const field = "eventsPerSec";
  const compare = (name, other, targets) =>
    ratio({ name: `Burst, ${name} against ${other}`, runs: results[name], against: results[other], field, ...targets });
  return [
    ...names.map((name) => figure({ name: `Burst, ${name}`, unit: "/s", runs: results[name], field })),
    compare("onceflow", "graphile-worker", { must: atLeast(1.35), aim: atLeast(2) }),
    compare("onceflow-pg", "graphile-worker", { must: atLeast(1.2), aim: atLeast(1.5) }),
    compare("lean", "graphile-worker"),
    compare("lean-pg", "graphile-worker"),
  ];
}

async function lightRows(folder, { rounds, scaled }) {
  const names = ["floor", "bullmq", "onceflow"];
  const results = await runPeers({ folder, mode: "light", rounds, names, requests: scaled(LIGHT_REQUESTS) });
  const field = "sinkP50";
  const compare = (other, targets) =>
    ratio({
      name: `Light p50, onceflow against ${other}`,
      runs: results.onceflow,
      against: results[other],
      field,
      ...targets,
    });
  return [
    ...names.map((name) => figure({ name: `Light p50, ${name}`, unit: "ms", runs: results[name], field })),
    compare("bullmq", { must: atMost(1) }),
    compare("floor", { aim: atMost(1.5) }),
  ];
}
