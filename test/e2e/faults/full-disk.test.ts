import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, inject, test } from "vitest";
import { spawnCluster } from "./harness/cluster.ts";
import { startScene } from "./harness/set-up.ts";
import { expectUnavailable } from "./harness/unavailable.ts";

/** A write past this size fails as it does on a full disk, in part if some of it fits. */
function limitFileSize(node, bytes) {
  execFileSync("prlimit", [`--pid=${node.child.pid}`, `--fsize=${bytes}:`]);
}

function largestFile(node) {
  const folder = join(node.folder, "data");
  return Math.max(...readdirSync(folder).map((name) => statSync(join(folder, name)).size));
}

/** The disk fills in the middle of a commit, with calls under way whose outcomes then find no room. */
async function fillDisk() {
  const scene = await startScene();
  const cluster = await spawnCluster(scene, { size: 1 });
  const [node] = cluster.nodes;
  await scene.sendAndHang(10, cluster.nodes);
  limitFileSize(node, largestFile(node) + 100_000);
  const sent = scene.send(200, cluster.nodes);
  await expect.poll(() => scene.replies.at(-1).status).toBe(503);
  // Small writes such as these can still fit for a while.
  await expect.poll(() => node.call("GET", "/readyz")).toMatchObject({ status: 503 });
  scene.recoverTargets();
  await expectUnavailable(node);
  return { scene, cluster, sent };
}

describe.skipIf(!inject("programs").prlimit)("when SQLite's disk is full, senders are told to wait", () => {
  test("and once there is room, work goes on with nothing in doubt", async () => {
    const { scene, cluster, sent } = await fillDisk();
    const [node] = cluster.nodes;
    limitFileSize(node, "unlimited");

    await sent;
    await scene.expectPromisesKept(node);
    expect((await node.call("GET", "/readyz")).status).toBe(200);
  });

  test("and a kill at that moment loses nothing that was acknowledged", async () => {
    const { scene, cluster, sent } = await fillDisk();
    await cluster.killAndRestart(0);

    await sent;
    await scene.expectPromisesKept(cluster.nodes[0], { kills: 1 });
  });
});
