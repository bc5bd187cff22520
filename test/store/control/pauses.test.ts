import { describe, expect, test } from "vitest";
import { allJobs, anEvent, claim, completed, databases, openTestStore, retried } from "../../support/stores.ts";

const REQUEST = { actor: "ann", reason: "Upgrade" };
const POLL = { for: "poll", url: "https://example.com/status" };
const settlement = (job, kind, next, outcome) => ({
  ...completed(job),
  outcome: { kind, detail: kind, ...outcome },
  next,
});
const refunded = (job) => settlement(job, "transient", { state: "queued", delayMs: 0, isFree: true });
const waiting = (job, delayMs) =>
  settlement(job, "pending", { state: "waiting", wait: POLL, delayMs }, { runId: "r-1" });

describe.each(databases)("on $name", ({ place }) => {
  async function withJobs(count, job) {
    const opened = await openTestStore(place());
    await opened.queue.accept(Array.from({ length: count }, () => anEvent({ job })));
    return { ...opened, next: (limits) => claim(opened.queue, { recover: false, ...limits }) };
  }

  test("a waiting job keeps its share of the concurrency, and is followed up within its one attempt", async () => {
    const { store, queue, clock, next } = await withJobs(2);
    const one = (holder = undefined) => next({ concurrency: 1, recover: true, holder });
    await queue.settle(waiting((await one("first")).jobs[0], 700));
    expect(await one()).toMatchObject({ jobs: [], wakeInMs: 700 });
    clock.advance(700);
    const [lost] = (await one("first")).jobs;
    await queue.renew({ holder: "first", leases: [lost], leaseMs: 6_000 });
    expect(await one()).toMatchObject({ jobs: [], wakeInMs: 6_000 });

    clock.advance(6_000);
    const [job] = (await one()).jobs;
    expect(job).toMatchObject({ task: "follow-up", wait: POLL, attempt: 1 });
    expect([await queue.settle(completed(lost)), await queue.settle(completed(job))]).toEqual([
      "lease-lost",
      "settled",
    ]);
    const [attempt, ...others] = await store.history.jobs.attempts(job.jobId);
    expect([attempt.outcome, attempt.runId, attempt.endedAt - attempt.startedAt, others]).toEqual([
      "done",
      "r-1",
      6_700,
      [],
    ]);
  });

  test("a paused route probes with one job after another, less and less often, and spends no attempts", async () => {
    const { store, queue, clock, next } = await withJobs(3);
    expect([
      await store.control.pauses.forTarget("erp", "Off."),
      await store.control.pauses.forTarget("erp", "Off."),
    ]).toEqual([true, false]);
    const probes = [];
    for (let n = 0; n < 9; n++) {
      const { wakeInMs } = await next();
      clock.advance(wakeInMs);
      const { jobs } = await next();
      probes.push([wakeInMs / 1_000, ...jobs.map((job) => `${job.task} ${job.jobId}`)].join(": "));
      await queue.settle(refunded(jobs[0]));
    }
    expect(probes).toEqual([1, 1, 2, 4, 8, 16, 32, 60, 60].map((gap, n) => `${gap}: probe ${(n % 3) + 1}`));
    expect(await store.history.jobs.attempts(1)).toEqual([]);

    await store.control.pauses.resume("erp");
    expect((await next()).jobs).toMatchObject(Array(3).fill({ task: "call", attempt: 1, untilDeadlineMs: 900_000 }));
  });

  test("a pause stops deadlines but not the time to live, and an operator's ends only at an operator's request", async () => {
    const { store, queue, clock, next } = await withJobs(2, { ttlMs: 5_000 });
    await queue.settle(retried((await next({ concurrency: 1, deadlineMs: 1_000 })).jobs[0], 10));
    await store.control.pauses.byOperator("erp", REQUEST);
    clock.advance(3_600_000);
    expect(await next()).toMatchObject({ jobs: [], expired: [{ jobId: 2, reason: "expired" }], wakeInMs: null });

    expect([await store.control.pauses.resume("erp"), await store.control.pauses.resume("erp", REQUEST)]).toEqual([
      false,
      true,
    ]);
    expect((await next()).jobs).toMatchObject([{ jobId: 1, untilDeadlineMs: 1_000 }]);
    const audit = await store.history.audit.list({ limit: 9, order: "asc" });
    expect(audit.items).toMatchObject([{ action: "pause", ...REQUEST }, { action: "resume" }]);
  });

  test("work beyond the budget waits, visibly, for midnight or for a larger budget", async () => {
    const { store, clock, next } = await withJobs(9);
    clock.advance(86_399_000);
    expect(await next({ budget: 2 })).toMatchObject({ jobs: [{}, {}], wakeInMs: 1_000 });
    expect(await store.control.pauses.list()).toMatchObject([{ paused: { by: "budget" }, callsToday: 2 }]);
    expect((await next({ budget: 3 })).jobs).toMatchObject([{ task: "probe" }]);
    await store.control.pauses.resume("erp");
    expect((await next({ budget: 3 })).jobs).toEqual([]);

    clock.advance(1_000);
    await next({ budget: 3 });
    await store.control.pauses.resume("erp");
    await next({ budget: 3 });
    expect(await allJobs(store, { state: "processing" })).toHaveLength(6);
  });

  test("a pause's end moves each of many deadlines once, in several transactions", async () => {
    const { store, queue, clock, next } = await withJobs(5_200);
    const deadlines = [60_000, 61_000, 62_000];
    for (const [nth, concurrency] of [100, 100, 5_000].entries()) {
      const { jobs } = await next({ concurrency, deadlineMs: deadlines[nth] });
      await Promise.all(jobs.map((job) => queue.settle(retried(job, 10))));
    }
    await store.control.pauses.byOperator("erp", REQUEST);
    clock.advance(3_600_000);
    expect(await store.control.pauses.resume("erp", REQUEST)).toBe(true);

    const left = [];
    while (left.length < 5_200) {
      const { jobs, expired } = await next({ concurrency: 5_200 });
      expect(expired).toEqual([]);
      left.push(...jobs.map((job) => job.untilDeadlineMs));
    }
    expect(new Set(left)).toEqual(new Set(deadlines));
  });

  test("a pause does not lengthen the deadline of the probe that ends it", async () => {
    const { store, queue, clock, next } = await withJobs(1);
    await store.control.pauses.forTarget("erp", "Off.");
    clock.advance(3_600_000);
    const [probe] = (await next({ deadlineMs: 1_000 })).jobs;
    await store.control.pauses.resume("erp");
    await queue.settle(retried(probe, 0));
    expect((await next()).jobs).toMatchObject([{ untilDeadlineMs: 1_000 }]);
  });

  test("a target that is down takes over a budget's pause", async () => {
    const { store, next } = await withJobs(1);
    await next({ budget: 1 });
    await store.control.pauses.forTarget("erp", "Off.");
    expect(await store.control.pauses.list()).toMatchObject([{ paused: { by: "target" } }]);
  });

  test("a removed route's backlog is dead-lettered whole, however long", async () => {
    const { store, next } = await withJobs(2_001);
    await next({ concurrency: 1 });
    expect(await store.control.routes.retire("erp")).toBe(2_001);
    expect(await store.control.routes.counts()).toEqual([{ route: "erp", state: "dead-lettered", count: 2_001 }]);
  });

  test("a hold is never shortened", async () => {
    const { store, clock, next } = await withJobs(2);
    await store.control.pauses.hold("erp", 900);
    await store.control.pauses.hold("erp", 100);
    expect(await next()).toMatchObject({ jobs: [], wakeInMs: 900 });
    clock.advance(900);
    expect((await next()).jobs).toHaveLength(2);
  });
});
