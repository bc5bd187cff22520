import { describe, expect, test } from "vitest";
import { z } from "zod";
import { writeJson } from "../../src/core/json.ts";
import { expression, jsonTemplate, keyExpression, template } from "../../src/wdl/settings.ts";
import { errorFrom, scopeOf } from "./expressions/evaluate.ts";

const messagesOf = (schema, value) => schema.safeParse(value).error.issues.map((issue) => issue.message);

describe("an expression in the configuration", () => {
  test("may stand in a YAML block, or have a space before it", () => {
    expect(expression.parse("  @equals(1,\n  1)\n").evaluate(scopeOf())).toBe(true);
    expect(keyExpression.parse("@{1}:@{2}\n").evaluate(scopeOf())).toBe("1:2");
  });

  test.each([
    ["equals(triggerBody()?['a@b'], 1)", "Add @ before it"],
    ["“@equals(1, 1)”", "curly quote"],
    ["eventId", "the same for every event"],
    ["", "the same for every event"],
    [true, "This is not text"],
    ["@triggerBodi()", "At character 2: There is no function triggerBodi(). Did you mean triggerBody()?"],
  ])("%j is one issue that says what to do", (value, words) => {
    expect(messagesOf(expression, value)).toEqual([expect.stringContaining(words)]);
  });

  test("is strict if it is a key", () => {
    const key = keyExpression.parse("v@{triggerBody()?.version}");
    expect(errorFrom(() => key.evaluate(scopeOf())).code).toBe("null-key-part");
  });
});

test("a template may be constant", () => {
  expect(template.parse("plain\n")).toMatchObject({ text: "plain", isConstant: true });
});

describe("a JSON template in the configuration", () => {
  test("keeps a 64-bit number", () => {
    const body = jsonTemplate.parse({ id: 9007199254740995n, n: "@add(1, 1)" });
    expect(writeJson(body.evaluate(scopeOf()))).toBe('{"id":9007199254740995,"n":2}');
  });

  test("reports each mistake at its own place", () => {
    const { error } = jsonTemplate.safeParse({ a: ["fine", "@nope()"], "@odata.id": 1, b: Number.NaN });
    expect(error.issues.map((issue) => issue.path)).toEqual([["a", 1], ["@odata.id"], ["b"]]);
  });

  test("cannot contain itself, as a YAML alias may make it", () => {
    const loop = {};
    loop.again = loop;
    expect(messagesOf(jsonTemplate, loop)).toEqual([expect.stringContaining("nests too deeply")]);
  });
});

test("the schemas can be described to an editor", () => {
  const schema = z.toJSONSchema(z.object({ template, expression, keyExpression, jsonTemplate }), { io: "input" });
  const text = { type: "string" };
  expect(schema.properties).toEqual({ template: text, expression: text, keyExpression: text, jsonTemplate: {} });
});
