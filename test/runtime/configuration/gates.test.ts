import { expect, test } from "vitest";
import { errorsIn, load, yamlWith } from "./files.ts";

const routeWith = async (...route) => (await load(yamlWith({ route }))).routes.erp;

test("a debounce always has a longest wait", async () => {
  expect((await routeWith("debounce: 5s")).debounce).toEqual({ waitMs: 5_000, maxWaitMs: 50_000 });
  expect((await routeWith("debounce: { wait: 5s, maxWait: 8s }")).debounce).toEqual({
    waitMs: 5_000,
    maxWaitMs: 8_000,
  });
});

test.each([
  ["debounce: { wait: 5s, maxWait: 1s }", "shorter than wait"],
  ["debounce: { maxWait: 1s }", "not a duration"],
  ["debounce: soon", "not a wait"],
  ["debounce: 5", "not a wait"],
  ["loop: { limit: 1001, per: 1m }", "at most 1000"],
  ["changed: []", "list is empty"],
  ["changed: name,status", "as a list"],
  ["changed: \"@triggerBody()?['a']\"", "only the column's name"],
  ['changed: "a\\0"', "not a column"],
  ['ignoreActors: [""]', "not an actor"],
  ["ordered: yes", "true or false"],
  ["filter: statecode = 0", "At character 11"],
  ["filter: tolower(name) eq 'a'", "tolower()"],
])("%s is refused at its line", async (line, saying) => {
  const found = await errorsIn(yamlWith({ route: [line] }));
  expect(found).toMatchObject([{ line: 9 }]);
  expect(`${found[0].problem} ${found[0].mend}`).toContain(saying);
});

test("a mistake in a filter does not show what a variable filled in", async () => {
  const found = await errorsIn(yamlWith({ route: ["filter: a eq ${CODE}"] }), { env: { CODE: "Q7Q7(1)" } });
  expect(JSON.stringify(found)).not.toContain("Q7Q7");
});
