import { describe, expect, test } from "vitest";
import {
  aJob,
  allJobs,
  anEvent,
  claim,
  completed,
  databases,
  decide,
  inDoubt,
  openTestStore,
  rejected,
} from "../../support/stores.ts";

describe.each(databases)("accepting on $name", ({ place }) => {
  const open = () => openTestStore(place());

  test("a repeated id is linked to the first, even within one commit", async () => {
    const { store, queue } = await open();
    const event = () => anEvent({ eventId: "e-1" });
    const original = event();
    const [[first, second], [third]] = await Promise.all([queue.accept([original, event()]), queue.accept([event()])]);
    const [fourth] = await queue.accept([event()]);

    expect(first.firstCorrelationId).toBeNull();
    for (const repeat of [second, third, fourth]) {
      expect(repeat.firstCorrelationId).toBe(original.correlationId);
      expect(await store.history.events.find(repeat.seq)).toMatchObject({
        duplicateOf: first.seq,
        correlationId: original.correlationId,
      });
    }
    expect(await allJobs(store)).toHaveLength(1);
    expect((await store.history.events.list({ eventId: "e-1" }, { limit: 9, order: "asc" })).items).toHaveLength(4);
  });

  test("an id is remembered for the window from its first sight, and no longer", async () => {
    const { store, queue, clock } = await open();
    for (const wait of [0, 59_999, 1, 59_999]) {
      clock.advance(wait);
      await queue.accept([anEvent({ eventId: "e-1" })]);
    }
    expect((await allJobs(store)).map((job) => job.createdAt - Date.UTC(2026, 0, 1))).toEqual([0, 60_000]);
  });

  test("ids belong to their source and scope, and one that we made has no duplicates", async () => {
    const { store, queue } = await open();
    const variations = [{}, { source: "shop" }, { idScope: "/eu" }, { dedupeMs: null }];
    await queue.accept(variations.map((variation) => anEvent({ eventId: "e-1", ...variation })));
    expect(await allJobs(store)).toHaveLength(4);
  });

  test("one key makes one job on each route, and the others are linked to it", async () => {
    const { store, queue } = await open();
    const event = () => anEvent({ jobs: [aJob({ key: "7:41" }), aJob({ route: "mail", key: "7:41" })] });
    const acceptances = (await Promise.all(Array.from({ length: 20 }, () => queue.accept([event()])))).flat();

    const jobs = await allJobs(store);
    expect(jobs.map((job) => job.route)).toEqual(["erp", "mail"]);
    for (const { seq } of acceptances.slice(1)) {
      expect(await store.history.events.verdicts(seq)).toMatchObject(
        jobs.map((job) => ({ route: job.route, verdict: "duplicate", firstJobId: job.id })),
      );
    }
  });

  test("an old key is free once its job is resolved, but not while that is in doubt", async () => {
    const { store, queue, clock } = await open();
    const both = () => ["done", "dead"].map((key) => anEvent({ job: { key } }));
    await queue.accept(both());
    const [done, dead] = (await claim(queue)).jobs;
    await Promise.all([queue.settle(completed(done)), queue.settle(inDoubt(dead))]);

    clock.advance(59_999);
    await queue.accept(both());
    expect(await allJobs(store)).toHaveLength(2);
    clock.advance(1);
    await queue.accept(both());
    expect((await allJobs(store, { state: "queued" })).map((job) => job.key)).toEqual(["done"]);
  });

  test("a dead letter that did a part of its work keeps its key, also after it is reprocessed", async () => {
    const { store, queue } = await open();
    const dispositions = async () => (await queue.accept([anEvent({ job: { key: "k" } })]))[0].dispositions;
    await dispositions();
    const failure = rejected((await claim(queue)).jobs[0]);
    await queue.settle({ ...failure, outcome: { ...failure.outcome, isPartial: true } });
    expect(await dispositions()).toEqual(["duplicate"]);

    await decide(store, "reprocess", [failure.jobId]);
    await queue.settle(rejected((await claim(queue)).jobs[0]));
    expect(await dispositions()).toEqual(["duplicate"]);
  });

  test("a withdrawn job gives up its key", async () => {
    const { store, queue } = await open();
    await queue.accept([anEvent({ job: { key: "k" } })]);
    await decide(store, "withdraw", [1]);
    await queue.accept([anEvent({ job: { key: "k" } })]);
    expect(await allJobs(store)).toMatchObject([{ state: "superseded" }, { state: "queued" }]);
  });

  test("a replacing key supersedes only a job that was never attempted", async () => {
    const { store, queue } = await open();
    const event = () => anEvent({ job: { key: "k", replaces: true } });
    await queue.accept([event(), event()]);
    await claim(queue);
    await queue.accept([event()]);
    expect((await allJobs(store)).map((job) => job.state)).toEqual(["superseded", "processing"]);
  });

  test("filtered and invalid routes are recorded beside the job, but not for a duplicate", async () => {
    const { store, queue } = await open();
    const jobs = [aJob(), aJob({ route: "mail", defect: "No key." })];
    const event = anEvent({ jobs, filtered: [{ route: "audit", detail: "False." }] });
    const [first, repeat] = await queue.accept([event, event]);

    expect(await allJobs(store)).toMatchObject([
      { route: "erp", state: "queued", reason: null },
      { route: "mail", state: "dead-lettered", reason: "invalid", detail: "No key." },
    ]);
    expect(await store.history.events.verdicts(first.seq)).toMatchObject([{ route: "audit", verdict: "filtered" }]);
    expect(await store.history.events.verdicts(repeat.seq)).toEqual([]);
  });

  test("any bytes and any text come back as they went in", async () => {
    const { queue } = await open();
    const bodies = [Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)), Buffer.alloc(0), Buffer.from("é")];
    const text = `'"\\{,} 😀\n`;
    const headers = JSON.stringify({ odd: "\0\ud800" });
    await queue.accept(bodies.map((body, index) => anEvent({ body, eventId: text + index, subject: text, headers })));

    const { jobs } = await claim(queue);
    expect(jobs.map((job) => Buffer.from(job.event.body))).toEqual(bodies);
    expect(jobs[0].event).toMatchObject({ eventId: `${text}0`, subject: text, headers });
  });

  test("a bad entry fails its own call whole, and no other in the commit", async () => {
    const { store, queue } = await open();
    const results = await Promise.allSettled([
      queue.accept([anEvent({ eventId: "before" })]),
      queue.accept([anEvent({ eventId: "beside" }), anEvent({ source: null })]),
      queue.accept([anEvent({ eventId: "after" })]),
    ]);
    expect(results.map((result) => result.status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect((await allJobs(store)).map((job) => job.eventId)).toEqual(["before", "after"]);
  });
});
