import { expect, test } from "vitest";
import { aDefinition, aZip, imported } from "./exports.ts";

const CHILD = "0b1c2d3e-0000-4000-8000-00000000000a";
const PARENT = "0b1c2d3e-0000-4000-8000-00000000000b";
const definition = aDefinition();

const parent = {
  properties: {
    connectionReferences: {
      lists: { api: { name: "shared_sharepointonline" }, connection: { connectionReferenceLogicalName: "new_lists" } },
    },
    definition: aDefinition(
      { Run: { type: "Workflow", inputs: { host: { workflowReferenceName: CHILD } } } },
      {
        parameters: {
          Site: { type: "String", defaultValue: "dev", metadata: { schemaName: "new_Site" } },
          Most: { type: "Int", metadata: { schemaName: "new_Most" } },
        },
      },
    ),
  },
};
const parentTag = `<Workflow WorkflowId="{${PARENT}}" Name="Orders &amp; returns"></Workflow>`;
const parts = {
  [`Workflows/Orders-${PARENT.toUpperCase()}.json`]: parent,
  [`Workflows/Send-${CHILD.toUpperCase()}.json`]: { properties: { definition } },
  "environmentvariabledefinitions/new_Site/environmentvariablevalues.json": {
    environmentvariablevalues: { environmentvariablevalue: { value: "live" } },
  },
  "environmentvariabledefinitions/new_Most/environmentvariabledefinition.xml": "<d><defaultvalue>5</defaultvalue></d>",
};
const solution = { ...parts, "customizations.xml": `<Workflows>${parentTag}</Workflows>` };
const renamed = (rename) => Object.fromEntries(Object.entries(solution).map(([path, file]) => [rename(path), file]));

test.each([
  ["a zip", { "s.zip": aZip(solution) }],
  ["a zip with a top folder", { "s.zip": aZip(renamed((path) => `top/${path}`)) }],
  ["a zip in a zip", { "outer.zip": aZip({ "s.zip": aZip(solution) }) }],
  ["a zip with backslashes", { "s.zip": aZip(renamed((path) => `/${path}`.replaceAll("/", "\\"))) }],
  ["a zip with broken JSON that is no flow", { "s.zip": aZip({ ...solution, "WebResources/a.json": "{" }) }],
  ["a folder", solution],
  ["a folder as pac unpacks it", { ...parts, [`Workflows/Orders-${PARENT}.json.data.xml`]: parentTag }],
])("a solution keeps its names, references, variables and child flows in %s", async (_, files) => {
  const { flows, errors } = await imported(files);
  expect(errors).toEqual([]);
  expect(flows).toMatchObject([
    { name: "Orders & returns", id: PARENT, origin: "power-automate", actions: [{ childFlow: CHILD }] },
    { name: "Send", id: CHILD, group: flows[0].group },
  ]);
  expect(flows[0].parameters.map(({ value }) => value)).toEqual(["live", 5]);
  expect(flows[0].connections.get("lists")).toEqual({ connector: "sharepointonline", reference: "new_lists" });
});

test.each([
  ["Dataverse's Git integration", (name, id) => `modernflows/${id}/${name}-${id.toUpperCase()}.json`],
  ["Copilot Studio", (name, id) => `workflows/${name}-${id}/workflow.json`],
])("a flow finds its child in the folders of %s", async (_, pathOf) => {
  const { flows } = await imported({ [pathOf("Child", CHILD)]: { definition }, [pathOf("Orders", PARENT)]: parent });
  expect(flows).toMatchObject([
    { name: "Child", id: CHILD },
    { name: "Orders", group: flows[0].group, actions: [{ childFlow: CHILD }] },
  ]);
});

test("`__proto__` names an action, a parameter and a connection like any other word", async () => {
  const named = (value) => ({ ["__proto__"]: value });
  const odd = aDefinition(named({ type: "Compose", inputs: 1 }), { parameters: named({ type: "Int" }) });
  const properties = {
    definition: odd,
    parameters: named({ value: 2 }),
    connectionReferences: named({ id: "/apis/sql" }),
  };
  const [flow] = (await imported({ "t.json": { resources: [{ type: "Microsoft.Logic/workflows", properties }] } }))
    .flows;
  expect(flow).toMatchObject({ actions: [{ name: "__proto__" }], parameters: [{ name: "__proto__", value: 2 }] });
  expect(flow.connections.get("__proto__").connector).toBe("sql");
});

test("file names may be in any letter case", async () => {
  const { flows } = await imported({ "S.ZIP": aZip(renamed((path) => path.toUpperCase())) });
  expect(flows[0]).toMatchObject({ name: "Orders & returns", parameters: [{ value: "live" }, { value: 5 }] });
});

test("two solutions are two groups", async () => {
  const { flows } = await imported({ "a.zip": aZip(solution), "b.zip": aZip(solution) });
  expect(new Set(flows.map(({ group }) => group)).size).toBe(2);
});

const legacy = { name: CHILD, type: "Microsoft.Flow/flows", properties: { displayName: "Mail", definition } };
const gallery = {
  type: "Microsoft.Logic/galleries/templates",
  properties: { displayName: "Mail", definition, connectionReferences: {} },
};
const row = { name: "Mail", clientdata: JSON.stringify({ properties: { definition, connectionReferences: {} } }) };

test.each([
  [
    "a package",
    aZip({ "manifest.json": { resources: {} }, "Microsoft.Flow/flows/1/definition.json": legacy }),
    "power-automate",
  ],
  ["a package's definition", legacy, "power-automate"],
  ["an API's list", { value: [legacy] }, "power-automate"],
  ["a row of the workflow table", { value: [row] }, "power-automate"],
  ["a gallery template", gallery, "logic-apps"],
  ["code view", { definition, parameters: {} }, "logic-apps"],
  [
    "PowerShell's letter case",
    { Name: "Mail", Definition: { Triggers: definition.triggers, Actions: definition.actions } },
    "logic-apps",
  ],
  ["a definition kept as text", { definition: JSON.stringify(definition) }, "logic-apps"],
  ["a flow saved as one string", JSON.stringify(JSON.stringify(legacy)), "power-automate"],
  ["a bare definition", definition, "logic-apps"],
])("%s is read", async (_, content, origin) => {
  const { flows, errors } = await imported({ "Mail.txt": content }, "Mail.txt");
  expect(errors).toEqual([]);
  expect(flows).toMatchObject([{ name: "Mail", origin, triggers: [{ type: "Request" }], actions: [{ name: "Note" }] }]);
});

test("a Standard workflow has its folder's name and its project's connections and parameters", async () => {
  const call = { type: "ApiConnection", inputs: { host: { connection: { referenceName: "bus" } } } };
  const files = {
    "Orders/workflow.json": { kind: "Stateful", definition: aDefinition({ Call: call }) },
    "connections.json": { managedApiConnections: { bus: { api: { id: "/managedApis/servicebus" } } } },
    "parameters.json": { queue: { type: "String", value: "orders" } },
  };
  const { flows } = await imported(files, "Orders/workflow.json");
  expect(flows).toMatchObject([
    {
      name: "Orders",
      id: "orders",
      parameterValues: { queue: "orders" },
      actions: [{ operation: { connector: "servicebus" } }],
    },
  ]);
});

test("an unknown type is kept and named, with the actions in it", async () => {
  const agent = { type: "Agent", tools: { look: { actions: definition.actions } } };
  const { flows } = await imported({ "a.json": aDefinition({ Think: agent }) });
  expect(flows[0].allActions).toMatchObject([{ type: "Unknown", writtenType: "Agent" }, { name: "Note" }]);
});

test("a file that is named twice is read once", async () => {
  const { flows, errors } = await imported({ "a.json": definition }, ".", "a.json");
  expect([flows.length, errors.length]).toEqual([1, 0]);
});
