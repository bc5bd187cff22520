import { expect, test } from "vitest";
import { aFlow } from "../../support/flows.ts";
import { BROKEN, compose, post, scope, wait } from "./actions.ts";
import { play, run, START } from "./worlds.ts";

test("a failure skips what follows and fails the run", async () => {
  const ran = await play(aFlow({ actions: { A: BROKEN, B: { type: "Scope", actions: { C: compose() } } } }));
  expect(ran.statuses).toEqual({ A: "Failed", B: "Skipped", C: "Skipped" });
  expect(ran.status).toBe("Failed");
});

test("a failure that is handled leaves the run succeeded", async () => {
  const actions = {
    Try: { type: "Scope", actions: { A: BROKEN } },
    Catch: compose("@first(result('Try'))['status']", { Try: ["Failed"] }),
  };
  const ran = await play(aFlow({ actions }));
  expect([ran.status, ran.outputs.Catch]).toEqual(["Succeeded", "Failed"]);
});

test("an error of the world halts the run, and no action handles it", async () => {
  const calls = [];
  const answer = ({ key }) => Promise.reject(new Error(`Killed at call ${calls.push(key)}`));
  const flow = aFlow({ actions: { A: post(), B: { ...post(), runAfter: { A: ["Failed", "Skipped"] } } } });
  await expect(play(flow, { answer })).rejects.toThrow("Killed at call 1");
  expect(calls).toEqual(["A"]);
});

test.each([
  ["a handler skipped after a success", { A: compose(), Catch: compose(1, { A: ["Failed"] }) }, "Succeeded"],
  ["a handler that fails", { A: BROKEN, Catch: { ...BROKEN, runAfter: { A: ["FAILED"] } } }, "Failed"],
  ["a handler beside a skipped successor", { A: BROKEN, B: compose(), Catch: compose(1, { A: ["Failed"] }) }, "Failed"],
  ["an action that runs after a skip", { A: BROKEN, B: compose(), C: compose(1, { B: ["Skipped"] }) }, "Succeeded"],
  ["one failed branch of two", { A: BROKEN, B: compose(1, {}) }, "Failed"],
  [
    "a join after one failed branch",
    { A: BROKEN, B: compose(1, {}), C: compose(1, { A: ["Succeeded"], B: ["Succeeded"] }) },
    "Failed",
  ],
  ["no action at all", {}, "Succeeded"],
])("a run and a scope judge alike: %s", async (_, actions, status) => {
  expect((await run(actions)).status).toBe(status);
  expect((await run({ Scope: scope(actions) })).statuses.Scope).toBe(status);
});

test("a failure in an inner scope reaches the outer one's catch", async () => {
  const { of, outputs } = await run({
    Outer: scope({ Inner: scope({ A: BROKEN }) }),
    Catch: compose("@result('Outer')", { Outer: ["Failed"] }),
  });
  expect(of.Outer.code).toBe("ActionFailed");
  expect(outputs.Catch).toMatchObject([{ name: "Inner", status: "Failed", error: { code: "ActionFailed" } }]);
});

test("branches run side by side, and a join waits for both", async () => {
  const { of } = await run({
    A: wait(30),
    B: { ...wait(20), runAfter: {} },
    Join: compose(1, { A: ["Succeeded"], B: ["Succeeded"] }),
  });
  expect(of.Join.startedAt - START).toBe(30_000);
});

test("the order in the file does not matter", async () => {
  expect((await run({ B: compose("@outputs('a')", { A: ["Succeeded"] }), A: compose(7, {}) })).outputs.B).toBe(7);
});

test("Terminate cancels what runs and skips the rest", async () => {
  const end = { type: "Terminate", inputs: { runStatus: "Failed", runError: { code: "No", message: "No @{1}" } } };
  const ran = await run({
    Slow: wait(60),
    Later: compose(),
    Quick: { ...wait(1), runAfter: {} },
    End: end,
    Last: compose(),
  });
  expect(ran.statuses).toEqual({
    Slow: "Cancelled",
    Later: "Skipped",
    Quick: "Succeeded",
    End: "Succeeded",
    Last: "Skipped",
  });
  expect(ran).toMatchObject({ status: "Failed", error: { code: "No", message: "No 1" }, endedAt: START + 1000 });
});

test.each(["Succeeded", "Cancelled"])("Terminate gives the run the status %s, whatever failed", async (runStatus) => {
  const ran = await run({ A: BROKEN, End: { type: "Terminate", inputs: { runStatus }, runAfter: { A: ["Failed"] } } });
  expect([ran.status, ran.error]).toEqual([runStatus, undefined]);
});

test("expressions see the run, its trigger and its parameters", async () => {
  const flow = aFlow({
    parameters: { site: { type: "String", defaultValue: "own" }, list: { type: "String", defaultValue: "own" } },
    actions: {
      A: compose(1),
      See: compose([
        "@workflow().run.name",
        "@trigger().name",
        "@parameters('site')",
        "@parameters('list')",
        "@actions('A').code",
        "@utcNow('u')",
      ]),
    },
  });
  const { outputs } = await play(flow, { parameters: { list: "given" } });
  expect(outputs.See).toEqual(["run", "Trigger", "own", "given", "OK", "2026-01-05 09:00:00Z"]);
});

test("tracked properties read the action's own result, and fail it if they cannot", async () => {
  const { of } = await run({
    A: { ...compose({ id: 4 }), trackedProperties: { id: "@action().outputs.id" } },
    B: { ...compose({}), trackedProperties: { id: "@action().outputs.id" } },
  });
  expect(of.A.tracked).toEqual({ id: 4 });
  expect(of.B).toMatchObject({ status: "Failed", code: "TrackedPropertiesEvaluationFailed" });
});
