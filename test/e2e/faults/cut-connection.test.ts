import { describe, expect, test } from "vitest";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { runService } from "../../support/service.ts";
import { COMMITS, startProxy } from "./harness/proxy.ts";
import { startScene } from "./harness/set-up.ts";

async function behindProxy(settings) {
  const scene = await startScene(settings);
  const proxy = await startProxy(newSchemaUrl());
  return { scene, proxy, node: await runService(scene.configuration(), { databaseUrl: proxy.url }) };
}

describe.skipIf(!hasPostgres)("when PostgreSQL commits but its answer is lost", () => {
  test.each([
    ["accept", [{ status: 503 }, { status: 202, duplicate: true }]],
    ["claim", [{ status: 202 }]],
    ["settle", [{ status: 202 }]],
  ])("to %s, the event is delivered once and nothing is in doubt", async (verb, replies) => {
    // The delay gives the claim a commit of its own.
    const { scene, proxy, node } = await behindProxy({ delay: "50ms" });
    await Promise.all([proxy.atNext(COMMITS[verb], () => "cut"), scene.send(1, [node])]);

    await scene.expectPromisesKept(node);
    expect(scene.replies).toMatchObject(replies);
    expect(scene.calls()).toHaveLength(2);
  });

  test("again and again in a stream whose verbs share commits, nothing is in doubt", async () => {
    const { scene, proxy, node } = await behindProxy();
    let commits = 0;
    proxy.onAnswer = (request) => {
      if (Object.values(COMMITS).some((matches) => matches(request)) && ++commits % 7 === 0) return "cut";
    };
    await scene.send(60, [node]);

    await scene.expectPromisesKept(node);
    expect(commits).toBeGreaterThan(14);
  });
});
