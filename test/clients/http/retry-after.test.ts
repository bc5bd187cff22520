import { expect, onTestFinished, test, vi } from "vitest";
import { readRetryAfter } from "../../../src/clients/http/result.ts";

const NOW = Date.UTC(2026, 2, 1, 10);

test.each([
  ["120", 120_000],
  ["0", 0],
  ["2.128", 2_128],
  ["Sun, 01 Mar 2026 10:02:00 GMT", 120_000],
  ["Sunday, 01-Mar-26 10:02:00 GMT", 120_000],
  ["Sun Mar  1 10:02:00 2026", 120_000],
  ["Sun, 01 Mar 2026 09:00:00 GMT", 0],
  ["99999999999999999999999", 30 * 86_400_000],
])("Retry-After %s is a wait of %i ms in any time zone", (header, waitMs) => {
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => vi.unstubAllEnvs());
  expect(readRetryAfter(header, NOW)).toBe(waitMs);
});

test.each(["", "-1", "soon", "1e3", "May 5", "Sun, 99 Mar 2026 10:02:00 GMT"])(
  "Retry-After %j is ignored",
  (header) => {
    expect(readRetryAfter(header, NOW)).toBeUndefined();
  },
);
