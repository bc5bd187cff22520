import { describe, expect, test } from "vitest";
import { allJobs, anEvent, claim, completed, databases, openTestStore, retried } from "../../support/stores.ts";

const events = (count, job) => Array.from({ length: count }, () => anEvent({ job }));
const idsOf = ({ jobs }) => jobs.map((job) => job.event.eventId);

describe.each(databases)("claiming on $name", ({ place }) => {
  const open = () => openTestStore(place());

  test("the highest priority goes first, then the oldest", async () => {
    const { queue } = await open();
    const priorities = { a: 0, b: 5, c: -1, d: 5, e: 0 };
    await queue.accept(
      Object.entries(priorities).map(([eventId, priority]) => anEvent({ eventId, job: { priority } })),
    );
    expect(idsOf(await claim(queue, { concurrency: 4 }))).toEqual(["b", "d", "a", "e"]);
  });

  test("racing claims never share a job or pass the concurrency", async () => {
    const { queue } = await open();
    await queue.accept(events(10));
    const claims = await Promise.all([1, 2, 3].map(() => claim(queue, { concurrency: 3 })));
    const jobs = claims.flatMap((result) => result.jobs);
    expect(new Set(jobs.map((job) => job.jobId)).size).toBe(3);
    expect(jobs).toHaveLength(3);

    const [, next] = await Promise.all([queue.settle(completed(jobs[0])), claim(queue, { concurrency: 3 })]);
    expect(next).toMatchObject({ jobs: [{ attempt: 1 }], backlog: 6 });
  });

  test("a claim made when work is announced shares the commit that brings it", async () => {
    const { queue } = await open();
    let claimed;
    queue.watch(() => {
      claimed ??= claim(queue);
    });
    await queue.accept([anEvent({ eventId: "new" })]);
    expect(idsOf(await claimed)).toEqual(["new"]);
  });

  test("a delayed or retrying job waits for its time, and holds up no other", async () => {
    const { queue, clock } = await open();
    await queue.accept([anEvent({ eventId: "late", job: { delayMs: 700 } }), anEvent({ eventId: "now" })]);
    const first = await claim(queue);
    expect(first).toMatchObject({ jobs: [{ event: { eventId: "now" } }], wakeInMs: 700 });
    await queue.settle(retried(first.jobs[0], 300));

    clock.advance(299);
    expect(await claim(queue)).toMatchObject({ jobs: [], wakeInMs: 1 });
    clock.advance(1);
    expect(await claim(queue)).toMatchObject({ jobs: [{ event: { eventId: "now" }, attempt: 2 }], wakeInMs: 400 });
  });

  test("with nothing to wait for, there is no time to wake at", async () => {
    const { queue } = await open();
    expect(await claim(queue, { spacingMs: 100 })).toMatchObject({ jobs: [], wakeInMs: null, backlog: 0 });
  });

  test("starts are spaced, also after a rest and after the clock is set back", async () => {
    const { queue, clock } = await open();
    await queue.accept(events(9));
    const paced = () => claim(queue, { spacingMs: 100, recover: false });
    expect(await paced()).toMatchObject({ jobs: [{}], wakeInMs: 100 });
    clock.advance(99);
    expect(await paced()).toMatchObject({ jobs: [], wakeInMs: 1 });
    clock.advance(60_000);
    expect((await paced()).jobs).toHaveLength(1);

    clock.jump(-3_600_000);
    expect(await paced()).toMatchObject({ jobs: [], wakeInMs: 100 });
    clock.advance(100);
    expect((await paced()).jobs).toHaveLength(1);
  });

  test("a job expires if it is not started within its time to live, even while the route is full", async () => {
    const { store, queue, clock } = await open();
    await queue.accept(events(2, { ttlMs: 1_000 }));
    const first = await claim(queue, { concurrency: 1 });
    expect(first.wakeInMs).toBe(1_000);
    clock.advance(1_000);
    expect((await claim(queue, { concurrency: 1 })).expired).toMatchObject([{ reason: "expired" }]);

    await queue.settle(retried(first.jobs[0], 1));
    clock.advance(1);
    await claim(queue);
    expect(await allJobs(store)).toMatchObject([
      { state: "processing" },
      { state: "dead-lettered", reason: "expired" },
    ]);
  });

  test("no expired job is started, however many there are", async () => {
    const { queue, clock } = await open();
    await queue.accept([...events(1_001, { ttlMs: 1 }), anEvent({ eventId: "fresh" })]);
    clock.advance(1);
    expect(await claim(queue)).toMatchObject({ jobs: [], wakeInMs: 0 });
    expect(idsOf(await claim(queue))).toEqual(["fresh"]);
  });

  test("the deadline counts from the first attempt and ends a retry that would come after it", async () => {
    const { store, queue, clock } = await open();
    await queue.accept(events(1));
    clock.advance(5_000);
    await queue.settle(retried((await claim(queue, { deadlineMs: 1_000 })).jobs[0], 400));
    clock.advance(400);
    const [second] = (await claim(queue, { deadlineMs: 1_000 })).jobs;
    expect(second.untilDeadlineMs).toBe(600);
    await queue.settle(retried(second, 9_000));

    expect((await claim(queue)).wakeInMs).toBe(600);
    clock.advance(600);
    await claim(queue);
    expect(await allJobs(store)).toMatchObject([
      { state: "dead-lettered", reason: "deadline", attempts: 2, detail: expect.stringContaining("It was transient.") },
    ]);
  });
});

describe.each(databases)("leases on $name", ({ place }) => {
  async function withOneClaimed() {
    const opened = await openTestStore(place());
    await opened.queue.accept(events(1));
    const { jobs, token, holder } = await claim(opened.queue);
    return { ...opened, job: jobs[0], token, holder };
  }

  test("a worker that lost its lease cannot settle or renew the job", async () => {
    const { store, queue, clock, job: slow, holder } = await withOneClaimed();
    clock.advance(4_999);
    expect(await claim(queue)).toMatchObject({ jobs: [], wakeInMs: 1 });
    clock.advance(1);
    const [current] = (await claim(queue)).jobs;
    expect(current).toMatchObject({ task: "recover", attempt: 1, event: { body: { length: 0 } } });

    expect(await queue.renew({ holder, leases: [slow], leaseMs: 6_000 })).toEqual([]);
    expect((await claim(queue)).wakeInMs).toBe(5_000);
    expect(await queue.settle(completed(slow))).toBe("lease-lost");
    expect(await queue.settle(retried(current, 1))).toBe("settled");
    expect(await store.history.jobs.attempts(slow.jobId)).toMatchObject([{ number: 1, outcome: "transient" }]);
  });

  test("a lease settles once", async () => {
    const { store, queue, job } = await withOneClaimed();
    expect(await queue.settle(completed(job))).toBe("settled");
    expect(await queue.settle(retried(job, 1))).toBe("lease-lost");
    expect(await allJobs(store)).toMatchObject([{ state: "completed", result: "succeeded" }]);
  });

  test("a renewed lease lasts", async () => {
    const { queue, clock, job, holder } = await withOneClaimed();
    clock.advance(4_000);
    expect(await queue.renew({ holder, leases: [job], leaseMs: 5_000 })).toEqual([job.jobId]);
    clock.advance(4_999);
    expect((await claim(queue)).jobs).toEqual([]);
  });

  test("a job is not recovered from the worker that asks, nor unless it asks", async () => {
    const { queue, clock, job, holder } = await withOneClaimed();
    clock.advance(60_000);
    expect(await claim(queue, { holder })).toMatchObject({ jobs: [], wakeInMs: null });
    expect((await claim(queue, { recover: false })).jobs).toEqual([]);
    expect(await queue.settle(completed(job))).toBe("settled");
  });

  test("a released claim spends no attempt and starts no deadline", async () => {
    const { queue, clock, token, holder } = await withOneClaimed();
    await queue.release({ token, holder });
    clock.advance(3_600_000);
    expect((await claim(queue)).jobs).toMatchObject([{ attempt: 1, task: "call" }]);
  });

  test("releasing a claim does not queue a job that it recovered", async () => {
    const { store, queue, clock } = await withOneClaimed();
    clock.advance(5_000);
    const { token, holder } = await claim(queue);
    await queue.release({ token, holder });
    expect(await allJobs(store)).toMatchObject([{ state: "processing", attempts: 1 }]);
    expect((await claim(queue, { holder })).jobs).toMatchObject([{ task: "recover", attempt: 1 }]);
  });
});

describe.each(databases)("large bodies on $name", ({ place }) => {
  test("a claim holds a bounded number of bytes, and asks for the next at once", async () => {
    const { queue } = await openTestStore(place());
    await queue.accept(Array.from({ length: 3 }, () => anEvent({ body: Buffer.alloc(5 * 2 ** 20) })));
    const summary = ({ jobs, wakeInMs }) => [jobs.length, wakeInMs];
    expect(summary(await claim(queue, { recover: false }))).toEqual([2, 0]);
    expect(summary(await claim(queue, { recover: false }))).toEqual([1, null]);
  });
});
