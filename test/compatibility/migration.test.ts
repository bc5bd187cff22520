import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/open.ts";
import { databaseFile } from "../../src/store/sqlite/data-folder.ts";
import { temporaryFolder } from "../support/folder.ts";
import { hasPostgres, newSchemaUrl } from "../support/postgres.ts";
import { query } from "../support/postgres-server.mjs";
import { CLI } from "../support/process.ts";
import { databases } from "../support/stores.ts";
import { definitionsIn, rowsIn, schemaOf } from "./dumps.ts";
import { backupIn, load, runRecorded } from "./recorded.ts";

const STEPS = 9;
const RECORDED_JOBS = 17;
/** More than SQLite's cache holds, so that a migration writes to the disk before it commits. */
const MANY = 30_000;
const MANY_JOBS = `
  insert into jobs (id, event_seq, route, state, idempotency_key, priority, created_at, updated_at)
  with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < ${MANY})
  select 100 + n, 11, 'paused', case n % 2 when 0 then 'queued' else 'completed' end, '${"k".repeat(100)}', 0, 0, 0
  from numbers;`;

const formerStore = async (kind, more) => (await load("format-1", kind, more)).place;

/** Gives the progress messages that the migration reported. */
async function migrate(place) {
  const reports = [];
  await (await openStore({ ...place, reportMigration: (progress) => reports.push(progress) })).close();
  return reports;
}

/** As text, since PostgreSQL's driver gives a bigint so. */
const valuesIn = async (place, sql) =>
  (await rowsIn(place, sql)).map((row) => Object.values(row).map(String).join(" "));

const built = (file) => JSON.stringify(new URL(`../../dist/store/${file}`, import.meta.url));

/** Migrates in a process of its own, which kills itself as a step begins. */
function killAt(step, { dataFolder, databaseUrl }) {
  const [file, call] = databaseUrl
    ? ["postgres/open.js", `openPostgres(${JSON.stringify(databaseUrl)}, undefined, report)`]
    : ["sqlite/file.js", `openFile(${JSON.stringify(databaseFile(dataFolder))}, report)`];
  const program = `
    const report = ({ step }) => step === ${step} && process.kill(process.pid, "SIGKILL");
    await (await import(${built(file)})).${call};
    process.exit();`;
  return spawnSync(process.execPath, ["--input-type=module", "--eval", program]).signal;
}

describe.each(databases)("the migration from format 1, on $name", ({ name, place: newPlace }) => {
  test("works out each open job's size, possible effects and lease", async () => {
    const place = await formerStore(
      name,
      `update jobs set corrected_body = bytea('12345') where id = 10;
       update jobs set lease_token = 'old', lease_until = 1775865670000 where id = 14;`,
    );
    await migrate(place);

    const open =
      "select id, possible_effects, had_no_effect, holder, due_at from open_jobs where id in (8, 10, 11, 14, 15, 18)";
    expect(await valuesIn(place, `${open} order by id`)).toEqual([
      "8 0 1 null null",
      "10 0 0 null null",
      expect.stringMatching(/^11 1 0 null \d+$/),
      "14 1 0 format-1 null",
      "15 1 0 null 1776124863220",
      "18 0 0 format-1 null",
    ]);
    const unlikeItsEvent = "select id, size from open_jobs join events on seq = event_seq where size <> length(body)";
    expect(await valuesIn(place, unlikeItsEvent)).toEqual(["10 5"]);
    expect(await valuesIn(place, "select id from ended_jobs where had_no_effect = 1")).toEqual(["6"]);
    // No other process can have a SQLite file open, so its leases are over.
    const heldUntil = name === "SQLite" ? 0 : 1775865670000;
    expect(await valuesIn(place, "select holder, held_until from leases")).toEqual([`format-1 ${heldUntil}`]);
  });

  test("keeps a rejected job in doubt if the job that it was reprocessed from was", async () => {
    const place = await formerStore(
      name,
      `update jobs set reason = 'outcome-unknown' where id = 4;
       update jobs set state = 'dead-lettered', reason = 'rejected', result = null where id = 5;
       update attempts set outcome = 'permanent', status = 400 where job_id = 5;`,
    );
    await migrate(place);
    expect(await valuesIn(place, "select possible_effects, had_no_effect from open_jobs where id = 5")).toEqual([
      "1 0",
    ]);
  });

  test("carries over the rows that retention has deferred", async () => {
    const place = await formerStore(name);
    const before = await valuesIn(place, "select walk, since, id from put_off order by walk, id");
    await migrate(place);

    expect(before).not.toEqual([]);
    expect(await valuesIn(place, "select task, since, id from retention_deferrals order by task, id")).toEqual(before);
  });

  test("leaves the store as it was when it is killed at any step, and is then done whole", async () => {
    const place = await formerStore(name, MANY_JOBS);
    const before = await definitionsIn(place);
    for (let step = 1; step <= STEPS; step++) expect(killAt(step, place)).toBe("SIGKILL");
    expect(await definitionsIn(place)).toEqual(before);

    killAt(STEPS, place);
    await migrate(place);
    const counted = "select (select count(*) from jobs) as jobs, sum(count) as counted from job_counts";
    expect(await valuesIn(place, counted)).toEqual([`${MANY + RECORDED_JOBS} ${MANY + RECORDED_JOBS}`]);
  });

  test("shows each step in the service's log", async () => {
    const { logs } = await runRecorded("format-1", name);
    const lines = logs.filter(({ msg }) => msg === "migrating the store");
    expect(lines.map(({ step, steps }) => [step, steps])).toEqual(
      Array.from({ length: STEPS }, (_, n) => [n + 1, STEPS]),
    );
    expect(lines[3].task).toBe("copying ended jobs");
  });

  test("is not reported for a store that is new, or migrated already", async () => {
    const place = await formerStore(name);
    await migrate(place);
    expect([await migrate(place), await migrate(newPlace())]).toEqual([[], []]);
  });
});

test("a migration leaves SQLite's log small while the store is still open", async () => {
  const place = await formerStore("SQLite", MANY_JOBS);
  const store = await openStore(place);
  onTestFinished(() => store.close());
  expect(statSync(`${databaseFile(place.dataFolder)}-wal`).size).toBeLessThan(100_000);
});

describe("a command that migrates says so", () => {
  const run = (...args) => spawnSync(process.execPath, [CLI, ...args], { encoding: "utf8" });
  const SAYS_SO = {
    status: 0,
    stderr: expect.stringContaining(`Migrating the data, step 4 of ${STEPS}: copying ended`),
  };

  test("restore", async () => {
    const folder = temporaryFolder();
    const backup = await backupIn(folder, "format-1");
    expect(run("restore", backup, "--data", join(folder, "data"), "--no-snapshots")).toMatchObject(SAYS_SO);
  });

  test.skipIf(!hasPostgres)("move", async () => {
    const { dataFolder } = await formerStore("SQLite");
    expect(run("move", "--data", dataFolder, "--database", newSchemaUrl())).toMatchObject(SAYS_SO);
  });
});

describe.skipIf(!hasPostgres)("the migration of a PostgreSQL store that is shared", () => {
  /** Does what a node of format 1 does to begin a transaction. */
  async function oldNodeWrites({ databaseUrl }, sql) {
    const client = new pg.Client(databaseUrl);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query(`begin; set local search_path = ${schemaOf(databaseUrl)}; select begin_write('[]', null)`);
    await client.query(`set local idle_in_transaction_session_timeout = 0; ${sql}`);
    return client;
  }

  /** Resolves once the migration has waited this long for a table that the old node holds. */
  const isKeptWaiting = ({ databaseUrl }, { processID }, ms = 0) =>
    expect
      .poll(() =>
        query(
          databaseUrl,
          `select from pg_stat_activity
           where $1 = any (pg_blocking_pids(pid)) and query_start < clock_timestamp() - interval '${ms} ms'`,
          [processID],
        ),
      )
      .toHaveLength(1);

  test("takes in what an old node was writing, and that node can write no more", async () => {
    const place = await formerStore("PostgreSQL");
    const oldNode = await oldNodeWrites(place, "update jobs set state = 'completed' where id = 18");
    const migrated = migrate(place);
    await isKeptWaiting(place, oldNode);
    await oldNode.query("commit");
    await migrated;

    expect(await valuesIn(place, "select state from ended_jobs where id = 18")).toEqual(["completed"]);
    await expect(oldNodeWrites(place, "")).rejects.toThrow("begin_write");
    await expect(rowsIn(place, "select commit_batch('{}', '', null)")).rejects.toThrow("does not exist");
  });

  test("comes through a deadlock with an old node", async () => {
    const place = await formerStore("PostgreSQL");
    // With this delay the migration finds the deadlock first, so the server ends the migration's transaction.
    const oldNode = await oldNodeWrites(place, "set local deadlock_timeout = '1min'; update jobs set priority = 1");
    const migrated = migrate({ databaseUrl: `${place.databaseUrl}&options=-cdeadlock_timeout=2s` });
    await isKeptWaiting(place, oldNode);
    await oldNode.query("update events set actor = 'old'; commit");
    await migrated;
    expect(await valuesIn(place, "select distinct actor, priority from events, open_jobs")).toEqual(["old 1"]);
  });

  test("outlasts the timeouts of its role, while a node that starts later waits and says so", async () => {
    const place = await formerStore("PostgreSQL");
    const hurried = { databaseUrl: `${place.databaseUrl}&options=-cstatement_timeout=500%20-clock_timeout=100` };
    const oldNode = await oldNodeWrites(place, "update jobs set priority = 1");
    const first = migrate(hurried);
    await isKeptWaiting(place, oldNode, 500);

    const reports = [];
    const second = openStore({ ...hurried, reportMigration: (progress) => reports.push(progress) });
    await expect.poll(() => reports).toHaveLength(1);
    await oldNode.query("commit");
    await (await second).close();
    expect(await first).toHaveLength(STEPS);
    expect(reports).toEqual([{ task: expect.stringContaining("waiting for") }]);
  });

  test("gives no number again that a sequence has given", async () => {
    const place = await formerStore("PostgreSQL", "select setval('events_seq_seq', 500), setval('jobs_id_seq', 700)");
    await migrate(place);
    expect(await valuesIn(place, "select last_event, last_job from queue_head")).toEqual(["500 700"]);
  });

  test("stops at a view that somebody has made on the old tables, names the fix and changes nothing", async () => {
    const place = await formerStore("PostgreSQL", "create view report as select state from jobs");
    const before = await definitionsIn(place);
    await expect(migrate(place)).rejects.toThrow("Drop it, and make it again afterwards");
    expect(await definitionsIn(place)).toEqual(before);
  });
});
