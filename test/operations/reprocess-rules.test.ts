import { describe, expect, test } from "vitest";
import { runScene } from "../e2e/flow-calls/scene.ts";
import { hasPostgres, newSchemaUrl } from "../support/postgres.ts";
import { databases } from "../support/stores.ts";
import { withObedientTarget } from "./scene.ts";

const HOUR = 3_600_000;
const withRule = (place, rule) =>
  withObedientTarget(place, { retry: { attempts: 1 }, reprocess: { every: "1h", ...rule } });
const decisionsOf = async ({ list }) => (await list("/audit")).filter(({ action }) => action === "reprocess");

/** Moves on by an hour, and waits for this many decisions in all and for the jobs that they made. */
async function nextHour(scene, decisions) {
  scene.clock.jump(HOUR);
  await expect
    .poll(async () => {
      const found = await decisionsOf(scene);
      // The rule looks once a minute, and plans each look when the last one has ended.
      if (found.length < decisions && !(await scene.route()).jobs.processing) scene.clock.advance(15_000);
      return found;
    })
    .toHaveLength(decisions);
  await scene.idle();
}

describe.each(databases)("on $name", (database) => {
  test("a rule takes its reasons only, the oldest up to its limit, once in a period, and is audited", async () => {
    const scene = await withRule(database.place(), { limit: 2 });
    await scene.play(...[504, 400, 423, 423, 423].map((status, eventId) => ({ status, eventId })));
    scene.sink.answer = () => 200;
    const deadIds = async () => (await scene.list("/dead-letters")).map(({ id }) => id);

    await nextHour(scene, 1);
    expect(await deadIds()).toEqual([1, 2, 5]);
    scene.clock.advance(60_000);
    const restarted = await scene.restart();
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
    const scene = await withRule(database.place(), { reasons: ["attempts-exhausted", "rejected"] });
    const { target } = scene.configuration.routes.out;
    await scene.play({ eventId: "in part", status: 303 });
    target.idempotent = true;
    const trusting = await scene.restart();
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
    const { play, api } = await withObedientTarget(database.place());
    await play({ eventId: "in part", status: 303 }, { eventId: "untouched", status: 400 });
    const reprocess = async (filter) => (await api("/dead-letters/reprocess", { filter, reason: "Fixed" })).body;

    expect(await reprocess({ reason: "rejected" })).toMatchObject({
      count: 1,
      skippedBecause: [{ cause: expect.stringContaining("may have done some or all of its work"), count: 1 }],
    });
    expect(await reprocess({ ids: [1] })).toMatchObject({ count: 1, skipped: 0 });
  });

  test("a rule leaves the dead letters of a paused route to the operator, until it is resumed", async () => {
    const scene = await withRule(database.place(), {});
    await scene.play(...[423, 423].map((status, eventId) => ({ status, eventId })));
    scene.sink.answer = () => 200;
    const { name } = await scene.route();
    await scene.api(`/routes/${name}/pause`, { reason: "Checking the target" });

    scene.clock.jump(HOUR);
    scene.clock.advance(60_000);
    // A stop waits for the round that has begun.
    const restarted = await scene.restart();
    expect(await restarted.list("/dead-letters")).toHaveLength(2);

    await restarted.api("/dead-letters/confirm", { filter: { ids: [1] }, reason: "It has run" });
    await restarted.api(`/routes/${name}/resume`, { reason: "Checked" });
    await nextHour(restarted, 1);
    expect(await decisionsOf(restarted)).toMatchObject([{ actor: "rule", count: 1 }]);
  });

  test("a rule gives up on what has failed too often, and leaves what is too old", async () => {
    const scene = await withRule(database.place(), { times: 2, maxAge: "90m" });
    await scene.play({ eventId: "old", status: 423 });
    scene.clock.jump(HOUR);
    await scene.play({ eventId: "hopeless", status: 423 });
    await nextHour(scene, 1);
    await nextHour(scene, 2);
    await scene.play({ eventId: "new", status: 423 });
    await nextHour(scene, 3);

    const reprocessed = (await scene.jobs({ state: "requeued" })).map(({ eventId }) => eventId);
    expect(reprocessed).toEqual(["hopeless", "hopeless", "new"]);
  });
});

test.runIf(hasPostgres)("two nodes run a rule once between them", async () => {
  const databaseUrl = newSchemaUrl();
  const scene = await withRule({ databaseUrl }, { limit: 1 });
  const { clock, configuration } = scene;
  const other = await runScene(configuration, { databaseUrl, clock });
  await scene.play(...[423, 423].map((status, eventId) => ({ status, eventId })));
  await nextHour(scene, 1);
  await other.stop();
  expect(await decisionsOf(await scene.restart())).toMatchObject([{ count: 1 }]);
});

test.each([
  ["outcome-unknown", "only a person can send it again"],
  [["rejected", "outcome-unknown"], "only a person can send it again"],
  ["invalid", "No rule can fix this"],
])("a rule for %s is refused", async (reasons, message) => {
  await expect(withRule({}, { reasons })).rejects.toThrow(message);
});
