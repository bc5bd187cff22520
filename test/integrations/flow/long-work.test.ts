import { expect, test } from "vitest";
import { DurableWorld } from "../../../src/integrations/flow/durable-world.ts";
import { runFlow } from "../../../src/wdl/interpreter/index.ts";
import { aFlow } from "../../support/flows.ts";
import { change, compose, declare, each, post } from "../../wdl/interpreter/actions.ts";
import { delay, HOUR, startFlow } from "./flow-service.ts";

const ids = (count, first = 0) => Array.from({ length: count }, (_, index) => `id-${first + index}`);
const filter = (from, where) => ({ type: "Query", inputs: { from, where } });
const NEW_IDS = filter("@triggerBody().ids", "@not(contains(triggerBody().known, item()))");
const HEAVY = "@length(range(0, 100000))";
const sideBySide = (count, action) => Object.fromEntries(ids(count).map((id) => [id, { ...action, runAfter: {} }]));

/** Runs the actions until they end or wait, and counts the iterations of the event loop meanwhile. */
async function runUntilBlocked(actions, body = null, world = new DurableWorld(0)) {
  const run = { rounds: 0, result: undefined, world };
  const start = { id: "run", triggerOutputs: { body } };
  void runFlow(aFlow({ actions }), start, world.forRun("seed", "")).then((result) => Object.assign(run, { result }));
  let ticker = setImmediate(function tick() {
    run.rounds++;
    ticker = setImmediate(tick);
  });
  await world.runUntilBlocked();
  clearImmediate(ticker);
  return run;
}

test("150,000 ids are filtered by as many others", async () => {
  const { result } = await runUntilBlocked({ NEW_IDS }, { ids: ids(150_000), known: ids(150_000, 2) });
  expect(result.actions[0].outputs.body).toEqual(["id-0", "id-1"]);
});

test("a variable that grows is searched in few steps for each pass", async () => {
  const Note = { type: "If", expression: "@contains(variables('seen'), item())", actions: {} };
  const actions = {
    Seen: declare("seen", "Array"),
    Each: each("@triggerBody()", {
      Note: { ...Note, else: { actions: { Add: change("AppendToArray", "seen", "@item()") } } },
    }),
    Count: compose("@length(variables('seen'))"),
  };
  const world = new DurableWorld(0);
  let steps = 0;
  world.pace.count = (more) => (steps += more);
  const { result } = await runUntilBlocked(actions, [...ids(3_000), ...ids(3_000)], world);
  expect(result.actions.at(-1).outputs).toBe(3_000);
  expect(steps / 6_000).toBeLessThan(600);
});

test.each([
  ["Filter array", { A: filter("@range(0, 20)", `@equals(${HEAVY.slice(1)}, item())`) }],
  ["Select", { A: { type: "Select", inputs: { from: "@range(0, 20)", select: HEAVY } } }],
  ["Join", { A: { type: "Join", inputs: { from: "@triggerBody()", joinWith: "," } } }],
  ["a table", { A: { type: "Table", inputs: { format: "CSV", from: "@range(0, 20)", columns: [{ value: HEAVY }] } } }],
  ["a loop with nothing in it", { A: each("@range(0, 10000)", {}) }],
  ["branches side by side", sideBySide(20, compose(HEAVY))],
  ["tracked properties", sideBySide(20, { ...compose(1), trackedProperties: { a: HEAVY } })],
])("the event loop goes round during %s", async (_, actions) => {
  const { rounds, result } = await runUntilBlocked(actions, actions.A?.type === "Join" ? ids(200_000) : null);
  expect(result.status).toBe("Succeeded");
  expect(rounds).toBeGreaterThanOrEqual(15);
});

test("branches that give way make their calls in one order, however busy the process is", async () => {
  const branch = (name, count) => ({
    [name]: { type: "Select", runAfter: {}, inputs: { from: `@range(0, ${count})`, select: HEAVY } },
    [`Post_${name}`]: post(),
  });
  const actions = { ...branch("Long", 6), ...branch("Short", 2), ...branch("Middle", 4) };
  const orderOf = async () => (await runUntilBlocked(actions)).world.takeUnsentCalls().map(({ call }) => call.key);
  const alone = await orderOf();
  expect(alone).toEqual(["Post_Short", "Post_Middle", "Post_Long"]);
  expect(await Promise.all([orderOf(), orderOf(), orderOf()])).toEqual([alone, alone, alone]);
});

test("a run that is ended stops in the middle of an array", async () => {
  const Long = { type: "Select", inputs: { from: "@range(0, 100000)", select: HEAVY } };
  const { result } = await runUntilBlocked({
    Long,
    End: { type: "Terminate", runAfter: {}, inputs: { runStatus: "Failed" } },
  });
  expect(result.actions.map(({ status }) => status)).toEqual(["Cancelled", "Succeeded"]);
});

test("a run that gave way is played back from its journal", async () => {
  const flow = await startFlow((http) => ({
    NEW_IDS,
    Before: http("POST", "/before"),
    Sleep: delay(1),
    After: http("POST", "/@{length(body('NEW_IDS'))}"),
  }));
  await flow.send("in", { ids: ids(15_000), known: ids(15_000, 7) });
  await flow.reaches({ state: "waiting" });
  flow.clock.advance(HOUR);
  await flow.reaches({ state: "completed" });
  expect(flow.paths()).toEqual(["/before", "/7"]);
});
