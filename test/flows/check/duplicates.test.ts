import { describe, expect, test } from "vitest";
import { RULES } from "../../../src/flows/check/rules/index.ts";
import {
  nullableKey,
  repeatedStep,
  retriedEffect,
  retriedPost,
  unstableKey,
} from "../../../src/flows/check/rules/keys.ts";
import { variableInParallelLoop } from "../../../src/flows/check/rules/parallel-variable.ts";
import {
  claimNotCompleted,
  claimNotTested,
  listThenCreate,
  unguardedEffect,
  upsertAsLock,
} from "../../../src/flows/check/rules/unguarded-effects.ts";
import {
  aFlow,
  claim,
  connector,
  DATAVERSE,
  found,
  inTurn,
  ON_REQUEST,
  SEND,
  severitiesOf,
  when,
} from "../../support/flows.ts";

const STATUS = "body('Claim')?['status']";
const IS_CLAIMED = `@equals(${STATUS}, 'claimed')`;
const NO_RETRY = { retryPolicy: { type: "none" } };
const Claim = claim();
const Send = SEND;
const Complete = connector("contoso-5fonceflow", "CompleteEffect");
const Stop = { type: "Terminate", inputs: { runStatus: "Succeeded" } };

const judged = (rule, actions, trigger = ON_REQUEST) => severitiesOf(rule, aFlow({ trigger, actions }));
const post = (inputs = {}) => ({
  type: "Http",
  inputs: { method: "POST", uri: "https://erp.example/orders", ...inputs },
});
const rows = (operation, parameters = {}) =>
  connector(DATAVERSE, operation, { entityName: "cr1_orders", ...parameters });

describe("a visible effect", () => {
  test.each([
    ["with no guard", { Send }, "warning"],
    ["behind a claim", { Claim, Won: when(IS_CLAIMED, { Send }) }, ""],
    ["after the losers of a claim have left", { Claim, Won: when(IS_CLAIMED, {}, { Stop }), Send }, ""],
    [
      "behind a claim made by HTTP",
      { Claim: post({ uri: "https://of.example/api/v1/ledger/claim" }), Won: when(IS_CLAIMED, { Send }) },
      "",
    ],
    ["in the wrong branch of a claim", { Claim, Won: when(IS_CLAIMED, {}, { Send }) }, "warning"],
    [
      "after a row with a unique key",
      { Lock: rows("CreateRecord", { "item/cr1_eventkey": "@triggerBody()['id']" }), Send },
      "",
    ],
    ["that is an upsert", { Save: rows("UpdateRecord", { recordId: "cr1_number='7'" }) }, ""],
    ["that carries a key", { Order: post({ headers: { "Idempotency-Key": "@triggerBody()['id']" } }) }, ""],
    ["that is a POST named as a question", { Get_prices: post() }, ""],
    ["that is a POST named as both", { Get_or_create_order: post() }, "warning"],
  ])("%s", (_, actions, expected) => {
    expect(judged(unguardedEffect, actions)).toBe(expected);
  });

  test.each([
    ["a schedule", { type: "Recurrence" }],
    ["a job from Onceflow", connector("contoso-5fonceflow", "WhenJobIsReady")],
  ])("is not repeated by %s", (_, trigger) => {
    expect(judged(unguardedEffect, { Send }, trigger)).toBe("");
  });

  test("is found in a child flow", () => {
    const Call = { type: "Workflow", inputs: { host: { workflowReferenceName: "child" } } };
    const parent = () => aFlow({ trigger: ON_REQUEST, actions: { Call } });
    const withChild = (actions) => severitiesOf(unguardedEffect, parent(), [aFlow({ actions }, { id: "child" })]);
    expect(withChild({ Send })).toBe("warning");
    expect(withChild({ Claim, Won: when(IS_CLAIMED, { Send }) })).toBe("");
  });
});

test("a flow that claims, acts once and completes is told only that the cloud may repeat a step", () => {
  const Once = { ...Send, inputs: { ...Send.inputs, ...NO_RETRY } };
  const flow = aFlow({ trigger: ON_REQUEST, actions: { Claim, Won: when(IS_CLAIMED, { Once, Complete }) } });
  expect(RULES.filter(({ topic }) => topic === "duplicates").flatMap((rule) => found(rule, flow))).toMatchObject([
    { rule: "repeated-step" },
  ]);
});

test("a claim must keep out every loser, as the pasted condition does", () => {
  const [{ severity, paste }] = found(claimNotTested, aFlow({ actions: { Claim, Send } }));
  expect(severity).toBe("error");
  expect(judged(claimNotTested, { Claim, Won: when(paste, { Send }) })).toBe("");
  expect(judged(claimNotTested, { Claim, Won: when(`@not(equals(${STATUS}, 'done'))`, { Send }) })).toBe("error");
});

test("a claim must be completed", () => {
  expect(judged(claimNotCompleted, { Claim, Won: when(IS_CLAIMED, { Send }) })).toBe("warning");
  expect(judged(claimNotCompleted, { Claim, Won: when(IS_CLAIMED, { Send, Complete }) })).toBe("");
});

test("a retry is flagged only where it can repeat an effect", () => {
  expect(judged(retriedPost, { Order: post() })).toBe("warning");
  expect(judged(retriedPost, { Order: post(NO_RETRY) })).toBe("");
  expect(judged(retriedPost, { Order: post({ method: "PUT" }) })).toBe("");
  expect(judged(retriedPost, { Order: post({ headers: { "idempotency-key": "@triggerBody()['id']" } }) })).toBe("");
  expect(judged(retriedEffect, { Add: rows("CreateRecord") })).toBe("note");
  expect(judged(retriedEffect, { Add: rows("UpdateRecord") })).toBe("");
});

test("Retry policy None is not taken for once-only, and a key is", () => {
  const headers = { "idempotency-key": "@triggerBody()['id']" };
  expect(judged(repeatedStep, { Order: post(NO_RETRY) })).toBe("note");
  expect(judged(repeatedStep, { Claim, Send: { ...Send, inputs: { ...Send.inputs, ...NO_RETRY } } })).toBe("note");
  expect(judged(repeatedStep, { Order: post({ ...NO_RETRY, headers }) })).toBe("");
  expect(judged(repeatedStep, { Order: post({ ...NO_RETRY, method: "PUT" }) })).toBe("");
});

test("the fix for a retry puts a key first, and says that the cloud may repeat a step", () => {
  const flow = aFlow({ trigger: ON_REQUEST, actions: { Order: post(), Send } });
  const fixes = [retriedPost, retriedEffect].flatMap((rule) => [...rule.find(flow, [flow])]).map(({ mend }) => mend);
  const expected = expect.stringMatching(/receiver honours.*Retry policy None.*repeat a step by itself/);
  expect(fixes).toEqual([expected, expected]);
});

test("looking before creating is a race, unless runs take turns", () => {
  const looking = (entityName) => ({
    Look: rows("ListRecords", { entityName }),
    IsNew: when("@empty(body('Look')?['value'])", { Add: rows("CreateRecord") }),
  });
  const oneAtATime = { ...ON_REQUEST, runtimeConfiguration: { concurrency: { runs: 1 } } };
  expect(judged(listThenCreate, looking("cr1_orders"))).toBe("warning");
  expect(judged(listThenCreate, looking("cr1_orders"), oneAtATime)).toBe("");
  expect(judged(listThenCreate, looking("accounts"))).toBe("");
  expect(judged(unguardedEffect, looking("cr1_orders"))).toBe("");
});

test("an upsert locks nothing, and a create does", () => {
  const key = "@{triggerBody()['id']}";
  expect(judged(upsertAsLock, { Lock: rows("UpdateRecord", { recordId: `cr1_eventkey='${key}'` }), Send })).toBe(
    "warning",
  );
  expect(judged(upsertAsLock, { Lock: rows("CreateRecord", { "item/cr1_eventkey": key }), Send })).toBe("");
});

test.each([
  ["@guid()", "@triggerBody()['id']"],
  ["report-@{utcNow()}", "report-@{utcNow('yyyy-MM-dd')}"],
  ["@workflow()['run']['name']", "@workflow()['name']"],
])("the key %s is new on every run, and %s is not", (unstable, twin) => {
  const through = (inputs) => ({ Key: { type: "Compose", inputs }, Claim: claim("@outputs('Key')") });
  expect(judged(unstableKey, { Claim: claim(unstable) })).toBe("error");
  expect(judged(unstableKey, through(unstable))).toBe("error");
  expect(judged(unstableKey, through(twin))).toBe("");
});

test("a part of a key may be null, until the fix is pasted", () => {
  const [{ paste }] = found(nullableKey, aFlow({ actions: { Claim: claim("order-@{triggerBody()?['number']}") } }));
  expect(paste).toBe("triggerBody()['number']");
  expect(judged(nullableKey, { Claim: claim(`order-@{${paste}}`) })).toBe("");
  expect(judged(nullableKey, { Claim: claim("@coalesce(triggerBody()?['number'], triggerBody()['id'])") })).toBe("");
});

describe("a variable in a loop", () => {
  const write = (type, name = "seen") => ({ type, inputs: { name, value: "@item()" } });
  const [Put, Append] = [write("SetVariable"), write("AppendToArrayVariable")];
  const Read = { type: "Compose", inputs: "@variables('seen')" };
  const Find = { type: "Query", inputs: { from: "@variables('seen')", where: "@equals(item(), items('Each'))" } };
  const Declare = { type: "InitializeVariable", inputs: { variables: [{ name: "seen" }, { name: "last" }] } };

  test.each([
    ["set and read by 20 passes", { Put, Read }, 20, "power-automate", "error"],
    ["set and read by 1 pass", { Put, Read }, 1, "power-automate", ""],
    ["at Power Automate's default", { Put, Read }, undefined, "power-automate", ""],
    ["at Logic Apps' default", { Put, Read }, undefined, "logic-apps", "warning"],
    [
      "beside another, in one finding",
      { Last: write("SetVariable", "last"), Put, Read },
      20,
      "power-automate",
      "error",
    ],
    ["only set", { Put }, 20, "power-automate", "warning"],
    ["only set, in a loop that the designer added", { Put }, undefined, "logic-apps", ""],
    ["only collected", { Append }, 20, "power-automate", ""],
    ["collected and searched", { Append, Find }, 20, "power-automate", ""],
    ["collected and read whole", { Append, Read }, 20, "power-automate", "error"],
  ])("%s", (_, body, repetitions, origin, expected) => {
    const runtimeConfiguration = { concurrency: { repetitions } };
    const Each = { type: "Foreach", foreach: "@triggerBody()", actions: inTurn(body), runtimeConfiguration };
    expect(severitiesOf(variableInParallelLoop, aFlow({ actions: { Declare, Each } }, { origin }))).toBe(expected);
  });
});
