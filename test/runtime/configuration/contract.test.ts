import { expect, test } from "vitest";
import { readJson } from "../../../src/core/json-reader.ts";
import { loadContract } from "../../../src/runtime/configuration/source-schema.ts";
import { errorsIn, load, yamlWith } from "./files.ts";

const withContract = (contract) => yamlWith({ source: [`contract: ${contract}`] });

test("a contract is read from a file beside the configuration, and refuses by default", async () => {
  const files = { "invoice.json": '\uFEFF{"required": ["id"]}\r\n' };
  const { contract } = (await load(withContract("{ schema: ./invoice.json }"), { files })).sources.crm;

  expect(contract.onInvalid).toBe("refuse");
  expect(contract.check({ id: 1 })).toEqual([]);
  expect(contract.check({})).toEqual(["The body must have required property 'id' (required)."]);
});

test("a contract can be written inline, with 64-bit bounds", async () => {
  const yaml = withContract("{ schema: { type: integer, maximum: 9223372036854775807 }, onInvalid: park }");
  const { contract } = (await load(yaml)).sources.crm;

  expect(contract.onInvalid).toBe("park");
  expect(contract.check(readJson("9007199254740993"))).toEqual([]);
  expect(contract.check(readJson("1e30"))).toHaveLength(1);
});

test.each([
  [undefined, { id: "x", minimum: 1, exclusiveMinimum: true, required: [], "x-ms-summary": "n" }, 2, 1],
  ["http://json-schema.org/draft-04/schema#", { minimum: 1, exclusiveMinimum: true }, 2, 1],
  ["http://json-schema.org/draft-07/schema#", { exclusiveMinimum: 1 }, 2, 1],
  ["https://json-schema.org/draft/2019-09/schema", { dependentRequired: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }],
  ["https://json-schema.org/draft/2020-12/schema", { prefixItems: [{ type: "string" }] }, ["a"], [1]],
  [undefined, { format: "date-time" }, "2030-01-01T00:00:00.1234567Z", "yesterday"],
  [undefined, { format: "made-up", type: "string" }, "a", 1],
  [undefined, { $async: true, type: "string" }, "a", 1],
  [undefined, { required: ["constructor"] }, { constructor: 1 }, {}],
])("under %s, %j tells good from bad", async ($schema, rules, good, bad) => {
  const check = await loadContract({ $schema, ...rules }, ".");
  expect([check(good).length, check(bad).length]).toEqual([0, 1]);
});

test("exact numbers count as numbers, never as objects", async () => {
  const check = await loadContract(
    { items: [{ type: "integer" }, { type: "integer" }, { type: "number" }, { type: "object" }] },
    ".",
  );
  expect(check(readJson("[9007199254740993, 1.0, 1.50, 1.0]"))).toEqual(["The value at /3 must be object (type)."]);
});

test("a breach is a few sentences with the path and the rule, and no value", async () => {
  const properties = { lines: { items: { enum: ["a"] } } };
  const check = await loadContract({ properties, additionalProperties: false }, ".");
  const sentences = check({ extra: "private", lines: Array(100).fill("private") });

  expect(sentences).toHaveLength(5);
  expect(sentences[0]).toBe("The value at /extra is not allowed (additionalProperties).");
  expect(sentences[1]).toMatch(/^The value at \/lines\/0 .* \(enum\)\.$/);
  expect(sentences.join()).not.toContain("private");
});

test.each([
  ["nowhere.json", "no such file"],
  ["broken.json", "malformed at line 1"],
  ["list.json", "not a JSON object"],
  ["{ type: strng }", "not a usable JSON Schema"],
  ["{ $ref: other.json }", "other.json"],
  ["5", "needs a JSON Schema"],
])("the schema %s is refused at start", async (schema, problem) => {
  const found = await errorsIn(withContract(`{ schema: ${schema} }`), {
    files: { "broken.json": "{", "list.json": "[]" },
  });
  expect(found).toMatchObject([
    { line: 5, setting: "sources.crm.contract.schema", problem: expect.stringContaining(problem) },
  ]);
});
