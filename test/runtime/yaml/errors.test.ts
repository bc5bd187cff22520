import { expect, test } from "vitest";
import { loadConfiguration } from "../../../src/runtime/configuration/load.ts";
import { errorsIn, load, refusal, yamlWith } from "../configuration/files.ts";

const saying = (text) => expect.stringContaining(text);

test("mistakes of every kind are reported together, in the order of the file", async () => {
  const error = await refusal(`sources:
  crm:
    type: webhook
    auth: { type: github, secrets: ["\${CRM_SECRET}"] }
    id: @triggerBody()?['id']
routes:
  erp:
    source: [crm, cmr]
    when: "@equals(1"
    concurency: 5
    delay: 1m
    ttl: 10s
`);

  expect(error.errors).toMatchObject([
    { line: 4, column: 37, problem: saying("CRM_SECRET is not set") },
    { line: 5, column: 9, mend: saying("whole expression in double quotes") },
    { line: 7, column: 3, setting: "routes.erp.target", problem: saying("missing") },
    { line: 8, column: 19, setting: "routes.erp.source[1]", problem: 'No source is named "cmr".' },
    { line: 9, column: 11, setting: "routes.erp.when", problem: saying("At character") },
    { line: 10, column: 5, setting: "routes.erp.concurency", mend: 'Did you mean "concurrency"?' },
    { line: 12, column: 10, mend: "Make ttl longer than delay and debounce." },
  ]);
  expect(error.message).toContain("onceflow.yaml:10:5: routes.erp.concurency: This key is not known.\n  Did you mean");
  expect(error.message).toMatch(/has 7 errors\.$/);
});

test.each([
  ["sources:", "Sources:", "sources"],
  ["type: webhook", "type: WebHook", "webhook"],
  ["type: none", "type: githb", "github"],
  ["type: none", "type: github, secret: [a]", "secrets"],
  ["type: http", "type: https", "http"],
  ["url:", "URL:", "url"],
  ["source: crm", "source: CRM", "crm"],
  ["source: crm", "source: crm\n    retry: { max_delay: 1m }", "maxDelay"],
  ["source: crm", "source: crm\n    onDuplicate: Replace", "replace"],
])("%j written as %j brings the suggestion %s", async (right, wrong, near) => {
  const found = await errorsIn(yamlWith().replace(right, wrong));
  expect(found.map(({ mend }) => mend)).toContain(`Did you mean "${near}"?`);
});

test("a key that is like no other brings the list of keys", async () => {
  const found = await errorsIn(yamlWith({ route: ["retry: { jitter: 1, backoff: 2 }"] }));
  const mend = "Use one of these: attempts, delay, maxDelay.";
  expect(found).toMatchObject([
    { column: 14, mend },
    { column: 25, mend },
  ]);
});

test.each([
  ["concurrency: 0", "at least 1"],
  ["concurrency: 10001", "at most 10000"],
  ["concurrency: 1.5", "whole number"],
  ["concurrency: many", "a number"],
  ["concurrency:", "no value"],
  ["timeout: 30", "with a unit"],
  ["priority: high", "not a priority"],
  ["priority: 1.5", "not a priority"],
  ['priority: "@add("', "At character"],
  ["when: []", "list is empty"],
  ['when: ["@true", "equals(1, 1)"]', "Add @"],
  ["when: [@equals(1, 1)]", "whole expression in double quotes"],
  ["retry: { delay: ${D} }", '"${NAME}"'],
  ["retry: 3", "a map"],
  ["source: crm", "here twice"],
  ["key: a: b", "quote a value that holds a colon"],
  ["timeout:\u00a01s", "no-break space"],
  [" timeout: 1s", "indentation"],
])("%j is answered on its line with %j", async (line, advice) => {
  const { errors } = await refusal(yamlWith({ route: [line] }), { env: { D: "1s" } });
  expect(errors).toMatchObject([{ line: 9 }]);
  expect(`${errors[0].problem} ${errors[0].mend}`).toContain(advice);
});

test("a tab in the indentation is named", async () => {
  expect(await errorsIn(yamlWith().replace("    type", "\ttype"))).toMatchObject([
    { line: 3, problem: saying("tabs") },
  ]);
});

test("a source needs auth said aloud", async () => {
  const found = await errorsIn(yamlWith().replace(/ +auth.*\n/, ""));
  expect(found).toMatchObject([{ line: 2, setting: "sources.crm.auth", mend: saying("type: none") }]);
});

test.each(["a b", "a/b", "..", "__proto__", "é", "a".repeat(65)])("%s is refused as a name", async (name) => {
  expect(await errorsIn(yamlWith().replace("erp", name))).toMatchObject([{ line: 6, problem: saying("name") }]);
});

test.each(["2024", "constructor", "a.b_c-D"])("%s is taken as a name", async (name) => {
  expect(Object.keys((await load(yamlWith().replace("erp", name))).routes)).toEqual([name]);
});

test("an empty file is told what it lacks", async () => {
  expect(await errorsIn("")).toMatchObject([{ setting: "sources", line: 1 }, { setting: "routes" }]);
});

test("aliases that multiply, or hold themselves, are refused", async () => {
  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`);

  expect(await errorsIn(["k0: &k0 [a]", ...levels].join("\n"))).toMatchObject([{ problem: saying("aliases") }]);
  expect(await errorsIn("sources: &all { crm: *all }")).toMatchObject([{ problem: saying("inside the value") }]);
});

test("a file may have 1,000 aliases, and no more", async () => {
  const withAliases = (count) => `a: &a 1\nb: [${Array(count).fill("*a")}]`;

  expect(await errorsIn(withAliases(1_000))).not.toMatchObject([{ problem: saying("aliases") }]);
  expect(await errorsIn(withAliases(1_001))).toMatchObject([{ problem: saying("aliases") }]);
});

test("a Markdown code fence is named", async () => {
  expect((await errorsIn(`\`\`\`yaml\n${yamlWith()}\n\`\`\``))[0]).toMatchObject({
    line: 1,
    problem: saying("code fence"),
  });
});

test("a file that is missing, too large or not UTF-8 is refused with the cause", async () => {
  await expect(loadConfiguration("nowhere.yaml", {})).rejects.toThrow(
    /nowhere.yaml cannot be read: no such.*onceflow init/,
  );
  await expect(load(`#${"x".repeat(2 ** 20)}`)).rejects.toThrow("larger than 1MB");
  await expect(load(Buffer.from(`\uFEFF${yamlWith()}`, "utf16le"))).rejects.toThrow("not UTF-8");
});
