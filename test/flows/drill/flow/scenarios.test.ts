import { describe, expect, test } from "vitest";
import { drillFlows } from "../../../../src/flows/drill/flow/subject.ts";
import { declaredTablesSchema } from "../../../../src/flows/drill/systems/facts.ts";
import { aFlow, connector, DATAVERSE, ON_REQUEST, SEND, when } from "../../../support/flows.ts";

const ORDER = { id: "A-17", amount: 250, version: 4 };
const ID = "@triggerBody()?['id']";

const onRequest = (actions, trigger = {}) => aFlow({ trigger: { ...ON_REQUEST, ...trigger }, actions });
const http = (method, inputs = {}) => ({
  type: "Http",
  inputs: { method, uri: "https://erp.example/orders", ...inputs },
});
const rows = (operation, parameters, rest = {}) =>
  connector(DATAVERSE, operation, { entityName: "cr_marks", ...parameters }, rest);
const after = (name, ...statuses) => ({ runAfter: { [name]: statuses } });

const MARK = rows("CreateRecord", { "item/cr_key": "order @{triggerBody()?['id']}" });
const UNIQUE = { declared: declaredTablesSchema.parse({ tables: { cr_marks: { keys: ["cr_key"] } } }) };
const STOP_IF_MARKED = { Mark: MARK, Send: SEND, Stop: { type: "Compose", ...after("Send", "Skipped") } };
const LIST_THEN_CREATE = {
  List: rows("ListRecords", { $filter: "cr_key eq 'order @{triggerBody()?['id']}'" }),
  Is_new: when("@empty(body('List')['value'])", { Mark: MARK, Send: SEND }),
};

async function scenario(name, flows, options = {}) {
  const { subjects } = await drillFlows([flows].flat(), { seed: "1", event: ORDER, scenarios: [name], ...options });
  return subjects[0].scenarios[0];
}

describe("a race", () => {
  test("beats list-then-create, and comes with its counts and its order of steps", async () => {
    const { summary, effects, witness } = await scenario("simultaneous", onRequest(LIST_THEN_CREATE));
    expect(summary).toMatch(/^The same event arrived twice, 40 ms apart, and ".+ took effect twice instead of once\.$/);
    expect(effects).toContainEqual({ owner: "Flow", action: "Send", words: "sends an e-mail", expected: 1, actual: 2 });
    expect(witness.steps.flatMap(({ at }) => at?.action ?? []).slice(0, 3)).toEqual(["List", "List", "Mark"]);
  });

  test("is played again by its seed alone", async () => {
    const flow = onRequest(LIST_THEN_CREATE);
    const { witness } = await scenario("simultaneous", flow);
    expect(await scenario("simultaneous", flow, { seed: witness.seed })).toMatchObject({ plays: 1, witness });
    expect((await scenario("simultaneous", flow, { seed: "2" })).witness.steps).not.toEqual(witness.steps);
  });

  test("cannot happen where the trigger lets one run go at a time", async () => {
    const flow = onRequest(LIST_THEN_CREATE, { runtimeConfiguration: { concurrency: { runs: 1 } } });
    expect((await scenario("simultaneous", flow)).verdict).toBe("safe");
  });

  test("has one winner under a unique key", async () => {
    const { verdict, effects } = await scenario("simultaneous", onRequest(LIST_THEN_CREATE), UNIQUE);
    expect([verdict, ...effects.map(({ actual }) => actual)]).toEqual(["safe", 1, 1]);
  });

  test("between scheduled runs is held against the same runs in turn", async () => {
    const scheduled = (actions) => aFlow({ trigger: { type: "Recurrence" }, actions });
    expect((await scenario("simultaneous", scheduled({ Send: SEND }))).verdict).toBe("safe");
    expect((await scenario("simultaneous", scheduled(LIST_THEN_CREATE))).harm).toBe("duplicated");
    expect(await scenario("repeated", scheduled({ Send: SEND }))).toMatchObject({
      verdict: "not-applicable",
      summary: expect.stringContaining("schedule"),
    });
  });

  test("in a burst adds twice a row that all events share", async () => {
    const List = rows("ListRecords", { $filter: "cr_key eq 'today'" });
    const Is_new = when("@empty(body('List')['value'])", { Add: rows("CreateRecord", { "item/cr_key": "today" }) });
    expect((await scenario("burst", onRequest({ List, Is_new }))).harm).toBe("duplicated");
    expect((await scenario("burst", onRequest(LIST_THEN_CREATE))).verdict).toBe("safe");
  });
});

describe("what counts", () => {
  const keyed = (key) => onRequest({ Post: http("POST", { headers: { "idempotency-key": key } }) });

  test.each([
    [ID, "repeated", "safe"],
    ["@guid()", "timeout", "safe"],
    ["@guid()", "repeated", "unsafe"],
  ])("with the idempotency key %s, %s is %s", async (key, name, verdict) => {
    expect((await scenario(name, keyed(key))).verdict).toBe(verdict);
  });

  test("an update may be repeated, and an unknown call leaves doubt", async () => {
    expect((await scenario("repeated", onRequest({ Put: http("PUT") }))).verdict).toBe("safe");
    expect((await scenario("repeated", onRequest({ Do: connector("erp", "Frobnicate") }))).verdict).toBe(
      "inconclusive",
    );
  });

  test("an older version that overwrites the newer loses it", async () => {
    const putting = (body) => onRequest({ Put: http("PUT", { body }) });
    expect((await scenario("reordered", putting("@mul(triggerBody()['amount'], 2)"))).harm).toBe("lost");
    expect((await scenario("reordered", putting("@utcNow()"))).verdict).toBe("safe");
  });

  test("an older version that is turned away is not lost", async () => {
    const row = { recordId: "cr_key='@{triggerBody()['id']}'" };
    const Write = rows("UpdateRecord", {
      ...row,
      "item/cr_version": "@triggerBody()['version']",
      "item/cr_amount": "@triggerBody()['amount']",
    });
    const isNewer = when("@greater(triggerBody()['version'], coalesce(body('Get')?['cr_version'], 0))", { Write });
    const flow = onRequest({
      Get: rows("GetItem", row),
      Is_newer: { ...isNewer, ...after("Get", "Succeeded", "Failed") },
    });
    expect((await scenario("reordered", flow)).verdict).toBe("safe");
    expect((await scenario("reordered", onRequest({ Write }))).harm).toBe("lost");
  });

  test("each element that splitOn finds has its run, if the trigger's conditions hold", async () => {
    const trigger = { splitOn: "@triggerBody()", conditions: [{ expression: "@triggerBody()['isDue']" }] };
    const event = [true, false, true].map((isDue) => ({ isDue }));
    const { effects } = await scenario("repeated", onRequest({ Send: SEND }, trigger), { event });
    expect(effects).toMatchObject([{ expected: 2, actual: 4 }]);
  });
});

describe("a missing effect", () => {
  test.each(["outage", "timeout", "crash"])("is lost in %s if every failure is taken for a duplicate", async (name) => {
    const Send = { ...SEND, inputs: { ...SEND.inputs, retryPolicy: { type: "none" } } };
    expect((await scenario(name, onRequest({ ...STOP_IF_MARKED, Send }), UNIQUE)).harm).toBe("lost");
  });

  test("is not silently lost if the run fails, and the summary says so", async () => {
    const { verdict, summary } = await scenario("outage", onRequest({ Send: SEND }));
    expect(verdict).toBe("safe");
    expect(summary).toContain("not a silent loss: the run ended as failed");
  });

  test("leaves doubt if a handler sends word", async () => {
    const flow = onRequest({ Post: http("POST"), Warn: { ...SEND, ...after("Post", "Failed") } });
    expect((await scenario("outage", flow)).verdict).toBe("inconclusive");
  });

  test("leaves doubt if another branch ends the run first", async () => {
    const Pause = { type: "Wait", inputs: { interval: { count: 5, unit: "Second" } }, runAfter: {} };
    const flow = onRequest({ Send: SEND, Pause, End: { type: "Terminate", inputs: { runStatus: "Succeeded" } } });
    expect((await scenario("throttled", flow)).summary).toContain("Another branch ended the run first");
  });

  test("is lost to throttling that is neither retried nor reported", async () => {
    const ignoring = (inputs) =>
      onRequest({ Post: http("POST", inputs), Go_on: { type: "Compose", ...after("Post", "Succeeded", "Failed") } });
    expect((await scenario("throttled", ignoring({ retryPolicy: { type: "none" } }))).harm).toBe("lost");
    expect((await scenario("throttled", ignoring({}))).verdict).toBe("safe");
  });

  test("is lost if two events without their key are taken for one", async () => {
    const { harm, summary } = await scenario("missing-fields", onRequest(LIST_THEN_CREATE));
    expect([harm, summary]).toEqual(["lost", expect.stringContaining('without "id"')]);
  });

  test("is lost if the flow passes over a late event", async () => {
    const Is_fresh = when("@greater(triggerBody()['time'], addMinutes(utcNow(), -5))", { Put: http("PUT") });
    const event = { time: "2026-03-02T09:30:00Z" };
    expect((await scenario("late", onRequest({ Is_fresh }), { event })).harm).toBe("lost");
  });
});

describe("writes that come back", () => {
  const onChangeTo = (table, filter = {}) =>
    connector(DATAVERSE, "SubscribeWebhookTrigger", {
      "subscriptionRequest/message": 3,
      "subscriptionRequest/entityname": table,
      ...filter,
    });
  const watching = (name, watched, written, filter = {}) => {
    const Write = rows("UpdateOnlyRecord", { entityName: `${written}s`, recordId: "7", "item/cr_seen": "@utcNow()" });
    return aFlow({ trigger: onChangeTo(watched, filter), actions: { Write } }, { name });
  };

  test("loop through another flow of the export", async () => {
    const { harm, summary } = await scenario("echo", [
      watching("There", "cr_a", "cr_b"),
      watching("Back", "cr_b", "cr_a"),
    ]);
    expect([harm, summary]).toEqual([
      "looping",
      expect.stringContaining('"There" kept starting itself through "Back"'),
    ]);
  });

  test("prove nothing if the flow that they start fails", async () => {
    const trigger = onChangeTo("cr_b");
    const failing = aFlow({ trigger, actions: { Divide: { type: "Compose", inputs: "@div(1, 0)" } } });
    expect((await scenario("echo", [watching("There", "cr_a", "cr_b"), failing])).verdict).toBe("inconclusive");
  });

  test("prove nothing if the event does not lead to the write that would loop", async () => {
    const Write = rows("UpdateOnlyRecord", { entityName: "cr_as", recordId: "7", "item/cr_seen": "@utcNow()" });
    const actions = { Send: SEND, Is_large: when("@greater(triggerBody()['amount'], 1000)", { Write }) };
    expect(await scenario("echo", aFlow({ trigger: onChangeTo("cr_a"), actions }))).toMatchObject({
      verdict: "inconclusive",
      summary: expect.stringContaining('"Write", which may start the flow again'),
    });
  });

  test("pass unseen by a trigger that watches other columns", async () => {
    const flow = watching("Flow", "cr_a", "cr_a", { "subscriptionRequest/filteringattributes": "cr_name" });
    expect((await scenario("echo", flow)).verdict).toBe("safe");
  });
});

describe("a drill", () => {
  test("that reaches no effect is inconclusive in every scenario", async () => {
    const flow = onRequest({ Is_large: when("@greater(triggerBody()['amount'], 1000)", { Send: SEND }) });
    const { subjects } = await drillFlows([flow], { seed: "1", event: ORDER });
    expect(new Set(subjects[0].scenarios.map(({ verdict }) => verdict))).toEqual(new Set(["inconclusive"]));
  });

  test("is not safe on the strength of a run that fails undisturbed", async () => {
    const flow = onRequest({ Put: http("PUT"), Divide: { type: "Compose", inputs: "@div(1, 0)" } });
    expect(await scenario("repeated", flow)).toMatchObject({
      verdict: "inconclusive",
      summary: expect.stringContaining('"Divide"'),
    });
  });

  test("reaches a child flow through its caller, which holds the guard", async () => {
    const child = aFlow({ actions: { Send: SEND } }, { name: "Child", id: "child" });
    const Call = { type: "Workflow", inputs: { host: { workflowReferenceName: "child" } } };
    const flows = [child, onRequest({ Mark: MARK, Call })];
    const { subjects } = await drillFlows(flows, { seed: "1", event: ORDER, scenarios: ["repeated"], ...UNIQUE });
    expect(subjects).toMatchObject([
      { name: "Flow", scenarios: [{ verdict: "safe", effects: [{}, { owner: "Child" }] }] },
    ]);
  });

  test("says what it left out of a large flow", async () => {
    const puts = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`Put_${index}`, http("PUT")]));
    const Each = { type: "Foreach", foreach: "@range(0, 500)", actions: { Think: { type: "Compose" } } };
    const { verdict, notes } = await scenario("throttled", onRequest({ Each, ...puts }));
    expect([verdict, ...notes]).toEqual(["inconclusive", expect.stringMatching(/left out \d+ more plays/)]);
  });

  test("makes up an event, tells its progress, and shows no value of a run", async () => {
    const flow = onRequest({
      Post: http("POST", { body: "@triggerBody()['card']", headers: { Authorization: "hunter2" } }),
    });
    const progress = [];
    const result = await drillFlows([flow], {
      seed: "1",
      onProgress: ({ done, total }) => progress.push(`${done}/${total}`),
    });
    expect(result.subjects[0]).toMatchObject({
      isEventMadeUp: true,
      scenarios: expect.arrayContaining([expect.objectContaining({ harm: "duplicated" })]),
    });
    expect([progress[0], progress.at(-1)]).toEqual(["0/11", "10/11"]);
    expect(JSON.stringify([result, await drillFlows([flow], { seed: "1", event: { card: "hunter2" } })])).not.toContain(
      "hunter2",
    );
  });
});
