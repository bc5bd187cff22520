import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { liveSettings } from "../../../../src/integrations/flow/live/settings.ts";
import { checkSupported, unsupportedIn } from "../../../../src/integrations/flow/live/support.ts";
import { startSink } from "../../../stand-ins/sink.ts";
import { ADMIN_TOKEN } from "../../../support/client.ts";
import { aFlow, connector, SEND, SHAREPOINT, when } from "../../../support/flows.ts";
import { temporaryFolder } from "../../../support/folder.ts";
import { oneRoute, runService } from "../../../support/service.ts";
import { runLive, tryOnce } from "./fixture.ts";

const SAP = connector("saperp", "ReadTable", { "input/table": "T001" });

function supplying(source, name = "saperp/ReadTable") {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "operation.ts"), source);
  return [{ operations: { [name]: "./operation.ts" } }, { folder }];
}

test("every action that cannot run is named, with what it lacks", () => {
  const staticResult = { name: "Fixed", staticResultOptions: "Enabled" };
  const actions = {
    If: when("@true", { Sap: SAP }),
    Fixed: { ...SAP, runtimeConfiguration: { staticResult } },
    Code: { type: "JavaScriptCode", inputs: { code: "" } },
    Child: { type: "Workflow", inputs: { host: { workflowReferenceName: "gone" } } },
    Hook: { type: "HttpWebhook", inputs: {} },
    Folder: connector(SHAREPOINT, "GetItems", { folderPath: "/a" }),
    Mail: SEND,
  };
  const flows = [aFlow({ actions })];
  const settings = liveSettings.parse({});
  expect(unsupportedIn(flows, settings).map(({ step, kind }) => `${step.name} ${kind}`)).toEqual([
    ...["Sap", "Code", "Child", "Hook", "Folder"].map((name) => `${name} unsupported`),
    "Mail unconfigured",
  ]);
  expect(() => checkSupported(flows, settings)).toThrow(
    /flow.json:1:1: "Sap": .* "saperp\/ReadTable" under operations/,
  );
  expect(() => checkSupported(flows, settings)).toThrow('Add "office365" under connections, with type: graph.');
});

test("a connection is found by its key, then its reference, then its connector", async () => {
  const hook = await startSink(() => 202);
  const post = connector("teams", "PostMessageToConversation", { "body/recipient": "ada", "body/messageBody": "Hi" });
  post.inputs.host.connectionName = "shared_teams_1";
  const wrapping = { connections: new Map([["shared_teams_1", { connector: "teams", reference: "cr_ops" }]]) };
  const names = ["teams", "CR_Ops", "shared_teams_1"];
  const connections = {};
  for (const name of names) {
    connections[name] = { type: "teams", webhooks: { ada: `${hook.url}/${name}` } };
    await tryOnce(post, { connections }, { wrapping });
  }
  expect(hook.calls.map(({ url }) => url.slice(1))).toEqual(names);
});

test("a supplied function stands for an operation, or for an action by its name", async () => {
  const source = "export default (inputs: object, { action }) => ({ body: { inputs, action, big: 2n ** 60n } });";
  const { bodies } = await runLive({ Read: SAP }, ...supplying(source));
  expect(bodies.Read).toEqual({
    inputs: { "input/table": "T001" },
    action: "Read",
    big: { text: "1152921504606846976" },
  });
  const code = { type: "JavaScriptCode", inputs: { code: "1" } };
  expect((await runLive({ Code: code }, ...supplying(source, "code"))).bodies.Code.inputs).toEqual({ code: "1" });
});

test.each([
  ["throw new Error('down')", { kind: "in-doubt", reply: { statusCode: 500 } }],
  ["throw new RetryLater()", { kind: "replied", reply: { statusCode: 503 } }],
  ["throw new Rejection('no')", { reply: { statusCode: 400 } }],
  ["throw new OutcomeUnknown()", { kind: "in-doubt" }],
  ["return { rows: [] }", { kind: "in-doubt", isFinal: true }],
  ["return", { reply: { statusCode: 200, body: null } }],
])("a supplied function that does %s", async (statement, sent) => {
  const source = `import { OutcomeUnknown, Rejection, RetryLater } from "onceflow"; export default () => { ${statement} };`;
  expect(await tryOnce(SAP, ...supplying(source))).toMatchObject(sent);
});

test("a module without a function is refused before the run", async () => {
  await expect(tryOnce(SAP, ...supplying("export default 1"))).rejects.toThrow(
    /operations.saperp\/ReadTable: .* no function/,
  );
});

test("Onceflow's own connector meets the real ledger", async () => {
  const service = await runService(oneRoute(await startSink()));
  const ours = (id, owner, more) =>
    connector("contoso-5fonceflow", id, { body: { scope: "mail", key: "1", owner, ...more } });
  const settings = {
    connections: { "contoso-5fonceflow": { type: "onceflow", url: service.url, token: ADMIN_TOKEN } },
  };
  const actions = {
    Claim: ours("ClaimEffect", "a"),
    Done: ours("CompleteEffect", "a", { result: 7 }),
    Again: ours("ClaimEffect", "b"),
  };
  const { bodies } = await runLive(actions, settings);
  expect(bodies).toMatchObject({ Claim: { status: "claimed" }, Again: { status: "done", result: 7 } });
});
