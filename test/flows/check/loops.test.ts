import { describe, expect, test } from "vitest";
import { flowCycle } from "../../../src/flows/check/rules/flow-cycle.ts";
import { absentField, selfTrigger } from "../../../src/flows/check/rules/self-trigger.ts";
import { aFlow, connector, DATAVERSE, found, SHAREPOINT, severitiesOf, when } from "../../support/flows.ts";

const SITE = "https://contoso.example/sites/ops";
const STATUS = "triggerOutputs()?['body/Status/Value']";
const DONE = { "item/Status/Value": "Done" };

const conditions = (...all) => ({ conditions: all.map((expression) => ({ expression })) });
const onItem = (table, ...all) =>
  connector(SHAREPOINT, "GetOnUpdatedItems", { dataset: SITE, table }, conditions(...all));
const patch = (columns = DONE, table = "Orders") =>
  connector(SHAREPOINT, "PatchItem", { dataset: SITE, table, id: "@triggerBody()?['ID']", ...columns });
const onRow = (settings = {}, ...all) => {
  const entries = Object.entries({ message: 3, entityname: "opportunity", ...settings });
  const parameters = Object.fromEntries(entries.map(([key, value]) => [`subscriptionRequest/${key}`, value]));
  return connector(DATAVERSE, "SubscribeWebhookTrigger", parameters, conditions(...all));
};
const update = (columns) =>
  connector(DATAVERSE, "UpdateRecord", {
    entityName: "opportunities",
    recordId: "@triggerOutputs()?['body/opportunityid']",
    ...columns,
  });
const judged = (trigger, actions) => severitiesOf(selfTrigger, aFlow({ trigger, actions }));

describe("a flow that writes to what triggers it", () => {
  test.each([
    ["no guard", [], DONE, "error"],
    ["another list", [], { ...DONE, table: "Log" }, ""],
    ["a condition that the write makes false", [`@equals(${STATUS}, 'New')`], DONE, ""],
    ["a condition that the write makes true", [`@equals(${STATUS}, 'Done')`], DONE, "error"],
    ["a condition on a column that is not written", [`@equals(${STATUS}, 'New')`], { "item/Note": "x" }, "error"],
    [
      "a column that is given its own value",
      [`@equals(${STATUS}, 'New')`],
      { "item/Status/Value": `@${STATUS}` },
      "error",
    ],
    [
      "a value that only a run can tell",
      [`@equals(${STATUS}, 'New')`],
      { "item/Status/Value": "@body('Ask')" },
      "warning",
    ],
    [
      "an Or with one arm that still holds",
      [`@or(equals(${STATUS}, 'New'), equals(${STATUS}, 'Done'))`],
      DONE,
      "error",
    ],
    [
      "a choice of two values that both end it",
      [`@equals(${STATUS}, 'New')`],
      { "item/Status/Value": "@if(body('Ask'), 'Won', 'Lost')" },
      "",
    ],
    [
      "a choice of which one goes on",
      [`@equals(${STATUS}, 'New')`],
      { "item/Status/Value": "@if(body('Ask'), 'Won', 'New')" },
      "warning",
    ],
    ["a column that is filled in once", ["@empty(triggerBody()?['Ref'])"], { "item/Ref": "@guid()" }, ""],
    ["a guard on the editor", ["@not(equals(triggerBody()?['Editor']?['Email'], 'bot@contoso.example'))"], DONE, ""],
  ])("in SharePoint, with %s", (_, guards, columns, expected) => {
    expect(judged(onItem("Orders", ...guards), { Write: patch(columns) })).toBe(expected);
  });

  test.each([
    ["no guard", {}, [], "error"],
    ["a trigger on creation", { message: 1 }, [], ""],
    ["columns that it writes", { filteringattributes: "name, statecode" }, [], "error"],
    ["columns that it does not write", { filteringattributes: "name" }, [], ""],
    ["a row filter that the write leaves", { filterexpression: "statecode eq 0" }, [], ""],
    ["a row filter that the write meets", { filterexpression: "statecode eq 1" }, [], "error"],
    ["a guard on the actor", {}, ["@not(equals(triggerBody()?['_modifiedby_value'], 'a'))"], ""],
    ["a guard on an actor that is never there", {}, ["@not(equals(triggerBody()?['modifiedby'], 'a'))"], "error"],
  ])("in Dataverse, with %s", (_, settings, guards, expected) => {
    expect(judged(onRow(settings, ...guards), { Write: update({ "item/statecode": 1 }) })).toBe(expected);
  });

  test("is guarded by the branch of a Condition that the next run does not take", () => {
    const isNew = { and: [{ equals: [`@${STATUS}`, "New"] }] };
    expect(judged(onItem("Orders"), { Check: when(isNew, { Write: patch() }) })).toBe("");
    expect(judged(onItem("Orders"), { Check: when(isNew, {}, { Write: patch() }) })).toBe("error");
  });

  test("is guarded by a Terminate before the write, and not by one after it", () => {
    const Check = when(`@equals(${STATUS}, 'Done')`, { Stop: { type: "Terminate" } });
    expect(judged(onItem("Orders"), { Check, Write: patch() })).toBe("");
    expect(judged(onItem("Orders"), { Write: patch(), Check })).toBe("error");
  });

  test("is guarded by a claim in Onceflow's ledger", () => {
    expect(judged(onItem("Orders"), { Claim: connector("any", "ClaimEffect"), Write: patch() })).toBe("");
  });

  test("can start a second run until the guarded column is set", () => {
    const [trigger, Note, Close] = [
      onItem("Orders", `@equals(${STATUS}, 'New')`),
      patch({ "item/Note": "x" }),
      patch(),
    ];
    expect(judged(trigger, { Note, Close })).toBe("warning");
    expect(judged(trigger, { Close, Note })).toBe("");
  });

  test("is found through a parameter and an HTTP request to SharePoint", () => {
    const request = (suffix) =>
      connector(SHAREPOINT, "HttpRequest", {
        ...{ dataset: `${SITE}/`, "parameters/method": "POST", "parameters/body": '{"Note": "x"}' },
        "parameters/uri": `_api/web/lists/getByTitle('@{parameters('List')}')/items(@{triggerBody()?['ID']})${suffix}`,
      });
    const parameters = { List: { type: "String", defaultValue: "Orders" } };
    const flowWith = (Write) => aFlow({ trigger: onItem("orders"), actions: { Write }, parameters });
    expect(severitiesOf(selfTrigger, flowWith(request("")))).toBe("error");
    expect(severitiesOf(selfTrigger, flowWith(request("/validateUpdateListItem")))).toBe("error");
    expect(severitiesOf(selfTrigger, flowWith(request("/breakroleinheritance(true)")))).toBe("");
  });

  test("is found through a child flow, even one that calls itself", () => {
    const Call = { type: "Workflow", inputs: { host: { workflowReferenceName: "child" } } };
    const child = aFlow({ actions: { Write: patch(), Call } }, { id: "child", name: "Closer" });
    const [finding] = found(selfTrigger, aFlow({ trigger: onItem("Orders"), actions: { Call } }), [child]);
    expect(finding).toMatchObject({ action: "Call", severity: "error", message: expect.stringContaining('"Closer"') });
  });
});

describe("a guard on a field that is never there", () => {
  const pasted = (trigger) => found(absentField, aFlow({ trigger })).map(({ paste }) => paste);

  test.each(["triggerBody()?['modifiedby']", "triggerOutputs()?['_modifiedby_value']"])(
    "%s is given its fix",
    (read) => {
      const [fixed] = pasted(onRow({}, `@empty(${read})`));
      expect(fixed).toBe("triggerOutputs()?['body/_modifiedby_value']");
      expect(pasted(onRow({}, `@empty(${fixed})`))).toEqual([]);
    },
  );

  test("is found in a row filter", () => {
    expect(pasted(onRow({ filterexpression: "modifiedby ne null" }))).toEqual(["_modifiedby_value"]);
    expect(pasted(onRow({ filterexpression: "_modifiedby_value ne null" }))).toEqual([]);
  });
});

describe("flows that trigger each other", () => {
  const link = (from, to, ...guards) =>
    aFlow({ trigger: onItem(from, ...guards), actions: { Copy: patch(DONE, to) } }, { name: from });

  test("are shown as a path", () => {
    const [finding] = found(flowCycle, link("A", "B"), [link("B", "C"), link("C", "A")]);
    expect(finding.severity).toBe("error");
    expect(finding.message).toContain('"A" (Copy) → "B" (Copy) → "C" (Copy) → "A"');
  });

  test("are no cycle if the chain ends, or one guard stops it", () => {
    expect(found(flowCycle, link("A", "B"), [link("B", "C")])).toEqual([]);
    expect(found(flowCycle, link("A", "B"), [link("B", "A", `@equals(${STATUS}, 'New')`)])).toEqual([]);
  });
});

test("a second update that takes its id from the first finds the first one's values", () => {
  const trigger = onItem("Orders", `@equals(${STATUS}, 'New')`);
  const second = (id) => patch({ id, "item/Note": "sent" });
  expect(judged(trigger, { First: patch(), Second: second("@body('First')?['ID']") })).toBe("");
  expect(judged(trigger, { First: patch(), Second: second("@body('First')?['ParentId']") })).toBe("warning");
});

test("a write that a listing decides on is only noted", () => {
  const Next = connector(SHAREPOINT, "GetItems", { dataset: SITE, table: "Stages" });
  const Check = when("@not(empty(body('Next')?['value']))", { Write: patch() });
  expect(judged(onItem("Orders"), { Next, Check })).toBe("note");
});

test("a circle ends if a flow's own write still stands when the row comes back", () => {
  const first = (columns) =>
    aFlow({ trigger: onItem("Orders", `@equals(${STATUS}, 'New')`), actions: { Write: patch(columns) } });
  const second = () => aFlow({ trigger: onItem("Orders"), actions: { Write: patch({ "item/Note": "seen" }) } });
  expect(severitiesOf(flowCycle, first(DONE), [second()])).toBe("");
  expect(severitiesOf(flowCycle, first({ "item/Owner": "ops" }), [second()])).toBe("warning");
});
