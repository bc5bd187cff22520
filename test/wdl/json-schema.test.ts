import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readJson } from "../../src/core/json-reader.ts";
import { compileSchema } from "../../src/wdl/json-schema/compile.ts";

const $schema = "https://json-schema.org/draft/2020-12/schema";
const check = (schema, body) => compileSchema({ $schema, ...schema }, { checksFormats: true })(body);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const nested = (depth, wrap, core) => times(depth, () => 0).reduce(wrap, core);
const line = (index) => ({ sku: `S${index}`, quantity: index % 7, price: index / 4 });
const TWENTY = times(20, (index) => `field${index}`);
const OVER_BUDGET = [expect.stringMatching(/more steps than .* \(budget\)/)];

test("of millions of violations, the first few are reported", () => {
  const body = times(1_600_000, () => ({}));

  expect(check({ items: { required: TWENTY } }, body)).toEqual(
    TWENTY.slice(0, 5).map((name) => `The value at /0 must have required property '${name}' (required).`),
  );
});

test.each([
  ["items", { items: false }, times(200_000, () => 1), 5],
  ["contains", { contains: { required: TWENTY } }, times(200_000, () => ({})), 1],
  ["a reference", { items: { $ref: "#" }, required: TWENTY }, times(200_000, () => ({})), 5],
  ["an alternative", { anyOf: [{ items: { required: TWENTY } }, { type: "object" }] }, times(200_000, () => ({})), 3],
  ["additionalProperties", { additionalProperties: false }, { ...times(200_000, () => 1) }, 5],
  ["patternProperties", { patternProperties: { "^\\d": { type: "string" } } }, { ...times(200_000, () => 1) }, 5],
  ["propertyNames", { propertyNames: { pattern: "^a" } }, { ...times(200_000, () => 1) }, 2],
])("many violations of %s are reported as violations, within the budget", (_, schema, body, count) => {
  const sentences = check(schema, body);

  expect(sentences).toHaveLength(count);
  expect(sentences).not.toEqual(OVER_BUDGET);
});

test("200,000 different lines are unique, and one repeat among them is found", () => {
  const lines = times(200_000, line);

  expect(check({ uniqueItems: true }, lines)).toEqual([]);
  expect(check({ uniqueItems: true }, [...lines, line(17)])).toEqual([
    "The body must NOT have duplicate items (items ## 17 and 200000 are identical) (uniqueItems).",
  ]);
});

test.each([
  ['{"a":1,"b":[2]}', '{"b":[2],"a":1}', true],
  ["1", "1.0", true],
  ["[100]", "[1e2]", true],
  ["0", "-0", true],
  [`{"a":"${"x".repeat(900)}","b":1}`, `{"b":1.0,"a":"${"x".repeat(900)}"}`, true],
  [`["${"x".repeat(900)}a"]`, `["${"x".repeat(900)}b"]`, false],
  ["9007199254740992", "9007199254740993", false],
  ['{"id":9007199254740992}', '{"id":9007199254740993}', false],
  ["1", '"1"', false],
  ["[1,2]", "[2,1]", false],
  ['{"__proto__":1.0}', '{"__proto__":2.0}', false],
])("uniqueItems, enum and const compare values exactly (%#)", (one, other, areEqual) => {
  expect(check({ uniqueItems: true }, readJson(`[${one},${other}]`))).toHaveLength(areEqual ? 1 : 0);
  expect(check({ enum: [null, readJson(one)] }, readJson(other))).toHaveLength(areEqual ? 0 : 1);
  expect(check({ items: { const: readJson(one) } }, readJson(`[${other}]`))).toHaveLength(areEqual ? 0 : 1);
});

test("a pattern that backtracks gives its result", () => {
  const schema = { pattern: "^([A-Za-z]+ ?)+$" };

  expect(check(schema, "Maria del Carmen Fernandez de la Pena")).toEqual([]);
  expect(check(schema, "Maria del Carmen Fernandez de la Peña")).toEqual([
    'The body must match pattern "^([A-Za-z]+ ?)+$" (pattern).',
  ]);
});

test.each([
  ["https://example.com/a?b=c", 0],
  ["HTTP://EXAMPLE.COM", 0],
  ["http://10.0.0.1", 1],
  [`http://${"a".repeat(3_000)} `, 1],
])("the format url judges as ever (%#)", (text, count) => {
  expect(check({ format: "url" }, text)).toEqual(times(count, () => 'The body must match format "url" (format).'));
});

const OPERATIONS = {
  oneOf: ["and", "or", "not"].map((op) => ({ properties: { of: { items: { $ref: "#" } }, op: { const: op } } })),
};
const DOUBLING = {
  $ref: "#/$defs/0",
  $defs: { ...times(60, (index) => ({ allOf: times(2, () => ({ $ref: `#/$defs/${index + 1}` })) })), 60: { const: 1 } },
};

test.each([
  ["a large enum", { items: { enum: times(20_000, String) } }, (last) => [...times(200_000, () => "19999"), `${last}`]],
  [
    "alternatives that nest",
    OPERATIONS,
    (last) => nested(60, (of) => ({ op: "or", of: [of] }), { op: last === 1 ? "or" : "" }),
  ],
  ["references that double", DOUBLING, (last) => last],
  [
    "uniqueItems at every level",
    { uniqueItems: true, items: { $ref: "#" } },
    (last) => nested(120, (inner) => [inner, 0], [-1, last, ...times(30_000, line)]),
  ],
  [
    "a long key above many values",
    { additionalProperties: { items: { anyOf: [{ type: "null" }, { minimum: 0 }] } } },
    (last) => ({ ["k".repeat(1_000_000)]: [...times(300_000, () => 1), last] }),
  ],
])("%s: a large body gets its result within the budget", (_, schema, endingIn) => {
  const violations = check(schema, endingIn(-1));

  expect(check(schema, endingIn(1))).toEqual([]);
  expect(violations.length).toBeGreaterThan(0);
  expect(violations).not.toEqual(OVER_BUDGET);
});

test.each([
  ["a backreference", { pattern: "^(a+)+\\1$" }, `${"a".repeat(60)}b`],
  ["a schema that refers to itself without end", { allOf: [{ $ref: "#/properties/costly" }] }, 1],
  ["300 tests of each item", { items: { allOf: times(300, (n) => ({ maximum: n })) } }, times(100_000, () => 0)],
])("%s spends the budget, which is named, and the next body is judged afresh", (_, costly, body) => {
  const validate = compileSchema({ $schema, properties: { costly } });

  expect(validate({ costly: body })).toEqual(OVER_BUDGET);
  expect(validate({})).toEqual([]);
});

const name = fc.constantFrom("a", "b", "c");
const { value, schema } = fc.letrec((tie) => {
  const child = fc.oneof(tie("schema"), fc.constant({ $ref: "#" }));
  const some = fc.array(tie("schema"), { minLength: 1, maxLength: 3 });
  const anyOf = (keywords) => Object.entries(keywords).map(([key, given]) => given.map((one) => ({ [key]: one })));
  const leaves = anyOf({
    type: fc.constantFrom("object", "array", "string", "number"),
    required: fc.uniqueArray(name),
    const: tie("value"),
    enum: fc.array(tie("value"), { minLength: 1, maxLength: 3 }),
    uniqueItems: fc.boolean(),
    pattern: name,
    minProperties: fc.nat(2),
    maxProperties: fc.nat(2),
  });
  const branches = anyOf({
    items: child,
    contains: child,
    properties: fc.dictionary(name, child, { noNullPrototype: true }),
    patternProperties: fc.dictionary(name, child, { noNullPrototype: true }),
    additionalProperties: fc.oneof(child, fc.constant(false)),
    unevaluatedProperties: fc.oneof(child, fc.constant(false)),
    propertyNames: tie("schema"),
    not: tie("schema"),
    allOf: some,
    anyOf: some,
    oneOf: some,
  });
  const merged = (parts) => fc.array(fc.oneof(...parts), { maxLength: 3 }).map((all) => Object.assign({}, ...all));
  return {
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(name, fc.nat(2), fc.constant(null)),
      fc.array(tie("value"), { maxLength: 7 }),
      fc.dictionary(name, tie("value"), { noNullPrototype: true }),
    ),
    schema: fc.oneof({ maxDepth: 3 }, merged(leaves), merged([...leaves, ...branches]), merged(branches)),
  };
});

/** Unpatched Ajv throws on a few pairs of schema and body. Those pairs are skipped. */
function resultOf(validate, body) {
  try {
    return validate(body);
  } catch {
    return fc.pre(false);
  }
}

test("a schema gives the results of an unchanged Ajv", () => {
  const agrees = fc.property(schema, fc.array(value, { minLength: 10 }), (rules, bodies) => {
    const usual = new Ajv2020({ strict: false, validateSchema: false, allErrors: true }).compile(rules);
    const bounded = compileSchema({ $schema, ...rules });
    const results = bodies.map((body) => resultOf(usual, body));
    expect(bodies.map((body) => bounded(body).length === 0)).toEqual(results);
  });
  fc.assert(agrees, { numRuns: 150 });
});
