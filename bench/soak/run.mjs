import { EventEmitter, once } from "node:events";
import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { freePort } from "../../test/support/postgres-server.mjs";
import { onceflowOn } from "../systems/onceflow.mjs";
import { pause, until } from "../waiting.mjs";
import { balanceOf } from "./balance.mjs";
import { feedFor, files, polledItems, webhooks } from "./feeds.mjs";
import { describeLevels, readLevels, trendOf } from "./levels.mjs";
import { createOperator } from "./operator.mjs";
import { withServer } from "./server.mjs";
import { faultyTarget } from "./target.mjs";

const CONFIGURATION_FILE = fileURLToPath(new URL("onceflow.yaml", import.meta.url));
const ROUND_MS = 5_000;
const ROUNDS_FOR_EACH_LINE = 12;
const OUTAGE_MS = 10_000;
/** The kills come early, so that one process lives long enough to show a leak. */
const KILLS_AT = [0.02, 0.06, 0.1, 0.14, 0.18];
const DATABASE_CRASHES_AT = [0.12, 0.3];

/** Soaks a new, empty store for `ms`. Gives its findings, each as `{ summary, faults }`. */
export function soak(store, ms) {
  const [target, items] = [faultyTarget(), polledItems()];
  return store.withCopy(undefined, (location) =>
    withServer(target.answer, (sinkUrl) =>
      withServer(items.answer, (listUrl) => soakAmong({ store, location, target, sinkUrl, items, listUrl }, ms)),
    ),
  );
}

async function soakAmong({ store, location, target, sinkUrl, items, listUrl }, ms) {
  const faults = new EventEmitter();
  const failed = once(faults, "fault").then(([error]) => Promise.reject(error));
  const onFault = (error) => faults.emit("fault", error);
  const inbox = join(location.dataFolder, "inbox");
  await mkdir(inbox);
  const port = await freePort();
  const env = { FOLDER: location.dataFolder, LIST_URL: listUrl };
  const start = () => onceflowOn(store, CONFIGURATION_FILE).start({ location, port, sinkUrl, env, onFault });
  const operator = createOperator();
  const readings = [];
  const outages = { kills: 0, crashes: 0 };
  let service = start();
  let isOver = false;

  async function killService() {
    outages.kills++;
    await service.kill();
    // A run that a fault has ended goes on for a while, and must not leave a process behind.
    if (isOver) return;
    service = start();
    await service.listening();
  }

  async function crashDatabase() {
    outages.crashes++;
    await store.crash(() => pause(OUTAGE_MS));
    await until("the service to be ready", async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok);
  }

  /** Kills, queries and measurements take turns, so that the service is up whenever it is queried or measured. */
  async function tend() {
    const startedAt = performance.now();
    for (let round = 1, progress = 0; progress < 1; round++) {
      await pause(ROUND_MS);
      progress = (performance.now() - startedAt) / ms;
      await operator.clear(service);
      readings.push({ progress, ...(await readLevels(service.pid, location)) });
      if (round % ROUNDS_FOR_EACH_LINE === 0)
        console.log(`${Math.round(progress * 100)}%: ${describeLevels(readings.at(-1))}`);
      if (progress > KILLS_AT[outages.kills]) await killService();
      if (store.crash && progress > DATABASE_CRASHES_AT[outages.crashes]) await crashDatabase();
    }
  }

  async function run() {
    await service.listening();
    const feeds = [webhooks(port), files(inbox), items].map((feed) => feedFor(ms, feed, onFault));
    const [, ...sent] = await Promise.all([tend(), ...feeds]);
    await until("the inbox to be emptied", async () => (await readdir(inbox)).length === 0);
    await until("the last item to be polled", () => target.routes.idempotent.effects.has(sent.at(-1).at(-1)));
    await service.drained();
    await operator.clear(service);
    await service.stop();

    const story = { names: sent.flat(), deadLetters: operator.deadLetters(), outages: outages.kills + outages.crashes };
    return [
      { summary: `${outages.kills} kills, ${outages.crashes} crashes of the database.`, faults: [] },
      ...Object.entries(target.routes).map(([route, calls]) => balanceOf(route, { ...story, calls })),
      trendOf(readings),
    ];
  }
  return Promise.race([failed, run()]).finally(() => {
    isOver = true;
    return service.kill();
  });
}
