import { INVARIANTS } from "./invariants/index.mjs";
import { NO_BUG } from "./planted-bugs.mjs";
import { endingOf, readRecords } from "./records.mjs";
import { drawScenario } from "./scenario.mjs";
import { Random } from "./world/random.mjs";
import { World } from "./world/world.mjs";

/** Plays the schedule of one seed, and judges it. */
export async function simulate(seed, bug = NO_BUG) {
  const random = new Random(seed);
  const scenario = await drawScenario(random);
  const world = new World({ scenario, random, bug });
  const { history } = world;

  const noteRejection = (error) => history.surprise("world", error);
  process.on("unhandledRejection", noteRejection);
  const isAtRest = await world.run().finally(() => process.off("unhandledRejection", noteRejection));
  const records = await readRecords(world);
  await world.database.close();

  history.count(`deployment: ${scenario.isCluster ? "cluster" : "one node"}`);
  for (const feature of scenario.features) history.count(`feature: ${feature}`);
  for (const { verdict } of records.verdicts) history.count(`ending: ${verdict}`);
  for (const job of records.jobs) history.count(`ending: ${endingOf(job)}`);

  const run = { seed, scenario, history, records, isAtRest };
  const breaches = INVARIANTS.flatMap(([invariant, find]) => Array.from(find(run), (how) => ({ invariant, how })));
  return { ...run, breaches };
}
