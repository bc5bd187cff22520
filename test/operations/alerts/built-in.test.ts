import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openStore } from "../../../src/store/open.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { databases } from "../../support/stores.ts";
import { BY_EVALUATION, CONSOLE, concernsOf, MINUTE, runningAlertFixture } from "./fixture.ts";

const HOUR = 60 * MINUTE;
const text = (part) => expect.stringContaining(part);

describe.each(databases)("with no rule written, on $name", (database) => {
  const alertFixture = (options) => runningAlertFixture({ place: database.place(), ...options });

  test("dead letters make one alert on every channel, which stays current and lasts until they are decided", async () => {
    const chat = await startSink();
    const { flow, pass, attempt, firing, concerns, titles, notices, discard } = await alertFixture({
      alerts: { channels: { chat: { type: "teams", url: chat.url } } },
    });
    expect(await concerns()).toEqual([]);
    flow.answer = () => 400;
    await attempt(1);
    await pass(3_000);
    await attempt(4);
    await pass(3 * HOUR, { stepMs: HOUR });
    const summary = "erp has 5 dead letters with the reason rejected.";
    expect(await firing()).toMatchObject([{ id: 1, rule: "dead-letters:erp", summary }]);
    expect(await concerns()).toMatchObject([{ kind: "dead-letters", needsAction: true, text: text(summary) }]);
    await expect.poll(() => chat.calls).toHaveLength(1);

    await discard();
    await pass(3_000);
    await expect.poll(titles).toEqual(["Action needed: dead-letters (erp)", "Cleared: dead-letters (erp)"]);
    expect(notices()[1].text).toContain(summary);
    expect(await concerns()).toEqual([]);
  });

  test("a source whose events no route takes raises an alert, once it has had one", async () => {
    const more = { sources: { shop: { type: "webhook", auth: { type: "none" } } } };
    const { service, pass, firing, concerns } = await alertFixture({ more });
    expect(await concerns()).toEqual([]);
    await service.send("shop", { order: 1 });
    await pass(MINUTE, BY_EVALUATION);
    expect(await firing()).toMatchObject([{ rule: "source:shop", summary: text("no route takes them") }]);
  });

  test("an alert that is firing hides neither a job in doubt, nor a loop, nor a dead letter after a quiet hour", async () => {
    const { flow, pass, attempt, notices } = await alertFixture({ route: { loop: { limit: 1, per: "1m" } } });
    flow.answer = () => 400;
    await attempt(1, { entityId: 1 });
    await pass(3_000);
    flow.answer = () => 504;
    await attempt(1, { entityId: 7 });
    await pass(3_000);
    await attempt(1, { entityId: 7 });
    await pass(HOUR, { stepMs: HOUR });
    flow.answer = () => 400;
    await attempt(1, { entityId: 2 });
    await pass(3_000);
    await expect
      .poll(() => notices().map(({ alert }) => `${alert.id} ${alert.facts.reason}`))
      .toEqual(["1 rejected", "2 outcome-unknown", "3 loop", "1 rejected"]);
  });

  test("the dead letters of a removed route alert", async () => {
    const { service, configuration, order, stop, start, pass, notices } = await alertFixture();
    await order("pause");
    await service.send("crm", {});
    await stop(service);
    configuration.routes = {};
    const next = await start();
    await pass(90_000);
    expect(await concernsOf(next)).toMatchObject([
      { id: "unrouted", source: "crm" },
      { text: "erp has 1 dead letter with the reason route-removed." },
    ]);
    await expect.poll(() => notices().map(({ alert }) => alert.facts.reason)).toContain("route-removed");
  });

  test("an operator's pause alerts without the operator's words", async () => {
    const { pass, order, concerns, titles, pager } = await alertFixture();
    await order("pause");
    await pass(3_000);
    expect(await concerns()).toMatchObject([{ kind: "paused", needsAction: true, text: text("Contoso") }]);
    await order("resume");
    expect(await concerns()).toEqual([]);
    await pass(21_000, BY_EVALUATION);
    await expect.poll(titles).toEqual(["Action needed: paused (erp)", "Cleared: paused (erp)"]);
    expect(pager.calls.map((call) => call.text).join()).not.toContain("Contoso");
  });

  test.each([
    ["a spent budget", { budget: 1 }, "for its budget"],
    [
      "a subscriber route with no subscriber",
      { target: { type: "subscriber", allowOrigins: CONSOLE } },
      "No flow has subscribed",
    ],
  ])("%s alerts", async (_cause, route, words) => {
    const { service, pass, concerns, notices } = await alertFixture({ route });
    for (const number of [1, 2]) await service.send("crm", { number });
    await expect.poll(concerns).toMatchObject([{ kind: "paused", needsAction: true, text: text(words) }]);
    await pass(3_000);
    await expect.poll(notices).toMatchObject([{ text: text(words) }]);
  });

  test("a callback that never comes alerts at the deadline", async () => {
    const { flow, pass, attempt, concerns, notices } = await alertFixture({
      route: { deadline: "1m" },
      target: { callback: true },
    });
    flow.answer = () => 202;
    await attempt(1);
    await pass(50_000);
    expect(await concerns()).toEqual([]);
    await pass(10_000);
    await expect.poll(concerns).toMatchObject([{ needsAction: true, text: text("callback") }]);
    await pass(3_000);
    await expect.poll(notices).toMatchObject([{ state: "firing", text: text("callback") }]);
  });

  test("a callback that is overdue alerts while its lookup is still to be asked", async () => {
    const lookup = { url: (await startSink(() => 404)).url, after: "10m" };
    const { flow, pass, attempt, concerns, titles } = await alertFixture({
      route: { deadline: "1m", lookup },
      target: { callback: true },
    });
    flow.answer = () => 202;
    await attempt(1);
    await pass(90_000);
    expect(await concerns()).toMatchObject([{ kind: "overdue", needsAction: true }]);
    await expect.poll(titles).toEqual(["Action needed: outcome overdue (erp)"]);
  });

  test("a call in doubt alerts within a minute while it waits for its lookup, until that finds the work", async () => {
    const lookup = { url: (await startSink(() => 200)).url, after: "10m" };
    const { flow, pass, attempt, concerns, titles } = await alertFixture({ route: { lookup } });
    flow.answer = () => 502;
    await attempt(1);
    await pass(20_000);
    expect(await concerns()).toEqual([]);
    await pass(20_000);
    expect(await concerns()).toMatchObject([{ needsAction: true, text: expect.stringMatching(/1 job in doubt.*502/) }]);
    await pass(10 * MINUTE, { stepMs: MINUTE });
    await expect
      .poll(() => pass(3_000).then(titles))
      .toEqual(["Action needed: failing (erp)", "Cleared: failing (erp)"]);
  });

  test("a lookup that fails alerts within a minute", async () => {
    const lookup = { url: (await startSink(() => 503)).url };
    const { flow, pass, attempt, concerns, titles } = await alertFixture({ route: { lookup } });
    flow.answer = () => 502;
    await attempt(1);
    await pass(40_000);
    await expect.poll(concerns).toMatchObject([{ text: expect.stringMatching(/in doubt.*lookup was answered 503/) }]);
    await expect.poll(titles).toEqual(["Action needed: failing (erp)"]);
  });

  test("a sentence in the place of an error's code stays out of a source's alert", async () => {
    const body = JSON.stringify({ error: { code: "No order for Ann Smith" } });
    const feed = await startSink(() => ({ status: 404, headers: { "content-type": "application/json" }, body }));
    const more = { sources: { rows: { type: "poll", url: feed.url, subject: "@triggerBody()?['id']" } } };
    const { pass, notices } = await alertFixture({ more });
    await expect
      .poll(() => pass(3_000).then(notices), { interval: 5 })
      .toMatchObject([{ text: text("answered 404.") }]);
  });

  test("a source's alert stands after a restart while the source has neither failed again nor worked", async () => {
    const feed = await startSink(() => 404);
    const more = { sources: { rows: { type: "poll", url: feed.url, subject: "@triggerBody()?['id']", every: "10s" } } };
    const { service, start, stop, pass, titles } = await alertFixture({ more });
    await expect
      .poll(() => pass(3_000).then(titles), { interval: 5 })
      .toEqual(["Action needed: source in trouble (rows)"]);
    await stop(service);
    feed.answer = () => undefined;
    const next = await start();
    await pass(27_000, BY_EVALUATION);
    expect(await concernsOf(next)).toMatchObject([{ source: "rows", text: text("404") }]);

    feed.answer = () => ({ status: 200, headers: { "content-type": "application/json" }, body: "[]" });
    await expect.poll(() => pass(3_000).then(titles), { interval: 5 }).toHaveLength(2);
    expect(await next.list("/alerts")).toMatchObject([{ clearedBecause: "recovered" }]);
  });

  test("an effect in doubt alerts until it is settled", async () => {
    const { service, pass, concerns, titles, pager } = await alertFixture();
    const effect = { scope: "invoices", key: "payload-secret" };
    await service.api("/ledger/claim", { ...effect, owner: "run-1" });
    await pass(24 * HOUR, { stepMs: 24 * HOUR });
    expect(await concerns()).toMatchObject([{ kind: "effects", needsAction: true, text: text("1 effect in doubt") }]);
    await service.api("/ledger/complete", { ...effect, owner: "run-1" });
    await pass(3_000);
    await expect.poll(titles).toEqual(["Action needed: effect in doubt", "Cleared: effect in doubt"]);
    expect(pager.calls[0].text).not.toContain("payload-secret");
  });

  test("one error that a retry fixes raises nothing, and one job that keeps failing alerts within a minute", async () => {
    const { flow, service, pass, attempt, concerns, titles } = await alertFixture();
    const passWithCalls = async (ms) => {
      for (let left = ms; left > 0; left -= 3_000) {
        await pass(3_000);
        await expect.poll(() => service.jobs({ state: "processing" }), { interval: 5 }).toEqual([]);
      }
    };
    flow.answer = () => (flow.calls.length === 1 ? 503 : 200);
    await attempt(1);
    await passWithCalls(45_000);
    expect([flow.calls.length, await service.list("/alerts")]).toEqual([2, []]);

    flow.answer = () => 503;
    await attempt(1);
    await passWithCalls(36_000);
    expect(await concerns()).toMatchObject([{ kind: "failing", needsAction: true, text: text("503") }]);
    await expect.poll(titles).toEqual(["Action needed: failing (erp)"]);

    await passWithCalls(150_000);
    expect(await service.list("/alerts")).toMatchObject([
      { type: "failing", clearedBecause: "superseded" },
      { state: "firing", facts: { reason: "attempts-exhausted" } },
    ]);
  });

  test("a pull route that nobody comes for alerts, and one whose consumer comes on a schedule does not", async () => {
    const { service, pass, concerns, titles } = await alertFixture({ route: { target: { type: "pull" } } });
    await service.send("crm", { number: 1 });
    await pass(40_000);
    expect(await concerns()).toMatchObject([{ kind: "stalled", needsAction: true, text: text("no consumer") }]);
    const [{ lockToken }] = (await service.api("/pull/receive", { route: "erp" })).body.items;
    await service.api("/pull/complete", { lockToken });
    await service.send("crm", { number: 2 });
    await pass(10 * MINUTE, { stepMs: MINUTE });
    await expect.poll(titles).toEqual(["Action needed: no consumer (erp)", "Cleared: no consumer (erp)"]);
    await pass(5 * MINUTE, { stepMs: MINUTE });
    await expect.poll(titles).toHaveLength(3);
  });

  test("a source that cannot be watched alerts once, across a restart and a reload, until it works", async () => {
    const more = {
      sources: { scans: { type: "folder", path: "unmounted" } },
      snapshots: { type: "folder", path: "snapshots" },
    };
    const { service, start, stop, reload, pass, folder, notices } = await alertFixture({ more });
    await expect.poll(() => concernsOf(service)).toHaveLength(1);
    await pass(21_000, BY_EVALUATION);
    const fired = { state: "firing", text: text("unmounted cannot be read"), alert: { rule: "source:scans" } };
    await expect.poll(notices).toMatchObject([fired]);

    await stop(service);
    const next = await start();
    await pass(MINUTE);
    await reload(next);
    await pass(MINUTE);
    expect(notices()).toHaveLength(1);

    mkdirSync(join(folder, "unmounted"));
    await expect.poll(() => pass(3_000).then(notices), { interval: 5 }).toMatchObject([fired, { state: "cleared" }]);
  });

  test("having no channel is a concern, and a channel that is added hears of what is already wrong", async () => {
    const { service, configuration, reload, pass, order, concerns, titles } = await alertFixture();
    const { channels } = configuration.alerts;
    configuration.alerts.channels = {};
    await reload(service);
    await order("pause");
    await pass(30_000);
    const noChannel = { kind: "signal", needsAction: true, text: text("no alert channel") };
    expect(await concerns()).toMatchObject([noChannel, { kind: "paused" }]);

    configuration.alerts.channels = channels;
    await reload(service);
    await pass(30_000);
    expect(await concerns()).toMatchObject([{ kind: "paused" }]);
    await expect.poll(titles).toEqual(["Action needed: paused (erp)"]);
  });

  test("a channel whose test has failed is failing, and the others are told, until it next delivers", async () => {
    const chat = await startSink();
    const { service, pass, titles } = await alertFixture({
      alerts: { channels: { chat: { type: "teams", url: chat.url } } },
    });
    const tested = async (status) => {
      chat.answer = () => status;
      await service.api("/alerts/channels/chat/test", {});
      return (await service.list("/alerts/channels")).find(({ name }) => name === "chat");
    };
    expect(await tested(200)).toMatchObject({ state: "working" });
    expect(await tested(404)).toMatchObject({ state: "failing", error: text("404") });
    await pass(20_000);
    await expect.poll(titles).toEqual(["Action needed: monitoring in trouble"]);
    expect(await tested(200)).toMatchObject({ state: "working", error: null });
    expect(await concernsOf(service)).toEqual([]);
  });
});

test("a restore's pause alerts, and says that it is a restore's", async () => {
  const { service, order, folder, stop, start, pass, notices } = await runningAlertFixture();
  await order("pause");
  await order("resume");
  await stop(service);
  const store = await openStore({ dataFolder: join(folder, "data") });
  await store.upkeep.restores.mark({ actor: "ann", takenAt: undefined }).finally(() => store.close());
  await start();
  await pass(3_000);
  await expect
    .poll(notices)
    .toMatchObject([{ text: text("erp is paused because the data was restored from a backup") }]);
});

describe("a written rule", () => {
  test("tunes the one alert and line of its route, and leaves the other routes covered", async () => {
    const [chat, refusing] = [await startSink(), await startSink(() => 400)];
    const { flow, pass, attempt, firing, concerns, titles } = await runningAlertFixture({
      rules: { own: { type: "dead-letters", route: "erp", notify: "chat", for: "1m" } },
      alerts: { channels: { chat: { type: "teams", url: chat.url } } },
      more: { routes: { mail: { source: "crm", target: { type: "http", url: refusing.url } } } },
    });
    flow.answer = () => 400;
    await attempt(1);
    await pass(30_000);
    expect(await firing()).toMatchObject([{ rule: "dead-letters:mail" }]);
    await pass(30_000);
    expect(await firing()).toMatchObject([
      { rule: "dead-letters:mail" },
      { rule: "own", notices: [{ channel: "chat" }] },
    ]);
    expect(await concerns()).toMatchObject([{ route: "erp" }, { route: "mail" }]);
    await expect.poll(titles).toEqual(["Action needed: dead-letters (mail)"]);
  });

  test("takes an alert over at a reload, and gives it back, without telling anyone twice", async () => {
    const { service, configuration, reload, pass, order, titles } = await runningAlertFixture();
    await order("pause");
    await pass(3_000);
    for (const [rules, rule] of [
      [{ held: { type: "paused", by: "operator" } }, "held"],
      [{}, "paused:erp"],
    ]) {
      configuration.alerts.rules = rules;
      await reload(service);
      await pass(10_000);
      expect(await service.list("/alerts")).toMatchObject([{ state: "firing", rule }]);
    }
    expect(titles()).toEqual(["Action needed: paused (erp)"]);
  });

  test("with a minimum waits for it, and leaves the reasons that it does not name covered", async () => {
    const rules = { many: { type: "dead-letters", reasons: "rejected", minimum: 2 } };
    const { flow, pass, attempt, firing } = await runningAlertFixture({ rules });
    for (const status of [400, 504]) {
      flow.answer = () => status;
      await attempt(1);
    }
    await pass(3_000);
    expect(await firing()).toMatchObject([{ facts: { reason: "outcome-unknown" } }]);
    flow.answer = () => 400;
    await attempt(1);
    await pass(3_000);
    expect(await firing()).toMatchObject([{}, { rule: "many" }]);
  });

  test("about the oldest job says how long a pull route may wait for its consumer", async () => {
    const { service, pass, concerns } = await runningAlertFixture({
      rules: { nightly: { type: "oldest-job", after: "1d" } },
      route: { target: { type: "pull" } },
    });
    await service.send("crm", {});
    await pass(HOUR, { stepMs: HOUR });
    expect(await concerns()).toEqual([]);
    await pass(24 * HOUR, { stepMs: 24 * HOUR });
    expect(await concerns()).toMatchObject([{ kind: "alert", text: text("1d 1h old") }]);
  });

  test("about failures does not clear when they leave its window, but when a job succeeds", async () => {
    const rules = { share: { type: "failure-share", minimum: 1, window: "1m" } };
    const { flow, pass, attempt, firing } = await runningAlertFixture({ rules });
    const rulesFiring = async () => (await firing()).map(({ rule }) => rule);
    flow.answer = () => 400;
    await attempt(1);
    await pass(6_000, BY_EVALUATION);
    await pass(5 * MINUTE);
    expect(await rulesFiring()).toContain("share");
    flow.answer = () => 200;
    await attempt(1);
    await pass(2 * MINUTE);
    expect(await rulesFiring()).toEqual(["dead-letters:erp"]);
  });
});
