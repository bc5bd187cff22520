import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { readAddress } from "../../../src/store/postgres/address.ts";
import { ArrayWriter } from "../../../src/store/postgres/arrays.ts";
import { Committer } from "../../../src/store/postgres/commit.ts";
import { PoolDriver } from "../../../src/store/postgres/driver.ts";
import { hasPostgres, newSchemaUrl, postgresUrl } from "../../support/postgres.ts";
import { query } from "../../support/postgres-server.mjs";
import { allJobs, anEvent, completed, openTestStore } from "../../support/stores.ts";

/** A store, and a second node (the rival) whose round trips the test can see and delay. */
async function withRival() {
  const databaseUrl = newSchemaUrl();
  const opened = await openTestStore({ databaseUrl });
  const address = readAddress(databaseUrl);
  const pool = new PoolDriver(address, 1);
  const connection = await pool.acquireConnection();
  onTestFinished(() => {
    connection.release();
    return pool.destroy();
  });
  await connection.query(`set search_path = ${address.schema}`);
  const committer = new Committer(() => opened.clock.now());
  const trips = [];
  const commit = async (commands, before = async (_kind) => {}) => {
    const send = async (statements) => {
      const { text } = statements.at(-1);
      const kind = { with: "write", select: "load", update: "reserve" }[text.split(" ")[0]];
      trips.push(kind);
      await before(kind);
      return connection.send(statements);
    };
    return (await committer.commit(send, commands)).map(({ output }) => output);
  };
  return { ...opened, address, connection, commit, trips };
}

/** As `withRival`, after the first node has stored the event `old`, and the rival a stream of new events. */
async function inStream() {
  const rival = await withRival();
  await rival.queue.accept([anEvent({ eventId: "old", correlationId: "another node's" })]);
  for (let count = 0; count < 2; count++) await rival.commit([accepting()]);
  rival.trips.length = 0;
  return rival;
}

async function severalTransactions(store) {
  for (let count = 0; count < 30; count++) await store.now();
}

const accepting = (event) => ({ verb: "accept", input: { events: [anEvent(event)] } });
const claiming = (token) => {
  const routes = [{ route: "erp", concurrency: 1, spacingMs: null, deadlineMs: 60_000 }];
  return { verb: "claim", input: { token, holder: "rival", leaseMs: 5_000, routes, recover: true } };
};

describe.skipIf(!hasPostgres)("commits on PostgreSQL", () => {
  test("the database holds no function and no trigger", async () => {
    const { address } = await withRival();
    const schema = `'${address.schema}'::regnamespace`;
    expect(await query(postgresUrl, `select proname from pg_proc where pronamespace = ${schema}`)).toEqual([]);
    expect(
      await query(
        postgresUrl,
        `select tgname from pg_trigger join pg_class c on c.oid = tgrelid where relnamespace = ${schema}`,
      ),
    ).toEqual([]);
  });

  test("a commit that needs only what its node wrote takes one round trip", async () => {
    const { commit, trips } = await withRival();
    const [, [{ jobs }]] = await commit([accepting(), claiming("first")]);
    await commit([accepting()]);
    trips.length = 0;

    const [, [next]] = await commit([{ verb: "settle", input: completed(jobs[0]) }, claiming("second")]);
    expect([trips, next.jobs.length]).toEqual([["write"], 1]);
  });

  test("in a stream of new events a commit takes one round trip, also with a repeat of a recent one", async () => {
    const { commit, trips } = await inStream();
    await commit([accepting({ eventId: "recent", correlationId: "the first" })]);
    const [[fresh], [repeat]] = await commit([accepting(), accepting({ eventId: "recent" })]);

    expect(trips).toEqual(["write", "write"]);
    expect([fresh.firstCorrelationId, repeat.firstCorrelationId]).toEqual([null, "the first"]);
  });

  test("a repeat of an event that the node does not remember fails that write, and is then loaded", async () => {
    const { store, commit, trips } = await inStream();
    const before = await allJobs(store);
    const [[fresh], [repeat]] = await commit([accepting(), accepting({ eventId: "old" })]);

    expect(trips).toEqual(["write", "load", "write"]);
    expect([fresh.firstCorrelationId, repeat.firstCorrelationId]).toEqual([null, "another node's"]);
    expect(await allJobs(store)).toHaveLength(before.length + 1);
  });

  test("a remembered id counts only within its window", async () => {
    const { clock, commit } = await inStream();
    await commit([accepting({ eventId: "brief", dedupeMs: 1_000 })]);
    await clock.advance(1_000);
    const [[again]] = await commit([accepting({ eventId: "brief", dedupeMs: 1_000 })]);

    expect(again.firstCorrelationId).toBeNull();
  });

  test("a remembered id is forgotten once something else has changed the queue", async () => {
    const { address, commit } = await inStream();
    await commit([accepting({ eventId: "moved" })]);
    const { schema } = address;
    await query(
      postgresUrl,
      `update ${schema}.events set source = 'new'; update ${schema}.queue_head set revision = 0`,
    );
    const [[again]] = await commit([accepting({ eventId: "moved" })]);

    expect(again.firstCorrelationId).toBeNull();
  });

  test("a node that freezes between its load and its write holds up no other, and then decides again", async () => {
    const { store, queue, commit } = await withRival();
    let overtaking;
    const [[late]] = await commit([accepting({ eventId: "same" })], async (kind) => {
      if (kind !== "write") return;
      overtaking ??= queue.accept([anEvent({ eventId: "same", correlationId: "the winner" })]);
      await overtaking;
    });

    expect(late).toMatchObject({ firstCorrelationId: "the winner" });
    expect(await allJobs(store)).toHaveLength(1);
  });

  test("a node that keeps losing reserves the next write, and the others wait for its write", async () => {
    const { store, queue, commit, trips } = await withRival();
    const others = [];
    await commit([accepting({ eventId: "slow" })], async (kind) => {
      if (kind !== "write") return;
      others.push(queue.accept([anEvent()]));
      if (!trips.includes("reserve")) await others.at(-1);
    });
    await Promise.all(others);

    expect(trips).toContain("reserve");
    expect((await allJobs(store)).map(({ eventId }) => eventId).indexOf("slow")).toBeGreaterThanOrEqual(2);
    expect(await allJobs(store)).toHaveLength(others.length + 1);
  });

  test("a reservation that its node never uses runs out", async () => {
    const { queue, commit, trips } = await withRival();
    const frozen = commit([accepting()], async (kind) => {
      if (kind !== "write") return;
      const [overtaking] = await queue.accept([anEvent()]);
      if (trips.includes("reserve")) throw overtaking;
    });

    await expect(frozen).rejects.toMatchObject({ seq: 3 });
  });

  test("a node's reservation also holds back the transactions of decisions and upkeep, which follow each other closely", async () => {
    const { store, address, commit, trips } = await withRival();
    const changes = [];
    await commit([accepting()], async (kind) => {
      if (kind !== "write" || changes.length === 10) return;
      const hasReserved = trips.includes("reserve");
      // The reservation is extended, so that it cannot run out on a slow machine.
      if (hasReserved)
        await query(postgresUrl, `update ${address.schema}.queue_head set reserved_until = reserved_until + 60000`);
      changes.push(store.control.pauses.hold("other", 1));
      // Without a reservation, the transaction of `hold` would end before these later ones do.
      await Promise.race([changes.at(-1), ...(hasReserved ? [severalTransactions(store)] : [])]);
    });
    await Promise.all(changes);

    expect(trips.filter((kind) => kind === "reserve")).toHaveLength(1);
  });

  test("a reservation whose commit has nothing to write is given up", async () => {
    const { queue, address, commit, trips } = await withRival();
    await queue.accept([anEvent({ job: { key: "held" } })]);
    const key = { value: "held", keepMs: 60_000, lastsWithJob: false };
    await commit([{ verb: "recall", input: { route: "erp", key } }], async () => {
      if (!trips.includes("reserve")) await queue.accept([anEvent()]);
    });

    expect(trips).toContain("reserve");
    expect(await query(postgresUrl, `select reserved_until from ${address.schema}.queue_head`)).toEqual([
      { reserved_until: null },
    ]);
  });

  test("an answer that a busy node reads late does not set its time back", async () => {
    const { connection } = await withRival();
    const committer = new Committer(undefined);
    const realNow = performance.now.bind(performance);
    let stalledMs = 0;
    vi.spyOn(performance, "now").mockImplementation(() => realNow() + stalledMs);
    const send = (stallMs) => async (statements) => {
      const row = await connection.send(statements);
      const place = statements.at(-1).text.startsWith("with") ? 0 : 1;
      row[place] = String(Number(row[place]) + stalledMs);
      if (place === 0) stalledMs += stallMs;
      return row;
    };
    const link = (hash) => ({ verb: "addDownload", input: { hash, job_id: 1, snapshot_id: "one", expires_at: 1 } });
    const [before] = await committer.commit(send(3_600_000), [link("before")]);
    const [after] = await committer.commit(send(0), [link("after")]);

    expect(after.output - before.output).toBeGreaterThan(3_000_000);
  });

  test.each([
    ["integer", "bigint", [0, null, -1, 2 ** 32, -(2 ** 40) - 3, Number.MAX_SAFE_INTEGER, null], String],
    ["real", "float8", [0.1, -1e300, null], Number],
    ["text", "text", ["", "NULL", "naïve", '{"a\\b"},', "Łódź 😀", "ż".repeat(200_000), null], String],
    ["bytes", "bytea", [Buffer.from([0, 92, 255]), Buffer.alloc(0), null], Buffer.from],
  ])("a column of the type %s arrives as it was sent", async (type, name, values, read) => {
    const client = new pg.Client(postgresUrl);
    await client.connect();
    onTestFinished(() => client.end());
    const { rows } = await client.query(`select unnest($1::${name}[]) as value, generate_series(1, $2)`, [
      new ArrayWriter().write(
        type,
        values.map((value) => [value]),
        0,
      ),
      values.length,
    ]);

    expect(rows.map(({ value }) => value)).toEqual(values.map((value) => (value === null ? null : read(value))));
  });
});
