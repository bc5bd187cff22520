import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { showProgress } from "../../../src/cli/output.ts";
import { FLOW_RULES } from "../../../src/flows/check/check.ts";
import { AREAS, areaOf } from "../../../src/flows/check/reports/go-live.ts";
import { ALL_RULES } from "../../../src/runtime/check.ts";
import { onceflow } from "../../cli/run.ts";
import { aLoop, anExport, CLEAN, folderWith, ofRule, runCheck } from "./command.ts";

const FORMATS = ["terminal", "json", "sarif", "html"];
const BROKEN = '{ "definition": {\n  "triggers": ';

describe("JSON and exit codes", () => {
  test("the command prints the fixed shape, and exits with 1 on an error", async () => {
    const at = folderWith({ "orders.json": aLoop() });
    const { code, stdout } = await onceflow(["check", "orders.json", "--format", "json"], { cwd: at() });

    const finding = { rule: "self-trigger", severity: "error", action: "Mark_done", message: expect.any(String) };
    const findings = expect.arrayContaining([expect.objectContaining(finding)]);
    expect(JSON.parse(stdout)).toMatchObject({
      flows: [{ file: "orders.json", name: "Orders", actions: 1, findings, unsupported: [] }],
      errors: [],
    });
    expect(code).toBe(1);
  });

  test("the ending of --out gives the format", async () => {
    const at = folderWith({ "sum.json": CLEAN });
    expect(await onceflow(["check", "sum.json", "--out", "Review.HTML"], { cwd: at() })).toMatchObject({ code: 0 });
    expect(readFileSync(at("Review.HTML"), "utf8")).toMatch(/^<!doctype html>/);
  });

  test("nested actions are counted, and one of an unknown type is named without failing the check", async () => {
    const at = folderWith({
      "a.json": anExport("A", { Try: { type: "Scope", actions: { Odd: { type: "Teleport" } } } }),
    });
    const { code, json } = await runCheck([at()]);
    expect([code, json().flows]).toMatchObject([0, [{ actions: 2, unsupported: ["Odd"] }]]);
    expect((await runCheck([at()], { format: "terminal" })).stdout).toContain("Teleport: Odd");
  });

  test("an unreadable file is placed, stops no other, and makes the exit code 2", async () => {
    const at = folderWith({ "a.json": BROKEN, "b.json": aLoop(), "c.yaml": "routes: [" });
    const { code, json } = await runCheck([at(), at("gone.zip"), at("c.yaml"), at("gone.yaml")]);

    expect(json().flows).toMatchObject([{ name: "Orders" }]);
    const files = new Set(json().errors.map(({ file }) => file));
    expect(files).toEqual(new Set(["a.json", "gone.zip", "c.yaml", "gone.yaml"].map((name) => at(name))));
    expect(json().errors).toContainEqual(expect.objectContaining({ file: at("a.json"), line: 2 }));
    expect(code).toBe(2);
  });

  test("a rule that throws is reported, and the others run", async () => {
    vi.spyOn(FLOW_RULES[0], "find").mockImplementation(() => {
      throw new RangeError("a value of the flow");
    });
    const { code, json, stdout } = await runCheck([folderWith({ "a.json": aLoop() })()]);

    expect(json().errors).toMatchObject([{ message: expect.stringContaining(FLOW_RULES[0].id) }]);
    expect(ofRule("self-trigger", json().flows[0].findings)).toHaveLength(1);
    expect(stdout).not.toContain("a value of the flow");
    expect(code).toBe(2);
  });

  test("--out writes the report, or says why it cannot", async () => {
    const at = folderWith({ "a.json": CLEAN });
    expect(await runCheck([at("a.json")], { out: [{ file: at("out.json"), format: "json" }] })).toMatchObject({
      code: 0,
    });
    expect(JSON.parse(readFileSync(at("out.json"), "utf8")).flows).toHaveLength(1);
    const refused = await runCheck([at("a.json")], { out: [{ file: at("no/out.json"), format: "json" }] });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot be written") });
  });
});

describe("the terminal", () => {
  test("gives each finding's place and fix", async () => {
    const at = folderWith({ "a.json": aLoop() });
    const { stdout } = await runCheck([at()], { format: "terminal" });
    expect(stdout).toMatch(/error +self-trigger at Mark_done\n.*a\.json:\d+:\d+\n.*\n +Fix: /);
    expect(stdout).toContain("Checked 1 flow: 1 error, ");
  });

  test("counts a long list by rule, unless asked for all", async () => {
    const at = folderWith(Object.fromEntries(Array.from({ length: 32 }, (_, n) => [`${n}/flow.json`, aLoop()])));
    const shown = async (all) => (await runCheck([at()], { format: "terminal", all })).stdout;
    const digest = await shown(false);
    expect(digest).toMatch(/^self-trigger +32 /m);
    expect(digest.match(/self-trigger at/g)).toHaveLength(30);
    expect((await shown(true)).match(/self-trigger at/g)).toHaveLength(32);
  });

  test("shows progress only once a run has taken two seconds", () => {
    const now = vi.spyOn(performance, "now").mockReturnValue(0);
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const progress = showProgress();
    for (const ms of [1_999, 2_000, 3_000, 4_000]) {
      now.mockReturnValue(ms);
      progress(`at ${ms}`);
    }
    expect(write.mock.calls).toEqual([["at 2000\n"], ["at 4000\n"]]);
  });
});

test("SARIF has the rules, places, suppressions and what was not checked", async () => {
  const note = { description: "onceflow-ignore self-trigger: a plug-in stops it" };
  const at = folderWith({ "a b/1.json": aLoop("A", { "Mark_[1]{0}": {} }), "b/2.json": aLoop("B", { Mark: note }) });
  const { version, runs } = (await runCheck([at(), at("gone.json")], { format: "sarif" })).json();
  const [{ tool, results, invocations }] = runs;

  const physicalLocation = {
    artifactLocation: { uri: pathToFileURL(at("a b/1.json")).href },
    region: { startLine: expect.any(Number) },
  };
  expect(results.filter(({ ruleId }) => ruleId === "self-trigger")).toMatchObject([
    { level: "error", message: { text: expect.stringContaining("\\[1\\]{{0}}") }, locations: [{ physicalLocation }] },
    { suppressions: [{ kind: "inSource", justification: "a plug-in stops it" }] },
  ]);
  expect(tool.driver.rules.map(({ id }) => id)).toEqual(FLOW_RULES.map(({ id }) => id));
  expect(invocations).toMatchObject([{ executionSuccessful: false, toolExecutionNotifications: [{ level: "error" }] }]);
  expect(version).toBe("2.1.0");
});

describe("the page", () => {
  test.each([
    [{ "a.json": aLoop() }, "Fix 1 error before go-live"],
    [{ "a.json": CLEAN, "b.json": BROKEN }, "The check is not complete"],
    [{ "a.json": CLEAN }, "No errors or warnings"],
  ])("has a verdict, and links only to its own parts: %#", async (files, verdict) => {
    const { stdout } = await runCheck([folderWith(files)()], { format: "html" });
    const links = Array.from(stdout.matchAll(/\b(?:href|src)="([^"]{2,})"/g), ([, link]) => link);
    expect(links.filter((link) => !stdout.includes(`id="${link.slice(1)}"`))).toEqual([]);
    expect(stdout).toContain(verdict);
  });

  test("marks a finding on its step, with a link to its words", async () => {
    const { stdout } = await runCheck([folderWith({ "a.json": aLoop() })()], { format: "html" });
    const step = stdout.split("<title>").find((part) => part.startsWith("Mark_done"));
    expect(step).toMatch(/stroke="var\(--bad\)".*href="#flow-1-1"/s);
    expect(stdout).toMatch(/id="flow-1-1".*\n.*#rule-self-trigger/);
  });

  test("has a place in the go-live review for every rule, and names no other", () => {
    expect(ALL_RULES.filter((rule) => !areaOf(rule))).toEqual([]);
    expect(ALL_RULES.map(({ id }) => id)).toEqual(expect.arrayContaining(AREAS.flatMap(({ rules }) => rules)));
  });
});

describe.each(FORMATS)("in the %s report", (format) => {
  test("names stay text", async () => {
    const name = '<i x="1">R&D\u001b[2J\u202e\nforged';
    const at = folderWith({ "a.json": aLoop(name, { [name]: { description: `onceflow-ignore nothing: ${name}` } }) });
    const { code, stdout } = await runCheck([at()], { format });

    for (const raw of ["\u001b", "\u202e"]) expect(stdout).not.toContain(raw);
    expect(stdout).not.toContain(format === "html" ? "<i x" : "\nforged");
    expect([code, stdout]).toEqual([1, expect.stringContaining("forged")]);
  });

  test("no secret is printed", async () => {
    const secret = "q7Zk3vB9mW2pL8dR5tY1uN6cH4fJ0s";
    const uri = `https://erp.example/run?sig=${secret}`;
    const at = folderWith({
      "a.json": anExport("A", {
        Call: { type: "Http", inputs: { method: "POST", uri, headers: { "Idempotency-Key": `@{guid()}${uri}` } } },
        Noted: { type: "Compose", inputs: uri, description: `onceflow-ignore plain-text-secret: ${uri} is for tests` },
        Unclosed: { type: "Compose", inputs: `@concat('${uri}'` },
        Compare: { type: "If", expression: `@equals('${uri}', '${uri}')`, actions: {} },
        Through: { type: "ApiConnection", inputs: { host: {}, method: "post", path: `/run?sig=${secret}` } },
      }),
      "b.json": `{ "definition": { "triggers": ${secret} } }`,
      "c.yaml": `sources: { a: { type: webhook, auth: { type: svix, secrets: ${secret} } } }\nroutes: { r: { source: a, timeout: 1s, target: { type: http, url: "x${uri}" } } }`,
      "d.yaml": `password: "${secret}`,
    });
    const { stdout, stderr } = await runCheck([at(), at("c.yaml"), at("d.yaml")], { format, all: true });

    expect(stdout).toContain("plain-text-secret");
    expect(stdout).toContain("secret-in-configuration");
    expect((stdout + stderr).split("\n").filter((line) => line.includes(secret.slice(-8)))).toEqual([]);
  });
});
