import { describe, expect, test } from "vitest";
import { compileJsonTemplate, compileTemplate } from "../../../src/wdl/expressions/index.ts";
import { errorFrom, evaluate, failure, scopeOf, written } from "./evaluate.ts";

const refusal = (text) => errorFrom(() => compileTemplate(text));

describe("a template", () => {
  test.each([
    ["", ""],
    ["@", "@"],
    ["ops@example.org", "ops@example.org"],
    ["a@@b", "a@@b"],
    ["see @add(1, 2)", "see @add(1, 2)"],
    ["@@odata.id", "@odata.id"],
    ["@@{add(1, 2)} @{add(1, 2)}", "@{add(1, 2)} @{add(1, 2)}"],
    ["a @@{b}", "a @{b}"],
  ])("%j is the constant %j", (text, expected) => {
    expect(compileTemplate(text).isConstant).toBe(true);
    expect(evaluate(text)).toBe(expected);
  });

  test.each([
    ["@add(4, 5)", 9],
    ["@{add(4, 5)}", "9"],
    ["@{true}/@{null}/@{createArray(false, 2.0)}", "True//[false,2.0]"],
    ["<@{'}'}> @@{x} @{ 7 }", "<}> @{x} 7"],
    ["@'it''s a \\'", "it's a \\"],
    ["@ TOUPPER (\n\t'a'\n) \n", "A"],
    ["@NULL", null],
    ["@-1.5e1", expect.objectContaining({ text: "-15.0" })],
    ["@+007", 7],
  ])("%j gives %j", (text, expected) => {
    expect(compileTemplate(text).isConstant).toBe(false);
    expect(evaluate(text)).toEqual(expected);
  });

  test("does not evaluate what an event fills in", () => {
    expect(evaluate("@{triggerBody().note}", { body: { note: "@{div(1, 0)}" } })).toBe("@{div(1, 0)}");
  });
});

describe("a mistake is refused before any event, with its place and a fix", () => {
  test.each([
    ["@equals(1, 2", 12, "Expected a comma or a closing parenthesis, but found the end"],
    ["@equals(1, 2))", 13, "the end of the expression"],
    ["@concat('a)", 11, "a closing quote"],
    ["@concat('a',)", 12, "a value or a function"],
    ["x @{add(1, 2)", 13, "a closing brace"],
    ["@triggerBody()?", 15, "a dot or an opening bracket"],
    ["@triggerBody", 1, "triggerBody()"],
    ["@odata.type", 1, "double the @"],
    ['@toUpper("a")', 9, "Put strings in single quotes"],
    ["@triggerBody()?['a'] == 1", 21, "no operators"],
    ["@not(@empty(''))", 5, "Write @ only once"],
    ["@equals(triggerBody()?[‘a’], 1)", 23, "curly quote at character 24"],
    ["@equals('a’, 'b')", 14, "curly quote at character 11"],
    ["@true\u200b", 1, "single quotes"],
    ["@not(true)\u200b", 10, "U+200B"],
  ])("%j", (text, position, words) => {
    expect(refusal(text)).toMatchObject({ code: "syntax", position, message: expect.stringContaining(words) });
  });

  test("a curly quote inside a string is only a character", () => {
    expect(evaluate("@concat('O’Neill')")).toBe("O’Neill");
  });

  test("a misspelt function, even in a branch that would not be taken", () => {
    expect(refusal("@if(true, 1, eqauls(1, 2))")).toMatchObject({
      code: "unknown-function",
      message: "At character 14: There is no function eqauls(). Did you mean equals()?",
    });
  });

  test.each(["constructor", "__proto__", "toString"])("%s is no function", (name) => {
    expect(refusal(`@${name}()`).code).toBe("unknown-function");
  });

  test.each([
    ["@not()", "not() takes 1 argument, but is given 0"],
    ["@createArray()", "1 or more arguments"],
    ["@slice('a', 1, 2, 3)", "Call it as slice(text, start, end?)"],
  ])("the wrong number of arguments in %s", (text, words) => {
    expect(refusal(text)).toMatchObject({ code: "argument-count", message: expect.stringContaining(words) });
  });

  test("the plain text of a template, which may be a secret, is never quoted", () => {
    const url = "https://example.org/run?sig=hunter2&id=";
    expect(refusal(`${url}@{nope(}`).message).not.toContain("hunter2");
    expect(failure(`${url}@{triggerBody().id}&sig=hunter2`).message).not.toContain("hunter2");
  });
});

describe("limits", () => {
  const literalOf = (length) => `'${"a".repeat(length - 2)}'`;
  const nested = (depth) => `@${"not(".repeat(depth - 1)}true${")".repeat(depth - 1)}`;

  test("an expression may be 8,192 characters long, whatever the text around it", () => {
    expect(evaluate(`@${literalOf(8_192)}`)).toHaveLength(8_190);
    expect(evaluate(`@{${literalOf(8_192)}}${"b".repeat(9_000)}`)).toHaveLength(17_190);
    expect(refusal(`@${literalOf(8_193)}`).code).toBe("too-long");
    expect(refusal(`@{${literalOf(8_193)}}`).code).toBe("too-long");
    expect(refusal(`@{${literalOf(5_000_000)}}`).code).toBe("too-long");
  });

  test("it may nest 64 deep", () => {
    expect(evaluate(nested(64))).toBe(false);
    expect(refusal(nested(65)).code).toBe("too-deep");
  });

  test("the longest chain of accessors does not overflow the stack", () => {
    expect(evaluate(`@triggerBody()${"?.a".repeat(2_700)}`)).toBeNull();
  });

  test.each([
    "@range(0, 100001)",
    "@replace(triggerBody(), 'a', triggerBody())",
    "@join(range(0, 1000), triggerBody())",
    `@concat(${Array(9).fill("triggerBody()")})`,
    "@{triggerBody()}".repeat(9),
    "@split(triggerBody(), 'a')",
    "@chunk(triggerBody(), 1)",
  ])("%s is refused as too large", (text) => {
    expect(failure(text, { body: "a".repeat(2_000_000), contentType: "text/plain" }).code).toBe("too-large");
  });

  test("a number must fit its type", () => {
    expect(written("@-9223372036854775808")).toBe("-9223372036854775808");
    expect(refusal("@add(1, 9223372036854775808)")).toMatchObject({ code: "overflow", position: 8 });
    expect(refusal("@1e999").code).toBe("overflow");
  });
});

describe("a JSON template", () => {
  test("fills in strings and keys at any depth, and keeps the types", () => {
    const template = compileJsonTemplate({
      "@@odata.id": "#@{triggerBody().n}",
      "k@{add(1, 1)}": ["@triggerBody().n", 1],
    });
    expect(template.isConstant).toBe(false);
    expect(template.evaluate(scopeOf({ body: { n: 7 } }))).toEqual({ "@odata.id": "#7", k2: [7, 1] });
  });

  test("is constant when no string or key holds an expression", () => {
    expect(compileJsonTemplate({ a: [null, "b@c"] })).toMatchObject({ isConstant: true });
  });

  test("takes a computed __proto__ as an ordinary key", () => {
    const value = compileJsonTemplate({ "@triggerBody()": { a: 1 } }).evaluate(scopeOf({ body: '"__proto__"' }));
    expect(Object.keys(value)).toEqual(["__proto__"]);
    expect(value.a).toBeUndefined();
  });
});
