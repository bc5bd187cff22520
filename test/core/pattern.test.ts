import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePattern } from "../../src/core/pattern.ts";
import { Meter, OutOfSteps } from "../../src/core/step-meter.ts";

function run(source: string, text: string, flags = "u") {
  const meter = new Meter();
  meter.start(10_000_000);
  const matches = compilePattern(source, flags, meter).test(text);
  return { matches, steps: meter.spent };
}

const ATOMS = ["a", "b", "[😀]", ".", "[ab]", "[^a]", "\\w", "\\S", "\\p{L}", "\\1", "\\2", " ", "[]", "[^]"];
const { pattern } = fc.letrec((tie) => ({
  pattern: fc
    .array(fc.array(tie("term"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((alternatives) => alternatives.map((terms) => terms.join("")).join("|")),
  term: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(...ATOMS, "^", "$", "\\b"),
    fc.tuple(fc.constantFrom("?=", "?!", "?<=", "?<!"), tie("pattern")).map(([kind, inner]) => `(${kind}${inner})`),
    fc
      .tuple(
        fc.oneof(
          fc.constantFrom(...ATOMS),
          tie("pattern").map((inner) => `(${inner})`),
        ),
        fc.constantFrom("", "*", "+", "?", "*?", "+?", "{2}", "{1,2}", "{0,3}?", "{2,}"),
      )
      .map((parts) => parts.join("")),
  ),
}));
const text = fc.string({ unit: fc.constantFrom("a", "a", "b", " ", "é", "\n", "😀"), maxLength: 6 });

test.each(["u", ""])("a pattern with the flags '%s' means what it does in JavaScript", (flags) => {
  const agrees = fc.property(pattern, fc.array(text, { minLength: 8 }), (inner, texts) => {
    const meter = new Meter();
    // The run of z takes a search past the point from which it remembers its forks. The groups are for \1 and \2.
    for (const source of [`^(?:z|y){100}(?:${inner})(())$`, `^[^]*?(?:${inner})(())`]) {
      const [ours, native] = [compilePattern(source, flags, meter), new RegExp(source, flags)];
      for (const one of source.endsWith("$") ? texts.map((end) => "z".repeat(100) + end) : texts) {
        meter.start(1_000_000);
        try {
          expect(ours.test(one)).toBe(native.test(one));
        } catch (error) {
          fc.pre(!(error instanceof OutOfSteps && /\\\d/.test(inner)));
          throw error;
        }
      }
    }
  });
  fc.assert(agrees, { numRuns: 150 });
});

test.each([
  ["b+c", "aabbc", "aabb"],
  ["^a|c$", "bc", "ba"],
  ["^.$", "😀", "ab"],
  ["^(?<quote>['\"]).*\\k<quote>$", "'a'", "'a\""],
  ["^(?=.*\\d)(?=.*[A-Z])(?!.*\\s).{8,}$", "Password1", "Pass word1"],
  ["^\\p{Script=Greek}+$", "αβγ", "abc"],
  ["^.{0,2000}$", "a".repeat(2000), "a".repeat(2001)],
  ["^.{1,2000000000}$", "a".repeat(100_000), ""],
])("the pattern %s tells good from bad", (source, good, bad) => {
  expect([run(source, good).matches, run(source, bad).matches]).toEqual([true, false]);
});

test.each([
  ["^([A-Za-z]+ ?)+$", "Maria del Carmen ", "Peña"],
  ["^(?=.*a)([A-Za-z]+ ?)+$", "Maria del Carmen ", "Peña"],
  ["^(?!([a-z]+)+!)", "a", "!"],
  ["^(a|a|a?)*$", "a", "b"],
  ["\\s+$", " ", "a"],
  ["^.*a.*a.*b$", "a", "c"],
])("the pattern %s refuses a near miss in steps that grow with its length", (source, unit, end) => {
  const [short, long] = [500, 5_000].map((count) => run(source, unit.repeat(count) + end));

  expect([short.matches, long.matches]).toEqual([false, false]);
  expect(long.steps).toBeLessThan(short.steps * 11);
});

test("a pattern with a backreference stops when its steps are spent", () => {
  expect(() => run("^(a+)+\\1$", `${"a".repeat(60)}b`)).toThrow(OutOfSteps);
});

test("a malformed pattern is refused in JavaScript's words", () => {
  expect(() => run("(a", "")).toThrow(/Invalid regular expression/);
});
