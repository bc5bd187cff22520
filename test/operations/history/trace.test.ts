import { describe, expect, test } from "vitest";
import { databases } from "../../support/stores.ts";
import { withScriptedTarget } from "../scripted-target.ts";

const textsOf = ({ steps }) => steps.map(({ text }) => text);

describe.each(databases)("on $name", (database) => {
  test("a trace tells of attempts, effects, the dead letter and its decision, in order", async () => {
    const { play, get, api, clock, idle } = await withScriptedTarget(database.place());
    const repeated = { eventId: "a", status: 400, run: "run-1" };
    await play(repeated, repeated);
    expect(await get("/events/1/trace")).toMatchObject({
      duplicates: { count: 1, lastAt: "2026-01-01T00:00:00.000Z" },
      routes: [{ state: "dead-lettered", reason: "rejected", remedy: expect.stringContaining("correct the payload") }],
    });

    clock.advance(1_000);
    await api("/ledger/claim", { scope: "mail", key: "m-1", owner: "run-1" });
    await api("/ledger/claim", { scope: "mail", key: "m-2", owner: "another run" });
    await api("/ledger/complete", { scope: "mail", key: "m-1", owner: "run-1" });
    clock.advance(1_000);
    await api("/dead-letters/reprocess", { filter: { ids: [1] }, reason: "Fixed", body: {} });
    await idle();

    const [route] = (await get("/events/1/trace")).routes;
    expect(route).toMatchObject({ state: "completed", jobId: 2, remedy: null });
    expect(route.steps[1].attempt).toMatchObject({ status: 400, runId: "run-1" });
    expect(textsOf(route)).toEqual([
      "It passed the route's gates, and was queued as job 1.",
      "Attempt 1: The target answered 400 Bad Request.",
      "It became a dead letter. The target refused it.",
      "The effect m-1 of mail was reserved.",
      "The effect m-1 of mail took place.",
      "admin reprocessed it: Fixed",
      "It was queued again as job 2, with a corrected payload.",
      "Attempt 1: The target answered 200 OK.",
    ]);
    expect(await get("/events/2/trace")).toMatchObject({ event: { duplicateOf: 1 }, routes: [] });
    expect(await api("/events/3/trace")).toMatchObject({ status: 404 });
  });

  test("a conflict leads to the earlier event that it resembles, by its id or by its content", async () => {
    const { play, get } = await withScriptedTarget(database.place());
    await play({ n: 0 }, { eventId: "a", n: 1 }, { n: 2 });
    await play({ eventId: "a", n: 3 }, { eventId: "a", n: 4 }, { n: 2 }, { n: 2 });
    const resembled = async (seq) => (await get(`/events/${seq}/trace`)).routes[0].steps.at(-1).eventSeq;
    expect(await Promise.all([4, 5, 6, 7].map(resembled))).toEqual([2, 2, 3, 3]);
    const { items } = await get("/dead-letters");
    const { id } = items.find(({ eventSeq }) => eventSeq === 6);
    expect(await get(`/jobs/${id}`)).toMatchObject({ reason: "conflict", resemblesEventSeq: 3 });
  });

  test("a trace says why an event did not fire, or has not yet", async () => {
    const when = "@not(equals(triggerBody()?['status'], 0))";
    const fixture = await withScriptedTarget(database.place(), { when, key: "@triggerBody()?['key']" });
    const { play, get, api, send, job } = fixture;
    const routeOf = async (seq) => (await get(`/events/${seq}/trace`)).routes[0];
    await play({ key: 1 }, { status: 0 }, { key: 1 }, {});
    await api("/ledger/claim", { scope: "erp", key: "1", owner: "a run" });
    await send("in", { key: 2, status: 423 });
    await expect.poll(() => job(3)).toMatchObject({ state: "queued", attempts: 1 });

    expect(textsOf(await routeOf(1))).toContain("The effect 1 of erp was reserved.");
    expect(await routeOf(2)).toMatchObject({ state: "filtered", summary: expect.stringContaining(when) });
    expect(await routeOf(3)).toMatchObject({ state: "duplicate", jobId: 1, steps: [{ eventSeq: 1 }] });
    expect(textsOf(await routeOf(4))).toEqual([expect.stringContaining("The route's key cannot be evaluated")]);
    expect((await routeOf(5)).steps.map(({ kind }) => kind)).toEqual(["queued", "attempt", "due"]);
    await api("/routes/out/pause", { reason: "Maintenance" });
    expect((await routeOf(5)).summary).toBe("It is queued, and its route is paused: Maintenance");
  });

  test("an expression is tried on a stored event, with exact numbers and readable errors", async () => {
    const { play, api } = await withScriptedTarget(database.place());
    await play(`{"id":9007199254740993,"long":"${"😀".repeat(60_000)}"}`);
    const evaluate = async (expression) => (await api("/evaluate", { expression, seq: 1 })).body;

    expect(await evaluate("@triggerBody()?['id']")).toMatchObject({
      result: { json: "9007199254740993" },
      error: null,
    });
    expect(await evaluate("@nothing(1)")).toMatchObject({ result: null, error: { code: "unknown-function" } });
    expect((await evaluate("@concat(")).error.message).toContain("At character");
    const { json, isCut } = (await evaluate("@triggerBody()?['long']")).result;
    expect([json.length, json.isWellFormed(), isCut]).toEqual([100_000, true, true]);
    expect(await api("/evaluate", { expression: "@true", seq: 2 })).toMatchObject({ status: 404 });
  });
});
