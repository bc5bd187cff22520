// Runs a test's flow on virtual time, with the answers that the test gives to its calls.

import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { runFlow } from "../../../src/wdl/interpreter/index.ts";
import { aFlow } from "../../support/flows.ts";

export const START = Date.UTC(2026, 0, 5, 9);

export const reply = (statusCode = 200, body = null, headers = {}) => ({ kind: "reply", statusCode, headers, body });

/** `answer(call, time)` may return a promise that waits on `time`. */
export async function play(flow, { body = null, answer = () => reply(), others = [], seed = "seed", ...start } = {}) {
  const time = new VirtualClock(START);
  const calls = [];
  const world = {
    seed,
    now: () => time.now(),
    sleepUntil: (until, signal) => time.sleepUntil(until, signal),
    callbackUrl: ({ key }) => `https://callbacks.test/${key}`,
    async call(call) {
      calls.push({ ...call, at: time.now() - START });
      return answer(call, time);
    },
  };
  const result = await time.drive(
    runFlow(flow, { id: "run", triggerOutputs: { headers: {}, body }, ...start }, world, others),
  );
  const each = (read) => Object.fromEntries(result.actions.map((action) => [action.step.name, read(action)]));
  return {
    ...result,
    result,
    calls,
    of: each((one) => one),
    statuses: each((one) => one.status),
    outputs: each((one) => one.outputs),
  };
}

/** Runs a flow of these actions, each after the one before it. */
export function run(actions, { origin = "power-automate", ...options } = {}) {
  return play(aFlow({ actions }, { origin }), options);
}

/** Gives these answers in order, and then keeps giving the last. */
export function inOrder(...answers) {
  return () => (answers.length > 1 ? answers.shift() : answers[0]);
}
