import { describe, expect, test, vi } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { hasPostgres, newSchemaUrl, postgresUrl } from "../../support/postgres.ts";
import { query } from "../../support/postgres-server.mjs";
import { oneRoute, runService } from "../../support/service.ts";
import { allJobs, anEvent, claim, openTestStore } from "../../support/stores.ts";

function openNodes(count) {
  const place = { databaseUrl: newSchemaUrl() };
  const clock = new VirtualClock();
  return Promise.all(Array.from({ length: count }, () => openTestStore(place, clock)));
}

describe.skipIf(!hasPostgres)("nodes on PostgreSQL", () => {
  test("nodes that start together make the schema once, and one admin token", async () => {
    const [databaseUrl, configuration] = [newSchemaUrl(), oneRoute(await startSink())];
    const nodes = await Promise.all(
      [1, 2, 3, 4].map(() => runService(configuration, { databaseUrl, adminToken: undefined })),
    );
    expect(nodes.filter((node) => node.newAdminToken)).toHaveLength(1);
  });

  test("ids and keys that race over nodes, in opposite orders, make one job each", async () => {
    const nodes = await openNodes(4);
    for (let round = 0; round < 15; round++) {
      await Promise.all(
        nodes.map(({ queue }, node) => {
          const events = ["a", "b"].flatMap((name) => [
            anEvent({ source: name, eventId: `${round}`, job: { route: `by-id-${node}` } }),
            anEvent({ source: `own-${node}`, job: { route: name, key: `${round}` } }),
          ]);
          return queue.accept(node % 2 ? events : events.toReversed());
        }),
      );
    }
    expect(await allJobs(nodes[0].store)).toHaveLength(15 * 4);
  });

  test("concurrency and pace hold over all nodes", async () => {
    const nodes = await openNodes(4);
    await nodes[0].queue.accept(
      ["erp", "paced"].flatMap((route) => Array.from({ length: 20 }, () => anEvent({ job: { route } }))),
    );
    const claimedByAll = async (limits) =>
      (await Promise.all(nodes.map(({ queue }) => claim(queue, limits)))).flatMap(({ jobs }) => jobs);
    expect(await claimedByAll({ concurrency: 5 })).toHaveLength(5);
    expect(await claimedByAll({ route: "paced", spacingMs: 1_000 })).toHaveLength(1);
  });

  test("a node hears at once of work that another leaves, and looks by itself if it hears nothing", async () => {
    const [busy, idle] = await openNodes(2);
    const heard = [];
    idle.queue.watch((routes) => heard.push(...routes));
    await busy.queue.accept([anEvent()]);
    await expect.poll(() => heard).toEqual(["erp"]);
    idle.clock.advance(2_000);
    await expect.poll(() => heard).toEqual(["erp", null]);
  });

  test("a node listens again after its connection is cut", async () => {
    const databaseUrl = newSchemaUrl();
    const { queue, clock } = await openTestStore({ databaseUrl });
    const listening = `select pid from pg_stat_activity where query = 'listen "${new URL(databaseUrl).searchParams.get("schema")}"' and state = 'idle'`;
    expect(
      await query(postgresUrl, `select pg_terminate_backend(pid, 5000) from (${listening}) listeners`),
    ).toHaveLength(1);
    const listenersAsTimePasses = () => {
      clock.advance(2_000);
      return query(postgresUrl, listening);
    };
    await expect.poll(listenersAsTimePasses).toHaveLength(1);

    const heard = [];
    queue.watch((routes) => heard.push(...routes));
    await (await openTestStore({ databaseUrl })).queue.accept([anEvent()]);
    await expect.poll(() => heard).toEqual(["erp"]);
  });

  test("without a test's clock, times are the database's and not the node's", async () => {
    const databaseUrl = newSchemaUrl();
    const service = await runService(oneRoute(await startSink(), { delay: "1h" }), { databaseUrl });
    vi.spyOn(Date, "now").mockReturnValue(0);
    await service.send("in", {}).finally(() => vi.restoreAllMocks());
    const [{ now }] = await query(postgresUrl, "select now()");
    expect(new Date((await service.jobs())[0].createdAt).getFullYear()).toBeGreaterThanOrEqual(now.getFullYear() - 1);
  });

  test("a route's jobs are left alone while any node has it, and dead-lettered a while after none does", async () => {
    const [databaseUrl, clock, sink] = [newSchemaUrl(), new VirtualClock(), await startSink()];
    const old = await runService(oneRoute(sink, { delay: "1d" }), { databaseUrl, clock });
    const updated = await runService(
      { ...oneRoute(sink), routes: { other: oneRoute(sink).routes.out } },
      { databaseUrl, clock },
    );
    await old.send("in", {});
    const schema = new URL(databaseUrl).searchParams.get("schema");
    const valueAsTimePasses = (sql) => async () => {
      clock.advance(500);
      return (await query(postgresUrl, sql))[0]?.value;
    };
    const dutyEnd = valueAsTimePasses(`select held_until::float as value from ${schema}.duties`);
    await expect.poll(async () => (await dutyEnd()) ?? 0, { interval: 1 }).toBeGreaterThan(clock.now() + 120_000);
    expect(await updated.jobs()).toMatchObject([{ state: "queued" }]);

    await old.stop();
    await expect
      .poll(valueAsTimePasses(`select reason as value from ${schema}.jobs`), { interval: 1 })
      .toBe("route-removed");
  });
});
