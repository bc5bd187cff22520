import { sleep } from "../../../dist/core/clock.js";

const DAY_MS = 86_400_000;
const LOOK_EVERY_MS = 10_000;

/**
 * Skips to the next day while jobs wait for a budget and none is under way. Simulating a whole day would take too many
 * steps.
 */
export async function passDays(world) {
  const { clock, database, history, scenario } = world;
  if (!scenario.features.has("budget")) return;
  await sleep(clock, scenario.faultyMs);
  while (await world.mayHaveWork()) {
    await sleep(clock, LOOK_EVERY_MS);
    if ((await database.hasJobs("processing", "waiting")) || !(await database.hasJobs("queued"))) continue;
    history.disturb("clock set forward");
    history.note("world", "a day passes");
    clock.jump(DAY_MS);
  }
}
