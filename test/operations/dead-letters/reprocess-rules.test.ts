import { describe, expect, test } from "vitest";
import { runScene } from "../../e2e/flow-calls/fixture.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { databases } from "../../support/stores.ts";
import { withScriptedTarget } from "../scripted-target.ts";

const HOUR = 3_600_000;
const withRule = (place, rule) =>
  withScriptedTarget(place, { retry: { attempts: 1 }, reprocess: { every: "1h", ...rule } });
const decisionsOf = async ({ list }) => (await list("/audit")).filter(({ action }) => action === "reprocess");

/** Moves on by an hour, and waits for this many decisions in all and for the jobs that they made. */
async function nextHour(fixture, decisions) {
  fixture.clock.jump(HOUR);
  await expect
    .poll(async () => {
      const found = await decisionsOf(fixture);
      // The rule is checked once a minute, and each check is scheduled when the one before has ended.
      if (found.length < decisions && !(await fixture.route()).jobs.processing) fixture.clock.advance(15_000);
      return found;
    })
    .toHaveLength(decisions);
  await fixture.idle();
}

describe.each(databases)("on $name", (database) => {
  test("a rule takes its reasons only, the oldest up to its limit, once in a period, and is audited", async () => {
    const fixture = await withRule(database.place(), { limit: 2 });
    await fixture.play(...[504, 400, 423, 423, 423].map((status, eventId) => ({ status, eventId })));
    fixture.sink.answer = () => 200;
    const deadIds = async () => (await fixture.list("/dead-letters")).map(({ id }) => id);

    await nextHour(fixture, 1);
    expect(await deadIds()).toEqual([1, 2, 5]);
    fixture.clock.advance(60_000);
    const restarted = await fixture.restart();
    expect(await decisionsOf(restarted)).toHaveLength(1);

    await nextHour(restarted, 2);
    expect(await restarted.list("/dead-letters")).toMatchObject([
      { reason: "outcome-unknown" },
      { reason: "rejected" },
    ]);
    expect(await decisionsOf(restarted)).toMatchObject([
      { actor: "rule", reason: "The route's rule, which runs every 1h.", count: 2 },
      { actor: "rule", count: 1 },
    ]);
  });

  test("a rule takes a job that may have taken effect only while its target is idempotent", async () => {
    const fixture = await withRule(database.place(), { reasons: ["attempts-exhausted", "rejected"] });
    const { target } = fixture.configuration.routes.out;
    await fixture.play({ eventId: "in part", status: 303 });
    target.idempotent = true;
    const trusting = await fixture.restart();
    await nextHour(trusting, 1);
    await trusting.send("in", { eventId: "in doubt", status: 502 });
    await trusting.idle();

    target.idempotent = false;
    const wary = await trusting.restart();
    await wary.send("in", { eventId: "untouched", status: 423 });
    await wary.idle();
    await nextHour(wary, 2);
    expect((await wary.jobs({ state: "requeued" })).map(({ eventId }) => eventId)).toEqual(["in part", "untouched"]);
  });

  test("a person takes a job that may have taken effect only by its id, whatever its reason", async () => {
    const { play, api } = await withScriptedTarget(database.place());
    await play({ eventId: "in part", status: 303 }, { eventId: "untouched", status: 400 });
    const reprocess = async (filter) => (await api("/dead-letters/reprocess", { filter, reason: "Fixed" })).body;

    expect(await reprocess({ reason: "rejected" })).toMatchObject({
      count: 1,
      skippedBecause: [{ cause: expect.stringContaining("may have done some or all of its work"), count: 1 }],
    });
    expect(await reprocess({ ids: [1] })).toMatchObject({ count: 1, skipped: 0 });
  });

  test("a rule leaves the dead letters of a paused route to the operator, until it is resumed", async () => {
    const fixture = await withRule(database.place(), {});
    await fixture.play(...[423, 423].map((status, eventId) => ({ status, eventId })));
    fixture.sink.answer = () => 200;
    const { name } = await fixture.route();
    await fixture.api(`/routes/${name}/pause`, { reason: "Checking the target" });

    fixture.clock.jump(HOUR);
    fixture.clock.advance(60_000);
    // A stop waits for the run that has begun.
    const restarted = await fixture.restart();
    expect(await restarted.list("/dead-letters")).toHaveLength(2);

    await restarted.api("/dead-letters/confirm", { filter: { ids: [1] }, reason: "It has run" });
    await restarted.api(`/routes/${name}/resume`, { reason: "Checked" });
    await nextHour(restarted, 1);
    expect(await decisionsOf(restarted)).toMatchObject([{ actor: "rule", count: 1 }]);
  });

  test("a rule gives up on what has failed too often, and leaves what is too old", async () => {
    const fixture = await withRule(database.place(), { times: 2, maxAge: "90m" });
    await fixture.play({ eventId: "old", status: 423 });
    fixture.clock.jump(HOUR);
    await fixture.play({ eventId: "hopeless", status: 423 });
    await nextHour(fixture, 1);
    await nextHour(fixture, 2);
    await fixture.play({ eventId: "new", status: 423 });
    await nextHour(fixture, 3);

    const reprocessed = (await fixture.jobs({ state: "requeued" })).map(({ eventId }) => eventId);
    expect(reprocessed).toEqual(["hopeless", "hopeless", "new"]);
  });
});

test.runIf(hasPostgres)("two nodes run a rule once between them", async () => {
  const databaseUrl = newSchemaUrl();
  const fixture = await withRule({ databaseUrl }, { limit: 1 });
  const { clock, configuration } = fixture;
  const other = await runScene(configuration, { databaseUrl, clock });
  await fixture.play(...[423, 423].map((status, eventId) => ({ status, eventId })));
  await nextHour(fixture, 1);
  await other.stop();
  expect(await decisionsOf(await fixture.restart())).toMatchObject([{ count: 1 }]);
});

test.each([
  ["outcome-unknown", "only a person can send it again"],
  [["rejected", "outcome-unknown"], "only a person can send it again"],
  ["invalid", "No rule can fix this"],
])("a rule for %s is refused", async (reasons, message) => {
  await expect(withRule({}, { reasons })).rejects.toThrow(message);
});
