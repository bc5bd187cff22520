import fc from "fast-check";
import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { recordOf } from "../../../src/wdl/interpreter/index.ts";
import { aFlow } from "../../support/flows.ts";
import { atOnce, BROKEN, change, compose, declare, each, post, scope, until, wait } from "./actions.ts";
import { play, reply, run } from "./worlds.ts";

const leaf = fc.constantFrom(
  ...[compose("@guid()"), BROKEN, wait("@rand(1, 9)"), post({ body: "@variables('log')" })],
  change("AppendToArray", "log", "@rand(0, 1000)"),
);
const { list } = fc.letrec((tie) => ({
  list: fc.array(fc.tuple(tie("action"), fc.subarray(["Succeeded", "Failed", "Skipped"])), {
    minLength: 1,
    maxLength: 4,
  }),
  action: fc.oneof(
    { maxDepth: 2 },
    leaf,
    fc.record({
      list: tie("list"),
      around: fc.constantFrom(
        scope,
        (actions) => each([1, 2], actions, atOnce(2)),
        (actions) => until("@less(rand(0, 3), 2)", actions),
      ),
    }),
  ),
}));

/** An action without statuses starts a branch of its own. */
function actionsOf(entries, prefix) {
  return Object.fromEntries(
    entries.map(([one, statuses], index) => {
      const name = `${prefix}_${index}`;
      const runAfter = index > 0 && statuses.length > 0 ? { [`${prefix}_${index - 1}`]: statuses } : {};
      return [name, { ...(one.list ? one.around(actionsOf(one.list, name)) : one), runAfter }];
    }),
  );
}

test("the same seed and answers give the same run, with a verdict on every action", async () => {
  const answers = fc.array(fc.tuple(fc.constantFrom(200, 200, 404, 503), fc.nat(3000)), { minLength: 1 });
  const property = fc.asyncProperty(list, fc.string(), answers, async (entries, seed, answers) => {
    const flow = aFlow(
      { actions: { Log: declare("log", "Array"), All: scope(actionsOf(entries, "A")) } },
      { origin: "logic-apps" },
    );
    async function once() {
      let count = 0;
      async function answer(_, time) {
        const [status, delay] = answers[count++ % answers.length];
        await time.sleepUntil(time.now() + delay);
        return reply(status);
      }
      const { result, calls } = await play(flow, { seed, answer });
      return { record: recordOf(result), calls: calls.map(({ key, at, inputs }) => [key, at, inputs]) };
    }
    const first = await once();
    expect(await once()).toEqual(first);
    expect(Object.keys(first.record.actions)).toEqual(flow.allActions.map(({ name }) => name));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("each seed and each pass has its own random values", async () => {
  const guids = async (seed) => (await run({ Each: each([1, 2], { Id: compose("@guid()") }) }, { seed })).outputs.Id;
  expect(new Set([...(await guids("a")), ...(await guids("b"))]).size).toBe(4);
});

test("sleepers wake by their time, and those with one time in the order that they came", async () => {
  const time = new VirtualClock(0);
  const times = fc.sample(fc.nat(99), { seed: 1, numRuns: 2000 });
  const woken = [];
  void time.sleepUntil(50, AbortSignal.abort()).then(() => woken.push("one that no longer listens"));
  await time.drive(
    Promise.all(times.map((at, turn) => time.sleepUntil(at).then(() => woken.push([time.now(), turn])))),
  );
  expect(woken).toEqual(times.map((at, turn) => [at, turn]).sort(([one], [other]) => one - other));
});
