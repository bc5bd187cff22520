import { describe, expect, test } from "vitest";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { databases } from "../../support/stores.ts";
import { alertFixture, CONSOLE, MINUTE, runningAlertFixture } from "./fixture.ts";

const LATER = { delay: "1h", maxDelay: "1h" };
const ONE_BY_ONE = { concurrency: 1, retry: LATER };

describe.each(databases)("on $name", (database) => {
  const watching = (rules, more) => runningAlertFixture({ rules, place: database.place(), ...more });

  test("a dead letter's alert says what an operator needs, and nothing of the payload, the reply or the URL", async () => {
    const { flow, service, pass, attempt, notices, pager } = await watching(
      { failed: { type: "dead-letters", respondWithin: "15m" } },
      { route: { owner: "Finance" } },
    );
    flow.answer = () => ({ status: 400, headers: { "x-ms-workflow-run-id": "run-7" }, body: "reply-secret" });
    await attempt(1, { entityId: "payload-secret" });
    await pass(3_000);

    await expect.poll(notices).toHaveLength(1);
    const [{ text, link, alert }] = notices();
    expect(text.split("\n")).toEqual([
      "Action needed: failed (erp)",
      "",
      "erp has 1 dead letter with the reason rejected.",
      "",
      "Alert: 1",
      "Route: erp",
      "Stage: delivery",
      "Since: 2026-01-01 00:00:00 UTC",
      "Job: 1, of event 1",
      "Flow run: run-7",
      "Error: The target answered 400 Bad Request.",
      "Retries: 0",
      "Queue: 0 jobs queued, 0 under way, 1 dead letter",
      "Owner: Finance",
      "Respond within: 15m",
      "",
      `Open in Onceflow: ${link}`,
      `The event's trace: ${CONSOLE}/events/1`,
    ]);
    expect(link).toBe(`${CONSOLE}/dead-letters?route=erp&reason=rejected`);
    expect(alert).toMatchObject({ rule: "failed", needsAction: true, facts: { jobId: 1, runId: "run-7" } });
    expect(pager.calls[0].text + JSON.stringify(await service.list("/alerts"))).not.toContain("-secret");
  });

  test("a dead letter becomes overdue within its one alert, which tells of that again, and a decision clears it", async () => {
    const { flow, discard, pass, attempt, firing, titles } = await watching(
      { failed: { type: "dead-letters" }, late: { type: "overdue" }, other: { type: "overdue", reasons: "deadline" } },
      { route: { review: "1m" } },
    );
    flow.answer = () => 400;
    await attempt(1);
    await pass(50_000);
    expect(await firing()).toMatchObject([{ rule: "failed" }]);
    await pass(10_000);
    expect(await firing()).toMatchObject([{ id: 1, rule: "late", facts: { stage: "review" } }]);

    await discard();
    await pass(3_000);
    expect(await firing()).toEqual([]);
    await expect
      .poll(titles)
      .toEqual(["Action needed: failed (erp)", "Action needed: late (erp)", "Cleared: late (erp)"]);
  });

  test("one failure raises nothing; a share of them does, until the jobs succeed", async () => {
    const { flow, service, pass, attempt, firing } = await watching(
      { share: { type: "failure-share", percent: 50, minimum: 2, window: "1m", clearAfter: "10s" } },
      { route: { ...ONE_BY_ONE, deadline: "1d" } },
    );
    flow.answer = () => 503;
    await attempt(1);
    await pass(6_000, { stepMs: 3_000 });
    expect(await firing()).toEqual([]);
    flow.answer = () => 200;
    await attempt(3);
    flow.answer = () => 503;
    await attempt(1);
    await pass(6_000, { stepMs: 3_000 });
    expect(await firing()).toEqual([]);

    await attempt(1);
    await pass(6_000, { stepMs: 3_000 });
    expect(await firing()).toMatchObject([
      {
        summary: "On erp, 50% of 6 attempts failed in the last 1m.",
        facts: { jobId: 6, error: expect.stringContaining("503"), queue: { queued: 3 } },
        path: "/routes/erp",
      },
    ]);
    await pass(2 * MINUTE);
    expect(await firing()).toMatchObject([
      { id: 1, rule: "share", summary: expect.stringContaining("3 jobs to retry") },
    ]);

    flow.answer = () => 200;
    await pass(60 * MINUTE, { stepMs: 60 * MINUTE });
    await service.idle();
    await pass(2 * MINUTE);
    expect(await firing()).toEqual([]);
  });

  test("retries raise an alert when their share grows, and not while it stays as it was", async () => {
    const { flow, pass, attempt, firing } = await watching(
      { trend: { type: "retry-trend", minimum: 2, window: "1m", baseline: "1h" } },
      { route: ONE_BY_ONE },
    );
    async function round(failed, done) {
      flow.answer = () => 200;
      await attempt(done);
      flow.answer = () => 503;
      await attempt(failed);
      await pass(6_000, { stepMs: 3_000 });
    }
    await round(1, 3);
    await pass(2 * MINUTE);
    await round(2, 6);
    expect(await firing()).toMatchObject([{ rule: "failing:erp" }]);
    await round(4, 0);
    const summary = "On erp, 50% of 12 attempts led to a retry in the last 1m, against 25% in the 1h before.";
    expect(await firing()).toMatchObject([{ rule: "trend", summary }]);
  });

  test("work that waits raises alerts about the pause, the backlog, its age and the delay", async () => {
    const { service, pass, firing, order } = await watching({
      down: { type: "paused" },
      held: { type: "paused", by: "operator", needsAction: false },
      deep: { type: "backlog", above: 1, for: "30s" },
      deeper: { type: "backlog", above: 2, for: "30s" },
      old: { type: "oldest-job", after: "1m" },
      slow: { type: "delay", above: "1m" },
    });
    const rules = async () => (await firing()).map(({ rule }) => rule);
    await order("pause");
    await Promise.all([service.send("crm", {}), service.send("crm", {})]);
    await pass(20_000);
    expect(await firing()).toMatchObject([{ rule: "held", respondWithinMs: null, facts: { error: null } }]);
    await pass(30_000);
    expect(await rules()).toEqual(["held", "deep"]);
    await pass(20_000);
    expect(await rules()).toEqual(["held", "deep", "old"]);

    await order("resume");
    await service.idle();
    await pass(20_000);
    expect(await rules()).toEqual(["held", "deep", "old", "slow"]);
    await pass(MINUTE);
    expect(await rules()).toEqual(["slow"]);
  });

  test("a flow that is switched off makes one alert, and no failures", async () => {
    const { flow, service, pass, titles, notices } = await watching({
      down: { type: "paused" },
      share: { type: "failure-share", minimum: 1 },
    });
    flow.answer = () => ({ status: 400, body: '{"error":{"code":"WorkflowTriggerIsNotEnabled"}}' });
    for (let sent = 0; sent < 5; sent++) await service.send("crm", {});
    await expect
      .poll(async () => (await service.list("/routes"))[0])
      .toMatchObject({ paused: {}, jobs: { queued: 5 } });
    await pass(9_000, { stepMs: 3_000 });
    await expect.poll(titles).toEqual(["Action needed: down (erp)"]);
    expect(notices()[0].text).toContain("erp is paused because its target is down");
  });

  test("a job that never hears back is stuck, and its route silent", async () => {
    const { flow, pass, attempt, firing } = await watching({
      stuck: { type: "stuck", after: "1m" },
      idle: { type: "silence", route: "erp", after: "90s" },
    });
    flow.answer = () => ({ status: 202, headers: { location: `${flow.url}/run`, "retry-after": "600" } });
    await attempt(1);
    await pass(50_000);
    expect(await firing()).toEqual([]);
    await pass(50_000);
    expect(await firing()).toMatchObject([
      { rule: "stuck", facts: { jobId: 1, queue: { underWay: 1 } } },
      { rule: "idle", summary: expect.stringContaining("No job of erp has succeeded") },
    ]);
  });

  test("a loop raises an alert that does not name its subject", async () => {
    const { pass, attempt, firing } = await watching(
      { loop: { type: "loop" } },
      { route: { loop: { limit: 1, per: "1m" } } },
    );
    await attempt(2, { entityId: "payload-secret" });
    await pass(3_000);
    const alerts = await firing();
    expect(alerts).toMatchObject([{ path: "/dead-letters?route=erp&reason=loop", facts: { stage: "intake" } }]);
    expect(JSON.stringify(alerts)).not.toContain("payload-secret");
  });
});

test("a disk with less room than a rule asks for raises its alert", async () => {
  const { start, pass } = await alertFixture({
    rules: { low: { type: "disk", below: "1000000GB" }, roomy: { type: "disk", below: "1KB" } },
  });
  const service = await start();
  await pass(3_000);
  expect(await service.list("/alerts")).toMatchObject([{ rule: "low", facts: { stage: "storage" }, path: "/alerts" }]);
});

test.runIf(hasPostgres)("a rule about PostgreSQL's disk, which can never fire, is a concern", async () => {
  const { service } = await runningAlertFixture({
    rules: { low: { type: "disk" } },
    place: { databaseUrl: newSchemaUrl() },
  });
  expect((await service.api("/overview")).body.concerns).toMatchObject([
    { kind: "signal", needsAction: true, text: expect.stringContaining("rule low never fires") },
  ]);
});
