import { expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startDataverse } from "../../stand-ins/dataverse.ts";
import { USER } from "./accounts.ts";
import { A, B, C, probe, readingBack, reconciled, setUpDataverse, tracking } from "./fixture.ts";

function prepare(dataverse) {
  dataverse.pageRows = 2;
  for (const [id, name] of Object.entries({ [A]: "a", [B]: "b", [C]: "c" })) dataverse.accounts.write(id, { name });
}

async function startTracking(keys) {
  const fixture = await setUpDataverse(tracking(keys), { prepare, route: { concurrency: 1 } });
  await fixture.catchUp();
  return fixture;
}

test("from the beginning, every row and then every change comes once, across pages and a restart", async () => {
  const fixture = await startTracking({ start: "beginning" });
  await fixture.service.idle();
  await fixture.service.stop();
  const { after } = fixture.write(A, { name: "d" });
  fixture.accounts.delete(B);
  await fixture.start();
  await fixture.catchUp();

  expect(await fixture.summaries()).toEqual(["Create a", "Create b", "Create c", "Update d", "Delete"]);
  expect(fixture.flow.calls[3].text).toContain(`"versionnumber":${after.versionnumber}`);
  expect((await fixture.delivered())[4]).toEqual({ accountid: B, ItemInternalId: B, SdkMessage: "Delete" });
  const events = await fixture.service.list("/events");
  expect(events[3]).toMatchObject({ type: "updated", subject: A, version: `${after.versionnumber}`, actor: USER });
});

test("after its token has expired, only real differences come", async () => {
  const fixture = await startTracking();
  fixture.write(A, { name: "d" });
  fixture.accounts.delete(B);
  fixture.dataverse.expireTokens();
  await fixture.catchUp();
  expect(await fixture.summaries()).toEqual(["Update d", "Delete"]);
});

test("a column that is added to the settings is read from then on, and repeats nothing", async () => {
  const fixture = await startTracking({ columns: "name" });
  await fixture.start(tracking({ columns: ["name", "Fax"] }));
  fixture.write(A, { fax: "1", revenue: 5 });
  await fixture.catchUp();
  expect(await fixture.delivered()).toMatchObject([{ name: "a", fax: "1" }]);
  expect(fixture.flow.calls[0].text).not.toContain("revenue");
});

const page = (members) => ({ status: 200, body: JSON.stringify({ value: [], ...members }) });

test.each([
  ["HTML", () => ({ status: 200, body: "<html>Sign in</html>" }), "HTML"],
  ["no link", () => page(), "no delta link"],
  ["a row with no id", () => page({ value: [{ name: "x" }] }), "no id"],
  ["a next link elsewhere", () => page({ "@odata.nextLink": "http://127.0.0.1:1/x" }), "another origin"],
  ["a delta link elsewhere", () => page({ "@odata.deltaLink": "http://127.0.0.1:1/x" }), "same origin"],
  ["a circle", ({ url, headers }) => page({ "@odata.nextLink": `http://${headers.host}${url}` }), "circle"],
])("a listing that gives %s is shown, deletes nothing and loses nothing", async (_, reply, concern) => {
  const fixture = await startTracking();
  fixture.dataverse.expireTokens();
  fixture.dataverse.intercept = (call) => (call.url.endsWith("/accounts") ? reply(call) : undefined);
  fixture.write(A, { name: "d" });
  await fixture.until(async () => (await fixture.concerns()).includes(concern));

  fixture.dataverse.intercept = () => undefined;
  await fixture.catchUp();
  expect(await fixture.summaries()).toEqual(["Update d"]);
});

test.each([
  ["all is well", {}, tracking(), /^ok: /],
  ["all is well behind a webhook", {}, reconciled(), /^ok: .*tracked/],
  ["a webhook can sign in", {}, readingBack, /^ok: .*sign in/],
  ["tracking is off", { tracksChanges: false }, tracking(), /^failed: .*Track changes/],
  ["the role is missing", { hasRole: false }, reconciled(), /^failed: .*security role/],
  ["the table is named in the plural", {}, tracking({ table: "accounts" }), /^failed: .*logical name/],
  ["a lookup is misnamed", {}, tracking({ columns: "primarycontactid" }), /^failed: .*_name_value/],
])("the probe says when %s", async (_, state, sourceOf, words) => {
  const clock = new VirtualClock();
  const dataverse = Object.assign(await startDataverse(clock), state);
  expect(await probe(clock, { source: sourceOf(dataverse.settings) })).toMatch(words);
});
