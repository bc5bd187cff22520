// Properties of the queue's rules, over random histories. A database in memory answers their lookups.
import fc from "fast-check";
import { expect, test } from "vitest";
import { afterStarts, allowedStarts, nextStartAt } from "../../../src/store/rules/throttle.ts";
import { connect } from "../../../src/store/sqlite/connection.ts";
import { pack, unpack } from "../../../src/store/sqlite/packed-commands.ts";
import { CONCURRENCY, contentsOf, histories, inCommits, play } from "../histories.ts";

const RUNS = { seed: 1, numRuns: 60 };

async function withDatabase(use) {
  const connection = connect(":memory:");
  const select = async (sql) => (await connection.query(sql, [])).rows;
  return use(connection, select).finally(() => connection.close());
}

/** Runs `check` after every command of every history. */
function always(check) {
  const property = (history) =>
    withDatabase((connection, select) =>
      play(history, {
        ...connection,
        async commit(commands, now) {
          const before = await contentsOf(select);
          const answers = await connection.commit(commands, now);
          check({ before, after: await contentsOf(select), command: commands[0], answer: answers[0], now });
          return answers;
        },
      }),
    ).then(() => true);
  return fc.assert(fc.asyncProperty(histories, property), { ...RUNS, numRuns: 20 });
}

const groupsOf = (rows, nameOf) => {
  const groups = new Map();
  for (const row of rows) groups.set(nameOf(row), [...(groups.get(nameOf(row)) ?? []), row]);
  return groups;
};
const isUnderWay = ({ state }) => state === "processing" || state === "waiting";
const holdsAPlace = (job) => job.lane !== null && (job.state !== "dead-lettered" || job.reason === "outcome-unknown");

test("commands do the same however they are grouped, and whatever the node remembers of its last commit", async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 5 });
  const property = async (history, groupSizes, forgets) => {
    const [played, expected] = await withDatabase(async (connection, select) => [
      await play(history, connection),
      await contentsOf(select),
    ]);
    await withDatabase(async (connection, select) => {
      const answers = [];
      for (const { now, commands } of inCommits(played, groupSizes)) {
        if (forgets) await connection.query("update queue_head set revision = 0", []);
        answers.push(...(await connection.commit(unpack(pack(commands)), now)));
      }
      expect(answers).toEqual(played.map(({ answer }) => answer));
      expect(await contentsOf(select)).toEqual(expected);
    });
  };
  await fc.assert(fc.asyncProperty(histories, sizes, fc.boolean(), property), RUNS);
});

test("the counters are the jobs, history is only appended to, and a refused command changes nothing", () =>
  always(({ before, after, answer }) => {
    const groups = groupsOf([...after.open_jobs, ...after.ended_jobs], ({ route, state }) => `${route} ${state}`);
    expect(new Map(after.counts.map(({ route, state, count }) => [`${route} ${state}`, count]))).toEqual(
      new Map([...groups].map(([name, jobs]) => [name, jobs.length])),
    );
    const ended = new Set(before.ended_jobs.map(({ id }) => id));
    expect(after.ended_jobs.filter(({ id }) => ended.has(id))).toEqual(before.ended_jobs);
    if (answer.refusal) expect(after).toEqual(before);
  }));

test("a lane has one unblocked job, and no other of its jobs is under way", () =>
  always(({ after }) => {
    for (const jobs of groupsOf(
      after.open_jobs.filter(holdsAPlace),
      ({ route, lane }) => `${route} ${lane}`,
    ).values()) {
      expect(jobs.filter(({ blocked }) => blocked === 0)).toHaveLength(1);
      expect(jobs.filter((job) => job.blocked === 1 && isUnderWay(job))).toEqual([]);
    }
  }));

test("a claim never passes a route's concurrency, and leaves no slot free while a job is ready", () =>
  always(({ after, command, now }) => {
    for (const jobs of groupsOf(after.open_jobs, ({ route }) => route).values()) {
      const busy = jobs.filter(isUnderWay).length;
      const isReady = ({ state, due_at, blocked }) => state === "queued" && (due_at ?? 0) <= now && blocked === 0;
      expect(busy).toBeLessThanOrEqual(CONCURRENCY);
      if (command.verb === "claim" && jobs.some(isReady)) expect(busy).toBe(CONCURRENCY);
    }
  }));

test("a job is known to have had no effect only if no attempt at its work may have had one", () =>
  always(({ after }) => {
    const jobs = [...after.open_jobs, ...after.ended_jobs];
    for (const job of jobs.filter(({ had_no_effect }) => had_no_effect === 1)) {
      const same = jobs.filter(({ event_seq, route }) => event_seq === job.event_seq && route === job.route);
      const attempts = after.attempts.filter(({ job_id }) => same.some(({ id }) => id === job_id));
      expect(attempts.filter(({ outcome }) => outcome === "unknown" || outcome === "pending")).toEqual([]);
    }
  }));

test("however claims are timed, no period has more starts than the rate, and no day more than the budget", () => {
  const gaps = fc.array(fc.oneof(fc.nat(30), fc.nat(2_000), fc.constant(40_000_000)), { maxLength: 200 });
  const property = (waits, limit, budget) => {
    // The spacing that a worker computes for `limit` starts a second.
    const limits = { spacingMs: 1_020 / limit, budget };
    const starts = [];
    let throttle = { next_start_at: null, paused_at: null, budget_day: null, budget_used: null };
    let now = 0;
    for (const wait of waits) {
      now += wait;
      const count = allowedStarts(throttle, limits, now);
      expect(count > 0).toBe(nextStartAt(throttle, limits, now) <= now);
      starts.push(...Array(count).fill(now));
      throttle = afterStarts(throttle, limits, count, now);
    }
    for (const [index, at] of starts.entries())
      expect(starts[index + limit] ?? at + 1_000).toBeGreaterThanOrEqual(at + 1_000);
    for (const day of groupsOf(starts, (at) => Math.floor(at / 86_400_000)).values()) {
      expect(day.length).toBeLessThanOrEqual(budget);
    }
  };
  fc.assert(fc.property(gaps, fc.integer({ min: 1, max: 500 }), fc.integer({ min: 1, max: 300 }), property), RUNS);
});
