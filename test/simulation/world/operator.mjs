import { sleep } from "../../../dist/core/clock.js";
import { EVENT_ID } from "../records.mjs";
import { workOf } from "../scenario.mjs";
import { bringWork, retryUntilAnswered } from "./client.mjs";

const ORDER = { actor: "operator", reason: "A simulated decision." };
const ROUND_EVERY_MS = 6_000;

/** Looks at the dead letters now and then, and decides about one of them or about its whole route. */
export function startOperator(world) {
  const { clock, random, scenario } = world;
  const visits = random.several(0, 2, () => random.between(scenario.faultyMs / 4, scenario.faultyMs));
  for (const [index, at] of visits.entries()) clock.after(at, () => visit(world, `visit ${index + 1}`));
  for (const route of scenario.routes.filter(({ paused }) => paused)) void pauseForAWhile(world, route);
  if (scenario.routes.some(({ paused, settings }) => paused || settings.ordered)) void clearTheWay(world);
}

async function pauseForAWhile(world, route) {
  const { clock, history } = world;
  await sleep(clock, route.paused.from);
  await retryUntilAnswered(world, "operator", ({ pauses }) => pauses.byOperator(route.name, ORDER));
  const from = clock.elapsed();
  history.note("operator", `has paused ${route.name}`);
  await sleep(clock, route.paused.until - route.paused.from);
  history.pauses.push({ route, from, until: clock.elapsed() });
  await resume(world, route);
}

function resume(world, route) {
  world.history.note("operator", `asks to resume ${route.name}`);
  return retryUntilAnswered(world, "operator", ({ pauses }) => pauses.resume(route.name, ORDER));
}

/**
 * After the faults, ends the two waits that only a person can end: a subject blocked by an unknown outcome, and a pause
 * whose request timed out but took effect. Everything else has to drain unaided.
 */
async function clearTheWay(world) {
  const { clock, database, history, scenario } = world;
  await sleep(clock, scenario.faultyMs);
  while (await world.mayHaveWork()) {
    await sleep(clock, ROUND_EVERY_MS);
    const paused = await database.read("select name from routes where paused_by = 'operator'");
    for (const { route } of history.pauses)
      if (paused.some(({ name }) => name === route.name)) await resume(world, route);

    for (const job of await readDeadLetters(world)) {
      if (job.reason !== "outcome-unknown" || !job.route.settings.ordered) continue;
      const action = hasTakenEffect(world, job) ? "confirm" : "discard";
      await decide(world, { ...ORDER, action, filter: selectInDoubt(job), requestId: `job ${job.id}` });
    }
  }
}

async function readDeadLetters({ database, scenario }) {
  const rows = await database.read(`
    select id, route, reason, ${EVENT_ID} from jobs join events on seq = event_seq
    where state = 'dead-lettered' order by id`);
  return rows.map((row) => ({
    ...row,
    route: scenario.routes.find(({ name }) => name === row.route),
    event: scenario.events.find(({ eventId }) => eventId === row.eventId),
  }));
}

async function visit(world, requestId) {
  const { random } = world;
  const deadLetters = await readDeadLetters(world);
  if (deadLetters.length === 0) return;

  const job = random.pick(deadLetters);
  const choice = job.reason === "outcome-unknown" ? checkTarget(world, job) : chooseForRoute(world, job);
  const request = { ...choice, ...ORDER, requestId };
  void decide(world, request);
  // A double click repeats the same request. A colleague sends a separate request for the same decision.
  if (random.chance(0.4)) void decide(world, { ...request, requestId: random.pick([requestId, `${requestId} too`]) });
}

function checkTarget(world, job) {
  const filter = selectInDoubt(job);
  if (hasTakenEffect(world, job)) return { action: "confirm", filter };
  world.history.resentJobIds.add(job.id);
  return { action: "reprocess", filter };
}

function hasTakenEffect({ history }, { route, event }) {
  return history.calls.some((call) => call.work === workOf(route, event) && call.tookEffect);
}

function selectInDoubt({ id }) {
  return { ids: [id], reason: "outcome-unknown" };
}

function chooseForRoute({ random }, { route }) {
  return { action: random.chance(0.85) ? "reprocess" : "discard", filter: { route: route.name } };
}

function decide(world, request) {
  const { clock, history } = world;
  history.requests.push({ ...request, at: clock.elapsed() });
  history.note("operator", `asks to ${request.action} ${JSON.stringify(request.filter)} (${request.requestId})`);
  return bringWork(world, "operator", async ({ deadLetters }) => {
    const report = await deadLetters.decide(request);
    history.decisions.push({ request, report });
    history.count(`operator: ${report.repeated ? "repeats a request" : request.action}`);
    history.note("operator", `is told of ${request.requestId}: ${report.count} done, ${report.skipped} skipped`);
  });
}
