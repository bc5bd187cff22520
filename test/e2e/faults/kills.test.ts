// For a long run: KILLS=1000 npx vitest run test/e2e/faults/kills.test.ts
import { expect, test, vi } from "vitest";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { spawnCluster } from "./harness/cluster.ts";
import { killInMidBurst } from "./harness/kills.ts";
import { doubtsOf } from "./harness/promises.ts";
import { startScene } from "./harness/set-up.ts";

const installations = [
  { name: "one node on SQLite", size: 1, concurrency: 10 },
  // A dead node's jobs keep their slots until their leases end. The spare slots let work go on meanwhile.
  ...(hasPostgres ? [{ name: "three nodes on PostgreSQL", size: 3, concurrency: 100, newUrl: newSchemaUrl }] : []),
];
const kills = Math.ceil(Number(process.env.KILLS ?? 10) / installations.length);
const timeout = 60_000 + kills * 10_000;

test.each(installations)(
  `the promises hold through ${kills} kills of $name`,
  { timeout },
  async ({ name, size, concurrency, newUrl }) => {
    const scene = await startScene({ concurrency });
    const cluster = await spawnCluster(scene, { size, databaseUrl: newUrl?.() });
    const midCall = await killInMidBurst(scene, cluster, kills);
    // Kills come faster than the work gets done, so a long run leaves a long backlog.
    await vi.waitFor(cluster.nodes[0].idle, { timeout });
    await scene.expectPromisesKept(cluster.nodes[0], { kills });

    const [plain, idempotent] = await scene.routesSeenFrom(cluster.nodes[0]);
    console.info(
      `${name}: ${kills} kills, ${midCall} of them during a call; ${plain.jobs.length} events.`,
      `Plain target: ${plain.calls.length} calls, ${doubtsOf(plain)} outcomes unknown.`,
      `Idempotent target: ${idempotent.calls.length} calls, ${doubtsOf(idempotent)} attempts made again.`,
    );
    expect(doubtsOf(plain) + doubtsOf(idempotent), "the kills found no work in flight").toBeGreaterThan(0);
  },
);
