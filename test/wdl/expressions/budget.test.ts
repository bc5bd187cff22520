import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { writeJson } from "../../../src/core/json.ts";
import { readJson } from "../../../src/core/json-reader.ts";
import { FAMILIES } from "../../../src/wdl/expressions/functions/registry.ts";
import { compileJsonTemplate, compileTemplate } from "../../../src/wdl/expressions/index.ts";
import { areEqual, fingerprint } from "../../../src/wdl/expressions/values/compare.ts";
import { indexOf, lastIndexOf, splitText } from "../../../src/wdl/expressions/values/search.ts";
import { errorFrom, evaluate, failure, scopeOf } from "./evaluate.ts";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const withBody = (text) => text.replaceAll("$", "triggerBody()");
const overAndOver = (call) => withBody(`@createArray(${many(150, () => `empty(${call})`)})`);
const plainText = (body) => ({ body, contentType: "text/plain" });

function stepsOf(text, scope) {
  let steps;
  compileTemplate(withBody(text)).evaluate({ ...scope, onSpent: (spent) => (steps = spent) });
  return steps;
}

describe("past its budget an evaluation is refused", () => {
  const NUMBERS = { body: many(100_000, (index) => (index * 7_919) % 100_003) };
  const LETTERS = plainText("a".repeat(2_000_000));
  const SIBLINGS = plainText(`<r>${"<a/>".repeat(5_000)}</r>`);

  test.each([
    ["a union of ranges", `@union(${many(400, () => "range(0,100000)")})`, {}],
    ["sorting", overAndOver("sort($)"), NUMBERS],
    ["writing and reading JSON", overAndOver("json(string($))"), NUMBERS],
    ["a value that holds another many times", withBody(`@createArray(${many(400, () => "$")})`), NUMBERS],
    ["equality", withBody(`@and(${many(100, () => "equals($, skip($, 0))")})`), NUMBERS],
    ["encoding", overAndOver("base64($)"), LETTERS],
    ["escaping", overAndOver("uriComponent($)"), plainText("ñ".repeat(1_000_000))],
    ["a search that fails late at every place", withBody("@lastIndexOf($, concat(take($, 99999), 'b'))"), LETTERS],
    ["long date formats", `@createArray(${many(250, () => withBody("utcNow($)"))})`, plainText("d M ".repeat(250))],
    ["a path that visits every node for every node", withBody("@xpath(xml($), '//a[count(//a) = 0]')"), SIBLINGS],
    ["the parts of a text together", withBody("@{length(sort($))}").repeat(100), NUMBERS],
  ])("%s", (_, text, request) => {
    expect(failure(text, request)).toMatchObject({ code: "too-costly", message: expect.stringContaining("budget") });
  });

  test("the templates of one JSON value share a budget", () => {
    const template = compileJsonTemplate(many(100, () => ({ count: "@length(range(0, 100000))" })));
    expect(errorFrom(() => template.evaluate(scopeOf())).code).toBe("too-costly");
  });

  test("and the next one has all of its own", () => {
    failure(overAndOver("range(0, 100000)"));
    expect(evaluate("@length(union(range(0, 100000), range(50000, 100000)))")).toBe(150_000);
  });

  test("XML that nests too deeply is refused before it is parsed", () => {
    const { message } = failure(withBody("@xml($)"), plainText('<a xmlns:b="/>">'.repeat(200)));
    expect(message).toContain("128 levels");
  });
});

describe("ordinary work on a body of 5 MB passes", () => {
  const row = (index) => ({ id: `order-${index}`, quantity: index % 9, price: index / 7, name: `The thing ${index}` });
  const scope = scopeOf({ body: many(60_000, row) });

  test.each([
    "@json(string($))",
    "@union($, $)",
    "@intersection($, $)",
    "@sort($, 'id')",
    "@base64($)",
    "@replace(string($), 'thing', 'item')",
  ])("%s", (text) => {
    expect(stepsOf(text, scope)).toBeGreaterThan(60_000);
  });

  test.each(["@length($)", "@empty($)", "@first($).id", "@equals($, null)", "@if(true, coalesce($, 1), 2)"])(
    "%s does not pay for the size",
    (text) => {
      expect(stepsOf(text, scope)).toBeLessThan(50);
    },
  );
});

test("a function pays for a long text unless it only hands it on or looks at its ends", () => {
  const scope = scopeOf(plainText("1".repeat(64_000)));
  const isFree = (name) => {
    try {
      return stepsOf(`@${name}($)`, scope) < 1_000;
    } catch {
      return false;
    }
  };
  const names = Object.values(FAMILIES).flatMap((family) => Object.keys(family).map((key) => key.split("(")[0]));
  expect(names.filter(isFree).sort()).toEqual(["coalesce", "empty", "first", "last", "length"]);
});

test.each([
  ["an array", "@contains($, 'absent')", many(10_000, String)],
  ["an array, by intersection", "@intersection(createArray('1'), $)", many(10_000, String)],
  ["an object", "@$?['Absent']", Object.fromEntries(many(10_000, (index) => [`key${index}`, index]))],
])("searching %s again and again takes a few steps each time", (_, text, body) => {
  const scope = scopeOf({ body });
  expect(many(3, () => stepsOf(text, scope)).at(-1)).toBeLessThan(50);
});

test("values have one identity exactly when they are equal", () => {
  const scalars = fc.constantFrom(...'1 1.0 1e0 -0 0 0.5 0.50 1e-7 0.0000001 1e21 "1" "" "1:" null true'.split(" "));
  const list = fc.array(scalars, { maxLength: 2 });
  const texts = fc.oneof(
    scalars,
    list.map((items) => `[${items}]`),
    fc.tuple(list, fc.boolean()).map(([items, isTurned]) => {
      const members = items.map((item, index) => `"${index}a":${item}`);
      return `{${isTurned ? members.reverse() : members}}`;
    }),
  );
  const property = fc.property(texts.map(readJson), texts.map(readJson), (left, right) => {
    expect(areEqual(left, right), writeJson([left, right])).toBe(fingerprint(left) === fingerprint(right));
  });
  fc.assert(property, { seed: 1, numRuns: 3_000 });
});

test("searches within the budget find what the built-in ones do", () => {
  const texts = (minLength, maxLength) => fc.string({ unit: fc.constantFrom("a", "aaaa", "b"), minLength, maxLength });
  const property = fc.property(texts(0, 30), texts(1, 5), (text, sought) => {
    expect(indexOf(text, sought)).toBe(text.indexOf(sought));
    expect(lastIndexOf(text, sought)).toBe(text.lastIndexOf(sought));
    expect(splitText(text, sought)).toEqual(text.split(sought));
  });
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});
