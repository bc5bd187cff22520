import { expect, test } from "vitest";
import {
  catchHidesFailure,
  catchMissesTimeout,
  completesBeforeWork,
  doneOrFailed,
  noErrorPath,
} from "../../../src/flows/check/rules/error-handling.ts";
import { fileReadByName, fileReadTooSoon } from "../../../src/flows/check/rules/file-reads.ts";
import {
  callWithoutTimeout,
  loopWithoutLimit,
  slowBeforeResponse,
  waitWithoutTimeout,
} from "../../../src/flows/check/rules/timeouts.ts";
import {
  aFlow,
  claim,
  connector,
  DATAVERSE,
  inTurn,
  ON_REQUEST,
  SEND,
  SHAREPOINT,
  severitiesOf,
  when,
} from "../../support/flows.ts";

const Send = SEND;
const Log = { type: "Compose", inputs: "It went wrong" };
const Ask = { type: "Http", inputs: { method: "GET", uri: "https://erp.example/status" } };
const Approve = connector("approvals", "StartAndWaitForAnApproval", {}, { type: "OpenApiConnectionWebhook" });

const judged = (rule, actions, trigger = ON_REQUEST) => severitiesOf(rule, aFlow({ trigger, actions }));
const end = (runStatus) => ({ type: "Terminate", inputs: { runStatus } });
const reply = (statusCode) => ({ type: "Response", kind: "Http", inputs: { statusCode } });
const delay = (count, unit) => ({ type: "Wait", inputs: { interval: { count, unit } } });
const tryCatch = (work, handling, statuses = ["Failed", "TimedOut"]) => ({
  Try: { type: "Scope", actions: inTurn(work) },
  Catch: { type: "Scope", actions: inTurn(handling), runAfter: { Try: statuses } },
});

test("a flow that calls out needs an error path", () => {
  expect(judged(noErrorPath, { Send })).toBe("note");
  expect(judged(noErrorPath, tryCatch({ Send }, { Log }))).toBe("");
  expect(judged(noErrorPath, { Log })).toBe("");
});

test("a catch must cover timeouts", () => {
  expect(judged(catchMissesTimeout, tryCatch({ Send }, { Log }, ["Failed"]))).toBe("note");
  expect(judged(catchMissesTimeout, tryCatch({ Send }, { Log }))).toBe("");
  expect(judged(catchMissesTimeout, { Ask, NotThere: { ...Log, runAfter: { Ask: ["Failed"] } } })).toBe("");
});

test.each([
  ["only logs", { Log }, "warning"],
  ["ends as succeeded", { Log, End: end("Succeeded") }, "warning"],
  ["answers 200", { Reply: reply(200) }, "warning"],
  ["ends as failed", { Log, End: end("Failed") }, ""],
  ["answers 500", { Reply: reply(500) }, ""],
  ["abandons its message", { Abandon: connector("servicebus", "AbandonMessageInQueue") }, ""],
])("a catch that %s", (_, handling, expected) => {
  expect(judged(catchHidesFailure, tryCatch({ Send }, handling))).toBe(expected);
});

test("a catch tells an app of the failure in a reply of status 200", () => {
  const onApp = { type: "Request", kind: "PowerAppV2" };
  expect(judged(catchHidesFailure, tryCatch({ Send }, { Reply: reply(200) }), onApp)).toBe("");
});

test("a catch must tell a taken key from an outage", () => {
  const Lock = connector(DATAVERSE, "CreateRecord", {
    entityName: "cr1_runs",
    "item/cr1_eventkey": "@triggerBody()['id']",
  });
  const Done = end("Succeeded");
  const IsTaken = when("@equals(outputs('Lock')?['statusCode'], 412)", { Done }, { Fail: end("Failed") });
  expect(judged(doneOrFailed, tryCatch({ Lock }, { Done }))).toBe("warning");
  expect(judged(doneOrFailed, tryCatch({ Lock }, { IsTaken }))).toBe("");
});

test("a claim that is already done must not fail the run", () => {
  const losersEnd = (status) => ({
    Claim: claim(),
    Won: when("@equals(body('Claim')?['status'], 'claimed')", { Send }, { End: end(status) }),
  });
  expect(judged(doneOrFailed, losersEnd("Failed"))).toBe("warning");
  expect(judged(doneOrFailed, losersEnd("Succeeded"))).toBe("");
});

test("waits and calls need a timeout", () => {
  const limit = { timeout: "PT10M" };
  expect(judged(waitWithoutTimeout, { Approve })).toBe("warning");
  expect(judged(waitWithoutTimeout, { Approve: { ...Approve, limit } })).toBe("");
  const Start = { type: "Http", inputs: { method: "PUT", uri: "https://erp.example/imports/7" } };
  expect(judged(callWithoutTimeout, { Start })).toBe("note");
  expect(judged(callWithoutTimeout, { Start: { ...Start, limit } })).toBe("");
  expect(judged(callWithoutTimeout, { Ask })).toBe("");
});

test.each([
  ["limits of its own", { Ask }, { count: 10, timeout: "PT5M" }, ""],
  ["limits that are out of reach", { Ask }, { count: 5_000, timeout: "P30D" }, "warning"],
  ["the default limits", { Ask }, { count: 60, timeout: "PT1H" }, "note"],
  ["the default limits, that only computes", { Ask: Log }, { count: 60, timeout: "PT1H" }, ""],
  ["a condition that it never changes", { Log }, { count: 10, timeout: "PT5M" }, "warning"],
])("a Do until with %s", (_, body, limit, expected) => {
  const Poll = { type: "Until", expression: "@equals(outputs('Ask'), 'ready')", limit, actions: inTurn(body) };
  expect(judged(loopWithoutLimit, { Poll })).toBe(expected);
});

test.each([
  ["an approval, then the answer", { Approve, Reply: reply(200) }, "error"],
  ["the answer, then an approval", { Reply: reply(202), Approve }, ""],
  [
    "an approval, then an asynchronous answer",
    { Approve, Reply: { ...reply(200), operationOptions: "Asynchronous" } },
    "",
  ],
  ["a long delay, then the answer", { Delay: delay(5, "Minute"), Reply: reply(200) }, "error"],
  ["a short delay, then the answer", { Delay: delay(5, "Second"), Reply: reply(200) }, ""],
])("%s", (_, actions, expected) => {
  expect(judged(slowBeforeResponse, actions)).toBe(expected);
});

test("a message must be completed after the work", () => {
  const Complete = connector("servicebus", "CompleteMessageInQueue");
  const peekLock = connector("servicebus", "GetNewMessageFromQueueWithPeekLock");
  expect(judged(completesBeforeWork, { Send }, connector("servicebus", "GetMessageFromQueue"))).toBe("warning");
  expect(judged(completesBeforeWork, { Complete, Send }, peekLock)).toBe("warning");
  expect(judged(completesBeforeWork, { Send, Complete }, peekLock)).toBe("");
});

test("a new file must be read by its id, and not at once", () => {
  const onFile = connector(SHAREPOINT, "GetOnNewFileItems");
  const ByPath = connector(SHAREPOINT, "GetFileContentByPath", { path: "@triggerBody()?['{FullPath}']" });
  const ById = connector(SHAREPOINT, "GetFileContent", { id: "@triggerBody()?['{Identifier}']" });
  expect(judged(fileReadByName, { ByPath }, onFile)).toBe("warning");
  expect(judged(fileReadByName, { ById }, onFile)).toBe("");
  expect(judged(fileReadTooSoon, { ById }, onFile)).toBe("warning");
  expect(judged(fileReadTooSoon, { Delay: delay(30, "Second"), ById }, onFile)).toBe("");
});

test("the flow's own new file can be read at once, but not converted", () => {
  const Create = connector("onedriveforbusiness", "CreateFile");
  const using = (operation) => connector("onedriveforbusiness", operation, { id: "@body('Create')?['Id']" });
  expect(judged(fileReadTooSoon, { Create, Use: using("ConvertFile") })).toBe("note");
  expect(judged(fileReadTooSoon, { Create, Use: using("GetFileContent") })).toBe("");
});

test("a Finally after the catch is not a second hidden failure", () => {
  const Finally = { type: "Scope", actions: {}, runAfter: { Catch: ["Succeeded", "Failed", "Skipped"] } };
  expect(judged(catchHidesFailure, { ...tryCatch({ Send }, { Log }), Finally })).toBe("warning");
});
