import { describe, expect, test } from "vitest";
import { VirtualClock } from "../../../src/core/virtual-clock.ts";
import { caseScope, compileTemplate } from "../../../src/wdl/expressions/index.ts";
import { evaluate, failure, written } from "./evaluate.ts";

const request = {
  headers: { "x-event-kind": "push" },
  queries: { tenant: "north" },
  body: {
    Status: { Value: "Approved" },
    "_owner_value@OData.Community.Display.V1.FormattedValue": "Ada",
    "{IsFolder}": false,
    "in/out": "literal",
    in: { out: "nested" },
    name: "lower",
    NAME: "upper",
    lines: [{ sku: "A1" }],
    gone: null,
  },
};

describe("a condition pasted from the designer", () => {
  test.each([
    "@equals(triggerOutputs()?['body/Status/Value'],'Approved')",
    "@equals(triggerOutputs()?['body/_owner_value@OData.Community.Display.V1.FormattedValue'], 'Ada')",
    "@equals(triggerOutputs()?['body/{IsFolder}'], false)",
    "@not(equals(triggerBody()?['Editor']?['Email'], 'robot@example.org'))",
    "@and(empty(triggerOutputs()?['body/gone/deeper']))",
    "@equals(trigger().outputs.body.status.value, 'Approved')",
    "@equals(triggerOutputs()['headers']['X-Event-Kind'], 'push')",
    "@equals(triggerOutputs().headers.x-event-kind, 'push')",
    "@equals(triggerOutputs()?['queries/tenant'], 'north')",
  ])("%s holds", (text) => {
    expect(evaluate(text, request)).toBe(true);
  });
});

describe("selecting", () => {
  test.each([
    [".lines[0].sku", "A1"],
    [".lines?[1]", null],
    [".lines?[-1]", null],
    ["?.absent?.deeper", null],
    [".gone", null],
    ["['in/out']", "literal"],
    [".NAME", "upper"],
    [".name", "lower"],
    ["[concat('na', 'me')]", "lower"],
    ["?.constructor", null],
    ["?['__proto__']", null],
  ])("triggerBody()%s is %j", (accessors, expected) => {
    expect(evaluate(`@triggerBody()${accessors}`, request)).toBe(expected);
  });

  test.each([
    [".absent", "not-found", "triggerBody() has no property absent."],
    ["?.absent.deeper", "not-found", "triggerBody()?.absent is null, so deeper cannot be read from it."],
    [".lines[3]", "not-found", "triggerBody().lines has no item 3."],
    ["['Status/Id']", "not-found", "has no property 'Status/Id'."],
    [".name?.first", "wrong-type", "triggerBody().name is a string"],
    [".lines?['length']", "wrong-type", "triggerBody().lines is an array"],
    ["?['name/first']", "wrong-type", "The path 'name/first' meets a string before its end."],
  ])("triggerBody()%s fails", (accessors, code, words) => {
    const error = failure(`@triggerBody()${accessors}`, request);
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  test("a computed name is quoted as it was written, not as its value", () => {
    const { message } = failure("@triggerBody()[triggerBody().name]", request);
    expect(message).toContain("has no property [triggerBody().name]");
    expect(message).not.toContain("lower");
  });

  test("__proto__ is an ordinary key", () => {
    const body = '{"__proto__":{"a":1}}';
    expect(evaluate("@triggerBody().__proto__.a", { body })).toBe(1);
    expect(written("@setProperty(json('{}'), '__proto__', triggerBody().__proto__)", { body })).toBe(body);
    expect(written("@union(json('{}'), triggerBody())", { body })).toBe(body);
    expect(written("@mergeObjects(json('{}'), triggerBody())", { body })).toBe(body);
    expect(written("@removeProperty(triggerBody(), 'b')", { body })).toBe(body);
    expect({}.a).toBeUndefined();
  });
});

describe("the body", () => {
  test("is decoded only if it is read", () => {
    const broken = { body: "{", headers: { a: "b" } };
    expect(evaluate("@triggerOutputs()?['headers/A']", broken)).toBe("b");
    expect(failure("@triggerBody()", broken).code).toBe("malformed-json");
    expect(failure("@triggerOutputs()?['body/a']", broken).code).toBe("malformed-json");
  });

  test("of a form gives its fields", () => {
    const form = { body: "user=Ada+L&tag=a&tag=b", contentType: "application/x-www-form-urlencoded" };
    expect(evaluate("@triggerFormDataValue('user')", form)).toBe("Ada L");
    expect(evaluate("@triggerFormDataValue('absent')", form)).toBeNull();
    expect(evaluate("@triggerFormDataMultiValues('tag')", form)).toEqual(["a", "b"]);
    expect(failure("@triggerFormDataValue('tag')", form).message).toContain("more than once");
    expect(failure("@triggerFormDataValue('tag')").message).toContain("not a form");
  });

  test("of another type can be read as text or JSON", () => {
    const binary = { body: '{"a":"é"}', contentType: "application/octet-stream" };
    expect(evaluate("@string(triggerBody())", binary)).toBe('{"a":"é"}');
    expect(evaluate("@json(triggerBody()).a", binary)).toBe("é");
  });
});

describe("the scope of a test case", () => {
  const run = (text, context) => compileTemplate(text).evaluate(caseScope(context, new VirtualClock()));

  test("holds parameters, variables, a trigger and the time", () => {
    const context = {
      parameters: { Site: "p" },
      variables: { count: 2 },
      triggerOutputs: { body: "b" },
      now: "2031-07-09T01:02:03.0000004Z",
    };
    const text = "@{parameters('site')} @{variables('count')} @{triggerBody()} @{utcNow()}";
    expect(run(text, context)).toBe("p 2 b 2031-07-09T01:02:03.0000004Z");
  });

  test("may be absent", () => {
    expect(run("@{triggerBody()}@{utcNow('yyyy')}")).toBe("2026");
    expect(() => run("@parameters('site')")).toThrow("must be the name of a parameter");
  });
});
