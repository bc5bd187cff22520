import { expect, onTestFinished, test } from "vitest";
import { Payload } from "../../../src/core/payload.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { dataverseTarget as type } from "../../../src/integrations/dataverse/target.ts";
import { startDataverse } from "../../stand-ins/dataverse.ts";
import { runService } from "../../support/service.ts";
import { A, B, probe } from "./fixture.ts";

const KEY = { accountnumber: "@triggerBody()?['accountnumber']" };
const VERSIONED = { mode: "update", version: "@triggerBody()?['v']", row: { name: "@triggerBody()?['name']" } };

async function startTarget(keys) {
  const clock = new VirtualClock();
  const dataverse = await startDataverse(clock);
  const settings = { type: "dataverse", ...dataverse.settings, table: "account", key: KEY, ...keys };
  const target = type.create(type.settings.parse(settings), { clock });
  onTestFinished(() => target.close());
  const deliver = (body) => {
    const payload = new Payload(
      Buffer.from(typeof body === "string" ? body : JSON.stringify(body)),
      "application/json",
    );
    return target.deliver({ trigger: { payload, headers: {}, queries: {} }, timeoutMs: 30_000 });
  };
  const writes = () => dataverse.calls.filter(({ method }) => method === "PATCH");
  return { clock, dataverse, accounts: dataverse.accounts, settings, target, deliver, writes };
}

const outcome = (kind, words) => ({ kind, detail: expect.stringContaining(words) });

test("an upsert makes the row and then changes it, whatever text its key holds, and keeps every digit", async () => {
  const { accounts, deliver, writes } = await startTarget();
  const accountnumber = "O'Neil #1,x='é')";
  await deliver({ accountnumber, name: "a" });
  const body = `{"accountnumber":"${accountnumber}","revenue":922337203685477.5807}`;
  expect(await deliver(body)).toMatchObject({ kind: "done", status: 204 });
  expect([...accounts.rows.values()]).toMatchObject([{ accountnumber, name: "a" }]);
  expect(writes()[1].text).toBe(body);
});

test("a row is found by a key of several columns, or by its id", async () => {
  const key = { sic: "@triggerBody()?['sic']", numberofemployees: "@triggerBody()?['n']" };
  const byKey = await startTarget({ key, row: { name: "a" } });
  await byKey.deliver({ sic: "7", n: 7 });
  expect([...byKey.accounts.rows.values()]).toMatchObject([{ sic: "7", numberofemployees: 7, name: "a" }]);

  const byId = await startTarget({ key: undefined, id: "@triggerBody()?['accountid']" });
  await byId.deliver({ accountid: A });
  expect([...byId.accounts.rows.keys()]).toEqual([A]);
});

test.each([{}, { accountnumber: "" }, { accountnumber: "INV/17" }, { accountnumber: [1] }, [], "{"])(
  "%j cannot name a row, so it is invalid and nothing is sent",
  async (body) => {
    const { dataverse, deliver } = await startTarget();
    expect(await deliver(body)).toMatchObject({ kind: "invalid" });
    expect(dataverse.calls).toEqual([]);
  },
);

test("create-only completes for its own repeat, and names the columns of a row that holds other values", async () => {
  const { accounts, deliver } = await startTarget({ mode: "create" });
  const row = { accountnumber: "1", name: "a", sic: "7", numberofemployees: 7 };
  expect(await deliver(row)).toMatchObject({ kind: "done", status: 204 });
  expect(await deliver(row)).toMatchObject(outcome("done", "already there"));
  expect(await deliver({ ...row, name: "b", fax: "0316" })).toMatchObject({
    kind: "permanent",
    detail: "Conflict: the row exists, with other values in name, fax. Nothing was written.",
  });
  expect(await deliver({ ...row, accountnumber: "2" })).toMatchObject(outcome("permanent", "Conflict"));
  expect([...accounts.rows.values()]).toMatchObject([row]);
});

test.each([
  ['"name": "Acme "', '"name": "Acme"', "done"],
  ['"name": "acme"', '"name": "Acme"', "permanent"],
  ['"name": "007"', '"name": "7"', "permanent"],
  ['"name": "", "fax": null, "@odata.type": "Microsoft.Dynamics.CRM.account"', '"name": null', "done"],
  ['"accountnumber": "ab"', '"accountnumber": "AB"', "done"],
  [`"accountid": "{${A.toUpperCase()}}"`, `"accountid": "${A}"`, "done"],
  ['"revenue": 12.5', '"revenue": 12.5000000000', "done"],
  ['"revenue": -12.345', '"revenue": -12.35', "done"],
  ['"revenue": 12.4', '"revenue": 12', "permanent"],
  ['"rate": 12.345', '"rate": 12.35', "permanent"],
  ['"rate": 0.99996', '"rate": 1', "done"],
  ['"big": "9007199254740993"', '"big": 9007199254740993', "done"],
  ['"big": 9007199254740993', '"big": 9007199254740992', "permanent"],
  ['"due": "2026-03-01T12:00:00.750+02:00"', '"due": "2026-03-01T10:00:00Z"', "done"],
  ['"due": "2026-03-01T10:00:00"', '"due": "2026-03-01T10:00:00Z"', "done"],
  ['"due": "2026-03-01T10:00:00Z"', '"due": "2026-03-01"', "done"],
  ['"due": "2026-03-02"', '"due": "2026-03-01"', "permanent"],
  ['"colours": "3, 1"', '"colours": "1,3"', "done"],
  ['"colours": "1,2"', '"colours": "1,3"', "permanent"],
  [`"new_Buyer_contact@odata.bind": "/contacts(${B.toUpperCase()})"`, `"_new_buyer_value": "${B}"`, "done"],
  [`"new_Buyer@odata.bind": "/contacts(${A})"`, `"_new_buyer_value": "${B}"`, "permanent"],
  [`"new_Buyer@odata.bind": "contacts(fullname='Ada L')"`, `"_new_buyer_value": "${B}"`, "done"],
  [`"new_Buyer@odata.bind": "contacts(fullname='Ada L')"`, `"_new_buyer_value": "${A}"`, "permanent"],
  ['"new_Buyer@odata.bind": null', '"_new_buyer_value": null', "done"],
  ['"contacts": [{ "fullname": "Ada" }]', '"name": null', "permanent"],
])("a create of %s, where the row holds %s, is %s", async (sent, held, kind) => {
  const { dataverse, deliver } = await startTarget({ mode: "create", key: { accountnumber: "@toLower('AB')" } });
  const replies = {
    "accounts(accountnumber='ab')": `{${held}}`,
    "contacts(fullname='Ada%20L')": `{"contactid": "${B}", "_parentcustomerid_value": "${A}"}`,
    "Attributes(LogicalName='rate')": '{"Precision": 4}',
    "Attributes(LogicalName='revenue')": '{"Precision": 4, "PrecisionSource": 2}',
  };
  dataverse.intercept = ({ method, url }) => {
    const body = replies[url.split("/").at(-1)];
    return method === "PATCH" ? 412 : body && { status: 200, body };
  };
  expect(await deliver(`{${sent}}`)).toMatchObject(outcome(kind, kind === "done" ? "already there" : "other values"));
});

test("an update with a version tells its own repeat from another's change, and makes no row", async () => {
  const row = { ...VERSIONED.row, "primarycontactid@odata.bind": `/contacts(${B})` };
  const { accounts, deliver } = await startTarget({ ...VERSIONED, row });
  const { versionnumber } = accounts.write(A, { accountnumber: "1" }).after;
  const update = (name, key = "1") => deliver(`{"accountnumber":"${key}","v":${versionnumber},"name":"${name}"}`);
  expect(await update("a")).toMatchObject({ kind: "done", status: 204 });
  expect(await update("a")).toMatchObject(outcome("done", "already there"));
  expect(await update("b")).toMatchObject(outcome("permanent", "Conflict"));
  expect(await update("b", "2")).toMatchObject(outcome("permanent", "does not exist"));
  expect([...accounts.rows.values()]).toMatchObject([{ name: "a" }]);
});

test("an upsert that loses the race to make its row is tried again", async () => {
  const { dataverse, accounts, deliver } = await startTarget();
  dataverse.intercept = ({ method }) => {
    if (method !== "PATCH") return undefined;
    accounts.write(A, { accountnumber: "1" });
    return { status: 412, body: '{"error":{"code":"0x80060892"}}' };
  };
  expect(await deliver({ accountnumber: "1", name: "a" })).toMatchObject({ kind: "transient" });
});

test.each([
  ["PATCH", 400, { kind: "permanent" }],
  ["PATCH", 401, { kind: "transient", trouble: "unauthorized" }],
  ["PATCH", 403, outcome("permanent", "security role")],
  ["PATCH", 503, { kind: "transient", trouble: "unreachable" }],
  ["PATCH", 504, { kind: "unknown" }],
  ["GET", 504, { kind: "transient" }],
  ["GET", 404, outcome("permanent", "table could not be found")],
])("a %s that gets %i is classified by the usual table", async (failing, status, expected) => {
  const { dataverse, deliver } = await startTarget();
  dataverse.intercept = ({ method }) => (method === failing ? status : undefined);
  expect(await deliver({ accountnumber: "1" })).toMatchObject(expected);
});

test("throttling holds the route for as long as Dataverse asks", async () => {
  const { clock, dataverse, deliver } = await startTarget();
  dataverse.throttledUntil = clock.now() + 42_000;
  expect(await deliver({ accountnumber: "1" })).toMatchObject({ trouble: "throttled", retryAfterMs: 42_000 });
});

test.each([
  ["create", { state: "completed", attempts: 2 }],
  ["upsert", { state: "dead-lettered", reason: "outcome-unknown", attempts: 1 }],
])("when the answer to a write is lost, %s takes effect once", async (mode, job) => {
  const { clock, dataverse, accounts, settings, writes } = await startTarget({ mode });
  dataverse.intercept = (call, answer) =>
    call.method === "PATCH" && writes().length === 1 ? answer(call) && 504 : undefined;
  const routes = { out: { source: "in", target: settings } };
  const service = await runService({ sources: { in: { type: "webhook", auth: { type: "none" } } }, routes }, { clock });
  const before = accounts.version;
  await service.send("in", { accountnumber: "1" });
  const jobsLater = () => {
    clock.advance(500);
    return service.jobs();
  };
  await expect.poll(jobsLater, { interval: 5 }).toMatchObject([job]);
  expect(accounts.version - before).toBe(1n);
});

test.each([
  [{}, {}, /^ok: .*\nuntried: /],
  [{ keyStatus: "Pending" }, {}, /^failed: .*no active alternate key on accountnumber/],
  [{}, { key: { name: KEY.accountnumber } }, /^failed: .*no alternate key on name/],
  [{ hasRole: false }, {}, /^failed: .*security role/],
])("the probe writes nothing, and says what is missing (%#)", async (state, keys, words) => {
  const { clock, dataverse, settings, writes } = await startTarget(keys);
  Object.assign(dataverse, state);
  expect(await probe(clock, { target: settings })).toMatch(words);
  expect(writes()).toEqual([]);
});

test.each([
  [{ key: undefined }, "either key or id"],
  [{ version: VERSIONED.version }, "mode: update"],
])("%o stops the start", (keys, message) => expect(startTarget(keys)).rejects.toThrow(message));
