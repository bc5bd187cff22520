import { expect, test } from "vitest";
import { onceflow } from "../../cli/run.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { connector } from "../../support/flows.ts";
import { folderWith } from "../check/command.ts";
import { aFile, compose, INVOICES, post, runFile } from "./command.ts";

test("the command runs built-in actions with no configuration, and keeps a number's digits", async () => {
  const flow = aFile({
    Id: compose("@triggerBody()['id']"),
    Answer: { type: "Response", inputs: { statusCode: 201 } },
  });
  const path = folderWith({ "flow.json": flow, "body.json": '\ufeff{"id": 9007199254740993}' });
  const { code, stdout } = await onceflow(["run", "flow.json", "--body", "body.json", "--json"], { cwd: path() });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ status: "Succeeded", response: { statusCode: 201 } });
  expect(stdout).toContain('"outputs":9007199254740993');
});

test("nested and skipped actions are listed, and what was made up is marked", async () => {
  const { code, json } = await runFile(INVOICES, { mock: true, body: { total: 500 } });
  expect(code).toBe(0);
  expect(json().actions).toMatchObject({
    Is_large: { status: "Succeeded" },
    Post_invoice: { status: "Succeeded", isMadeUp: true },
    Small: { status: "Skipped", outputs: null },
  });
  expect(json().madeUp.trigger).toBe(false);
  expect((await runFile(INVOICES, { mock: true })).json().madeUp.trigger).toBe(true);
});

test("a run that fails exits with 1", async () => {
  const { code, json } = await runFile(aFile({ Divide: compose("@div(1, 0)") }));
  expect([code, json().status, json().response]).toEqual([1, "Failed", null]);
});

test("a real system is called only with --live, and a run without it says so", async () => {
  const sink = await startSink(() => 200);
  const path = folderWith({ "flow.json": aFile({ Post: post(sink.url) }), "body.json": '{"id":2}' });
  const runWith = (...flags) => onceflow(["run", "flow.json", "--body", "body.json", ...flags], { cwd: path() });

  const unasked = await runWith("--json");
  expect(unasked).toMatchObject({ code: 0, stderr: expect.stringMatching(/Nothing real was called.*--live/) });
  expect(JSON.parse(unasked.stdout).isMocked).toBe(true);
  expect(await runWith("--mock")).toMatchObject({ code: 0, stderr: "" });
  expect((await runWith("--mock", "--live")).code).toBe(2);
  expect(sink.calls).toEqual([]);

  expect(JSON.parse((await runWith("--live", "--json")).stdout).isMocked).toBe(false);
  expect(sink.calls.map(({ text }) => text)).toEqual(['{"id":2}']);
});

test.each([{ connections: "connections.yaml" }, { allowOrigin: ["https://erp.example"] }])(
  "live settings without --live are refused, and not quietly mocked: %j",
  async (options) => {
    const { code, stderr } = await runFile(INVOICES, options);
    expect([code, stderr]).toEqual([2, expect.stringContaining("needs --live")]);
  },
);

test("an origin that the body chooses has to be allowed", async () => {
  const sink = await startSink(() => 200);
  const [flow, body] = [aFile({ Post: post("@triggerBody()['url']") }), { url: sink.url }];
  expect(await runFile(flow, { live: true, body })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--allow-origin"),
  });
  expect((await runFile(flow, { live: true, body, allowOrigin: [new URL(sink.url).origin] })).code).toBe(0);
  expect(sink.calls).toHaveLength(1);
});

test("an origin that a parameter, a Compose or a constant variable fixes needs no allowing", async () => {
  const sink = await startSink(() => 200);
  const variables = [{ name: "base", type: "string", value: "@outputs('Base')" }];
  const flow = aFile({
    Base: compose("@{parameters('Erp')}/api"),
    Keep: { type: "InitializeVariable", inputs: { variables } },
    Post: post("@concat(variables('base'), '/', triggerBody()['id'])"),
  });
  expect((await runFile(flow, { live: true, body: { id: 7 } })).code).toBe(2);
  expect((await runFile(flow, { live: true, body: { id: 7 }, parameter: [["Erp", sink.url]] })).code).toBe(0);
  expect(sink.calls.map(({ url }) => url)).toEqual(["/api/7"]);
});

test("an unsupported operation is refused by name before any call", async () => {
  const sink = await startSink(() => 200);
  const { code, json } = await runFile(aFile({ Post: post(sink.url), Tweet: connector("twitter", "Tweet") }), {
    live: true,
  });
  expect([code, sink.calls]).toEqual([2, []]);
  expect(json().error.message).toMatch(/flow\.json:\d+:\d+: "Tweet"/);
});

test.each([
  ["a file that is no flow", "{", {}, /flow\.json:1:\d/],
  ["a cycle", aFile({ A: { ...compose(1), runAfter: { B: ["Succeeded"] } }, B: compose(2) }), {}, /flow\.json:\d+:\d+/],
  ["an unknown flow", INVOICES, { flow: "Invoice" }, /Did you mean "Invoices"/],
  ["an unknown parameter", INVOICES, { parameter: [["Site", "a"]] }, /no parameter named "Site"/],
])("%s exits with 2, and prints the error as JSON", async (_name, flow, options, message) => {
  const { code, json } = await runFile(flow, { mock: true, ...options });
  expect([code, json().error.message]).toEqual([2, expect.stringMatching(message)]);
});

test("among several flows it runs the first that no other starts, and says so", async () => {
  const id = "6f1c2f0e-7a55-4a53-9f0e-2b1d3c4e5f60";
  const files = {
    [`flows/Workflows/A-${id}.json`]: aFile({ Reply: { type: "Response", inputs: { body: "child" } } }, {}, "Child"),
    "flows/Workflows/B.json": aFile({ Start: { type: "Workflow", inputs: { host: { workflowReferenceName: id } } } }),
  };
  const { json, stderr } = await runFile(files);
  expect(stderr).toContain('This is "Invoices"');
  expect(json().actions.Start).toMatchObject({ outputs: { body: "child" }, child: { flow: "Child" } });
  expect((await runFile(files, { flow: "child" })).json().flow).toBe("Child");

  const mocked = await runFile(files, { mocks: "actions: { Start: { body: mocked } }" });
  expect(mocked.json().actions.Start.outputs.body).toBe("mocked");
});

test("a false trigger condition skips every action, and says why", async () => {
  const flow = aFile({ Note: compose(1) }, { conditions: [{ expression: "@triggerBody()['isReady']" }] });
  const { code, json } = await runFile(flow, { body: { isReady: false } });
  expect(code).toBe(1);
  expect(json()).toMatchObject({
    status: "Skipped",
    actions: { Note: { status: "Skipped" } },
    heldBack: [expect.stringContaining("is false")],
  });
});

test("splitOn gives a run for each element, and the one that failed leads", async () => {
  const flow = aFile({ Share: compose("@div(6, triggerBody())") }, { splitOn: "@triggerBody()['value']" });
  const { code, json } = await runFile(flow, { body: { value: [2, 0, 3] } });
  expect([code, json().status]).toEqual([1, "Failed"]);
  expect(json().runs.map(({ actions }) => actions.Share.outputs)).toEqual([3, null, 2]);
  expect((await runFile(flow, { body: { value: [] } })).json().status).toBe("Skipped");
});
