import pg from "pg";
import { expect, test } from "vitest";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { spawnService } from "../../support/process.ts";
import { withFlow } from "./flow-service.ts";

const STEPS = [1, 2, 3];

// These run concurrently, since on PostgreSQL a new node waits a while before it takes over any job.
test(`no effect happens twice through a kill at each step, on SQLite${hasPostgres ? " and PostgreSQL" : ""}`, async () => {
  await Promise.all([killAtEachStep(), hasPostgres && killAtEachStep(newSchemaUrl())]);
}, 120_000);

// The service is killed three times. At kill n, the run "after" is in the read that follows effect n, and the run
// "during-n" is in effect n itself. Each of those requests is left unanswered the first time.
async function killAtEachStep(databaseUrl) {
  const { sink, folder, configuration, paths } = await withFlow(
    (http) =>
      Object.fromEntries(
        STEPS.flatMap((n) => [
          [`Effect_${n}`, http("POST", `/@{triggerBody()['run']}/effect/${n}`)],
          [`Read_${n}`, http("GET", `/@{triggerBody()['run']}/read/${n}`)],
        ]),
      ),
    { target: { idempotent: "Effect_2" } },
  );
  const holdsOf = (n) => [`/after/read/${n}`, `/during-${n}/effect/${n}`];
  const held = new Set(STEPS.flatMap(holdsOf));
  sink.answer = ({ url }) => (held.delete(url) ? undefined : 200);
  const options = { folder, args: databaseUrl ? ["--database", databaseUrl] : [] };

  let service = await spawnService(configuration, options);
  await service.send("in", { run: "after" });
  for (const n of STEPS) {
    await service.send("in", { run: `during-${n}` });
    await expect.poll(paths).toEqual(expect.arrayContaining(holdsOf(n)));
    await expect.poll(() => service.jobs({ state: "processing" })).toHaveLength(2);
    await service.kill();
    if (databaseUrl) await endLeases(databaseUrl);
    service = await spawnService(configuration, options);
  }
  await service.idle();

  const endings = (await service.jobs()).map(({ state, reason }) => reason ?? state);
  expect(endings).toEqual(["completed", "outcome-unknown", "completed", "outcome-unknown"]);
  const effects = sink.calls.filter(({ method }) => method === "POST");
  const madeBy = (run) => effects.flatMap(({ url }) => (url.startsWith(`/${run}/`) ? url.at(-1) : [])).join("");
  expect(["after", "during-1", "during-2", "during-3"].map(madeBy)).toEqual(["123", "1", "1223", "123"]);
  // The one repeat is of the action that is declared idempotent, and has the key of its first call.
  expect(new Set(effects.map(({ headers }) => headers["idempotency-key"])).size).toBe(effects.length - 1);
}

/** Expires the dead node's leases, so that the test need not wait for them to run out. */
async function endLeases(databaseUrl) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const schema = new URL(databaseUrl).searchParams.get("schema");
  await client.query(`update ${schema}.leases set held_until = 0`).finally(() => client.end());
}
