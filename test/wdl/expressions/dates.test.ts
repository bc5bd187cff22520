import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { evaluate, failure, written } from "./evaluate.ts";

const TIME = "'2031-07-09T15:04:05.0670089Z'";

describe("reading a timestamp", () => {
  test.each([
    ["2031-07-09", "2031-07-09T00:00:00.0000000"],
    ["2031-07-09 15:04z", "2031-07-09T15:04:00.0000000Z"],
    ["2031-07-09T15:04:05.123456789Z", "2031-07-09T15:04:05.1234568Z"],
    ["2031-07-09T01:00:00+05:30", "2031-07-08T19:30:00.0000000+00:00"],
    ["2031-07-09T23:00:00-0200", "2031-07-10T01:00:00.0000000+00:00"],
    ["7/9/2031 12:30 am", "2031-07-09T00:30:00.0000000"],
    ["7/9/81", "1981-07-09T00:00:00.0000000"],
    ["Wednesday, July 9, 2031 3:04 PM", "2031-07-09T15:04:00.0000000"],
    ["Jul 9 2031", "2031-07-09T00:00:00.0000000"],
    ["Wed, 09 Jul 2031 15:04:05 GMT", "2031-07-09T15:04:05.0000000Z"],
    ["0042-02-01", "0042-02-01T00:00:00.0000000"],
  ])("%s is %s", (text, expected) => {
    expect(evaluate(`@formatDateTime('${text}')`)).toBe(expected);
  });

  test.each([
    "2031-02-29",
    "19/7/2031",
    "2031-07-09T24:00",
    "Friday, July 9, 2031",
    "0000-01-01",
    "1940000000",
    "soon",
  ])("%s is refused", (text) => {
    expect(failure(`@ticks('${text}')`).code).toBe("invalid-value");
  });

  test("agrees with JavaScript on any day from year 1 to 9999", () => {
    const range = { min: new Date("0001-01-01T00:00:00Z"), max: new Date("9999-12-31T23:59:59Z"), noInvalidDate: true };
    fc.assert(
      fc.property(fc.date(range), (date) => {
        const request = { body: JSON.stringify(date) };
        expect(evaluate("@formatDateTime(triggerBody(), 'yyyy-MM-ddTHH:mm:ss.fffK')", request)).toBe(
          date.toISOString(),
        );
        expect(evaluate("@formatDateTime(triggerBody(), 'R')", request)).toBe(date.toUTCString());
      }),
    );
  });
});

describe("formatting", () => {
  test.each([
    ["F", "Wednesday, July 9, 2031 3:04:05 PM"],
    ["g", "7/9/2031 3:04 PM"],
    ["u", "2031-07-09 15:04:05Z"],
    ["", "7/9/2031 3:04:05 PM"],
    ["yy.M.d ddd MMM", "31.7.9 Wed Jul"],
    ["hh t, H zz", "03 P, 15 +00"],
    ["s.ff s.FFFFF s.F", "5.06 5.067 5"],
    ["%m", "4"],
    [`"day" d\\d ''of'' YY`, "day 9d of YY"],
  ])("%j gives %j", (format, expected) => {
    expect(evaluate(`@formatDateTime(${TIME}, '${format}', 'en-US')`)).toBe(expected);
  });

  test.each(["H", "d\\", 'd "open', "d%", "FFFFFFFF"])("%j is no format", (format) => {
    expect(failure(`@formatDateTime(${TIME}, '${format}')`).message).toContain("The date format is not valid");
  });

  test("an unknown locale is not taken for en-US", () => {
    expect(failure(`@formatDateTime(${TIME}, 'D', 'Dutch please')`).code).toBe("invalid-value");
  });
});

describe("arithmetic", () => {
  test.each([
    [`addSeconds(${TIME}, -6)`, '"2031-07-09T15:03:59.0670089Z"'],
    [`addMinutes(${TIME}, 56, 't')`, '"4:00 PM"'],
    [`addHours(${TIME}, 9, 'd')`, '"7/10/2031"'],
    [`addDays(${TIME}, -9, 'd')`, '"6/30/2031"'],
    ["addToTime('2031-10-31', 4, 'month', 'd')", '"2/29/2032"'],
    ["subtractFromTime('2032-02-29', 1, 'Year', 'd')", '"2/28/2031"'],
    [`startOfHour(${TIME})`, '"2031-07-09T15:00:00.0000000Z"'],
    [`startOfDay(${TIME}, 's')`, '"2031-07-09T00:00:00"'],
    [`startOfMonth(${TIME}, 's')`, '"2031-07-01T00:00:00"'],
    [`createArray(dayOfWeek(${TIME}), dayOfMonth(${TIME}), dayOfYear(${TIME}))`, "[3,9,190]"],
    ["ticks('0001-01-02T00:00:00.0000001')", "864000000001"],
    [`dateDifference(${TIME}, '2031-07-07T15:00:00Z')`, '"-2.00:04:05.0670089"'],
  ])("%s is %s", (expression, json) => {
    expect(written(`@${expression}`)).toBe(json);
  });

  test.each([`addDays(${TIME}, 9223372036854775807)`, `addToTime(${TIME}, -2031, 'Year')`])(
    "%s leaves the calendar",
    (expression) => {
      expect(failure(`@${expression}`).message).toContain("outside the years 1 to 9999");
    },
  );

  test("the present comes from the clock", () => {
    const clock = new VirtualClock(Date.UTC(2031, 6, 9));
    clock.advance(1_500);
    expect(evaluate("@utcNow()", { clock })).toBe("2031-07-09T00:00:01.5000000Z");
    expect(evaluate("@getPastTime(1, 'Week', 'd')", { clock })).toBe("7/2/2031");
    expect(evaluate("@getFutureTime(2, 'Hour', 't')", { clock })).toBe("2:00 AM");
  });
});
