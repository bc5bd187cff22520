import fc from "fast-check";
import { expect, test } from "vitest";
import { readJson } from "../../../src/core/json-reader.ts";
import { ExpressionError } from "../../../src/wdl/expressions/index.ts";
import { compileFilter } from "../../../src/wdl/odata/filter.ts";

fc.configureGlobal({ seed: 1 });

const GUID = "5d0c7c1e-9a3b-4f6e-8b21-0a1b2c3d4e5f";
const ROW = readJson(`{
  "name": "O'Neil & Søn", "statecode": 0, "revenue": 1000.50, "limit": 2000, "big": 9007199254740993,
  "bigText": "9007199254740993", "active": true, "parent": null, "_ownerid_value": "${GUID.toUpperCase()}",
  "modifiedon": "2026-03-01T10:00:00Z", "owner": { "Name": "Ada" }, "notes": "x", "contains": 1, "secret": "Q7Q7",
  "statecode@OData.Community.Display.V1.FormattedValue": "Active"
}`);

const matches = (text, body = ROW) => compileFilter(text).matches({ triggerOutputs: { body } });

function refusal(text) {
  try {
    matches(text);
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
  throw new Error("The filter was evaluated.");
}

test.each([
  "statecode eq 0",
  "STATECODE EQ 0.0",
  "revenue gt 1000.4999999999999999999 and revenue le 1.0005e3 and revenue ge -5",
  "revenue lt limit",
  "big gt 9007199254740992 and bigText gt 9007199254740992",
  "name eq 'o''neil & SØN'",
  "name gt 'A' and name lt 'p'",
  "contains(name,'NEIL') and startswith(name, 'o''') and endswith( name , 'søn' )",
  "not contains(name,'x') and contains(name,'x') eq false and contains(name,'n') ne false",
  `_ownerid_value eq ${GUID} and _ownerid_value eq '${GUID}'`,
  "modifiedon eq 2026-03-01T12:00:00+02:00 and modifiedon gt 2026-03-01 and modifiedon lt 2026-03-01T10:00:00.0000001Z",
  "modifiedon eq '2026-03-01T10:00:00.000Z'",
  "active eq true and active ne false",
  "parent eq null and missing eq null and parent/name eq null and name ne null and parent ne 1",
  "not (parent gt 0 or parent le 0 or contains(parent,'a'))",
  "owner/name eq 'ada'",
  "statecode@OData.Community.Display.V1.FormattedValue eq 'active'",
  "statecode eq 0 or statecode eq 1 and active eq false",
  "not statecode eq 1",
  "notes eq 'x' and contains eq 1",
  "constructor eq null and __proto__ eq null",
])("%s is true, and its negation is not", (text) => {
  expect([matches(text), matches(`not (${text})`)]).toEqual([true, false]);
});

test.each([
  ["", 0, "the filter ends"],
  ["statecode", 9, "one of eq, ne"],
  ["statecode == 0", 10, "Compare with eq"],
  ["a eq 1 && b eq 2", 7, "Join conditions"],
  ['name eq "a"', 8, "single quotes"],
  ["name eq ‘a’", 8, "curly quotes"],
  ["name eq 'a''", 8, "closing quote"],
  ["(a eq 1", 7, "closing bracket"],
  ["a eq 1)", 6, "end of the filter"],
  ["a eq 2026-02-30", 5, "a time such as"],
  ["a eq 5d0c7c1e-9a3b", 5, "a number or a GUID"],
  ["contains(name,1)", 14, "a string"],
  ["$filter=a eq 1", 0, "Leave out $filter="],
  ["@equals(1, 1)", 0, "under when"],
  [`${"(".repeat(99)}a eq 1`, 65, "nests more than 64"],
  ["a eq 1 or ".repeat(999), 8_192, "longer than 8192"],
])("mistake %# is placed and explained", (text, position, saying) => {
  expect(refusal(text)).toMatchObject({ position, message: expect.stringContaining(saying) });
});

test.each([
  ["Microsoft.Dynamics.CRM.Today(PropertyName='a')", "Microsoft.Dynamics.CRM.Today()"],
  ["substringof('a',name)", "substringof()"],
  ["contains(tolower(name),'a')", "tolower()"],
  ["tasks/any(t:t/a eq 1)", "any()"],
  ["tasks/$count gt 1", "$count"],
  ["$it eq 1", "$it"],
  ["a in (1,2)", "the operator in"],
  ["a add 1 eq 2", "the operator add"],
  ["a eq @p1", "parameter aliases"],
  ["a gt datetime'2026-01-01'", "datetime'…'"],
  ["contains(name,'a%b')", "the wildcards % and [ ]"],
])("%s is not supported, and says so by name", (text, feature) => {
  expect(refusal(text)).toMatchObject({
    code: "not-supported",
    message: expect.stringContaining(`${feature} in a filter`),
  });
});

test.each([
  "statecode eq '0'",
  "secret eq 1",
  "secret gt 2026-01-01",
  `secret eq ${GUID}`,
  `_ownerid_value gt ${GUID}`,
  "active eq 1",
  "active gt false",
  "owner eq 'Ada'",
  "contains(statecode,'0')",
])("%s is an error that names types and no value", (text) => {
  expect(refusal(text)).toMatchObject({ code: "wrong-type", message: expect.not.stringContaining("Q7Q7") });
});

test("any text gives an answer or an error with a position", () => {
  const words = `( ) , ' '' / not and or eq gt in contains( name secret owner null true 1 -1.5e3 2026-03-01 ${GUID} 'a' $ @`;
  const piece = fc.oneof(
    { weight: 12, arbitrary: fc.constantFrom(...words.split(" ")) },
    fc.string({ unit: "binary" }),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom("", " "), (pieces, gap) => {
      const text = pieces.join(gap);
      try {
        expect(matches(text)).toBeTypeOf("boolean");
      } catch (error) {
        if (!(error instanceof ExpressionError)) throw error;
        expect(error.position).toBeLessThanOrEqual(text.length);
      }
    }),
    { numRuns: 3_000 },
  );
});

test("a filter written with the fewest brackets means what its tree does", () => {
  const operators = {
    eq: (a, b) => a === b,
    ne: (a, b) => a !== b,
    gt: (a, b) => a > b,
    ge: (a, b) => a >= b,
    lt: (a, b) => a < b,
    le: (a, b) => a <= b,
  };
  const integer = fc.oneof(fc.bigInt(-11n, 11n), fc.bigInt(2n ** 63n - 4n, 2n ** 63n - 1n));
  const within = (rank, part) => (part.rank < rank ? `(${part.text})` : part.text);
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof({ maxDepth: 4 }, tie("test"), tie("not"), tie("and"), tie("or")),
    test: fc
      .tuple(fc.constantFrom(...Object.keys(operators)), integer)
      .map(([name, value]) => ({ rank: 2, text: `n ${name} ${value}`, holds: (n) => operators[name](n, value) })),
    not: tie("tree").map((a) => ({ rank: 2, text: `not ${within(2, a)}`, holds: (n) => !a.holds(n) })),
    and: fc.tuple(tie("tree"), tie("tree")).map(([a, b]) => ({
      rank: 1,
      text: `${within(1, a)} and ${within(1, b)}`,
      holds: (n) => a.holds(n) && b.holds(n),
    })),
    or: fc
      .tuple(tie("tree"), tie("tree"))
      .map(([a, b]) => ({ rank: 0, text: `${a.text} or ${b.text}`, holds: (n) => a.holds(n) || b.holds(n) })),
  }));
  fc.assert(
    fc.property(tree, integer, ({ text, holds }, n) => {
      expect(matches(text, readJson(`{"n": ${n}}`))).toBe(holds(n));
    }),
    { numRuns: 1_000 },
  );
});

test("any string can be written as a literal", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      expect(matches(`a eq '${text.replaceAll("'", "''")}'`, { a: text })).toBe(true);
    }),
  );
});

test("a filter has an expression's budget, which a few tests of a huge value are within", () => {
  const body = { notes: "a".repeat(5_000_000) };
  const anyOf = (count) => Array(count).fill("notes eq 'b'").join(" or ");

  expect(matches(anyOf(10), body)).toBe(false);
  expect(() => matches(anyOf(100), body)).toThrow(/more than its budget/);
});
