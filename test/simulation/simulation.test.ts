import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { PLANTED_BUGS } from "./planted-bugs.mjs";
import { describeRun } from "./report.mjs";
import { simulate } from "./simulate.mjs";

const QUICK_BATCH = 250;

function runCommand(...args) {
  return spawnSync(process.execPath, ["test/simulation/run.mjs", ...args.map(String)], { encoding: "utf8" });
}

async function firstSeedThatBreaks(invariant, bug) {
  for (let seed = 1; seed <= QUICK_BATCH; seed++) {
    const { breaches } = await simulate(seed, PLANTED_BUGS[bug]);
    if (breaches.some((breach) => breach.invariant === invariant)) return seed;
  }
  throw new Error(`No schedule of the quick batch shows that ${bug} breaks "${invariant}".`);
}

test("a quick batch keeps every invariant, and meets the cases that matter", () => {
  const { status, stdout, stderr } = runCommand("--runs", QUICK_BATCH);
  expect(status, stdout + stderr).toBe(0);

  const faults = ["crash", "freeze", "clean stop", "clock set back", "unanswered commit", "unanswered transaction"];
  const consequences = ["recovered", "lease-lost", "outcome-unknown", "superseded", "requeued", "repeats a request"];
  const gates = ["(loop)", "(conflict)", "filtered"];
  const waits = [
    'a poll with "done"',
    'a lookup with "transient"',
    "callback repeated",
    "calls back before",
    "never calls back",
  ];
  const pauses = ["is switched off", "as a probe", "a ping that it is down", "operator's pause", "budget"];
  const holds = ['claim is told "outcome-unknown"', "not-the-owner", 'complete and is told "lock-expired"'];
  for (const occurrence of [faults, consequences, gates, waits, pauses, holds].flat())
    expect(stdout).toContain(occurrence);
});

test("a seed always gives the same trace, and no other seed gives it", async () => {
  const traces = new Set();
  for (let seed = 1; seed <= 25; seed++) {
    const trace = describeRun(await simulate(seed));
    expect(describeRun(await simulate(seed))).toBe(trace);
    traces.add(trace);
  }
  expect(traces.size).toBe(25);
});

test("it expects an event to pass changed once the job that had the same values is discarded", async () => {
  const { breaches, records } = await simulate(45_020);
  const states = records.jobs
    .filter(({ route, event }) => route.settings.changed && event.entityId === "s2" && event.status === "open")
    .map(({ state }) => state);
  expect(states).toEqual(["discarded", "discarded", "dead-lettered"]);
  expect(breaches).toEqual([]);
});

test.each([
  ["early-acknowledgement", "acknowledged means stored"],
  ["settlement-without-lease", "only the holder of the lease settles a job"],
  ["blind-retry", "a plain target is not called again unless it said no"],
])("it catches the planted bug %s, and prints the command that replays it", async (bug, invariant) => {
  const failure = runCommand("--from", await firstSeedThatBreaks(invariant, bug), "--runs", 2, "--bug", bug);
  expect(failure.status).toBe(1);
  expect(failure.stdout).toContain(`Broken: ${invariant}.`);

  const [, replay] = /node test\/simulation\/run\.mjs (.+)/.exec(failure.stdout);
  expect(runCommand(...replay.split(" ")).stdout).toBe(failure.stdout);
});

test.each([
  ["early-no-trusted", "a plain target is not called again unless it said no"],
  ["ping-ignored", "no job is sent as a probe while a ping finds the target down"],
  ["failure-keeps-key", "a job that had no effect keeps no key"],
  ["doubt-frees-key", "only a job that had no effect gives up its key"],
  ["content-ignored", "exactly the copies that no key settles are conflicts"],
  ["order-ignored", "a subject's jobs run one at a time, in commit order"],
  ["poll-posts-again", "work that a flow took on is not posted again"],
  ["expiry-frees-key", "one owner goes ahead, unless the one before failed"],
  ["lock-shorter-than-told", "no two consumers hold a job at once"],
])("it catches the planted bug %s, in a schedule that is sound without it", async (bug, invariant) => {
  const { breaches } = await simulate(await firstSeedThatBreaks(invariant, bug));
  expect(breaches).toEqual([]);
});

test("an option that it cannot read is refused, with the usage", () => {
  const { status, stderr } = runCommand("--runs", "many");
  expect(status).toBe(2);
  expect(stderr).toMatch(/"many" is not a whole number.*Usage:/s);
});
