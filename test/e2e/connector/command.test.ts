import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { onceflow } from "../../cli/run.ts";
import { temporaryFolder } from "../../support/folder.ts";
import { writeConfiguration } from "../../support/service.ts";

const definitionIn = (...path) => JSON.parse(readFileSync(join(...path, "apiDefinition.swagger.json"), "utf8"));

test("the address comes from the configuration, without its secrets, unless --url is given", async () => {
  const cwd = temporaryFolder();
  writeConfiguration(cwd, 'publicUrl: "${PUBLIC}"\nsources: { crm: { secrets: ["${UNSET}"] } }');
  const first = await onceflow(["connector"], { cwd, env: { PUBLIC: "https://Example.test:8443/queue/" } });
  expect(first).toMatchObject({ code: 0, stdout: expect.stringContaining("onceflow tokens create"), stderr: "" });
  const written = { schemes: ["https"], host: "example.test:8443", basePath: "/queue" };
  expect(definitionIn(cwd, "onceflow-connector")).toMatchObject(written);

  const again = ["connector", "--url", "http://other.test"];
  expect(await onceflow(again, { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
  expect(definitionIn(cwd, "onceflow-connector")).toMatchObject(written);

  expect((await onceflow([...again, "--force"], { cwd })).stderr).toContain("unencrypted");
  expect(definitionIn(cwd, "onceflow-connector")).toMatchObject({
    schemes: ["http"],
    host: "other.test",
    basePath: "/",
  });
});

test.each([
  [[], 1, "onceflow.yaml has no publicUrl. Give --url"],
  [["--config", "gone.yaml"], 1, "There is no gone.yaml. Give --url"],
  [["--url", "example.test"], 2, "This is not an address"],
  [["--url", "https://example.test", "--out", "onceflow.yaml"], 1, "cannot be written"],
])("connector %j says what is wrong and writes nothing", async (options, code, words) => {
  const cwd = temporaryFolder();
  writeConfiguration(cwd, "sources: {}");
  expect(await onceflow(["connector", ...options], { cwd })).toMatchObject({
    code,
    stderr: expect.stringContaining(words),
  });
  expect(readdirSync(cwd)).toEqual(["onceflow.yaml"]);
});

test("every operation and field has a label and a description", () => {
  const unlabelled = [];
  const definition = definitionIn("connector");
  JSON.stringify(definition, (key, value) => {
    if (value?.operationId && value.responses && !(value.summary && value.description))
      unlabelled.push(value.operationId);
    const inPath = value?.in === "path" ? [[value.name, value]] : [];
    for (const [name, field] of key === "properties" ? Object.entries(value) : inPath) {
      const labels = field.$ref ? definition.definitions[field.$ref.split("/").at(-1)] : field;
      if (!labels["x-ms-summary"] || !labels.description) unlabelled.push(name);
    }
    return value;
  });
  expect(unlabelled).toEqual([]);
});
