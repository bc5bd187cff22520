import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { RestClient } from "../../../src/clients/rest/client.ts";
import { readODataPage } from "../../../src/clients/rest/paging.ts";
import { RateLimiter } from "../../../src/core/rate-limiter.ts";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { testSignal } from "../../stand-ins/polled-api.ts";
import { startSink } from "../../stand-ins/sink.ts";

const TIMEOUT_MS = 86_400_000;

/** Runs the task, and moves the clock past each backoff and pause, but never as far as a request's timeout. */
async function skippingWaits(clock, task) {
  let hasEnded = false;
  const ended = Promise.allSettled([task]).then(() => (hasEnded = true));
  while (!hasEnded) {
    await Promise.race([ended, setImmediate()]);
    if (!hasEnded && clock.nextTimerInMs < TIMEOUT_MS) clock.advance(clock.nextTimerInMs);
  }
  return task;
}

test.each([
  ["GET", [500, 502, 200], 200, [0, 1_000, 3_000]],
  ["GET", [500, 500, 500], 500, [0, 1_000, 3_000]],
  ["GET", [404], 404, [0]],
  ["POST", [500], 500, [0]],
  ["POST", [{ status: 429, headers: { "retry-after": "40" } }, 200], 200, [0, 40_000]],
  ["GET", [{ status: 503, headers: { "retry-after": "999999" } }, 200], 200, [0, 3_600_000]],
])("a %s answered %j ends as %i", async (method, answers, status, times) => {
  const [clock, calledAt] = [new VirtualClock(), []];
  const { url } = await startSink(() => answers[calledAt.push(clock.elapsed()) - 1]);
  const options = { service: "It", origin: url, timeoutMs: TIMEOUT_MS, clock, signal: testSignal() };
  const client = new RestClient({ ...options, rateLimiter: new RateLimiter(clock) });
  expect(await skippingWaits(clock, client.send({ method, url }))).toMatchObject({ status });
  expect(calledAt).toEqual(times);
});

test("a rate limiter keeps every rate that it was given", async () => {
  const [clock, signal] = [new VirtualClock(), testSignal()];
  const rateLimiter = new RateLimiter(clock);
  rateLimiter.limit({ limit: 2, perMs: 1_000 });
  rateLimiter.limit({ limit: 3, perMs: 60_000 });
  const takenAt = Array.from({ length: 6 }, () => rateLimiter.take(signal).then(() => clock.elapsed()));
  const times = await skippingWaits(clock, Promise.all(takenAt));
  expect(times.sort((a, b) => a - b)).toEqual([0, 0, 1_000, 60_000, 60_000, 61_000]);
});

test.each([{}, { value: null }, { value: [1] }, []])("%j does not pass for a page of rows", (body) => {
  expect(() => readODataPage("It", body)).toThrow("no list of rows");
});
