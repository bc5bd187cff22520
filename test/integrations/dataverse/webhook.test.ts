import { expect, test } from "vitest";
import { ExactNumber } from "../../../src/core/json.ts";
import { oneRoute } from "../../support/service.ts";
import { USER } from "./accounts.ts";
import { CORRELATION, messageOf, pairs, typed } from "./messages.ts";
import { A, B, load, readingBack, reconciled, startScene } from "./scene.ts";

const alone = () => ({ format: "dataverse" });

test("a message becomes the flat row that a flow's trigger gives, with every digit", async () => {
  const scene = await startScene(alone);
  const Attributes = pairs({
    fax: null,
    statecode: typed("OptionSetValue", { Value: 0 }),
    revenue: typed("Money", { Value: new ExactNumber("922337203685477.5807") }),
    cr1_big: new ExactNumber("9007199254740993"),
    cr1_colours: [1, 3].map((Value) => typed("OptionSetValue", { Value })),
    ownerid: typed("EntityReference", { Id: USER, LogicalName: "systemuser", Name: null }),
    modifiedon: "/Date(1772359200000-0700)/",
  });
  const InputParameters = pairs({ Target: typed("Entity", { Id: A, Attributes }) });
  await scene.tell(scene.write(A, {}), { MessageName: "Update", InputParameters });

  await scene.delivered();
  expect(scene.flow.calls[0].text).toBe(
    `{"fax":null,"statecode":0,"revenue":922337203685477.5807,"cr1_big":9007199254740993,"cr1_colours":"1,3",` +
      `"_ownerid_value":"${USER}","modifiedon":"2026-03-01T10:00:00Z","accountid":"${A}",` +
      `"ItemInternalId":"${A}","SdkMessage":"Update"}`,
  );
  expect(await scene.service.list("/events")).toMatchObject([
    { type: "updated", subject: A, actor: USER, correlationId: CORRELATION },
  ]);
});

test.each([
  ["an asynchronous", {}],
  ["a synchronous", { Mode: 0, OperationId: "00000000-0000-0000-0000-000000000000" }],
])("a repeat from %s step is a duplicate, and a shared correlation id is not", async (_, options) => {
  const scene = await startScene(alone);
  const messages = ["a", "b", "c"].map((name) => messageOf(scene.write(A, { name }), options));
  for (const message of [...messages, messages[1]]) expect((await scene.post(message)).status).toBe(202);
  expect(await scene.story()).toEqual(["Create a", "Update b", "Update c"]);
});

test("images fill in the row, and a pre-image tells a cleared lookup but no version", async () => {
  const scene = await startScene(alone);
  scene.write(A, { fax: "1", "primarycontactid@odata.bind": `/contacts(${B})` });
  const update = scene.write(A, { name: "b" });
  await scene.tell(update, { post: true });
  await scene.tell({ ...update, sent: { _primarycontactid_value: null } }, { pre: true });
  await scene.tell(scene.accounts.delete(A), { pre: true });

  expect(await scene.delivered()).toMatchObject([
    { name: "b", fax: "1", _primarycontactid_value: B },
    { fax: "1", _primarycontactid_value: null },
    { name: "b", accountid: A, SdkMessage: "Delete" },
  ]);
  const versions = (await scene.service.list("/events")).map(({ version }) => version);
  expect(versions).toEqual([`${update.after.versionnumber}`, null, null]);
});

test("only a message that was cut down is completed by reading its row", async () => {
  const scene = await startScene(readingBack);
  await scene.tell(scene.write(A, { name: "a", fax: "1" }));
  expect(scene.dataverse.calls).toEqual([]);
  await scene.tell(scene.write(A, { name: "b" }), { isCutDown: true });
  expect((await scene.delivered())[1]).toMatchObject({ name: "b", fax: "1", SdkMessage: "Update" });
});

test.each([
  ["the source cannot read", alone, () => {}, "url and auth"],
  ["the app has no role", readingBack, (dataverse) => Object.assign(dataverse, { hasRole: false }), "security role"],
  ["the row is gone", readingBack, ({ accounts }) => accounts.delete(A), "since been deleted"],
])("a cut-down message is parked with the reason when %s", async (_, source, spoil, reason) => {
  const scene = await startScene(source);
  const operation = scene.write(A, { name: "a" });
  spoil(scene.dataverse);
  expect((await scene.tell(operation, { isCutDown: true })).status).toBe(202);
  expect(await scene.service.jobs()).toMatchObject([{ reason: "invalid", detail: expect.stringContaining(reason) }]);
});

test("past its rate the source answers 503, which Dataverse repeats", async () => {
  const scene = await startScene(() => ({ format: "dataverse", rate: { limit: 1, per: "10s" } }));
  await scene.tell(scene.write(A, {}));
  expect(await scene.tell(scene.write(B, {}))).toMatchObject({ status: 503, headers: { "retry-after": "10" } });
});

test("what is not a message of Dataverse's is refused, and its table's name reaches no URL", async () => {
  const scene = await startScene(readingBack);
  const odd = messageOf(scene.write(A, {}), { isCutDown: true, PrimaryEntityName: "account')/Keys?x=('" });
  for (const message of [odd, { body: "[]" }, { body: "{" }, { body: { name: "a" } }]) {
    expect((await scene.post(message)).status).toBe(400);
  }
  expect(scene.dataverse.calls).toEqual([]);
});

test.each([
  [{ format: undefined }, "Add format: dataverse"],
  [{ splitOn: "@triggerBody()" }, "Remove splitOn"],
  [{ id: "@triggerBody()?['name']" }, "came both ways"],
])("%o beside reconciliation stops the start", async (keys, message) => {
  const auth = { type: "entra", tenant: "contoso.test", clientId: "app", secret: "s" };
  const source = { ...reconciled()({ url: "http://127.0.0.1", auth }), ...keys };
  await expect(load(oneRoute({ url: "http://127.0.0.1/" }, {}, source))).rejects.toThrow(message);
});
