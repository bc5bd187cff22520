import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startSink } from "../stand-ins/sink.ts";
import { temporaryFolder } from "../support/folder.ts";
import { hasPostgres, newSchemaUrl, postgresUrl } from "../support/postgres.ts";
import { query } from "../support/postgres-server.mjs";
import { CLI, spawnService } from "../support/process.ts";
import { oneRoute, runService } from "../support/service.ts";
import { anEvent, claim, decide, inDoubt, openTestStore } from "../support/stores.ts";

const move = (folder, url) =>
  spawnSync(process.execPath, [CLI, "move", "--data", join(folder, "data"), "--database", url], { encoding: "utf8" });

const everythingIn = (service) =>
  Promise.all([
    ...["/jobs", "/events", "/audit", "/routes", "/audit/1/jobs"].map((path) => service.list(path)),
    ...["/jobs/1", "/events/2", "/events/1/body"].map(async (path) => (await service.api(path)).text),
  ]);

/** A service on SQLite that holds a little of everything, and more rows than one statement copies. */
async function usedService() {
  const sink = await startSink(({ text }) => (text.includes("bad") ? 400 : 200));
  const route = {
    key: "@triggerBody()['k']",
    when: "@not(equals(triggerBody()['k'], 'no'))",
    rate: { limit: 1e6, per: "1s" },
  };
  const configuration = oneRoute(sink, route, { splitOn: "@triggerBody()" });
  configuration.routes.later = { ...configuration.routes.out, delay: "1h" };
  const service = await runService(configuration);
  const keys = ["bad", "no", "bad", "Zoë", "zebra", "😀", "\uff5e", ...Array(600).keys()];
  await service.send(
    "in",
    keys.map((k, eventId) => ({ eventId, k })),
  );
  await expect.poll(() => service.jobs({ route: "out", state: "completed" })).toHaveLength(604);
  await service.api("/dead-letters/discard", { filter: {}, reason: "A test" });
  return { sink, service, configuration };
}

describe.skipIf(!hasPostgres)("moving to PostgreSQL", () => {
  test("everything is there afterwards, repeats are still known, and the old copy cannot be started", async () => {
    const { sink, service, configuration } = await usedService();
    // The time of a route's last success is written a moment later, or at a stop.
    await service.stop();
    const restarted = await runService(configuration, { folder: service.folder });
    const [databaseUrl, before] = [newSchemaUrl(), await everythingIn(restarted)];
    await restarted.stop();
    expect(move(service.folder, databaseUrl)).toMatchObject({
      status: 0,
      stderr: expect.stringContaining("events: 607 of 607 rows"),
    });

    const moved = await runService(configuration, { databaseUrl, adminToken: undefined });
    expect(await everythingIn(moved)).toEqual(before);
    await moved.send("in", [
      { eventId: 0, k: "repeated id" },
      { eventId: "x", k: "Zoë" },
      { eventId: "y", k: "new" },
    ]);
    await expect.poll(() => moved.jobs({ key: "new", state: "completed" })).toHaveLength(1);
    expect(sink.calls).toHaveLength(606);
    await expect(spawnService(configuration, { folder: service.folder })).rejects.toThrow("was moved to PostgreSQL");
  });

  test("a reprocessed job that is copied last stays the unblocked job of its lane", async () => {
    const folder = temporaryFolder();
    const { store, queue } = await openTestStore({ dataFolder: join(folder, "data") });
    const job = { subject: { subject: "7", version: null, values: null, loop: null, debounce: null, ordered: true } };
    await queue.accept([anEvent({ job }), anEvent({ job }), ...Array.from({ length: 550 }, () => anEvent())]);
    await queue.settle(inDoubt((await claim(queue, { concurrency: 1 })).jobs[0]));
    await decide(store, "reprocess", [1]);
    await store.close();
    expect(move(folder, newSchemaUrl()).status).toBe(0);
  });

  test("a running service, a schema in use and a copy that differs each stop the move and change nothing", async () => {
    const { service, configuration } = await usedService();
    expect(move(service.folder, newSchemaUrl())).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Another process"),
    });
    await service.stop();

    const [inUse, faulty] = [newSchemaUrl(), newSchemaUrl()];
    await (await runService(configuration, { databaseUrl: inUse })).send("in", [{ k: 1 }]);
    expect(move(service.folder, inUse)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("There is data in"),
    });

    await (await runService(configuration, { databaseUrl: faulty })).stop();
    const schema = new URL(faulty).searchParams.get("schema");
    await query(
      postgresUrl,
      `create function ${schema}.spoil() returns trigger language plpgsql as 'begin new.status := 0; return new; end';
       create trigger spoil before insert on ${schema}.attempts for each row execute function ${schema}.spoil()`,
    );
    expect(move(service.folder, faulty)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("attempts differs"),
    });
    expect(await query(postgresUrl, `select seq from ${schema}.events`)).toEqual([]);
    expect(await (await runService(configuration, { folder: service.folder })).list("/events")).toHaveLength(607);
  });
});
