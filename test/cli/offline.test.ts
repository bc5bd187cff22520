import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.ts";
import { folderWith, yamlWith } from "../runtime/configuration/files.ts";
import { onceflow } from "./run.ts";

describe("init", () => {
  test("writes a file that is valid once the variables it names are set", async () => {
    const cwd = folderWith();
    const { stdout } = await onceflow(["init"], { cwd });
    const env = { WEBHOOK_SECRET: "s", FLOW_URL: "https://flow.example/run?sig=1" };

    for (const name of Object.keys(env)) expect(stdout).toContain(name);
    expect(await onceflow(["validate"], { cwd, env })).toEqual({
      code: 0,
      stdout: "onceflow.yaml is valid: 1 source and 1 route.\n",
      stderr: "",
    });
  });

  test("never overwrites", async () => {
    const cwd = folderWith({ "onceflow.yaml": "mine" });

    expect(await onceflow(["init"], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining("exists") });
    expect(readFileSync(join(cwd, "onceflow.yaml"), "utf8")).toBe("mine");
  });
});

describe("a configuration with a mistake", () => {
  const files = { "onceflow.yaml": yamlWith({ route: ["concurency: 5"] }) };

  test.each(["validate", "serve"])("stops %s with its place and fix, and no stack trace", async (command) => {
    expect(await onceflow([command], { cwd: folderWith(files) })).toEqual({
      code: 1,
      stdout: "",
      stderr:
        'onceflow.yaml:9:5: routes.erp.concurency: This key is not known.\n  Did you mean "concurrency"?\n\nThe configuration has 1 error.\n',
    });
  });

  test("is data under validate --json", async () => {
    const { code, stdout } = await onceflow(["validate", "--json"], { cwd: folderWith(files) });

    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ valid: false, errors: [{ file: "onceflow.yaml", line: 9, column: 5 }] });
  });
});

describe("eval", () => {
  test("prints the value as JSON, with a body's digits kept", async () => {
    const cwd = folderWith({ "event.json": '\uFEFF{"ids": [9007199254740993, 1.0]}' });
    const { code, stdout } = await onceflow(["eval", "@triggerBody()?['ids']", "--body", "event.json"], { cwd });

    expect({ code, stdout }).toEqual({ code: 0, stdout: "[9007199254740993,1.0]\n" });
  });

  test("explains an expression that fails", async () => {
    expect(await onceflow(["eval", "@equls(1, 1)"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("equals"),
    });
  });

  test("--batch answers every case on a line of its own, bad ones too", async () => {
    const input = [
      '\uFEFF{"id": "a", "template": "@parameters(\'n\')", "context": {"parameters": {"n": 9007199254740993}}}',
      "",
      '{"id": "b", "template": "@nonesuch()"}',
      "{",
      '{"id": "d"}',
    ].join("\r\n");
    const { code, stdout } = await onceflow(["eval", "--batch"], { input });
    const [first, ...rest] = stdout.trimEnd().split("\n");

    expect(code).toBe(0);
    expect(first).toBe('{"id":"a","value":9007199254740993}');
    expect(rest.map((line) => JSON.parse(line))).toMatchObject([
      { id: "b", error: { code: "unknown-function", message: expect.any(String) } },
      { id: null, error: { code: "malformed-json" } },
      { id: "d", error: { code: "invalid-case" } },
    ]);
  });
});

describe("usage", () => {
  test.each([
    ["srve", "Did you mean serve?"],
    ["serve --port 70000", "0 to 65535"],
    ["serve --grace 30", "takes a duration"],
    ["eval", "either an expression or --batch"],
    ["jobs --state dead", "dead-lettered"],
    ["dead-letters discard 1", "--reason"],
    ["dead-letters discard --reason oops", "--all"],
  ])("`%s` exits with 2 and says %j", async (line, advice) => {
    expect(await onceflow(line.split(" "))).toMatchObject({ code: 2, stderr: expect.stringContaining(advice) });
  });

  test("every command's help has examples", () => {
    const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];
    for (const command of withDescendants(createProgram())) {
      let help = "";
      command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
      expect(help, command.name()).toContain("Examples:\n  onceflow ");
    }
  });
});
