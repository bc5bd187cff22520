import { expect, test } from "vitest";
import {
  constantCondition,
  frequentPolling,
  lateFilter,
  openHttpTrigger,
  unfilteredTrigger,
} from "../../../src/flows/check/rules/triggers.ts";
import { aFlow, connector, DATAVERSE, found, SHAREPOINT, severitiesOf } from "../../support/flows.ts";

const CODE = "triggerBody()?['statuscode']";
const Work = { type: "Compose", inputs: 1 };

const onRow = (parameters = {}, rest = {}) =>
  connector(DATAVERSE, "SubscribeWebhookTrigger", { "subscriptionRequest/message": 3, ...parameters }, rest);
const guarded = (expression) => onRow({}, { conditions: [{ expression }] });
const severities = (rule, trigger, actions = {}) => severitiesOf(rule, aFlow({ trigger, actions }));

test("a trigger on every update is flagged until it has a filter of any kind", () => {
  expect(severities(unfilteredTrigger, onRow())).toBe("warning");
  expect(severities(unfilteredTrigger, onRow({ "subscriptionRequest/message": 1 }))).toBe("note");
  expect(severities(unfilteredTrigger, onRow({ "subscriptionRequest/filteringattributes": "name" }))).toBe("");
  expect(severities(unfilteredTrigger, onRow({ "subscriptionRequest/filterexpression": "statecode eq 0" }))).toBe("");
  expect(severities(unfilteredTrigger, guarded(`@equals(${CODE}, 1)`))).toBe("");
});

test("a first action that only filters is turned into a trigger condition", () => {
  const pasted = (actions) => found(lateFilter, aFlow({ trigger: onRow(), actions })).map(({ paste }) => paste);
  const check = { type: "If", expression: { and: [{ equals: [`@${CODE}`, 1] }] } };
  expect(pasted({ Check: { ...check, actions: { Work } } })).toEqual([`@equals(${CODE}, 1)`]);
  expect(pasted({ Check: { ...check, actions: { Stop: { type: "Terminate" } } }, Work })).toEqual([
    `@not(equals(${CODE}, 1))`,
  ]);
  expect(pasted({ Check: { ...check, actions: { Work } }, More: Work })).toEqual([]);
  expect(pasted({ Check: { ...check, actions: { Work }, else: { actions: { Other: Work } } } })).toEqual([]);
});

test("a filter that checks a secret is not quoted", () => {
  const Check = { type: "If", expression: "@equals(triggerBody()?['token'], 'open-sesame')", actions: { Work } };
  const findings = found(lateFilter, aFlow({ trigger: onRow(), actions: { Check } }));
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toContain("sesame");
});

test("frequent polling is flagged only where the source can push", () => {
  const every = (interval, frequency) => ({ recurrence: { interval, frequency } });
  const List = connector(DATAVERSE, "ListRecords", { entityName: "accounts" });
  expect(severities(frequentPolling, connector(SHAREPOINT, "GetOnNewItems", {}, every(15, "Second")))).toBe("warning");
  expect(severities(frequentPolling, connector(SHAREPOINT, "GetOnNewItems", {}, every(1, "Hour")))).toBe("");
  expect(severities(frequentPolling, connector("ftp", "OnUpdatedFile", {}, every(15, "Second")))).toBe("");
  expect(severities(frequentPolling, { type: "Recurrence", ...every(1, "Minute") }, { List })).toBe("warning");
  expect(severities(frequentPolling, { type: "Recurrence", ...every(1, "Minute") }, { Work })).toBe("");
});

test("an HTTP trigger is open unless it limits its callers", () => {
  const http = (triggerAuthenticationType) => ({
    type: "Request",
    kind: "Http",
    inputs: { triggerAuthenticationType },
  });
  expect(["All", undefined, "Tenant"].map((who) => severities(openHttpTrigger, http(who)))).toEqual([
    "warning",
    "warning",
    "",
  ]);
});

test.each([
  [`@not(equals(${CODE}, triggerBody()?['_statuscode_label']))`, `@not(equals(${CODE}, triggerBody()?['old']))`],
  [`@equals(${CODE}, 'Approved')`, "@equals(triggerBody()?['_statuscode_label'], 'Approved')"],
  [`@equals(${CODE}, ${CODE})`, `@equals(${CODE}, 1)`],
  [`equals(${CODE}, 1)`, `@equals(${CODE}, 1)`],
  ["@equals('Status', 'New')", "@equals(parameters('Status'), 'New')"],
  [`@and(equals(${CODE}, 1), equals(${CODE}, 2))`, `@or(equals(${CODE}, 1), equals(${CODE}, 2))`],
  [`@or(not(equals(${CODE}, 1)), not(equals(${CODE}, 2)))`, `@and(not(equals(${CODE}, 1)), not(equals(${CODE}, 2)))`],
])("%s has one outcome, and %s has two", (constant, twin) => {
  expect(severities(constantCondition, guarded(constant))).toBe("error");
  expect(severities(constantCondition, guarded(twin))).toBe("");
});
