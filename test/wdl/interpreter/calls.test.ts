import { describe, expect, test } from "vitest";
import { aFlow, connector } from "../../support/flows.ts";
import { BROKEN, childFlow, compose, NO_RETRY, post, respond, start, wait } from "./actions.ts";
import { inOrder, play, reply, run, START } from "./worlds.ts";

const NO_REPLY = { kind: "no-reply", message: "The connection was reset." };
const FIXED = { retryPolicy: { type: "fixed", count: 2, interval: "PT20S" } };
const never = () => new Promise(() => {});
const timesOf = ({ calls }) => calls.map(({ at }) => at);

test("an answer is the action's outputs, also when it fails the action", async () => {
  const { of } = await run({ Post: post() }, { answer: () => reply(404, "gone", { a: "b" }) });
  const outputs = { statusCode: 404, headers: { a: "b" }, body: "gone" };
  expect(of.Post).toMatchObject({ status: "Failed", code: "NotFound", calls: 1, outputs });
});

test("the world is given a connector's parameters, and code that the interpreter cannot run", async () => {
  const { calls } = await run({
    Get: connector(
      "sharepointonline",
      "GetItem",
      { id: "@add(1, 1)" },
      { inputs: { authentication: "@parameters('$authentication')" } },
    ),
    Code: { type: "JavaScriptCode", inputs: { code: "return 1" } },
  });
  expect(calls.map(({ kind, inputs }) => [kind, inputs])).toEqual([
    ["connector", { id: 2 }],
    ["foreign", { code: "return 1" }],
  ]);
});

describe("retries", () => {
  test.each([
    [reply(503), [0, 20_000, 40_000]],
    [reply(408), [0, 20_000, 40_000]],
    [NO_REPLY, [0, 20_000, 40_000]],
    [reply(429, null, { "retry-after": "7" }), [0, 7_000, 14_000]],
    [reply(409), [0]],
    [reply(302), [0]],
  ])("%j is sent at %j, and fails", async (answer, times) => {
    const ran = await run({ Post: post(FIXED) }, { answer: () => answer });
    expect([timesOf(ran), ran.status]).toEqual([times, "Failed"]);
  });

  test("end at the first success", async () => {
    const { of } = await run({ Post: post() }, { answer: inOrder(reply(500), reply(201)) });
    expect(of.Post).toMatchObject({ status: "Succeeded", code: "Created", calls: 2 });
  });

  test.each([
    [
      "logic-apps",
      {},
      [
        [5, 7.5],
        [7.5, 15],
        [15, 30],
        [30, 45],
      ],
    ],
    ["logic-apps", NO_RETRY, []],
    [
      "power-automate",
      { retryPolicy: { type: "Exponential", count: 3, interval: "PT10S", maximumInterval: "PT25S" } },
      [
        [5, 10],
        [10, 20],
        [20, 25],
      ],
    ],
  ])("in %s with %j pause for %j seconds", async (origin, policy, ranges) => {
    const times = timesOf(await run({ Post: post(policy) }, { origin, answer: () => reply(500) }));
    expect(times).toHaveLength(ranges.length + 1);
    for (const [index, [least, most]] of ranges.entries()) {
      expect((times[index + 1] - times[index]) / 1000).toSatisfy((pause) => pause >= least && pause <= most);
    }
  });

  test("are twelve by default in Power Automate", async () => {
    expect((await run({ Post: post() }, { answer: () => reply(500) })).calls).toHaveLength(13);
  });
});

describe("a 202", () => {
  const accepted = (headers = {}) => reply(202, null, { Location: "/jobs/1", ...headers });

  test("is polled to its end", async () => {
    const answer = inOrder(
      accepted(),
      reply(202, null, { "Retry-After": "3" }),
      accepted({ "Retry-After": "0" }),
      reply(200, "done"),
    );
    const ran = await run({ Post: post() }, { answer });
    expect([timesOf(ran), ran.outputs.Post.body]).toEqual([[0, 20_000, 23_000, 24_000], "done"]);
    expect(ran.calls[3]).toMatchObject({
      kind: "poll",
      number: 4,
      inputs: { method: "GET", uri: "https://erp.test/jobs/1" },
    });
  });

  test.each([
    ["without a location", {}, reply(202)],
    ["when the pattern is off", { operationOptions: "DisableAsyncPattern" }, accepted()],
  ])("is final %s", async (_, settings, answer) => {
    const { of } = await run({ Post: { ...post(), ...settings } }, { answer: () => answer });
    expect(of.Post).toMatchObject({ status: "Succeeded", code: "Accepted", calls: 1 });
  });

  test("ends at the action's timeout, which Failed does not catch", async () => {
    const actions = {
      Post: { ...post(), limit: { timeout: "PT50S" } },
      OnFailure: compose(1, { Post: ["Failed"] }),
      OnTimeout: compose(1, { Post: ["TimedOut"] }),
    };
    const ran = await run(actions, { answer: () => accepted() });
    expect(ran.statuses).toEqual({ Post: "TimedOut", OnFailure: "Skipped", OnTimeout: "Succeeded" });
    expect([timesOf(ran), ran.endedAt - START, ran.status]).toEqual([[0, 20_000, 40_000], 50_000, "Failed"]);
  });
});

describe("a webhook", () => {
  const inputs = {
    subscribe: { method: "POST", uri: "https://erp.test/on", body: "@listCallbackUrl()", ...NO_RETRY },
    unsubscribe: { method: "POST", uri: "https://erp.test/off" },
  };
  const Hook = { type: "HttpWebhook", inputs, limit: { timeout: "P1D" } };
  const sent = ({ calls }) => calls.map(({ kind, inputs }) => inputs.uri?.split("/").at(-1) ?? kind);
  const silent = ({ kind }) => (kind === "callback" ? never() : reply());

  test("gives what is posted back, and unsubscribes", async () => {
    const ran = await run({ Hook }, { answer: ({ kind }) => reply(200, kind) });
    expect([sent(ran), ran.outputs.Hook.body]).toEqual([["on", "callback", "off"], "callback"]);
    expect(ran.calls[0].inputs.body).toBe("https://callbacks.test/Hook");
  });

  test.each([
    ["TimedOut", {}],
    [
      "Cancelled",
      { Wait: { ...wait(5), runAfter: {} }, End: { type: "Terminate", inputs: { runStatus: "Cancelled" } } },
    ],
  ])("unsubscribes when it is %s", async (status, rest) => {
    const ran = await run({ Hook, ...rest }, { answer: silent });
    expect([sent(ran), ran.statuses.Hook]).toEqual([["on", "callback", "off"], status]);
  });

  test("fails if it cannot subscribe under the subscription's own policy", async () => {
    const ran = await run({ Hook }, { answer: () => reply(500) });
    expect([sent(ran), ran.status]).toEqual([["on"], "Failed"]);
  });
});

describe("a child flow", () => {
  const call = (actions, rest = {}) =>
    run({ Call: start("child", { body: 2, ...rest }) }, { others: [childFlow("child", actions)] });

  test("answers its parent, and goes on", async () => {
    const { of, calls } = await call({ Answer: respond("@mul(triggerBody(), 2)"), Wait: wait(9), Post: post() });
    expect(of.Call).toMatchObject({ outputs: { body: 4 }, endedAt: START, child: { status: "Succeeded" } });
    expect(calls).toMatchObject([{ key: "Call#1/Post", at: 9000 }]);
  });

  test("without a Response is not waited for", async () => {
    expect((await call({ A: BROKEN })).of.Call).toMatchObject({ code: "Accepted", child: { status: "Failed" } });
  });

  test("that fails before its Response is run again, effects and all", async () => {
    const ran = await call({ Post: post(), A: BROKEN, Answer: respond() }, FIXED);
    expect([timesOf(ran), ran.of.Call.code]).toEqual([[0, 20_000, 40_000], "BadGateway"]);
  });

  test("that was not given is the world's to answer", async () => {
    expect((await run({ Call: start("child", { body: 2 }) })).calls).toMatchObject([
      { kind: "foreign", inputs: { body: 2 } },
    ]);
  });
});

test.each([
  ["Enabled", "Succeeded", { status: "Succeeded", calls: 0, outputs: { statusCode: 201, body: "static" } }],
  ["Enabled", "Failed", { status: "Failed", calls: 0 }],
  ["Disabled", "Failed", { status: "Succeeded", calls: 1 }],
])("a static result that is %s and says %s", async (staticResultOptions, status, expected) => {
  const flow = aFlow({
    actions: { Post: { ...post(), runtimeConfiguration: { staticResult: { name: "Post0", staticResultOptions } } } },
    staticResults: { Post0: { status, outputs: { statusCode: "Created", body: "static" } } },
  });
  expect((await play(flow)).of.Post).toMatchObject(expected);
});
