import { expect, test } from "vitest";
import { aDefinition, imported } from "./exports.ts";

function aWorkflow(inputs, definition = aDefinition({ Note: { type: "Compose", inputs } })) {
  return { type: "Microsoft.Logic/workflows", name: "[parameters('name')]", properties: { definition } };
}

function deployed(resources, variables = {}) {
  const parameters = {
    name: { type: "string", defaultValue: "Orders" },
    site: { type: "string" },
    password: { type: "securestring", defaultValue: "hunter2" },
  };
  return imported({ "t.json": { parameters, variables, resources } });
}

test.each([
  ["[concat('@body(''', variables('step').names[0], ''')')]", "@body('Get_Orders')"],
  ["[format('@{{item()}} {0}', toLower(parameters('NAME')))]", "@{item()} orders"],
  ["[if(equals(parameters('name'), 'Orders'), 5, parameters('site'))]", 5],
  ["[resourceId('Microsoft.Logic/workflows', parameters('name'))]", "/providers/Microsoft.Logic/workflows/Orders"],
  ["[union(json('{\"a\":{\"b\":1}}'), createObject('a', createObject('c', null())))]", { a: { b: 1, c: null } }],
  ["[json(base64ToString('WzFd'))]", [1]],
  ["[if(and(true(), not(false())), 'true()', 0)]", "true()"],
  ["[[literal]", "[literal]"],
  ["[YOUR NAME]", "[YOUR NAME]"],
  ["[parameters('password')]", "[parameters(password)]"],
  ["[variables('itself')]", "[variables(itself)]"],
  ["[concat('@toLower(''', parameters('site'), ''')')]", "@toLower('[parameters(site)]')"],
  ["[concat('@add(1, ', parameters('site'), ')')]", "[concat(add(1, , parameters(site), ))]"],
])("%s becomes %s", async (written, value) => {
  const variables = { step: { names: ["[concat('Get_', parameters('name'))]"] }, itself: "[variables('itself')]" };
  const { flows } = await deployed([aWorkflow(written)], variables);
  expect(flows).toMatchObject([{ name: "Orders", origin: "logic-apps", actions: [{ inputs: value }] }]);
});

test.each([
  ["its own scope", "inner", "[parameters('name')]", "Orders 2"],
  ["the outer scope", "outer", "[parameters('name')]", "Orders"],
  ["the outer scope and an escape", "outer", "[[parameters('name')]", "Orders 2"],
])("a nested deployment with %s is worked out", async (_, scope, written, value) => {
  const properties = {
    expressionEvaluationOptions: { scope },
    parameters: { name: { value: "[concat(parameters('name'), ' 2')]" } },
    template: { resources: { symbolic: aWorkflow(written) } },
  };
  const { flows } = await deployed([{ type: "Microsoft.Resources/deployments", properties }]);
  expect(flows).toMatchObject([{ actions: [{ inputs: value }] }]);
});

test("a definition may come from a variable, and one that is left to the deployment is reported", async () => {
  const workflows = [aWorkflow(0, "[variables('body')]"), aWorkflow(0, "[json(parameters('site'))]")];
  const { flows, errors } = await deployed(workflows, { body: aDefinition() });
  expect(flows).toHaveLength(1);
  expect(errors).toMatchObject([{ message: expect.stringContaining("only when it is deployed") }]);
});

test("actions that are left to the deployment are not taken for none", async () => {
  const { flows, errors } = await deployed([aWorkflow(0, aDefinition("[json(parameters('site'))]"))]);
  expect(flows).toEqual([]);
  expect(errors).toMatchObject([{ message: expect.stringContaining("only when it is deployed") }]);
});

test("variables that double each other are refused", async () => {
  const doubling = Array.from({ length: 40 }, (_, n) => [
    `v${n}`,
    `[concat(variables('v${n + 1}'), variables('v${n + 1}'))]`,
  ]);
  const { errors } = await deployed([aWorkflow("[variables('v0')]")], {
    ...Object.fromEntries(doubling),
    v40: "x".repeat(1000),
  });
  expect(errors).toMatchObject([{ message: expect.stringContaining("grow too large") }]);
});
