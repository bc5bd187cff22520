import { sleep } from "../../../dist/core/clock.js";
import { Problem } from "../../../dist/core/problem.js";

const PATIENCE_MS = 3_000;

/** Makes a request of one node after another until one answers it in time. Resolves with the number of tries. */
export async function retryUntilAnswered(world, who, handle) {
  const { clock, history, nodes, random } = world;
  let tries = 1;
  for (; !(await inTime(clock, random.pick(nodes).request(handle))); tries++) {
    history.count(`${who}: tries again for want of an answer`);
    await sleep(clock, random.between(100, 2_000));
  }
  return tries;
}

/**
 * Repeats a request that may make jobs until it is answered. Meanwhile, consumers and the operator keep waiting for
 * jobs.
 */
export async function bringWork(world, who, handle) {
  world.openRequests++;
  await retryUntilAnswered(world, who, handle);
  world.openRequests--;
}

/**
 * Repeats a request that may be refused, and resolves with the last answer: `{ askedAt, at, tries }` with either
 * `value` or `refusal`, which is a problem's code.
 */
export async function ask(world, who, act) {
  const { clock } = world;
  const askedAt = clock.elapsed();
  let answer;
  const tries = await retryUntilAnswered(world, who, async (parts) => {
    const told = await act(parts).then((value) => ({ value }), asRefusal);
    answer = { ...told, askedAt, at: clock.elapsed() };
  });
  return { ...answer, tries };
}

function asRefusal(error) {
  if (error instanceof Problem && error.details.status < 500) return { refusal: error.details.code };
  throw error;
}

function inTime(clock, answer) {
  return new Promise((resolve) => {
    const cancel = clock.after(PATIENCE_MS, () => resolve(false));
    void answer.then(resolve).then(cancel);
  });
}
