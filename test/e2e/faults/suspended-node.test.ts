import { describe, expect, test } from "vitest";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { spawnService } from "../../support/process.ts";
import { COMMITS, startProxy } from "./harness/proxy.ts";
import { startScene } from "./harness/set-up.ts";

const spawnNode = (scene, name, url) => spawnService(scene.configuration(name), { args: ["--database", url] });

/** A clean stop waits for all that the node still means to do. */
async function resumeAndStop(node) {
  node.child.kill("SIGCONT");
  expect((await node.call("GET", "/readyz")).status).toBe(200);
  expect(await node.kill("SIGTERM")).toBe(0);
}

describe.skipIf(!hasPostgres || process.platform === "win32")("a node that is suspended past its lease", () => {
  test("during a call cannot record that call's outcome", async () => {
    const scene = await startScene({ concurrency: 1 });
    const url = newSchemaUrl();
    const a = await spawnNode(scene, "a", url);
    await scene.sendAndHang(3, [a]);
    a.child.kill("SIGSTOP");
    const b = await spawnNode(scene, "b", url);
    scene.recoverTargets();
    await scene.expectPromisesKept(b, { kills: 1 });
    const [jobs, calls] = [await b.jobs(), scene.calls()];

    await resumeAndStop(a);
    expect(a.output.logs.filter((entry) => entry.cause === "lease-lost")).toMatchObject([
      { outcome: "done" },
      { outcome: "done" },
    ]);
    expect([await b.jobs(), scene.calls()]).toEqual([jobs, calls]);
  });

  test("between a claim and its call does not make that call", async () => {
    const scene = await startScene();
    const url = newSchemaUrl();
    const proxy = await startProxy(url);
    const a = await spawnNode(scene, "a", proxy.url);
    const suspended = proxy.atNext(COMMITS.claim, () => a.child.kill("SIGSTOP"));
    const sent = scene.send(1, [a]);
    await suspended;
    const b = await spawnNode(scene, "b", url);
    await b.idle();

    await resumeAndStop(a);
    await sent;
    await scene.expectPromisesKept(b, { kills: 1 });
    expect(await b.list("/dead-letters")).toMatchObject([{ route: "plain", reason: "outcome-unknown" }]);
    expect(scene.calls()).toMatchObject([{ node: "b" }]);
  });
});
