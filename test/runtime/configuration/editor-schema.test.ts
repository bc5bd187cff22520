import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { editorSchema } from "../../../src/runtime/configuration/schema.ts";
import { yamlWith } from "./files.ts";

const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), "utf8");
const committed = JSON.parse(read("onceflow.schema.json"));
const validate = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(committed);

test("onceflow.schema.json is current; if not, run `npm run build && node scripts/write-schema.mjs`", () => {
  expect(committed).toEqual(editorSchema());
});

test("the schema accepts the demo and the samples of the reference", () => {
  const samples = [...read("docs/reference/configuration.md").matchAll(/```yaml\n(sources:.*?)```/gs)].map(
    ([, yaml]) => yaml,
  );

  expect(samples).not.toEqual([]);
  for (const yaml of [read("examples/demo/onceflow.yaml"), ...samples]) {
    validate(parse(yaml, { merge: true }));
    expect(validate.errors).toBeNull();
  }
});

test("the schema accepts a variable in place of a number, a choice or a secret", () => {
  const auth = '{ type: svix, secrets: ["${SECRET}"] }';
  const route = ["concurrency: ${N}", "onDuplicate: ${WAY}", "priority: ${P}", "timeout: ${T}"];
  expect(validate(parse(yamlWith({ auth, route })))).toBe(true);
});

test.each(["concurency: 5", "concurrency: 0", "concurrency: many", "onDuplicate: never", "onDuplicate: 1"])(
  "the schema refuses %s",
  (line) => {
    expect(validate(parse(yamlWith({ route: [line] })))).toBe(false);
  },
);

test("every key is described", () => {
  const undescribed = [];
  JSON.stringify(committed, (key, value) => {
    // A broker's target has a setting named "properties", which is not the keyword of JSON Schema.
    const isKeyword = key === "properties" && typeof value.description !== "string";
    if (isKeyword) undescribed.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(undescribed).toEqual([]);
});
