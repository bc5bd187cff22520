import { expect, test } from "vitest";
import { atOnce, change, compose, declare, each, post, until, wait } from "./actions.ts";
import { reply, run, START } from "./worlds.ts";

test("a loop's actions are seen as arrays from outside it", async () => {
  const { outputs } = await run(
    {
      Each: each([1, 2], { Double: compose("@mul(item(), 2)"), Post: post({ body: "@outputs('Double')" }) }),
      After: compose(["@outputs('Double')", "@body('Post')", "@result('Each')[0].outputs[1].outputs"]),
    },
    { answer: ({ inputs }) => reply(200, inputs.body + 1) },
  );
  expect(outputs.After).toEqual([[2, 4], [3, 5], 4]);
});

test.each([
  ["power-automate", {}, 100],
  ["logic-apps", {}, 5],
  ["logic-apps", { operationOptions: "Sequential" }, 100],
  ["power-automate", atOnce(25), 4],
  ["power-automate", atOnce(500), 2],
])("in %s with %j, 100 passes of a second take %d", async (origin, settings, seconds) => {
  const { endedAt } = await run({ Each: each("@range(0, 100)", { Wait: wait(1) }, settings) }, { origin });
  expect(endedAt - START).toBe(seconds * 1000);
});

test("a loop inside a loop runs in turn, and each pass has its own items and key", async () => {
  const inner = each([1, 2], { Wait: wait(1), Post: post({ body: "@{items('Outer')}@{item()}" }) }, atOnce(2));
  const { calls } = await run({ Outer: each(["a", "b"], { Inner: inner }, atOnce(2)) });
  expect(calls.map(({ key, inputs, at }) => `${key} ${inputs.body} ${at}`)).toEqual([
    "Outer[0]/Inner[0]/Post a1 1000",
    "Outer[1]/Inner[0]/Post b1 1000",
    "Outer[0]/Inner[1]/Post a2 2000",
    "Outer[1]/Inner[1]/Post b2 2000",
  ]);
});

test.each([
  [1, [1, 2]],
  [2, [2, 2]],
])("passes share a variable: with %d at once they read %j", async (count, read) => {
  const pass = { Set: change("Set", "v", "@item()"), Wait: wait(1), Read: compose("@variables('v')") };
  expect((await run({ V: declare("v", "Integer"), Each: each([1, 2], pass, atOnce(count)) })).outputs.Read).toEqual(
    read,
  );
});

test("a failed pass lets the others end, and then fails the loop", async () => {
  const { of } = await run({ Each: each([0, 1], { Divide: compose("@div(1, item())") }) });
  expect([of.Each, ...of.Divide.passes].map(({ status }) => status)).toEqual(["Failed", "Failed", "Succeeded"]);
});

test.each([
  [[], "Succeeded"],
  [null, "Failed"],
  ["text", "Failed"],
])("a loop over %j runs nothing, and has %s", async (body, status) => {
  expect((await run({ Each: each("@triggerBody()", { A: compose() }) }, { body })).statuses).toEqual({
    Each: status,
    A: "Skipped",
  });
});

test.each([
  ["@true", {}, 1],
  ["@equals(iterationIndexes('Until'), 2)", {}, 3],
  ["@false", {}, 60],
  ["@false", { limit: { count: "4" } }, 4],
  ["@false", { limit: { count: 100, timeout: "PT25S" } }, 3],
])("Until %s with %j succeeds after %d passes", async (expression, settings, count) => {
  const { of } = await run({ Until: until(expression, { Wait: wait(10) }, settings) });
  expect([of.Until.status, of.Wait.passes.length]).toEqual(["Succeeded", count]);
});

test("Until fails at its limit when it is told to", async () => {
  const settings = { limit: { count: 2 }, operationOptions: "FailWhenLimitsReached" };
  expect((await run({ Until: until("@false", { A: compose() }, settings) })).statuses.Until).toBe("Failed");
});

test("only the last pass of Until decides, and is seen after it", async () => {
  const pass = { A: compose(["@div(6, iterationIndexes('Until'))"]) };
  const ran = await run({ Until: until("@equals(outputs('A')?[0], 3)", pass), After: compose("@outputs('A')") });
  expect([ran.status, ran.outputs.After]).toEqual(["Succeeded", [3]]);
});

test("an array that is kept after each append has its items counted once", async () => {
  const pass = { Add: change("AppendToArray", "list", "@triggerBody()"), Keep: compose("@variables('list')") };
  const actions = { List: declare("list", "Array"), Each: each("@range(0, 200)", pass) };
  expect((await run(actions, { body: "x".repeat(100_000) })).status).toBe("Succeeded");
});

test("a loop appends 5,000 items, and reads the array after each", async () => {
  const pass = { Add: change("AppendToArray", "list", "@item()"), Last: compose("@last(variables('list'))") };
  const { outputs } = await run({ List: declare("list", "Array"), Each: each("@range(0, 5000)", pass) });
  expect(outputs.Last).toEqual([...Array(5000).keys()]);
});
