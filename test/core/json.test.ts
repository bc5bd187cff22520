import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { asName, ExactNumber, isEqualJson, isJsonObject, member, setMember, writeJson } from "../../src/core/json.ts";
import { JsonSpans, MAX_JSON_DEPTH, readJson, readJsonInTurns } from "../../src/core/json-reader.ts";
import { countTurns } from "../support/turns.ts";

function outcomeOf(read) {
  try {
    return { value: read() };
  } catch (error) {
    return { error };
  }
}

function expectAgreementWithJsonParse(text) {
  const theirs = outcomeOf(() => JSON.parse(text));
  const ours = outcomeOf(() => readJson(text));
  if (theirs.error) expect(ours.error?.code).toBe("malformed-json");
  else expect(JSON.parse(writeJson(ours.value))).toEqual(theirs.value);
}

describe("reading JSON agrees with JSON.parse", () => {
  const documents = fc
    .tuple(fc.jsonValue({ stringUnit: "binary" }), fc.constantFrom("", " ", "\t", "\r\n"))
    .map(([value, indent]) => JSON.stringify(value, null, indent));
  const fragments = fc.constantFrom(...'{}[]:,"\\/-+.eEu019 \n\0\u00a0\ufeff', "true", "null", '"a"', "\\u00e9");

  test("on valid documents", () => {
    fc.assert(fc.property(documents, expectAgreementWithJsonParse), { numRuns: 500 });
  });

  test("on documents with one slip", () => {
    fc.assert(
      fc.property(documents, fc.nat(), fc.nat(1), fc.option(fragments, { nil: "" }), (text, place, cut, fragment) => {
        const at = place % text.length;
        expectAgreementWithJsonParse(text.slice(0, at) + fragment + text.slice(at + cut));
      }),
      { numRuns: 2_000 },
    );
  });

  test("on any run of JSON's own characters", () => {
    fc.assert(fc.property(fc.string({ unit: fragments, maxLength: 6 }), expectAgreementWithJsonParse), {
      numRuns: 3_000,
    });
  });

  test.each(["", "01", "1.", ".5", "-", "[1,]", '{"a":1,}', '"\\x"', '"\\ud800"', '{"a":1,"a":2}', "-0"])(
    "on %j",
    expectAgreementWithJsonParse,
  );
});

describe("numbers", () => {
  test("are written back with the digits they came with", () => {
    const numbers = fc.stringMatching(/^-?(0|[1-9]\d{0,30})(\.\d{1,30})?([eE][+-]?\d{1,3})?$/);
    fc.assert(
      fc.property(numbers, (text) => {
        expect(writeJson(readJson(`{"n":[${text}]}`))).toBe(`{"n":[${text}]}`);
      }),
      { numRuns: 1_000 },
    );
  });

  test("keep their digits whatever quotes and backslashes come before them", () => {
    const texts = fc.array(fc.string({ unit: fc.constantFrom('"', "\\", "1", "[") }));
    fc.assert(
      fc.property(texts, (before) => {
        const text = `[${JSON.stringify(before)},1.0,${JSON.stringify(before)}]`;
        expect(writeJson(readJson(text))).toBe(text);
      }),
    );
  });

  test("are plain where nothing is lost by it", () => {
    expect(readJson("[9007199254740991,0.25]")).toEqual([9007199254740991, 0.25]);
    expect(readJson("[9007199254740992,1.0]")).toStrictEqual([
      new ExactNumber("9007199254740992"),
      new ExactNumber("1.0"),
    ]);
  });

  test("are not objects, even when exact", () => {
    expect(isJsonObject(readJson("1.0"))).toBe(false);
    expect(member(readJson("1.0"), "text")).toBeUndefined();
  });
});

describe("a refusal", () => {
  test("gives the line and column, and nothing of the text", () => {
    const { error } = outcomeOf(() => readJson('{\n  "card": hunter2\n}'));
    expect(error.message).toBe("The JSON is malformed at line 2, column 11. It needs a value there.");
  });

  test.each([
    ["```json\n{}\n```", "code fence"],
    ["// Exported today\n{}", "comment"],
    ['{"a": -Infinity}', "no NaN or Infinity"],
    ["{'a': 1}", "straight double quotes"],
    ['{"a": [1, ]}', "Remove the comma"],
  ])("of %j names the slip", (text, slip) => {
    expect(outcomeOf(() => readJson(text)).error.message).toContain(slip);
  });

  test("comes one level past the deepest nesting allowed", () => {
    const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
    expect(writeJson(readJson(nested(MAX_JSON_DEPTH)))).toBe(nested(MAX_JSON_DEPTH));
    expect(outcomeOf(() => readJson(nested(MAX_JSON_DEPTH + 1))).error.code).toBe("too-deep");
    expect(outcomeOf(() => readJson(nested(1_000_000))).error.code).toBe("too-deep");
  });
});

test("a string of millions of characters and escapes is read whole", () => {
  const text = "a".repeat(5_000_000) + "\n".repeat(500_000);
  expect(readJson(JSON.stringify(text)) === text).toBe(true);
});

test("__proto__ and constructor are ordinary keys", () => {
  const value = readJson('{"__proto__":{"admin":true}}');
  expect(value.admin).toBeUndefined();
  expect(member(value, "__proto__")).toEqual({ admin: true });
  expect(member(value, "constructor")).toBeUndefined();

  setMember(value, "__proto__", 1);
  expect(writeJson(value)).toBe('{"__proto__":1}');
});

test("each object and array can be traced to the text it came from", () => {
  const spans = new JsonSpans();
  const [first, second] = readJson('[ {"a" : "\\u0041"} , [ 1.0 ] ]', spans);
  expect([...spans.textsOf([first, second]).values()]).toEqual(['{"a" : "\\u0041"}', "[ 1.0 ]"]);
});

test("only a number or a string with something in it names a thing", () => {
  expect(readJson('["a",0,9007199254740993]').map(asName)).toEqual(["a", "0", "9007199254740993"]);
  expect(readJson('["",null,true,[],{}]').map(asName)).toEqual(Array(5).fill(undefined));
});

test("long text is read over many turns of the event loop, to the same value", async () => {
  const text = `{"lines":[${Array(50_000).fill('{"id":9007199254740993,"of":[[],{"a":null}]}')}]}`;
  const { result, turns } = await countTurns(() => readJsonInTurns(text));

  expect(writeJson(result)).toBe(text);
  expect(turns).toBeGreaterThan(5);
});

test("values are equal just when Node says so", () => {
  const leaf = fc.constantFrom("1", "1.0", '"1"', "null", "[]", "{}");
  const pairs = fc.array(fc.tuple(fc.constantFrom('"a"', '"b"', '"__proto__"'), leaf), { maxLength: 2 });
  const value = fc
    .oneof(
      leaf,
      pairs.map((all) => `{${all.map((pair) => pair.join(":"))}}`),
      fc.array(leaf, { maxLength: 2 }).map((all) => `[${all}]`),
    )
    .map((text) => readJson(text));
  const agrees = fc.property(value, value, (one, other) => {
    expect(isEqualJson(one, other)).toBe(isDeepStrictEqual(one, other));
  });
  fc.assert(agrees, { numRuns: 3_000 });
});
