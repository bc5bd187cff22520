import { expect, test } from "vitest";
import { readOperation } from "../../../src/wdl/connectors/operation.ts";

const encoded = (source) => `@{encodeURIComponent(encodeURIComponent(${source}))}`;
const LIST = `/datasets/${encoded("'https://a.example/sites/it''s'")}/tables/${encoded("'Orders'")}`;
const DATAVERSE = "commondataserviceforapps";

function read(connector, call, rest = {}, type = "ApiConnection") {
  const [, method, path] = /^(\w+) (.*)$/.exec(call);
  const host = { connection: { name: "@parameters('$connections')['key']['connectionId']" } };
  return readOperation(type, { inputs: { host, method, path, ...rest } }, new Map([["key", { connector }]]));
}

test("a method and path give the id and parameters that Power Automate writes", () => {
  const body = { Title: "x", Status: { Value: "Done" } };
  expect(read("sharepointonline", `patch ${LIST}/items/${encoded("triggerBody()?['a/ID']")}`, { body })).toEqual({
    ...{ connector: "sharepointonline", id: "PatchItem", connection: "key" },
    parameters: {
      dataset: "https://a.example/sites/it's",
      table: "Orders",
      id: "@triggerBody()?['a/ID']",
      "item/Title": "x",
      "item/Status/Value": "Done",
    },
  });
});

test.each([
  ["sharepointonline", `get ${LIST}/onupdateditems`, { queries: { view: "v" } }, "GetOnUpdatedItems", { view: "v" }],
  ["office365", "post /v2/Mail", { body: { To: "a" } }, "SendEmailV2", { "emailMessage/To": "a" }],
  [
    "teams",
    "post /beta/teams/conversation/message/poster/Flow bot/location/Channel",
    {},
    "PostMessageToConversation",
    { poster: "Flow bot" },
  ],
  ["servicebus", `get /${encoded("'q'")}/messages/head`, {}, "GetMessageFromQueue", { queueName: "q" }],
  [
    "commondataservice",
    `patch /api/data/v9.1/accounts(${encoded("item()")})`,
    {},
    "UpdateRecord",
    { entityName: "accounts", recordId: "@item()" },
  ],
  [
    "dynamicscrmonline",
    `post ${LIST}/items`,
    { body: { name: "x" } },
    "CreateRecord",
    { entityName: "Orders", "item/name": "x" },
  ],
  ["keyvault", `get /secrets/${encoded("'a/b'")}/value`, {}, "GET /secrets/{}/value", {}],
])("%s: %s is read", (connector, call, rest, id, parameters) => {
  expect(read(connector, call, rest)).toMatchObject({ id, parameters });
});

test.each([
  ["get /datasets/org/tables/opportunities/onupdateditems", {}, "ApiConnection"],
  [
    "post /api/data/v9.1/callbackregistrations",
    { body: { entityname: "opportunity", message: 3 } },
    "ApiConnectionWebhook",
  ],
])("Dataverse's trigger %s is the current one", (call, rest, type) => {
  expect(read("commondataservice", call, rest, type)).toMatchObject({
    ...{ connector: DATAVERSE, id: "SubscribeWebhookTrigger" },
    parameters: { "subscriptionRequest/entityname": "opportunity", "subscriptionRequest/message": 3 },
  });
});

test("an operation id in the metadata names a path that is not known", () => {
  const step = {
    metadata: { flowSystemMetadata: { swaggerOperationId: "Archive" } },
    inputs: { method: "post", path: "/x" },
  };
  expect(readOperation("ApiConnection", step, new Map()).id).toBe("Archive");
});
