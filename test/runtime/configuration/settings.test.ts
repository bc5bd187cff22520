import { join } from "node:path";
import { expect, test } from "vitest";
import { systemClock } from "../../../src/core/clock.ts";
import { writeJson } from "../../../src/core/json.ts";
import { loadSource } from "../../../src/runtime/configuration/load.ts";
import { caseScope } from "../../../src/wdl/expressions/index.ts";
import { errorsIn, folderWith, load, yamlWith } from "./files.ts";

test("what is left out takes its default", async () => {
  const { sources, routes } = await load(yamlWith());

  // Without `dedupe` and `keepKeys`, ids and keys are remembered as long as the history.
  expect([sources.crm.dedupe, routes.erp.keepKeys]).toEqual([undefined, undefined]);
  expect(routes.erp).toMatchObject({
    source: ["crm"],
    when: [],
    onDuplicate: "skip",
    concurrency: 20,
    priority: 0,
    retry: { attempts: 5, delay: 10_000, maxDelay: 600_000 },
    timeout: 125_000,
    deadline: 900_000,
  });
});

test("durations become milliseconds and expressions are compiled", async () => {
  const route = ["delay: PT2S", "ttl: 1h", "rate: { limit: 10, per: 1m }", 'when: "@true"', 'priority: "@add(1, 2)"'];
  const { erp } = (await load(yamlWith({ route }))).routes;

  expect(erp).toMatchObject({ delay: 2_000, ttl: 3_600_000, rate: { limit: 10, perMs: 60_000 } });
  expect([...erp.when, erp.priority].map((template) => template.evaluate(caseScope({}, systemClock)))).toEqual([
    true,
    3,
  ]);
});

test.each([
  ["true", true],
  ["false", undefined],
  ['"@triggerBody()"', [{ text: "@triggerBody()" }]],
])("fingerprint: %s is understood", async (written, read) => {
  const { crm } = (await load(yamlWith({ source: [`fingerprint: ${written}`] }))).sources;
  expect({ fingerprint: crm.fingerprint }).toMatchObject({ fingerprint: read });
});

test("a 64-bit number in a target's body keeps its digits", async () => {
  const { routes } = await load(yamlWith().replace("type: http,", "type: http, body: { id: 9007199254740993 },"));
  expect(writeJson(routes.erp.target.body.evaluate(caseScope({}, systemClock)))).toBe('{"id":9007199254740993}');
});

test("a file saved on Windows, with a byte order mark and CRLF, is read and its places are right", async () => {
  const asOnWindows = (yaml) => `\uFEFF${yaml.replaceAll("\n", "\r\n")}`;

  expect((await load(asOnWindows(yamlWith({ route: ["concurrency: 3"] })))).routes.erp.concurrency).toBe(3);
  expect(await errorsIn(asOnWindows(yamlWith({ route: ["concurrency: 0"] })))).toMatchObject([{ line: 9, column: 18 }]);
});

test("a lone carriage return ends a line, and so a comment", async () => {
  expect((await load(`# note\n${yamlWith()}`.replaceAll("\n", "\r"))).routes).toHaveProperty("erp");
});

test("routes share settings through anchors, and a mistake in them is placed where it is written", async () => {
  const shared = (line) =>
    `${yamlWith({ route: [line] }).replace("erp:", "erp: &base")}  copy: { <<: *base, delay: 1s }\n`;

  expect((await load(shared("concurrency: 3"))).routes.copy).toMatchObject({ concurrency: 3, delay: 1_000 });
  expect(await errorsIn(shared("concurrency: 0"))).toMatchObject([
    { setting: "routes.erp.concurrency", line: 9 },
    { setting: "routes.copy.concurrency", line: 9 },
  ]);
});

test("one source can be loaded without the variables of the rest", async () => {
  const yaml = yamlWith({ auth: '{ type: github, secrets: ["${SECRET}"] }', route: ["concurrency: ${UNSET}"] });
  const file = join(folderWith({ "onceflow.yaml": yaml }), "onceflow.yaml");

  expect((await loadSource(file, "crm", { SECRET: "s" })).auth.secrets).toEqual(["s"]);
  await expect(loadSource(file, "crm", {})).rejects.toThrow("SECRET is not set");
  await expect(loadSource(file, "CRM", {})).rejects.toThrow('Did you mean "crm"?');
});
