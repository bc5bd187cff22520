import { describe, expect, test } from "vitest";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { databases } from "../../support/stores.ts";
import { BY_EVALUATION, concernsOf, MINUTE, runningAlertFixture } from "../alerts/fixture.ts";

const HOUR = 60 * MINUTE;
const GUARDED = { auth: { type: "token", secrets: ["the-right-secret-of-crm"] } };
const from = (program, token = "the-right-secret-of-crm") => ({
  "user-agent": program,
  authorization: `Bearer ${token}`,
});
const [FIRED, CLEARED] = ["Action needed: sender refused (crm)", "Cleared: sender refused (crm)"];
const refusalsIn = (concerns) => concerns.filter(({ kind }) => kind === "refusals");

test.each([
  [
    "signature",
    { auth: { type: "github", secrets: ["the-right-secret-of-crm"] } },
    { "x-hub-signature-256": "sha256=00" },
  ],
  ["token", GUARDED, from("crm", "senders-text")],
  ["contract", { contract: { schema: { required: ["senders-text"] }, onInvalid: "refuse" } }],
  ["size", { maxSize: "1KB" }, {}, JSON.stringify("senders-text".repeat(100))],
  ["malformed", {}, {}, "{senders-text"],
  ["rate", { rate: { limit: 1, per: "1h" } }],
  ["backlog", {}, {}, undefined, { maxBacklog: 1, target: { type: "pull" } }],
])("a source that refuses its sender alerts, and says why: %s", async (why, source, headers, body, route) => {
  const { service, pass, concerns, notices, pager } = await runningAlertFixture({ source, route });
  for (const number of [1, 2, 3]) await service.send("crm", body ?? { number, note: "senders-text" }, headers);
  await pass(6_000, BY_EVALUATION);
  const text = expect.stringContaining(why);
  expect(await concerns()).toMatchObject([{ kind: "refusals", source: "crm", needsAction: true, text }]);
  await expect.poll(notices).toMatchObject([{ title: FIRED, text }]);
  expect(pager.calls[0].text + JSON.stringify(await concerns())).not.toMatch(/senders-text|right-secret/);
});

test("the API source tells of a wrong token and of a malformed event, and counts them", async () => {
  const more = { sources: { flows: { type: "api" } } };
  const { service, pass, concerns } = await runningAlertFixture({ more, route: { source: ["crm", "flows"] } });
  await service.api("/send", { source: "flows" }, { authorization: "Bearer revoked" });
  await service.api("/send", { source: "flows", unknown: 1 });
  await pass(6_000, BY_EVALUATION);
  expect(await concerns()).toMatchObject([
    { source: "flows", text: expect.stringContaining("malformed") },
    { source: "flows", text: expect.stringContaining("token") },
  ]);
  expect((await service.api("/activity")).body.sources).toMatchObject([{ name: "flows", refused: 2 }]);

  await service.api("/send", { source: "flows" });
  await service.idle();
  await pass(40_000);
  expect(await concerns()).toEqual([]);
});

test("a sender that takes the wrong way in for its source's type is a concern", async () => {
  const withApi = await runningAlertFixture({ more: { sources: { flows: { type: "api" } } } });
  await withApi.service.send("flows", {});
  const withHook = await runningAlertFixture();
  await withHook.service.api("/send", { source: "crm" });
  for (const { pass } of [withApi, withHook]) await pass(6_000, BY_EVALUATION);
  expect(await withApi.concerns()).toMatchObject([{ source: "flows", text: expect.stringContaining("has no hook") }]);
  expect(await withHook.concerns()).toMatchObject([{ text: expect.stringContaining("no source of the type api") }]);
});

test("a browser that opens a hook's address alerts nobody", async () => {
  const { service, pass, concerns, firing } = await runningAlertFixture();
  await service.call("GET", "/hooks/crm");
  await pass(6_000, BY_EVALUATION);
  expect([await concerns(), await firing()]).toMatchObject([[{ needsAction: false }], []]);
});

describe.each(databases)("on $name", (database) => {
  const alertFixture = () => runningAlertFixture({ source: GUARDED, place: database.place() });

  test("a refusal outlasts a restart and another sender's success, and ends when its own sender gets through", async () => {
    const { service, start, stop, pass, titles } = await alertFixture();
    for (let sent = 0; sent < 20; sent++) await service.send("crm", {}, from("shop", "wrong"));
    await stop(service);
    const next = await start();
    await pass(3_000);
    await next.send("crm", { number: 1 }, from("portal"));
    await pass(10 * MINUTE, { stepMs: MINUTE });
    expect(await concernsOf(next)).toMatchObject([{ text: expect.stringContaining("refused 20 requests") }]);

    await next.send("crm", { number: 2 }, from("shop"));
    await pass(6_000, BY_EVALUATION);
    expect(await concernsOf(next)).toEqual([]);
    await expect.poll(titles).toEqual([FIRED, CLEARED]);
  });

  test("a sender that posts to a source's old name alerts, until it uses the new one", async () => {
    const { service, configuration, reload, pass, concerns, titles } = await alertFixture();
    const { crm } = configuration.sources;
    configuration.routes.erp.source = "sales";
    for (const formerly of ["crm", undefined]) {
      configuration.sources = { sales: { ...crm, formerly } };
      await reload(service);
    }
    expect((await service.send("crm", {}, from("shop"))).status).toBe(404);
    await service.send("sales", {}, from("portal"));
    await pass(3_000);
    await pass(2 * HOUR, { stepMs: HOUR });
    const text = expect.stringContaining("/hooks/crm, but that source is now sales");
    expect(await concerns()).toMatchObject([{ kind: "refusals", source: "sales", needsAction: true, text }]);

    await service.send("sales", {}, from("shop"));
    await pass(6_000, BY_EVALUATION);
    await expect.poll(titles).toEqual(["Action needed: sender refused (sales)", "Cleared: sender refused (sales)"]);
  });

  test("a sender that posts to a removed source alerts, also after a restart, until the source is back", async () => {
    const more = {
      sources: { shop: { type: "webhook", ...GUARDED } },
      routes: { mail: { source: "shop", target: { type: "pull" } } },
    };
    const { service, configuration, start, stop, reload, pass, titles } = await runningAlertFixture({
      more,
      place: database.place(),
    });
    await stop(service);
    delete configuration.sources.shop;
    delete configuration.routes.mail;
    const next = await start();
    for (const name of ["shop", "shop/", "outsiders-text"]) await next.send(name, {}, from("shop"));
    await pass(6_000, BY_EVALUATION);
    const text = expect.stringMatching(/hooks\/shop, but that source has been removed.*2 requests/);
    expect(await concernsOf(next)).toMatchObject([{ kind: "refusals", needsAction: true, text }]);
    await expect.poll(titles).toHaveLength(1);

    Object.assign(configuration.sources, more.sources);
    Object.assign(configuration.routes, more.routes);
    await reload(next);
    expect(refusalsIn(await concernsOf(next))).toEqual([]);
  });

  test.each([
    ["an hour, if others get through", true, HOUR],
    ["a day, if nobody does", false, 25 * HOUR],
  ])("a stray request is forgotten after %s", async (_when, othersPass, ms) => {
    const { service, pass, concerns } = await alertFixture();
    await service.send("crm", {}, from("scanner", "wrong"));
    if (othersPass) await service.send("crm", {}, from("portal"));
    await pass(3_000);
    await pass(ms - MINUTE, { stepMs: ms });
    expect(await concerns()).toHaveLength(1);
    await pass(2 * MINUTE, { stepMs: MINUTE });
    expect(await concerns()).toEqual([]);
  });
});

test("a sender that is refused every few minutes, and gets through in between, does not flood", async () => {
  const { service, pass, titles } = await runningAlertFixture();
  for (let number = 0; number < 5; number++) {
    await service.send("crm", "{");
    await service.send("crm", { number });
    await pass(6_000, BY_EVALUATION);
    await pass(5 * MINUTE, { stepMs: MINUTE });
  }
  await expect.poll(titles).toEqual([FIRED, CLEARED, FIRED]);
});

test.skipIf(!hasPostgres)("what one node refuses shows on all, and ends on any", async () => {
  const { service, start, pass } = await runningAlertFixture({
    source: GUARDED,
    place: { databaseUrl: newSchemaUrl() },
  });
  const other = await start();
  for (const node of [service, other]) await node.send("crm", {}, from("shop", "wrong"));
  await pass(6_000, BY_EVALUATION);
  expect(refusalsIn(await concernsOf(other))).toMatchObject([{ text: expect.stringContaining("2 requests") }]);
  await other.send("crm", {}, from("shop"));
  await pass(40_000);
  expect(refusalsIn(await concernsOf(service))).toEqual([]);
});
