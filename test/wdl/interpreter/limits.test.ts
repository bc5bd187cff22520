import { expect, test } from "vitest";
import { recordOf } from "../../../src/wdl/interpreter/index.ts";
import { aFlow } from "../../support/flows.ts";
import { change, childFlow, compose, declare, each, post, respond, scope, start, until, wait } from "./actions.ts";
import { play, run, START } from "./worlds.ts";

const END = { type: "Terminate", inputs: { runStatus: "Failed" } };
const many = (count, make) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`A${index}`, make(index)]));

test.each([
  ["runs after itself", { A: compose(1, { B: ["Succeeded"] }), B: compose() }],
  ["which does not exist", { A: compose(1, { B: ["Succeeded"] }) }],
  ["is not valid", { A: compose("@add(1") }],
  ["has no type", { A: {} }],
  ["ends the run from inside a loop", { Loop: each([1], { In: scope({ End: END }) }) }],
  ["responds from inside a loop", { Loop: until("@true", { Answer: respond() }) }],
  ["initializes a variable inside", { In: scope({ V: declare("v", "String") }) }],
  ["reads the variable that it sets", { V: declare("v", "String"), Set: change("Set", "v", "@{variables('V')}!") }],
  ["does not run after it", { A: compose(), B: compose("@outputs('A')", {}) }],
])("a definition is refused with the place: %s", async (problem, actions) => {
  await expect(play(aFlow({ actions }))).rejects.toThrow(new RegExp(`^flow.json:1:1: .*${problem}`));
});

test("a Response is run under any trigger", async () => {
  const flow = aFlow({ actions: { Answer: respond() }, trigger: { type: "Recurrence" } });
  expect(await play(flow)).toMatchObject({ status: "Succeeded" });
});

test("a child flow's defect is found before anything is called", async () => {
  const calls = [];
  const others = [childFlow("child", { A: {} })];
  const running = run({ Post: post(), Call: start("child") }, { others, answer: (call) => calls.push(call) });
  await expect(running).rejects.toThrow("has no type");
  expect(calls).toEqual([]);
});

test.each([
  ["once", { Again: start("self") }],
  ["many times over", { Each: each("@range(0, 50)", { Again: start("self") }) }],
])("a flow that starts itself %s without end is refused with the place", async (_, actions) => {
  const flow = childFlow("self", actions);
  await expect(play(flow, { others: [flow] })).rejects.toThrow(/flow.json:1:1: "Again" starts a child flow/);
});

test.each([
  ["power-automate", 30],
  ["logic-apps", 90],
])("a run of %s times out after %d days", async (origin, days) => {
  const ran = await run({ Wait: wait(6, "Month") }, { origin });
  expect([ran.status, ran.statuses.Wait, ran.endedAt - START]).toEqual(["TimedOut", "Cancelled", days * 86_400_000]);
});

test.each([
  [
    "500,000 steps",
    {
      Each: each("@range(0, 9999)", { If: { type: "If", expression: "@false", actions: many(400, () => compose()) } }),
    },
  ],
  ["A value has more than", many(40, (index) => compose(index === 0 ? 1 : Array(2).fill(`@outputs('A${index - 1}')`)))],
  ["The run holds more than", { Each: each("@range(0, 9999)", { A: compose("@triggerBody()") }) }],
])("no action can handle a limit: %s", async (words, actions) => {
  const Catch = compose(1, { Try: ["Succeeded", "Failed"] });
  const ran = await run({ Try: scope(actions), Catch }, { body: "x".repeat(2 ** 20) });
  expect([ran.status, ran.error.code, ran.statuses.Catch]).toEqual(["Failed", "LimitExceeded", "Skipped"]);
  expect(ran.error.message).toContain(words);
});

test.each([
  ["100,000 items", each("@triggerBody().list", { B: compose() })],
  [
    "16,777,216 characters",
    {
      type: "Table",
      inputs: { format: "CSV", from: "@triggerBody().list", columns: [{ value: "@triggerBody().text" }] },
    },
  ],
])("an action fails past %s", async (words, A) => {
  const { of } = await run({ A }, { body: { list: Array(100_001).fill(0), text: "x".repeat(2 ** 20) } });
  expect(of.A.error.message).toContain(words);
});

test("a record does not repeat a large value without end", async () => {
  const body = { text: "x".repeat(2 ** 20) };
  const { result } = await run(
    { Each: each("@range(0, 1000)", { A: compose("@triggerBody()") }), Last: compose("@triggerBody()") },
    { body },
  );
  const { A, Last } = recordOf(result).actions;
  expect([A.passes[0].outputs, A.passes[999].outputs, Last.outputs]).toEqual([body, "[too large to show]", body]);
});
