import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { RetentionSweeper, retentionSettings, SWEEP_EVERY_MS } from "../../../src/operations/upkeep/retention.ts";
import { COPIED_TABLES } from "../../../src/store/backup/copied-tables.ts";
import { openBackend } from "../../../src/store/open.ts";
import { databaseFile } from "../../../src/store/sqlite/data-folder.ts";
import { createStore } from "../../../src/store/store.ts";
import { REMOVAL_BATCH } from "../../../src/store/upkeep/retention.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { oneRoute, runService } from "../../support/service.ts";
import { aJob, allJobs, anEvent, claim, completed, databases, decide, rejected } from "../../support/stores.ts";
import { DAY } from "./support.ts";

const PAGE = { limit: 1_000, order: "asc" };
const keyed = (value, keepMs) => anEvent({ jobs: [{ ...aJob(), key: { value, keepMs, replaces: false } }] });
const about = (subject, gates) =>
  anEvent({
    subject,
    job: { subject: { subject, version: null, values: null, loop: null, debounce: null, ordered: false, ...gates } },
  });

async function openSwept(place, retention, { dedupe = 60_000, clock = new VirtualClock() } = {}) {
  const backend = await openBackend({ ...place, clock });
  const store = createStore(backend);
  onTestFinished(() => store.close());
  const { queue } = store;
  const sweeper = new RetentionSweeper({
    store,
    clock,
    retention: retentionSettings.parse(retention),
    sources: { crm: { dedupe } },
  });
  return {
    backend,
    store,
    queue,
    clock,
    /** Accepts the events, and ends each job that can start. */
    async run(events, ending = completed) {
      await queue.accept(events);
      const { jobs } = await claim(queue, { concurrency: 1_000 });
      await Promise.all(jobs.flatMap(ending).map((settlement) => queue.settle(settlement)));
    },
    /** Retention always keeps the newest event, so a test of any other event needs a later event. */
    addLast: () => queue.accept([anEvent({ job: { route: "other" } })]),
    sweepAfter(ms) {
      clock.advance(ms);
      return sweeper.sweep();
    },
    states: async () => (await allJobs(store, { route: "erp" })).map(({ state }) => state),
    fateOf: async (event) => (await queue.accept([event]))[0].dispositions[0] ?? "repeated id",
    async rowCounts() {
      const count = (table) => backend.sql.selectFrom(table).select(({ fn }) => fn.countAll().as("rows"));
      const counts = {};
      for (const table of COPIED_TABLES) counts[table] = (await count(table).executeTakeFirst()).rows;
      return counts;
    },
  };
}

describe.each(databases)("retention on $name", ({ name, place }) => {
  test("finished jobs go, and unresolved ones stay with their payloads", async () => {
    const { store, queue, run, addLast, sweepAfter, states } = await openSwept(place(), { history: "1d" });
    const wait = { state: "waiting", wait: { for: "callback" }, delayMs: 900 * DAY };
    await run([anEvent()]);
    await run([anEvent()], rejected);
    await run([anEvent()], (job) => ({ ...completed(job), outcome: { kind: "pending", detail: "" }, next: wait }));
    await run([anEvent()], () => []);
    await queue.accept([anEvent()]);
    await addLast();

    await sweepAfter(DAY - 1);
    expect(await states()).toHaveLength(5);
    await sweepAfter(1);
    expect(await states()).toEqual(["dead-lettered", "waiting", "processing", "queued"]);
    await sweepAfter(800 * DAY);
    expect(await store.history.events.find(1)).toBeUndefined();
    for (const id of [2, 3, 4, 5]) expect((await store.history.jobs.trigger(id)).body).toHaveLength(2);
  });

  test("an event stays whole while any of its routes is unresolved, and its periods count from the last", async () => {
    const { store, run, addLast, sweepAfter } = await openSwept(place(), { payloads: "2d", history: "5d" });
    await run([anEvent({ jobs: [aJob(), aJob({ route: "mail", defect: "No key." })] })]);
    await addLast();
    await sweepAfter(10 * DAY);
    await sweepAfter(DAY);
    expect(await allJobs(store, { eventSeq: 1 })).toHaveLength(2);

    await decide(store, "discard", [], { items: [{ jobId: 2, route: "mail" }] });
    await sweepAfter(2 * DAY - 1);
    expect(await store.history.events.find(1)).toMatchObject({ payloadGone: null, size: 2 });
    await sweepAfter(1);
    expect(await store.history.events.find(1)).toMatchObject({ payloadGone: "expired", size: 0 });
    await expect(store.history.jobs.trigger(1)).rejects.toMatchObject({ code: "payload-gone" });
    await sweepAfter(3 * DAY - 1);
    expect(await allJobs(store, { eventSeq: 1 })).toHaveLength(2);
    await sweepAfter(1);
    expect(await store.history.events.find(1)).toBeUndefined();
  });

  test("a key outlives its job until its window closes, and then goes", async () => {
    const { run, addLast, sweepAfter, states, fateOf, rowCounts } = await openSwept(place(), { history: "1d" });
    await run([keyed("long", 30 * DAY), keyed("short", 1)]);
    await addLast();
    await sweepAfter(30 * DAY - 1);
    expect(await states()).toEqual([]);
    expect(await fateOf(keyed("long", 30 * DAY))).toBe("duplicate");
    expect(await rowCounts()).toMatchObject({ job_keys: 1 });
    await sweepAfter(1);
    expect(await rowCounts()).toMatchObject({ job_keys: 0, lingering_keys: 0 });
  });

  test("a key that a new job has taken is not removed in the name of the old one", async () => {
    const { clock, run, addLast, sweepAfter, fateOf } = await openSwept(place(), { history: "1d" });
    await run([keyed("k", 2 * DAY)]);
    await addLast();
    await sweepAfter(DAY);
    clock.advance(DAY);
    await run([keyed("k", 2 * DAY)]);
    await sweepAfter(1);
    expect(await fateOf(keyed("k", 2 * DAY))).toBe("duplicate");
  });

  test("an event id is known for its source's whole window, however short the history", async () => {
    const { store, run, addLast, sweepAfter, fateOf } = await openSwept(
      place(),
      { history: "1h" },
      { dedupe: 7 * DAY },
    );
    const event = anEvent({ dedupeMs: 7 * DAY });
    await run([event]);
    await addLast();
    await sweepAfter(7 * DAY - 1);
    expect(await store.history.events.find(1)).toMatchObject({ payloadGone: "expired" });
    expect(await fateOf(event)).toBe("repeated id");
    await sweepAfter(DAY);
    expect(await store.history.events.find(1)).toBeUndefined();
  });

  test("no number is given to a second event or job", async () => {
    const { store, queue, run, sweepAfter } = await openSwept(place(), { history: "1d" });
    await run([anEvent(), anEvent(), anEvent({ jobs: [] })]);
    await sweepAfter(2 * DAY);
    await queue.accept([anEvent()]);
    await sweepAfter(DAY);
    expect(await allJobs(store)).toMatchObject([{ id: 3, eventSeq: 4 }]);
    expect((await store.history.events.list({}, PAGE)).items).toHaveLength(1);
  });

  test("a dead letter stays overtaken once the job that overtook it is gone", async () => {
    const { store, run, addLast, sweepAfter, states } = await openSwept(place(), { history: "1d" });
    await run([about("7", { ordered: true })], rejected);
    await run([about("7", { ordered: true })]);
    await addLast();
    await sweepAfter(DAY);
    await decide(store, "reprocess", [1], { lane: "7" });
    expect(await states()).toEqual(["dead-lettered"]);
    await decide(store, "reprocess", [1], { lane: "7", force: true });
    expect(await states()).toEqual(["requeued", "queued"]);
  });

  test("the audit log outlasts the jobs that it names, for a period of its own", async () => {
    const { store, run, addLast, sweepAfter, states, rowCounts } = await openSwept(place(), {
      history: "1d",
      audit: "9d",
    });
    await run([anEvent({ correlationId: "invoice-4711" })], rejected);
    await decide(store, "discard", [1]);
    await addLast();
    await sweepAfter(8 * DAY);
    expect(await states()).toEqual([]);
    expect((await store.history.audit.jobs(1, PAGE)).items).toMatchObject([
      { jobId: 1, correlationId: "invoice-4711" },
    ]);

    await store.control.pauses.byOperator("erp", { actor: "ann", reason: "Upgrade" });
    await sweepAfter(DAY);
    expect((await store.history.audit.list(PAGE)).items).toMatchObject([{ action: "pause" }]);
    expect(await rowCounts()).toMatchObject({ audit_jobs: 0 });
  });

  test.each([
    ["forever", "filtered"],
    ["5d", "queued"],
  ])("with subjects kept %s, an unchanged event after ten days is %s", async (subjects, disposition) => {
    const { run, addLast, sweepAfter, fateOf } = await openSwept(place(), { history: "1d", subjects });
    const change = (subject) => about(subject, { values: { status: '"open"' } });
    await run([change("done")]);
    await run([change("dead")], rejected);
    await addLast();
    await sweepAfter(10 * DAY);
    expect([await fateOf(change("done")), await fateOf(change("dead"))]).toEqual([disposition, "filtered"]);
  });

  test("one step removes one batch, and a crowd of dead letters does not block the way", async () => {
    const { store, clock, run, addLast, sweepAfter, states } = await openSwept(place(), { history: "1d" });
    const crowd = () => Array.from({ length: REMOVAL_BATCH + 10 }, () => anEvent());
    await run(crowd());
    await run(crowd(), rejected);
    await run(crowd());
    await addLast();
    clock.advance(DAY);
    expect(await store.upkeep.retention.history({ now: clock.now(), cutoff: clock.now() - DAY }, () => 0)).toBe(true);
    expect(await states()).toHaveLength(2 * REMOVAL_BATCH + 30);
    await sweepAfter(0);
    expect(await states()).toEqual(Array(REMOVAL_BATCH + 10).fill("dead-lettered"));
  });

  test("under steady traffic, no table grows and disk use levels off", async () => {
    const where = place();
    const retention = { payloads: "1d", history: "2d", audit: "2d" };
    const { backend, store, run, sweepAfter, rowCounts } = await openSwept(where, retention);
    async function liveThrough(firstDay, days) {
      for (let day = firstDay; day < firstDay + days; day++) {
        const events = Array.from({ length: 60 }, (_, n) =>
          n % 2
            ? keyed(`${day}/${n}`, 3 * DAY)
            : { ...about(`${day}/${n}`, { ordered: true }), body: randomBytes(9_000) },
        );
        const filtered = anEvent({ jobs: [], filtered: [{ route: "erp", detail: "No." }] });
        await run([...events, events[0], filtered], (job) => (job.jobId % 10 ? completed(job) : rejected(job)));
        const dead = await allJobs(store, { state: "dead-lettered" });
        await decide(
          store,
          "discard",
          dead.map(({ id }) => id),
        );
        await sweepAfter(DAY);
      }
      await backend.scrub();
      return { rows: await rowCounts(), bytes: name === "SQLite" ? statSync(databaseFile(where.dataFolder)).size : 0 };
    }
    const [early, late] = [await liveThrough(10, 6), await liveThrough(16, 10)];
    expect(late.rows).toEqual(early.rows);
    expect(late.bytes).toBeLessThanOrEqual(early.bytes * 1.05);
  });

  test("a running service sweeps by itself, and its API says what is gone", async () => {
    const clock = new VirtualClock();
    const sink = await startSink();
    const retention = { payloads: "1d", history: "10d", effects: "10d" };
    const configuration = { ...oneRoute(sink, { key: "@triggerBody()['k']" }), retention };
    const service = await runService(configuration, { ...place(), clock });
    const effect = (key, owner = "run-1") => ({ scope: "mail", key, owner });
    const sweptTo = (read) =>
      expect.poll(() => {
        clock.advance(SWEEP_EVERY_MS);
        return read();
      });
    for (const k of ["a", "b"]) await service.send("in", { k });
    for (const key of ["done", "open", "newest"]) await service.api("/ledger/claim", effect(key));
    await service.api("/ledger/complete", effect("done"));
    await service.api("/ledger/complete", effect("newest"));
    await service.idle();

    clock.jump(DAY);
    await sweptTo(() => service.api("/events/1/body")).toMatchObject({ status: 410, body: { code: "payload-gone" } });
    expect((await service.api("/events/1/trace")).status).toBe(200);
    await service.send("in", { k: "a" });

    clock.jump(9 * DAY);
    await sweptTo(() => service.api("/events/1")).toMatchObject({ status: 404 });
    await sweptTo(() => service.list("/ledger")).toMatchObject([{ key: "open" }, { key: "newest" }]);
    expect((await service.list("/routes"))[0].jobs.completed ?? 0).toBe(0);
    // This event is a duplicate of a job that retention has removed.
    expect((await service.api("/events/3/trace")).status).toBe(200);
    expect(sink.calls).toHaveLength(2);
    expect(service.logs.filter(({ msg }) => msg === "background work failed")).toEqual([]);
  });
});

test.skipIf(!hasPostgres)("two nodes that sweep at once remove and count each job once", async () => {
  const [place, clock] = [{ databaseUrl: newSchemaUrl() }, new VirtualClock()];
  const nodes = [
    await openSwept(place, { history: "1d" }, { clock }),
    await openSwept(place, { history: "1d" }, { clock }),
  ];
  const [{ backend, run, addLast, states }] = nodes;
  await run(Array.from({ length: 3 * REMOVAL_BATCH }, () => anEvent()));
  await addLast();
  clock.advance(DAY);
  await Promise.all(nodes.map((node) => node.sweepAfter(0)));
  expect(await states()).toEqual([]);
  const counted = await backend.sql.selectFrom("job_counts").selectAll().where("count", "<>", 0).execute();
  expect(counted).toEqual([{ route: "other", state: "queued", count: 1 }]);
});

test.each(["30", 30, "5s", "never", "4000d"])("%j is refused as a period", (history) => {
  expect(retentionSettings.safeParse({ history }).error.issues).toMatchObject([
    { path: ["history"], message: expect.stringContaining("or the word forever") },
  ]);
});
