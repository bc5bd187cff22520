import { beforeAll, describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { startPostgres } from "../../support/postgres-server.mjs";
import { spawnCluster } from "./harness/cluster.ts";
import { passTime, runFaultyNode } from "./harness/faulty-node.ts";
import { startScene } from "./harness/set-up.ts";
import { expectUnavailable } from "./harness/unavailable.ts";

describe.skipIf(!hasPostgres).each([
  ["is shut down", "SIGINT"],
  ["crashes", "SIGQUIT"],
])("when PostgreSQL %s and comes back", (_, signal) => {
  let server;
  beforeAll(async () => {
    server = await startPostgres();
    return server.remove;
  });

  test("senders are told to wait, and then the stream goes on with nothing in doubt", async () => {
    const scene = await startScene();
    const { nodes } = await spawnCluster(scene, { size: 1, databaseUrl: newSchemaUrl(server.url) });
    const sent = scene.send(300, nodes);
    await expect.poll(() => scene.calls().length).toBeGreaterThan(20);

    await server.stop(signal);
    await expectUnavailable(nodes[0]);
    await server.start();

    await sent;
    await scene.expectPromisesKept(nodes[0]);
    expect((await nodes[0].call("GET", "/readyz")).status).toBe(200);
  });

  test("calls that were answered meanwhile are recorded as done, though their leases ran out", async () => {
    const scene = await startScene();
    const clock = new VirtualClock();
    const shared = { place: { databaseUrl: newSchemaUrl(server.url) }, clock };
    let failure;
    const caller = await runFaultyNode(scene.configuration("caller"), { ...shared, failure: () => failure });
    await scene.sendAndHang(4, [caller]);
    const nodes = [await runFaultyNode(scene.configuration("bystander"), shared), caller];

    await server.stop(signal);
    scene.recoverTargets();
    await passTime(clock, nodes, 20_000);
    await server.start();
    // The node that is only watching reconnects a second before the node that made the call.
    failure = "before";
    await passTime(clock, nodes, 1_000);
    failure = undefined;
    await passTime(clock, nodes, 5_000);

    await scene.expectPromisesKept(caller);
    expect(await caller.jobs()).toMatchObject(Array(8).fill({ state: "completed", attempts: 1 }));
  });
});
