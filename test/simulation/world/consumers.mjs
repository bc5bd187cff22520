import { sleep } from "../../../dist/core/clock.js";
import { ask, retryUntilAnswered } from "./client.mjs";

const VERDICTS = ["complete", "complete", "complete", "abandon", "dead-letter", "vanish"];

/** Two consumers compete for the jobs of each route that is pulled, for as long as there may be any. */
export function startConsumers(world) {
  for (const route of world.scenario.routes.filter(({ mode }) => mode === "pull")) {
    for (const name of ["reader 1", "reader 2"]) void consume(world, route, name);
  }
}

async function consume(world, route, name) {
  const { clock, random } = world;
  do {
    await sleep(clock, random.between(200, 5_000));
    await retryUntilAnswered(world, "consumer", async ({ pull }) => {
      for (const message of await pull.receive(route.name, random.between(1, 3))) {
        void hold(world, route, name, message);
      }
    });
  } while (await world.mayHaveWork());
}

/** A job that a consumer holds is recorded as a call like any other, with a `lock`. */
async function hold(world, route, name, { lockToken, lockedUntil, jobId, attempt, body, idempotencyKey }) {
  const { clock, history, random } = world;
  const call = history.call({ route, eventId: body.eventId, jobId, attempt, idempotencyKey });
  const lock = { until: Date.parse(lockedUntil), mayLastLonger: false, verdict: undefined, answers: [] };
  Object.assign(call, { arrivedAt: clock.elapsed(), lock });
  history.note(name, `receives job ${jobId} as ${call.name} (${call.work}), for ${lock.until - clock.now()} ms`);

  const request = async (what, act) => {
    const answer = await ask(world, "consumer", act);
    const told = answer.refusal ?? "ok";
    history.count(`consumer: asks to ${what} and is told "${told}"`);
    history.note(name, `asks to ${what} ${call.name}, and is told: ${told}`);
    return answer;
  };
  const work = () => sleep(clock, random.between(1, random.pick([50, 900, 6_000])));

  await work();
  if (random.chance(0.25)) {
    const answer = await request("extend", ({ pull }) => pull.extend(lockToken));
    // That refusal leaves the lock as it was, which the settlement then puts to the test.
    if (answer.refusal !== "lock-at-deadline") lock.answers.push(answer);
    lock.until = answer.value?.lockedUntil ?? lock.until;
    // A try that was given up on may still get through.
    lock.mayLastLonger = answer.tries > 1;
    await work();
  }

  const verdict = world.strikes("flaky target") ? random.pick(VERDICTS) : "complete";
  if (verdict === "vanish") {
    call.tookEffect = random.chance(0.5);
    return history.count("consumer: vanishes");
  }
  lock.verdict = verdict;
  call.tookEffect = verdict === "complete";
  call.closedAt = clock.elapsed();
  if (!call.tookEffect) call.deniedAt = call.closedAt;
  do {
    const answer = await request(verdict, ({ pull }) => pull.settle(lockToken, { verdict }));
    lock.answers.push({ ...answer, verdict });
  } while (random.chance(0.2));
}
