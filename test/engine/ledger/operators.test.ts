import { describe, expect, test } from "vitest";
import { ADMIN_TOKEN } from "../../support/client.ts";
import { databases } from "../../support/stores.ts";
import { answer, conflict, MINUTE, NAME, runLedger } from "./set-up.ts";

describe.each(databases)("operators on $name", ({ place }) => {
  async function inDoubt() {
    const ledger = await runLedger(place());
    await ledger.claim("a");
    ledger.clock.advance(15 * MINUTE);
    return ledger;
  }

  test("an effect settled as done gives its result to later callers, and is audited once", async () => {
    const { service, settle, claim, history } = await inDoubt();
    expect(await settle("done", { result: "sent" })).toEqual(answer("done", "sent"));
    expect(await settle("done", { result: "sent" })).toEqual(answer("done", "sent"));

    expect(await claim("b")).toEqual(answer("done", "sent"));
    expect(await history()).toEqual(["a claimed", "a settled-done"]);
    expect(await service.list("/audit")).toMatchObject([
      { actor: "admin", action: "settle-effect", reason: "I looked", selection: { ...NAME, status: "done" } },
    ]);
  });

  test("an effect settled as failed is free, and a late repeat leaves the next claim alone", async () => {
    const { settle, claim, complete, fail, history } = await inDoubt();
    await settle("failed");
    expect(await claim("b")).toEqual(answer("claimed"));

    expect(await settle("failed")).toMatchObject(conflict("claim-running"));
    expect(await settle("failed", { owner: "a" })).toMatchObject(conflict("not-the-owner"));
    expect(await complete("a")).toMatchObject(conflict("not-the-owner"));
    expect(await fail("a")).toEqual(answer("failed"));
    expect(await history()).toEqual(["a claimed", "a settled-failed", "b claimed"]);
  });

  test("an owner that did the work after all takes back a key that is still free", async () => {
    const { settle, claim, complete } = await inDoubt();
    await settle("failed");
    await complete("a", { result: "sent" });
    expect(await claim("b")).toEqual(answer("done", "sent"));
  });

  test("a running claim is settled only by naming its owner, and a done effect not at all", async () => {
    const { service, settle, claim } = await runLedger(place());
    expect(await settle("done")).toMatchObject(conflict("not-claimed"));
    await claim("a");
    expect(await settle("done")).toMatchObject(conflict("claim-running"));
    expect(await settle("done", { owner: "a" })).toEqual(answer("done"));
    expect(await settle("failed")).toMatchObject(conflict("already-done"));
    expect(await settle("done", { result: "other" })).toMatchObject(conflict("already-done"));
    expect(await service.list("/audit")).toHaveLength(1);
  });

  test("effects in doubt have the same count in the overview and the metrics, until they are settled", async () => {
    const { service, claim, settle } = await inDoubt();
    await claim("b", { key: "still running" });
    async function counts() {
      const metrics = await service.call("GET", "/metrics", undefined, { authorization: `Bearer ${ADMIN_TOKEN}` });
      const [, gauge] = /^onceflow_effects_in_doubt (\d+)$/m.exec(metrics.text);
      return [(await service.api("/overview")).body.effectsInDoubt, Number(gauge)];
    }
    expect(await counts()).toEqual([1, 1]);
    await settle("done");
    expect(await counts()).toEqual([0, 0]);
  });

  test("a claim that was extended meanwhile is not freed, whatever the request names", async () => {
    const { clock, settle, extend, show } = await inDoubt();
    const { owner, expiresAt } = await show();
    await extend("a");
    const changed = { ...conflict("claim-changed"), detail: expect.stringContaining("extended by admin at 2026") };
    expect(await settle("failed", { owner, expiresAt })).toMatchObject(changed);
    expect(await settle("failed", { owner })).toMatchObject(changed);
    expect(await settle("failed")).toMatchObject(conflict("claim-running"));

    clock.advance(15 * MINUTE);
    for (const named of [{ owner, expiresAt }, { owner }, {}]) {
      expect(await settle("failed", named)).toMatchObject(changed);
    }
    expect(await settle("failed", { expiresAt: (await show()).expiresAt })).toEqual(answer("failed"));
  });

  test("a claim that was retaken and has run out too is not freed by a finding about the first", async () => {
    const { clock, settle, claim } = await inDoubt();
    await settle("failed");
    await claim("b");
    clock.advance(15 * MINUTE);
    expect(await settle("failed")).toMatchObject(conflict("claim-changed"));
    expect(await settle("failed", { owner: "b" })).toEqual(answer("failed"));
  });

  test("of two operators who saw one claim, the second is told what the first did", async () => {
    const { settle, show } = await inDoubt();
    const { expiresAt } = await show();
    await settle("failed", { expiresAt });
    expect(await settle("failed", { expiresAt })).toEqual(answer("failed"));
    expect((await settle("done", { expiresAt })).detail).toContain("settled as failed by admin");
  });

  test("a claim that was extended in time, and is in doubt for the first time, needs no naming", async () => {
    const { clock, claim, extend, settle } = await runLedger(place());
    await claim("a");
    await extend("a", { ttl: "20m" });
    clock.advance(20 * MINUTE);
    expect(await settle("failed")).toEqual(answer("failed"));
  });

  test("effects are listed once each, in the order of their first claims, by scope and by status", async () => {
    const { service, claim, complete, fail } = await inDoubt();
    for (const key of ["again", "sent", "refused"]) await claim("a", { key });
    await claim("a", { scope: "farewell", key: "other" });
    await complete("a", { key: "sent" });
    for (const key of ["refused", "again"]) await fail("a", { key });
    await claim("b", { key: "again" });
    const keys = async (filter) => (await service.list("/ledger", { limit: 2, ...filter })).map(({ key }) => key);

    expect(await keys()).toEqual(["lead-9", "again", "sent", "refused", "other"]);
    expect(await keys({ order: "desc", scope: "welcome" })).toEqual(["refused", "sent", "again", "lead-9"]);
    expect(await keys({ status: "in-progress" })).toEqual(["again", "other"]);
    expect(await keys({ key: "other" })).toEqual(["other"]);
    expect(await keys({ status: "done" })).toEqual(["sent"]);
    expect(await keys({ status: "failed" })).toEqual(["refused"]);
    expect(await service.list("/ledger", { status: "outcome-unknown" })).toMatchObject([
      { ...NAME, status: "outcome-unknown", owner: "a", expiresAt: "2026-01-01T00:15:00.000Z" },
    ]);
  });
});
