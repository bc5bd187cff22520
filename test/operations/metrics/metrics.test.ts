import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { Metrics } from "../../../src/operations/metrics/metrics.ts";
import { inFrontOf } from "../../e2e/flow-calls/fixture.ts";
import { startSink } from "../../stand-ins/sink.ts";
import { databases } from "../../support/stores.ts";
import { samplesIn, scrape } from "./scrape.ts";

describe.each(databases)("on $name", (database) => {
  test("volume, outcomes, delay, backlog and the last success are measured", async () => {
    const sink = await startSink(({ text }) => JSON.parse(text).status);
    const route = { when: "@not(equals(triggerBody()?['status'], 0))", retry: { delay: "1h", maxDelay: "1h" } };
    const service = await inFrontOf(sink, { ...route, deadline: "1d", review: "1m", budget: 50 }, database.place());
    const { send, clock, jobs } = service;
    const startedAt = clock.now() / 1_000;
    await send("in", { eventId: "a", status: 200, occurredAt: "2025-12-31T23:59:30Z" });
    await send("in", { eventId: "a", status: 200, occurredAt: "2025-12-31T23:59:30Z" });
    await send("in", { status: 0, occurredAt: "last Tuesday 5" });
    for (const status of [400, 423, 504]) await send("in", { status });
    await send("in", "{");
    await expect.poll(async () => (await jobs()).filter(({ detail }) => detail)).toHaveLength(4);
    clock.advance(90_000);

    await expect
      .poll(async () => (await scrape(service)).samples)
      .toMatchObject({
        "onceflow_events_total result=accepted source=in": 5,
        "onceflow_events_total result=duplicate source=in": 1,
        "onceflow_requests_refused_total reason=sender source=in": 1,
        "onceflow_event_lag_seconds_sum source=in": 30,
        "onceflow_event_lag_seconds_bucket le=15 source=in": 0,
        "onceflow_event_lag_seconds_bucket le=60 source=in": 1,
        "onceflow_event_lag_seconds_count source=in": 1,
        "onceflow_route_events_total fate=queued route=out": 4,
        "onceflow_route_events_total fate=filtered route=out": 1,
        "onceflow_attempts_started_total route=out": 4,
        "onceflow_attempts_total outcome=done route=out": 1,
        "onceflow_attempts_total outcome=transient route=out": 1,
        "onceflow_retries_total route=out": 1,
        "onceflow_timeouts_total route=out": 1,
        "onceflow_jobs_completed_total route=out": 1,
        "onceflow_jobs_dead_lettered_total reason=rejected route=out": 1,
        "onceflow_start_delay_seconds_count route=out": 4,
        "onceflow_job_duration_seconds_count route=out": 1,
        "onceflow_call_duration_seconds_count route=out": 4,
        "onceflow_jobs route=out state=queued": 1,
        "onceflow_oldest_queued_age_seconds route=out": 90,
        "onceflow_dead_letters reason=outcome-unknown route=out": 1,
        "onceflow_oldest_dead_letter_age_seconds route=out": 90,
        "onceflow_review_overdue route=out": 1,
        "onceflow_budget_used route=out": 4,
        "onceflow_last_success_timestamp_seconds route=out": startedAt + 90,
        "onceflow_concerns kind=dead-letters": 2,
        "onceflow_concerns kind=failing": 1,
        "onceflow_reading_failed reading=vitals": 0,
      });

    const { samples } = await scrape(await service.restart());
    expect(samples["onceflow_jobs_completed_total route=out"]).toBe(0);
    expect(samples["onceflow_last_success_timestamp_seconds route=out"]).toBe(startedAt + 90);
  });
});

test("a 429, a call under way and a pause are shown", async () => {
  const sink = await startSink(({ text }) =>
    text === "1" ? undefined : { status: 429, headers: { "retry-after": "60" } },
  );
  const service = await inFrontOf(sink);
  await service.send("in", "1");
  await service.send("in", "2");
  await expect.poll(service.route).toMatchObject({ heldUntil: expect.any(String) });
  await service.api("/routes/out/pause", { reason: "Maintenance" });
  service.clock.advance(1_000);

  await expect
    .poll(async () => (await scrape(service)).samples)
    .toMatchObject({
      "onceflow_target_troubles_total route=out trouble=throttled": 1,
      "onceflow_route_throttled route=out": 1,
      "onceflow_jobs route=out state=processing": 1,
      "onceflow_oldest_attempt_age_seconds route=out": 1,
      "onceflow_route_paused cause=operator route=out": 1,
    });
});

test("every series is there from the start, and no sender can add one", async () => {
  const service = await inFrontOf(await startSink());
  const series = async () => Object.keys((await scrape(service)).samples);
  const atStart = await series();
  await service.send("in", { eventId: "a", eventType: 'x"}\n', entityId: 17 });
  await service.send("nobody", {});
  await service.idle();

  expect(await series()).toEqual(atStart);
  expect(await service.call("GET", "/metrics")).toMatchObject({ status: 401 });
});

test.each([
  { store: "fails", stats: () => Promise.reject(new Error("down")) },
  { store: "does not answer", stats: () => new Promise(() => {}) },
])("if the store $store, a scrape has the counters, says so, and shows no empty queue", async ({ stats }) => {
  const clock = new VirtualClock();
  const metrics = new Metrics(clock);
  metrics.eventRouted("out", "queued");
  const scraped = metrics.scrape({ stats, concerns: async () => [], freeDiskBytes: () => 5 });
  await new Promise(setImmediate);
  clock.advance(3_000);

  const { text } = await scraped;
  expect(samplesIn(text)).toMatchObject({
    "onceflow_route_events_total fate=queued route=out": 1,
    "onceflow_reading_failed reading=vitals": 1,
    onceflow_disk_free_bytes: 5,
  });
  expect(text).not.toMatch(/^onceflow_(?:jobs|concerns)\{/m);
});
