import { expect, test } from "vitest";
import { brokenPromises } from "./harness/promises.ts";

const receipt = { eventId: "e-1", status: 202, duplicate: false };
const call = { eventId: "e-1", key: "k-1", refused: false };
const job = { eventId: "e-1", state: "completed", reason: null, attempts: 1 };
const unknown = { ...job, state: "dead-lettered", reason: "outcome-unknown" };
const queued = { ...job, state: "queued", attempts: 0 };
const other = { eventId: "e-2" };

/** Judges a run in which one event was delivered once, but for `changes`. */
function judge({ replies = [receipt], kills, ...changes }) {
  const route = { name: "erp", idempotent: false, concurrency: 1, mostAtOnce: 1, hanging: [] };
  return brokenPromises({ replies, kills, routes: [{ ...route, calls: [call], jobs: [job], ...changes }] });
}

test.each([
  ["one delivery", {}],
  ["a refusal that says when to come back", { replies: [{ ...receipt, status: 503, retryAfter: "2" }, receipt] }],
  ["a retry after a refused call", { calls: [{ ...call, refused: true }, call], jobs: [{ ...job, attempts: 2 }] }],
  ["an unknown outcome after a kill", { jobs: [unknown], kills: 1 }],
  [
    "a repeat to an idempotent target",
    { idempotent: true, calls: [call, call], jobs: [{ ...job, attempts: 2 }], kills: 1 },
  ],
  ["a job that waits behind calls that hang", { jobs: [queued], calls: [], hanging: ["e-0"] }],
])("the check passes %s", (_, run) => {
  expect(judge(run)).toEqual([]);
});

test.each([
  ["got 500", { replies: [{ ...receipt, status: 500 }] }],
  ["got 503, and no time to come back", { replies: [{ ...receipt, status: 503 }] }],
  ["was taken as new twice", { replies: [receipt, receipt] }],
  ["is lost", { jobs: [], calls: [] }],
  ["is shown as completed, but never took effect", { calls: [] }],
  ["took effect twice", { calls: [call, call] }],
  ["has two jobs", { jobs: [job, job] }],
  ["came under two keys", { idempotent: true, calls: [call, { ...call, key: "k-2" }] }],
  ["two events share a key", { calls: [call, { ...call, ...other }], jobs: [job, { ...job, ...other }] }],
  ["no true reason (outcome-unknown)", { idempotent: true, jobs: [unknown], kills: 1 }],
  ["no true reason (rejected)", { jobs: [{ ...unknown, reason: "rejected" }], kills: 1 }],
  ["no true reason (null)", { jobs: [{ ...unknown, reason: null }], calls: [{ ...call, refused: true }] }],
  ["2 attempts in doubt, of 1 excused", { jobs: [unknown, { ...unknown, ...other }], kills: 1 }],
  ["2 calls at once, of 1 allowed", { mostAtOnce: 2 }],
  ["is held up", { jobs: [queued], calls: [] }],
  ["is held up", { jobs: [queued], calls: [], hanging: ["e-0"], concurrency: 2 }],
])("the check reports: %s", (fault, run) => {
  expect(judge(run)).toEqual([expect.stringContaining(fault)]);
});
