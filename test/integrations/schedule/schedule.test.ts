import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { scheduleSource } from "../../../src/integrations/schedule/index.ts";
import { cronTimetable, dueTimes, intervalTimetable } from "../../../src/integrations/schedule/timetable.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { hasPostgres, newSchemaUrl } from "../../support/postgres.ts";
import { runService } from "../../support/service.ts";

const HOUR = 3_600_000;
const parse = (settings) => scheduleSource.settings.safeParse({ type: "schedule", ...settings });

/** An hourly schedule, first started at ten seconds to one. Its jobs wait for a consumer. */
async function hourly(settings, place = {}) {
  const clock = new VirtualClock(Date.UTC(2026, 0, 1, 0, 59, 50));
  const folder = temporaryFolder();
  const fixture = {
    clock,
    async start(changes, options) {
      const sources = { in: { type: "schedule", cron: "0 * * * *", ...settings, ...changes } };
      const routes = { out: { source: "in", target: { type: "pull" } } };
      fixture.service = await runService({ sources, routes }, { folder, clock, ...place, ...options });
      return fixture.service;
    },
    inTime: (read) => expect.poll(() => clock.advance(500) ?? read()),
    overview: async () => (await fixture.service.api("/overview")).body,
    ids: async () =>
      (await fixture.service.list("/events")).map(({ eventId }) => eventId.replace(/2026-01-01T|:00Z/g, "")),
  };
  await fixture.start();
  await fixture.inTime(fixture.ids).toEqual(["01:00"]);
  return fixture;
}

test.each([
  ["latest", {}, ["02:00/04:00", "05:00"], 1],
  ["all", {}, ["02:00", "03:00", "04:00", "05:00"], 4],
  ["all", { maxAge: "2h" }, ["02:00/03:00", "04:00", "05:00"], 2],
  ["skip", {}, ["02:00/05:00"], 0],
])(
  "with missed: %s %j, the rule decides what is made up for, and the rest is on record",
  async (missed, more, ids, jobs) => {
    const fixture = await hourly({ missed, ...more });
    await fixture.service.stop();
    fixture.clock.advance(4.5 * HOUR);
    await fixture.start();
    await expect.poll(fixture.ids).toEqual(["01:00", ...ids]);
    expect(await fixture.service.jobs()).toHaveLength(1 + jobs);
  },
);

test("missed times need action, also after a restart, until a time fires on time or the user has chosen", async () => {
  const fixture = await hourly();
  const concerns = async () => (await fixture.overview()).concerns.filter(({ kind }) => kind === "source");
  const missed = (first, last) => [{ needsAction: true, text: expect.stringMatching(`${first}.* to .*${last}`) }];
  fixture.clock.jump(4.5 * HOUR);
  await fixture.inTime(concerns).toMatchObject(missed("02:00", "04:00"));

  await fixture.service.stop();
  await fixture.start({ missed: "latest" });
  await fixture.inTime(concerns).toEqual([]);
  await fixture.service.stop();
  await fixture.start();
  await fixture.inTime(concerns).toMatchObject(missed("02:00", "04:00"));

  fixture.clock.jump(Date.UTC(2026, 0, 1, 6) - fixture.clock.now());
  await fixture.inTime(concerns).toEqual([]);
});

test("a clock that goes back repeats nothing and is a concern, and one that goes forward misses times", async () => {
  const fixture = await hourly();
  const concerns = async () => (await fixture.overview()).concerns.map(({ text }) => text).join();
  fixture.clock.jump(-2 * HOUR);
  await fixture.inTime(concerns).toMatch(/clock has gone back/);
  fixture.clock.advance(2 * HOUR);
  await fixture.inTime(concerns).not.toMatch(/clock has gone back/);
  fixture.clock.jump(3.5 * HOUR);
  await fixture.inTime(fixture.ids).toEqual(["01:00", "02:00/03:00", "04:00"]);
});

test("a schedule that is changed owes nothing for the past", async () => {
  const fixture = await hourly({ missed: "all" });
  await fixture.service.stop();
  fixture.clock.jump(Date.UTC(2026, 0, 1, 3, 29, 50) - fixture.clock.now());
  await fixture.start({ cron: "30 * * * *" });
  await fixture.inTime(fixture.ids).toEqual(["01:00", "03:30"]);
});

test.skipIf(!hasPostgres)("two nodes make each time once, also across a change of watcher", async () => {
  const fixture = await hourly({}, { databaseUrl: newSchemaUrl() });
  const first = fixture.service;
  await fixture.start({}, { folder: temporaryFolder() });
  fixture.clock.jump(HOUR);
  await fixture.inTime(fixture.ids).toEqual(["01:00", "02:00"]);
  await first.stop();
  fixture.clock.jump(HOUR);
  await fixture.inTime(fixture.ids).toEqual(["01:00", "02:00", "03:00"]);
});

describe("in Berlin", () => {
  const [SPRING, AUTUMN] = ["2026-03-28T23:45Z", "2026-10-24T23:45Z"];
  test.each([
    [{ cron: "30 2 * * *" }, SPRING, "03-29T03:00 03-30T02:30 03-31T02:30"],
    [{ cron: "30 2 * * *" }, AUTUMN, "10-25T02:30 10-26T02:30 10-27T02:30"],
    [{ cron: "30 2,14 * * *" }, AUTUMN, "10-25T02:30 10-25T14:30 10-26T02:30"],
    [{ cron: "30 * * * *" }, SPRING, "03-29T01:30 03-29T03:30 03-29T04:30"],
    [{ cron: "30 * * * *" }, AUTUMN, "10-25T02:30 10-25T02:30 10-25T03:30"],
    [{ cron: "0 0 9 * * mon-fri" }, SPRING, "03-30T09:00 03-31T09:00 04-01T09:00"],
    [{ every: "1h" }, AUTUMN, "10-25T02:00 10-25T02:00 10-25T03:00"],
    [{ every: "1d", from: "2026-01-01 02:30" }, SPRING, "03-29T03:00 03-30T02:30 03-31T02:30"],
    [{ every: "14d", from: "2026-10-19T08:00" }, SPRING, "10-19T08:00 11-02T08:00 11-16T08:00"],
  ])("the probe of %j after %s gives %s", async (settings, now, times) => {
    const { data } = parse({ ...settings, timeZone: "Europe/Berlin" });
    const [{ text }] = await scheduleSource.create(data, { clock: new VirtualClock(Date.parse(now)) }).probe();
    expect(text.match(/\d\d-\d\dT\d\d:\d\d/g).join(" ")).toBe(times);
  });
});

test("whenever it wakes, each time is either made once or on record as skipped", () => {
  const timetables = fc.constantFrom(
    cronTimetable("*/20 1-3 * * *", "Europe/Berlin"),
    cronTimetable("30 2 * * *", "Europe/Berlin"),
    intervalTimetable(7 * HOUR, Date.UTC(2024, 0, 1), "Australia/Lord_Howe"),
  );
  const starts = fc.constantFrom(Date.UTC(2026, 2, 28, 22), Date.UTC(2026, 9, 24, 22));
  const jumps = fc.array(fc.integer({ min: -2 * HOUR, max: 9 * HOUR }), { maxLength: 6 });
  const property = fc.property(
    timetables,
    starts,
    jumps,
    fc.constantFrom("latest", "all", "skip"),
    (next, start, steps, missed) => {
      const between = (after, upTo) => (next(after) <= upTo ? [next(after), ...between(next(after), upTo)] : []);
      const seen = [];
      let [now, latest] = [start, start];
      for (const step of steps) {
        now += step;
        latest = Math.max(latest, now);
        const { skipped, times } = dueTimes(next, seen.at(-1) ?? start, now, { missed, maxAge: HOUR });
        seen.push(...(skipped ? between(skipped.first - 1, skipped.last) : []), ...times);
      }
      expect(seen).toEqual(between(start, latest));
    },
  );
  fc.assert(property, { numRuns: 40 });
});

test("ten years of missed seconds are passed over in a few steps", () => {
  const everySecond = cronTimetable("* * * * * *", "UTC");
  let steps = 0;
  const counted = (after) => ++steps && everySecond(after);
  const now = Date.UTC(2036, 0, 1);
  expect(dueTimes(counted, Date.UTC(2026, 0, 1), now, { missed: "latest" }).times).toEqual([now]);
  expect(steps).toBeLessThan(100);
});

test.each([
  [{}, /either cron or every/],
  [{ cron: "@daily", every: "1h" }, /either cron or every/],
  [{ cron: "61 * * * *" }, /out of range/],
  [{ cron: "0 0 30 2 *" }, /No day matches/],
  [{ cron: "2026-01-01T00:00:00" }, /is a time/],
  [{ cron: "@daily", from: "2026-01-01" }, /Remove it/],
  [{ every: "1500ms" }, /whole seconds/],
  [{ every: "1d", from: "2026-02-30" }, /not a local time/],
  [{ every: "1d", from: "2026-01-01T08:00Z" }, /no offset/],
  [{ every: "1d", timeZone: "+01:00" }, /not a time zone/],
])("the settings %j are refused", (settings, message) => {
  expect(parse(settings).error.issues[0].message).toMatch(message);
});

test("a time zone can be named as a flow names it", () => {
  expect(parse({ every: "1d", timeZone: "W. Europe Standard Time" }).data.timeZone).toBe("Europe/Berlin");
});
