import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { terminalReport } from "../../../src/cli/drill-run.ts";
import { createProgram } from "../../../src/cli/program.ts";
import { htmlReport } from "../../../src/flows/drill/html-report.ts";
import { overallVerdict } from "../../../src/flows/drill/result.ts";
import { temporaryFolder } from "../../support/folder.ts";

const INVOICE = ["examples/flows/naive/invoice.json", "--body", "examples/flows/events/invoice.json"];
const DEMO = ["examples/demo/onceflow.yaml", "--scenario", "repeated"];

async function drill(...args) {
  const written = { stdout: "", stderr: "" };
  const spies = Object.keys(written).map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      written[stream] += text;
      return true;
    }),
  );
  onTestFinished(() => {
    process.exitCode = undefined;
  });
  await createProgram()
    .parseAsync(["drill", ...args], { from: "user" })
    .finally(() => spies.map((spy) => spy.mockRestore()));
  return { ...written, code: process.exitCode };
}

function saved(name, text) {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, text);
  return file;
}

test("a race is shown side by side, with options that play the same steps again", async () => {
  const { code, stdout } = await drill(...INVOICE, "--scenario", "simultaneous");
  expect(code).toBe(1);
  expect(stdout).toMatch(/Run 1 +Run 2/);

  const again = await drill(...INVOICE, ...stdout.match(/Play it again with (.*)/)[1].split(" "));
  const stepsIn = (text) => text.match(/step by step.*Play it again/s)[0];
  expect(stepsIn(again.stdout)).toBe(stepsIn(stdout));
});

test("a declared key stops the second row, but not the second post", async () => {
  const tables = saved("tables.yaml", "tables: { cr1_postings: { keys: [cr1_invoice] } }");
  const { stdout } = await drill(...INVOICE, "--scenario", "simultaneous", "--tables", tables, "--json");
  expect(JSON.parse(stdout).subjects[0].scenarios[0].effects).toMatchObject([
    { action: "Post_to_ERP", actual: 2 },
    { action: "Add_posting", actual: 1 },
  ]);
});

test("the page draws the flow, and its mark leads to the steps", async () => {
  const out = join(temporaryFolder(), "drill.HTML");
  await drill(...INVOICE, "--scenario", "crash", "--out", out);
  expect(readFileSync(out, "utf8")).toMatch(/<svg.*href="#subject-1-crash".*<\/svg>.*id="subject-1-crash"/s);
});

test("safe exits with 0, and inconclusive with 3", async () => {
  expect(await drill(...DEMO)).toMatchObject({ code: 0 });
  const { code, stdout } = await drill(...DEMO, "--body", saved("other.json", '{"eventType":"other"}'), "--json");
  expect([code, JSON.parse(stdout).verdict]).toEqual([3, "inconclusive"]);
});

test.each([
  [["missing.json"], "missing.json"],
  [[...INVOICE, "--flow", "Other"], 'no flow named "Other"'],
  [[...INVOICE, "--route", "erp"], "--route is only for a configuration"],
  [[...INVOICE, "--tables", "package.json"], "package.json:2:3"],
  [[...DEMO, "--route", "approved-invoice"], 'Did you mean "approved-invoices"'],
  [[...DEMO, "--body", "README.md"], "README.md"],
])("%j cannot be drilled", async (args, reason) => {
  const { code, stdout, stderr } = await drill(...args, "--json");
  expect(code).toBe(2);
  expect(stderr).toContain(reason);
  expect(JSON.parse(stdout).error.code).not.toBe("internal-error");
});

const subjectWith = (name, scenario) => ({
  ...{ kind: "flow", name, file: name, isEventMadeUp: false },
  scenarios: [{ name: "repeated", summary: name, effects: [], plays: 1, notes: [name], ...scenario }],
});

test("a flow to which nothing applies is not made safe by another", () => {
  const subjects = [subjectWith("a", { verdict: "safe" }), subjectWith("b", { verdict: "not-applicable" })];
  expect(overallVerdict({ seed: "1", subjects })).toBe("inconclusive");
});

test("names stay text in the page and in the terminal", () => {
  const name = "<img src=x>\u001b[2J";
  const witness = { seed: "1", steps: [{ atMs: 0, actor: name, kind: "effect", text: name }] };
  const result = { seed: "1", subjects: [subjectWith(name, { verdict: "unsafe", harm: "lost", witness })] };
  expect(htmlReport(result, [])).not.toContain("<img");
  expect(terminalReport(result, true)).not.toContain("\u001b");
});
