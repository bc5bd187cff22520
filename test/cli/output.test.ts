import fc from "fast-check";
import { expect, test } from "vitest";
import { fields, table } from "../../src/cli/table.ts";
import { printable } from "../../src/core/text.ts";

test("columns line up, wide characters included, and an empty cell is a dash", () => {
  const rows = [
    { key: "請求書", attempts: 0 },
    { key: null, attempts: 12 },
  ];
  expect(table(rows, { key: (row) => row.key, attempts: (row) => row.attempts })).toBe(
    ["KEY     ATTEMPTS", "請求書  0", "-       12"].join("\n"),
  );
});

test("a sender's text cannot clear the screen, start a line or reverse one", () => {
  expect(fields({ key: "\u001b[2J\u009b\r\n\u202e", absent: null })).toBe(
    String.raw`key  \u001b[2J\u009b\u000d\u000a\u202e`,
  );
});

test("JSON that has been made printable reads back the same", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.string({ unit: "binary-ascii" }), (...texts) => {
      expect(JSON.parse(printable(JSON.stringify(texts)))).toEqual(texts);
    }),
  );
});
